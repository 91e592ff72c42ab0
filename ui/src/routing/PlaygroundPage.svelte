<!-- @component Type a request, and see what routing makes of it. -->
<script lang="ts">
  import FlaskConical from "@lucide/svelte/icons/flask-conical";
  import { untrack } from "svelte";
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import Button from "../components/Button.svelte";
  import EmptyState from "../components/EmptyState.svelte";
  import Group from "../components/Group.svelte";
  import Page from "../components/Page.svelte";
  import type { Explanation } from "../generated";
  import { dialogs } from "../servers/dialogs.svelte";
  import Ranking from "./Ranking.svelte";

  const MOST_EXPLAINED = 100;
  const RUNNERS_UP = 5;

  let query = $state("");
  let busy = $state(false);
  let explanation = $state.raw<Explanation>();
  let asked: { query: string } | undefined;

  async function route(query: string) {
    const request = (asked = { query });
    busy = true;
    try {
      const limit = Math.min(app.config.maxTools, MOST_EXPLAINED) + RUNNERS_UP;
      const answer = await api.explain(query, limit);
      if (request === asked) explanation = answer;
    } finally {
      if (request === asked) busy = false;
    }
  }

  // On Enter only: each request may cost a call to the router model.
  function submit(event: SubmitEvent) {
    event.preventDefault();
    return route(query);
  }

  // A pin changes what is shown, whether it was set here, undone, or written in the file.
  const pins = $derived(JSON.stringify(app.config.alwaysInclude));
  $effect(() => {
    if (pins) untrack(() => asked && void route(asked.query));
  });
</script>

<Page title="Playground" description="See which tools a request gets, and why. No tool is called.">
  <form class="inline" onsubmit={submit}>
    <input
      class="grow"
      aria-label="Request"
      placeholder="Deploy to Vercel and create a Linear issue"
      bind:value={query}
    />
    <Button type="submit" variant="primary" disabled={!query.trim()} {busy}>Route</Button>
  </form>

  {#if app.config.backends.length === 0}
    <Group>
      <EmptyState
        icon={FlaskConical}
        title="There are no tools to choose from"
        description="Add a server first, then try a request here."
      >
        <Button onclick={() => (dialogs.open = { kind: "paste" })}>Add server</Button>
      </EmptyState>
    </Group>
  {:else if explanation}
    <Ranking {explanation} />
  {:else}
    <Group>
      <EmptyState
        icon={FlaskConical}
        title="Try a request"
        description="Type what you would ask the model, and press Enter."
      />
    </Group>
  {/if}
</Page>
