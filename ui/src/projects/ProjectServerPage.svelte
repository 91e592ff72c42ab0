<!-- @component One server of a project: what is wrong with it, and its log. Its entry is the project's. -->
<script lang="ts">
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import { api } from "../app/api";
  import { navigation } from "../app/navigation.svelte";
  import { app } from "../app/state.svelte";
  import { toasts } from "../app/toasts.svelte";
  import { count } from "../app/words";
  import Button from "../components/Button.svelte";
  import Page from "../components/Page.svelte";
  import AllServersButton from "../servers/AllServersButton.svelte";
  import ServerError from "../servers/ServerError.svelte";
  import ServerLog from "../servers/ServerLog.svelte";
  import WaitingNotice from "../waiting/WaitingNotice.svelte";
  import type { ProjectServer } from "./projects";

  const { server }: { server: ProjectServer } = $props();
  const { name, written, folder, toolCount } = $derived(server);
  const description = $derived(
    [server.state, toolCount !== null && count(toolCount, "tool"), `in ${app.shortPath(folder)}`]
      .filter(Boolean)
      .join(" · "),
  );

  async function signOut() {
    await app.after(api.signOutInProject(name));
    toasts.show(`Signed out of ${written.name}.`);
  }
</script>

<Page title={written.name} {description}>
  {#snippet leading()}<AllServersButton />{/snippet}
  {#snippet actions()}
    <Button icon={RotateCw} onclick={() => api.restart(name)}>Restart</Button>
    {#if written.isHosted && !server.error?.needsSignIn}
      <Button onclick={signOut}>Sign out</Button>
    {/if}
    <Button onclick={() => navigation.go(`projects/${folder}`)}>Review the project</Button>
  {/snippet}

  <ServerError {server} />
  <WaitingNotice server={name} />
  <div class="stack"><ServerLog {name} /></div>
</Page>
