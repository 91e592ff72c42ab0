<!-- @component One routing decision: what it saved, what it understood, and its tools. -->
<script lang="ts">
  import { count, list } from "../app/words";
  import Badge from "../components/Badge.svelte";
  import Group from "../components/Group.svelte";
  import Notice from "../components/Notice.svelte";
  import type { Explanation } from "../generated";
  import RankedTools from "./RankedTools.svelte";

  const { explanation }: { explanation: Explanation } = $props();
  const { decision, intents, tools, pending, fits } = $derived(explanation);
  const saved = $derived(decision.tokensAvailable - decision.tokensShown);
  const share = $derived(Math.floor((100 * saved) / Math.max(decision.tokensAvailable, 1)));
  const figures = $derived([
    saved > 0
      ? [
          `≈ ${saved.toLocaleString("en")}`,
          `tokens saved (${share}%), in a host that would load them all`,
        ]
      : ["No", "tokens saved: too little is left out to pay for the router’s own tools"],
    [String(decision.toolsShown), `of ${count(decision.toolsAvailable, "tool")} shown`],
    [`${decision.totalLatencyMs.toFixed(1)} ms`, "to decide"],
  ]);
</script>

{#if pending.length > 0}<Notice>Still loading: {list(pending)}.</Notice>{/if}
{#if !fits}
  <Notice tone="warning">No tool fits this well. Name the service, or say what to do in it.</Notice>
{/if}
{#if decision.fallbackReason.startsWith("llm")}
  <Notice tone="warning">The model gave no usable answer, so the built-in choice was used.</Notice>
{/if}

<Group>
  <div class="figures">
    {#each figures as [figure, caption] (caption)}
      <p><strong>{figure}</strong><span class="muted small">{caption}</span></p>
    {/each}
  </div>
  <dl>
    <dt class="muted">Intents</dt>
    <dd>
      {#each intents as { name, confidence, keywords } (name)}
        <Badge tone="accent">
          {name}
          {Math.round(confidence * 100)}% · {keywords.join(", ") || "by meaning"}
        </Badge>
      {:else}
        None recognised
      {/each}
    </dd>
    <dt class="muted">Servers</dt>
    <dd>
      {#if decision.routingRan}
        {#each decision.servers as server (server)}<Badge>{server}</Badge>{:else}None picked{/each}
        {#if decision.pickSource === "llm"}<span class="muted small">by the model</span>{/if}
      {:else}
        All of them: none is picked out with these settings
      {/if}
    </dd>
  </dl>
</Group>

{#if tools.length > 0}
  <RankedTools {tools} shown={decision.toolsShown} />
{/if}

<style>
  .figures {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: var(--space-3);
  }
  .figures strong {
    display: block;
    font-size: var(--text-xl);
    line-height: 1.3;
  }
  .figures,
  dl {
    padding: var(--space-3) var(--space-4);
  }
  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: var(--space-2) var(--space-4);
  }
  dd {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-1);
    min-width: 0;
    overflow: hidden;
  }
</style>
