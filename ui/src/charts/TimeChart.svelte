<!-- @component A chart over time. Its legend has the totals; the pointer or the arrow keys pick a period. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { MediaQuery } from "svelte/reactivity";
  import uPlot from "uplot";
  import { count, day, dayAndClock, duration } from "./format";
  import { DAY_SECONDS, PLOT_HEIGHT, plotData, plotOptions } from "./plot";
  import type { Chart, Figures, Series, Timeline } from "./series";

  const { chart, timeline }: { chart: Chart; timeline: Timeline } = $props();
  const dark = new MediaQuery("prefers-color-scheme: dark");

  let width = $state(0);
  let pointedAt = $state<number>();
  let plot = $state.raw<uPlot>();

  const bars = $derived(chart.unit !== "time");
  const { periods, periodSeconds, total } = $derived(timeline);
  const shown = $derived(chart.series.filter((one) => !one.optional || one.value(total)));
  const isEmpty = $derived(!chart.series.some((one) => one.value(total)));
  const data = $derived(plotData(timeline, chart.series, bars));
  const size = $derived({ width, height: PLOT_HEIGHT });
  const period = $derived(pointedAt === undefined ? undefined : periods[pointedAt]);
  const axis = $derived(`${bars ? chart.unit : "percentiles"} per ${periodName(periodSeconds)}`);

  function draw(target: HTMLElement) {
    const options = plotOptions(chart.series, bars, (index) => (pointedAt = index));
    const created = untrack(() => new uPlot({ ...options, ...size }, data, target));
    plot = created;
    return () => created.destroy();
  }
  $effect(() => plot?.setData(data));
  $effect(() => plot?.setSize(size));

  function move(event: KeyboardEvent) {
    const last = periods.length - 1;
    const from = pointedAt ?? last;
    const to = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: last }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    pointedAt = Math.max(0, Math.min(last, to));
  }

  function valueOf(series: Series, figures: Figures): string {
    return bars ? count(series.value(figures) ?? 0) : duration(series.value(figures));
  }

  function periodName(seconds: number): string {
    if (seconds === DAY_SECONDS) return "day";
    if (seconds === 3600) return "hour";
    return seconds > 3600 ? `${seconds / 3600} hours` : `${seconds / 60} minutes`;
  }

  function periodLabel(start: number): string {
    // The middle of a day stays in that day when the clocks change.
    if (periodSeconds === DAY_SECONDS) return day.format((start + periodSeconds / 2) * 1000);
    return dayAndClock.formatRange(start * 1000, (start + periodSeconds) * 1000);
  }
</script>

{#snippet values(figures: Figures)}
  {#each shown as series (series.label)}
    <li>
      <i style:background="var(--series-{series.colour})"></i>
      <span class="muted">{series.label}</span>
      <b>{valueOf(series, figures)}</b>
    </li>
  {/each}
{/snippet}

<section aria-label={chart.title}>
  <header class="inline">
    <h2 class="grow truncate">{chart.title}</h2>
    {#if !isEmpty}<p class="muted small">{axis}</p>{/if}
  </header>
  {#if isEmpty}
    <p class="empty muted small">{chart.empty}</p>
  {:else}
    <div
      class="plot"
      role="slider"
      tabindex="0"
      aria-label="Period of {chart.title}"
      aria-valuemin="0"
      aria-valuemax={periods.length - 1}
      aria-valuenow={pointedAt ?? periods.length - 1}
      style:height="{PLOT_HEIGHT}px"
      bind:clientWidth={width}
      onkeydown={move}
      onfocus={() => (pointedAt ??= periods.length - 1)}
      onblur={() => (pointedAt = undefined)}
    >
      {#key dark.current}
        {#if width > 0}<div class="canvas" {@attach draw}></div>{/if}
      {/key}
      {#if period && pointedAt !== undefined}
        <div class="periods">
          <div
            class={["period", pointedAt * 2 < periods.length ? "early" : "late"]}
            style:left="{(100 * pointedAt) / periods.length}%"
            style:width="{100 / periods.length}%"
          >
            <div class="tooltip small" role="status">
              <strong>{periodLabel(period.start)}</strong>
              <ul>{@render values(period)}</ul>
            </div>
          </div>
        </div>
      {/if}
    </div>
    <ul class="legend small">{@render values(total)}</ul>
  {/if}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    gap: var(--space-1);
    min-width: 0;
    padding: var(--space-3) var(--space-4);
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    background: var(--surface);
  }
  .empty {
    margin: auto;
    padding: var(--space-4) 0 var(--space-5);
  }
  .plot {
    position: relative;
    margin: 0 calc(-1 * var(--space-3)) 0 calc(-1 * var(--space-1));
    border-radius: var(--radius-sm);
  }
  .canvas {
    position: absolute;
    inset: 0;
    overflow: hidden;
  }
  /* The plot's own area: inside its padding and its axes. */
  .periods {
    position: absolute;
    inset: 8px 24px 26px 56px;
    pointer-events: none;
  }
  .period {
    position: absolute;
    height: 100%;
    background: var(--fill-strong);
  }
  .tooltip {
    position: absolute;
    z-index: 1;
    margin: 0 var(--space-2);
    padding: var(--space-2) 10px;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius-sm);
    background: var(--control);
    box-shadow: 0 4px 14px rgb(0 0 0 / 14%);
    white-space: nowrap;
  }
  .early .tooltip {
    left: 100%;
  }
  .late .tooltip {
    right: 100%;
  }
  .tooltip b {
    margin-left: auto;
    padding-left: var(--space-2);
  }
  .legend {
    display: flex;
    flex-wrap: wrap;
    gap: 2px var(--space-3);
  }
  li {
    display: flex;
    align-items: center;
    gap: 5px;
  }
  i {
    width: 8px;
    height: 8px;
    border-radius: 2px;
  }
  b {
    font-weight: 500;
    font-variant-numeric: tabular-nums;
  }
</style>
