<!-- @component All that a project's file would do, and the user's decision on it. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { api } from "../app/api";
  import { navigation } from "../app/navigation.svelte";
  import { app } from "../app/state.svelte";
  import Button from "../components/Button.svelte";
  import Notice from "../components/Notice.svelte";
  import Page from "../components/Page.svelte";
  import type { ProjectReview, ProjectState } from "../generated";
  import AllServersButton from "../servers/AllServersButton.svelte";
  import ProjectContents from "./ProjectContents.svelte";
  import { PROJECT_FILE, projectName } from "./projects";

  const STATES: Record<ProjectState, string> = {
    waiting: "Its servers would run with your rights. Allow it only if you trust the project.",
    changed: "It has changed since you allowed it, and nothing in it applies now.",
    allowed: "It is allowed, for as long as its contents stay the same.",
    denied: "It is denied, whatever it says later.",
    broken: "Nothing in it applies until it is mended. Your own servers go on.",
  };

  const { review: latest }: { review: ProjectReview } = $props();
  // Other contents never slip in under a user who is about to allow what they have read.
  let seen = $state.raw(untrack(() => latest));
  const isOutdated = $derived(seen.digest !== latest.digest);
  const review = $derived(isOutdated ? seen : latest);
  const { folder, state: standing } = $derived(latest);

  async function decide(decision: Promise<unknown>) {
    await app.after(decision);
    navigation.go("servers");
  }
</script>

<Page title="Project {projectName(folder)}" description="{app.shortPath(folder)}/{PROJECT_FILE}">
  {#snippet leading()}<AllServersButton />{/snippet}

  <ProjectContents {review} />

  {#snippet footer()}
    {#if isOutdated}
      <div class="grow">
        <Notice tone="warning">
          The file has changed while you were looking at it.
          {#snippet actions()}
            <Button onclick={() => (seen = latest)}>Show it as it is now</Button>
          {/snippet}
        </Notice>
      </div>
    {:else}
      <p class="muted small grow">{STATES[standing]}</p>
      {#if standing !== "denied"}
        <Button onclick={() => decide(api.denyProject(folder))}>
          {standing === "allowed" ? "Withdraw" : "Deny"}
        </Button>
      {/if}
      {#if standing !== "allowed" && standing !== "broken"}
        <Button variant="primary" onclick={() => decide(api.allowProject(folder, review.digest))}>
          Allow
        </Button>
      {/if}
    {/if}
  {/snippet}
</Page>
