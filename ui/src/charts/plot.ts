/** Turns a chart's series into uPlot's data and options. */
import uPlot from "uplot";
import { clock, compact, day, duration } from "./format";
import type { Series, Timeline } from "./series";

export const PLOT_HEIGHT = 156;
export const DAY_SECONDS = 86_400;

const WHOLE_STEPS = Array.from({ length: 12 }, (_, power) => 10 ** power).flatMap((step) => [
  step,
  2 * step,
  5 * step,
]);

/** Each value sits in the middle of its period. Bars hold running sums, the tallest first. */
export function plotData(timeline: Timeline, series: Series[], bars: boolean): uPlot.AlignedData {
  const { periods, periodSeconds } = timeline;
  const middles = periods.map((period) => period.start + periodSeconds / 2);
  const columns = series.map((one, index) =>
    periods.map((period) => {
      if (!bars) return one.value(period) ?? null;
      if (!one.value(period)) return null;
      return series.slice(0, index + 1).reduce((sum, below) => sum + (below.value(period) ?? 0), 0);
    }),
  );
  return [middles, ...columns.reverse()];
}

/** The colours are those of the theme in force. */
export function plotOptions(
  series: Series[],
  bars: boolean,
  onCursor: (index: number | undefined) => void,
): Omit<uPlot.Options, "width" | "height"> {
  const font = `11px ${cssValue("--font")}`;
  const text = cssValue("--text-muted");
  return {
    padding: [8, 24, 0, 0],
    legend: { show: false },
    cursor: { x: false, y: false, points: { show: false }, drag: { x: false, y: false } },
    hooks: { setCursor: [(plot) => onCursor(plot.cursor.idx ?? undefined)] },
    scales: {
      x: { range: wholePeriods },
      y: { range: (_plot, _min, max) => [0, uPlot.rangeNum(0, max || 1, 0.1, true)[1]] },
    },
    axes: [
      {
        font,
        stroke: text,
        size: 26,
        gap: 2,
        space: 76,
        grid: { show: false },
        ticks: { size: 4, width: 1, stroke: cssValue("--border-strong") },
        values: (_plot, ticks) => ticks.map(timeLabel),
      },
      {
        font,
        stroke: text,
        size: 56,
        space: 28,
        ticks: { show: false },
        grid: { width: 1, stroke: cssValue("--border") },
        ...(bars && { incrs: WHOLE_STEPS }),
        values: (_plot, ticks) => ticks.map((tick) => (bars || !tick ? compact : duration)(tick)),
      },
    ],
    series: [{}, ...series.map(bars ? bar : line).reverse()],
  };
}

function bar({ colour }: Series): uPlot.Series {
  return {
    width: 0,
    fill: cssValue(`--series-${colour}`),
    points: { show: false },
    paths: uPlot.paths.bars?.({ size: [0.72] }),
  };
}

function line({ colour, dashed }: Series): uPlot.Series {
  const stroke = cssValue(`--series-${colour}`);
  return {
    stroke,
    width: 1.5,
    dash: dashed ? [4 * devicePixelRatio, 3 * devicePixelRatio] : [],
    points: { show: true, size: 4, width: 0, fill: stroke },
  };
}

function wholePeriods({ data }: uPlot, first: number, last: number): uPlot.Range.MinMax {
  const half = (last - first) / (data[0].length - 1) / 2;
  return [first - half, last + half];
}

function timeLabel(seconds: number): string {
  const date = new Date(seconds * 1000);
  return (date.getHours() === 0 && date.getMinutes() === 0 ? day : clock).format(date);
}

function cssValue(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(name);
}
