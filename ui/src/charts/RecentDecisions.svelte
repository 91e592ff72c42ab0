<!-- @component The latest decisions. Each opens into its detail. -->
<script lang="ts">
  import Badge from "../components/Badge.svelte";
  import Group from "../components/Group.svelte";
  import type { RecentDecision, StoppedCalls } from "../generated";
  import DecisionDetail from "./DecisionDetail.svelte";
  import { count, duration, moment } from "./format";
  import { FALLBACKS, kindOf, missingQuery } from "./labels";

  const { decisions, stopped }: { decisions: RecentDecision[]; stopped: StoppedCalls[] } = $props();

  let opened = $state.raw<{ decision: RecentDecision; stopped: StoppedCalls[] }>();
  // It follows new calls, and stays open after newer decisions have pushed it off the table.
  const detail = $derived.by(() => {
    const decision = decisions.find(({ id }) => id === opened?.decision.id);
    return decision ? { decision, stopped } : opened;
  });
</script>

{#if decisions.length > 0}
  <Group title="Recent decisions">
    <table>
      <thead>
        <tr>
          <th class="time">Time</th>
          <th>Request</th>
          <th class="word">Host</th>
          <th class="word kind">Decision</th>
          <th class="figure number">Tools</th>
          <th class="figure number">Took</th>
        </tr>
      </thead>
      <tbody>
        {#each decisions as decision (decision.id)}
          {const { event, calls } = $derived(decision)}
          <tr class="opens" onclick={() => (opened = { decision, stopped })}>
            <td class="muted">{moment(event.time)}</td>
            <th scope="row">
              <button class="inline" aria-haspopup="dialog">
                <span class={["truncate", { muted: !event.query }]}>
                  {event.query || missingQuery(event)}
                </span>
                {#if calls.some(({ missed }) => missed)}<Badge tone="danger">Miss</Badge>{/if}
                {#if event.fallbackReason !== "none"}
                  <Badge tone="warning">{FALLBACKS[event.fallbackReason]}</Badge>
                {/if}
              </button>
            </th>
            <td class="muted" title={event.host}>{event.host}</td>
            <td class="muted kind">{kindOf(event)}</td>
            <td class="number">{count(event.toolsShown)} of {count(event.toolsAvailable)}</td>
            <td class="number">{duration(event.totalLatencyMs)}</td>
          </tr>
        {/each}
      </tbody>
    </table>
  </Group>
{/if}

{#if detail}
  <DecisionDetail {...detail} onclose={() => (opened = undefined)} />
{/if}

<style>
  .time {
    width: 92px;
  }
  .word {
    width: 100px;
  }
  .figure {
    width: 100px;
  }
  @media (width < 820px) {
    .kind {
      display: none;
    }
  }
</style>
