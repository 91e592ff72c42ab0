<!-- @component The Activity window: the answer first, then advice, charts and tables. -->
<script lang="ts">
  import ChartColumn from "@lucide/svelte/icons/chart-column";
  import { listen } from "@tauri-apps/api/event";
  import { onMount } from "svelte";
  import Button from "../components/Button.svelte";
  import EmptyState from "../components/EmptyState.svelte";
  import Notice from "../components/Notice.svelte";
  import AdviceNotice from "./AdviceNotice.svelte";
  import BigResults from "./BigResults.svelte";
  import Headline from "./Headline.svelte";
  import MissedTools from "./MissedTools.svelte";
  import RecentDecisions from "./RecentDecisions.svelte";
  import ServerTable from "./ServerTable.svelte";
  import TimeChart from "./TimeChart.svelte";
  import Toolbar from "./Toolbar.svelte";
  import { feed } from "./feed.svelte";
  import { CHARTS, timelineOf } from "./series";

  const overview = $derived(feed.activity?.overview);
  const dashboard = $derived(overview?.dashboard);
  const searchingHosts = $derived(
    (feed.activity?.searchingHosts ?? []).filter((host) => host === (feed.filter.host ?? host)),
  );

  onMount(async () => {
    await listen("telemetry", () => void feed.refresh());
    await feed.refresh();
  });
</script>

<!-- A private engine writes to the same history without telling this app. -->
<svelte:window onfocus={() => feed.refresh()} />

<Toolbar
  hosts={dashboard?.knownHosts ?? []}
  servers={dashboard?.knownServers ?? []}
  profiles={overview?.knownProfiles ?? []}
/>

<main>
  <div class="page">
    {#if feed.refused}
      <Notice tone="danger" title="Nothing was changed">
        {feed.refused.message}
        {#snippet actions()}
          <Button onclick={() => (feed.refused = undefined)}>Dismiss</Button>
        {/snippet}
      </Notice>
    {/if}
    {#if feed.activity?.recording === false}
      <Notice title="Recording is off">
        New decisions and calls do not show here.
        {#snippet actions()}
          <Button onclick={() => feed.apply({ kind: "record" })}>Turn on</Button>
        {/snippet}
      </Notice>
    {/if}

    {#if feed.unreadable}
      {const { code, message } = $derived(feed.unreadable)}
      <Notice tone="danger" title="The history cannot be read">
        {message}
        {#snippet actions()}
          {#if code === "telemetry_damaged"}
            <Button onclick={() => feed.clear()}>Start a new history</Button>
          {:else}
            <Button onclick={() => feed.refresh()}>Try again</Button>
          {/if}
        {/snippet}
      </Notice>
    {:else if dashboard?.knownHosts.length === 0}
      <div class="centred">
        <EmptyState
          icon={ChartColumn}
          title="No activity yet"
          description="Ask a connected host for something that needs a tool, or try a request in the playground. What routing saves you shows here as it happens."
        >
          <Button variant="primary" onclick={() => feed.show("playground")}>Try a request</Button>
        </EmptyState>
      </div>
    {:else if dashboard?.summary.decisions.count === 0 && dashboard.summary.calls.count === 0}
      <div class="centred">
        <EmptyState
          icon={ChartColumn}
          title="Nothing in this range"
          description="No decision or call matches the range and the filters."
        >
          <Button
            onclick={() => feed.narrow({ range: "month", host: null, server: null, profile: null })}
          >
            Show all of the last 30 days
          </Button>
        </EmptyState>
      </div>
    {:else if overview && dashboard}
      {const { stopped, earlierTimeouts } = $derived(overview)}
      {const timeline = $derived(timelineOf(overview))}
      <div class="stack">
        <Headline summary={dashboard.summary} {searchingHosts} learnedHits={overview.learnedHits} />
        {#each dashboard.advice as advice (advice.kind)}
          <AdviceNotice {advice} {earlierTimeouts} />
        {/each}
        <div class="charts">
          {#each CHARTS as chart (chart.title)}
            <TimeChart {chart} {timeline} />
          {/each}
        </div>
      </div>
      <ServerTable servers={dashboard.summary.servers} {stopped} />
      <MissedTools servers={dashboard.summary.servers} />
      <BigResults tools={overview.bigResults} />
      <RecentDecisions decisions={dashboard.recent} {stopped} />
    {/if}
  </div>
</main>

<style>
  :global(body) {
    display: flex;
    flex-direction: column;
  }
  main {
    flex: 1;
    overflow-y: auto;
  }
  .page {
    display: flex;
    flex-direction: column;
    gap: var(--space-5);
    max-width: 1280px;
    min-height: 100%;
    margin: 0 auto;
    padding: 20px var(--space-5) var(--space-6);
  }
  .centred {
    margin: auto;
  }
  .charts {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(340px, 1fr));
    gap: var(--space-3);
  }
</style>
