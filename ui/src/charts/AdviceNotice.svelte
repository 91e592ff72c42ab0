<!-- @component One piece of advice, with the button that follows it. -->
<script lang="ts">
  import Button from "../components/Button.svelte";
  import Notice from "../components/Notice.svelte";
  import type { Advice } from "../generated";
  import { feed } from "./feed.svelte";
  import { count, counted, duration } from "./format";

  /** More unused servers than this wait their turn, so that the charts stay in sight. */
  const UNUSED_SHOWN = 2;

  const { advice, earlierTimeouts }: { advice: Advice; earlierTimeouts: number } = $props();
</script>

{#if advice.kind === "routerModelFails"}
  {const { timeouts, errors, asked, longerTimeoutMs: ms } = $derived(advice)}
  <Notice tone="warning" title="The router model often gives no answer">
    In {counted(asked, "request")} it had {counted(timeouts, "time-out")} and
    {counted(errors, "error")}.
    {#if earlierTimeouts > 0}
      An earlier, shorter limit accounts for {counted(earlierTimeouts, "time-out")}.
    {/if}
    {#if timeouts > earlierTimeouts}
      Use a faster model, or a longer router time-out. The tool call time-out plays no part.
    {:else}
      Check its address and key, or use another model.
    {/if}
    {#snippet actions()}
      <Button onclick={() => feed.show("routing")}>Change model</Button>
      {#if ms !== null}
        <Button onclick={() => feed.apply({ kind: "routerTimeout", ms })}>
          Wait up to {duration(ms)}
        </Button>
      {/if}
    {/snippet}
  </Notice>
{:else if advice.kind === "pickedServersFail"}
  {const { failures, routed, server } = $derived(advice)}
  <Notice tone="warning" title="Picked servers often fail or have no tools">
    It happened in {count(failures)} of {counted(routed, "routed decision")}, most often with {server}.
    A server or its config is at fault, and the threshold will not help.
    {#snippet actions()}
      <Button onclick={() => feed.show(`servers/${server}`)}>Open server</Button>
    {/snippet}
  </Notice>
{:else if advice.kind === "routingSavesLittle"}
  {const servers = $derived(advice.threshold)}
  <Notice tone="accent" title="Picking servers saves little">
    In the decisions that picked servers, only {advice.percentSaved}% of the tokens were left out.
    With a higher threshold the router skips that step.
    {#snippet actions()}
      <Button onclick={() => feed.apply({ kind: "threshold", servers })}>
        Raise threshold to {servers}
      </Button>
    {/snippet}
  </Notice>
{:else}
  {#each advice.servers.slice(0, UNUSED_SHOWN) as server (server)}
    <Notice tone="accent" title="{server} is never used">
      The history has no call to its tools, yet they compete for every request.
      {#snippet actions()}
        <Button onclick={() => feed.apply({ kind: "switchOff", server })}>Switch off</Button>
      {/snippet}
    </Notice>
  {/each}
{/if}
