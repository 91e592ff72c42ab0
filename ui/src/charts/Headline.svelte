<!-- @component The three figures that say whether routing is worth it. -->
<script lang="ts">
  import { list } from "../app/words";
  import type { TelemetrySummary } from "../generated";
  import { compact, count, counted, duration, percent } from "./format";

  interface Props {
    summary: TelemetrySummary;
    /** The hosts on show that search tools themselves. */
    searchingHosts: string[];
    /** The hits that only a lesson brought. */
    learnedHits: number;
  }
  const { summary, searchingHosts, learnedHits }: Props = $props();
  const { decisions, calls } = $derived(summary);
  const hits = $derived(calls.count - calls.misses);
  const beforeLearning = $derived(
    learnedHits > 0 ? ` · ${percent(hits - learnedHits, calls.count)} before learning` : "",
  );
  const saving = $derived.by(() => {
    const { tokensSaved, tokensAvailable } = decisions;
    if (tokensAvailable === 0) {
      return searchingHosts.length > 0 ? "Nothing to save" : "No host has been shown tools yet";
    }
    if (tokensSaved === 0) return "None: every tool was listed";
    const share = percent(Math.abs(tokensSaved), tokensAvailable);
    return tokensSaved < 0
      ? `None: ${share} more than the whole list`
      : `${share} less than the whole list`;
  });
</script>

{#snippet figure(title: string, value: string, exact: string, detail: string)}
  <section aria-label={title}>
    <h2 class="muted">{title}</h2>
    <p class="value" title={exact}>{value}</p>
    <p class="muted small">{detail}</p>
  </section>
{/snippet}

<div>
  {@render figure(
    "Estimated tokens saved",
    compact(decisions.tokensSaved),
    counted(decisions.tokensSaved, "token"),
    saving,
  )}
  {@render figure(
    "Hit rate",
    percent(hits, calls.count),
    counted(calls.misses, "miss", "misses"),
    calls.count > 0
      ? `${count(hits)} of ${counted(calls.count, "call")} used an offered tool${beforeLearning}`
      : "No tool has been called yet",
  )}
  {@render figure(
    "Time added",
    duration(decisions.latency?.p50),
    `${duration(decisions.totalLatencyMs)} over ${counted(decisions.count, "decision")}`,
    decisions.latency
      ? `Median per decision · p95 ${duration(decisions.latency.p95)}`
      : "No decision has been made yet",
  )}
</div>
{#if searchingHosts.length > 0}
  <p class="muted small note">
    No tokens are saved in {list(searchingHosts)}: a host that searches tools itself never loads
    them all.
  </p>
{/if}

<style>
  .note {
    margin: 0 2px;
  }
  div {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    background: var(--surface);
  }
  section {
    margin: var(--space-4) 0;
    padding: 0 var(--space-4);
  }
  section + section {
    border-left: 1px solid var(--border);
  }
  h2 {
    font-weight: 500;
  }
  .value {
    width: fit-content;
    font-size: 30px;
    font-weight: 650;
    font-variant-numeric: tabular-nums;
    letter-spacing: -0.02em;
    line-height: 1.35;
  }
</style>
