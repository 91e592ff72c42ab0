<!-- @component The tools of one decision, each with its reasons and a pin. -->
<script lang="ts">
  import Pin from "@lucide/svelte/icons/pin";
  import PinOff from "@lucide/svelte/icons/pin-off";
  import { app } from "../app/state.svelte";
  import Badge from "../components/Badge.svelte";
  import Button from "../components/Button.svelte";
  import Group from "../components/Group.svelte";
  import type { ExplainedTool } from "../generated";
  import { inPlainWords, isPinned } from "./reasons";

  interface Props {
    tools: ExplainedTool[];
    /** How many a host is shown, which may be more than are explained. */
    shown: number;
  }
  const { tools, shown }: Props = $props();
  let showsTags = $state(false);

  const best = $derived(Math.max(...tools.map((tool) => tool.score), Number.EPSILON));
  const listed = $derived(tools.filter((tool) => tool.listed));
  const description = $derived(
    listed.length < shown
      ? `The first ${listed.length} of the ${shown} that are shown.`
      : "A pinned tool is shown whatever the request.",
  );

  function pin({ server, tool }: ExplainedTool, on: boolean) {
    return app.edit({
      kind: "markTools",
      backend: server,
      tools: [tool],
      mark: "alwaysInclude",
      on,
    });
  }
</script>

<Group title="Tools, best first" {description}>
  {#snippet actions()}
    <Button onclick={() => (showsTags = !showsTags)}>
      {showsTags ? "Hide tags" : "Show tags"}
    </Button>
  {/snippet}
  {#each tools as tool (tool.name)}
    {const pinned = $derived(isPinned(tool.reasons))}
    <div class="tool" role="group" aria-label={tool.name}>
      <span class="muted small rank">{tool.listed ? listed.indexOf(tool) + 1 : ""}</span>
      <div class="grow">
        <p class="inline">
          <span class={["name truncate", { muted: !tool.listed }]} title={tool.description}>
            {tool.tool}
          </span>
          <span class="muted small truncate server">{tool.server}</span>
          {#if pinned}<Badge tone="accent">Always included</Badge>{/if}
          {#if !tool.listed}<Badge>Not shown</Badge>{/if}
        </p>
        <p class="muted small selectable">{inPlainWords(tool.reasons)}</p>
        {#if showsTags}<p class="muted small mono selectable">{tool.reasons.join(" · ")}</p>{/if}
      </div>
      <span class="bar">
        <span style:width="{(100 * Math.max(tool.score, 0)) / best}%"></span>
      </span>
      <span class="muted small score">{tool.score.toFixed(2)}</span>
      <Button
        variant="quiet"
        icon={pinned ? PinOff : Pin}
        aria-label={pinned ? "Unpin" : "Pin"}
        onclick={() => pin(tool, !pinned)}
      />
    </div>
  {/each}
</Group>

<style>
  .tool {
    display: flex;
    align-items: center;
    gap: var(--space-3);
    padding: var(--space-2) var(--space-4);
  }
  .name {
    font-weight: 550;
  }
  .server {
    flex: none;
    max-width: 30%;
  }
  .rank,
  .score {
    flex: none;
    min-width: 2ch;
    font-variant-numeric: tabular-nums;
    text-align: right;
  }
  .score {
    min-width: 5ch;
  }
  .bar {
    display: flex;
    flex: none;
    width: 56px;
    height: 4px;
    border-radius: 2px;
    background: var(--fill-strong);
  }
  .bar span {
    border-radius: inherit;
    background: var(--accent);
  }
</style>
