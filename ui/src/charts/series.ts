/** What each chart shows. */
import type { FallbackReason, Overview, Period } from "../generated";
import { type Endings, endingsOf } from "./endings";
import { FALLBACKS } from "./labels";

/** A period, or the whole range. */
export interface Figures extends Pick<Period, "decisions"> {
  calls: Endings;
}

export interface Timeline {
  periods: (Figures & Pick<Period, "start">)[];
  periodSeconds: number;
  total: Figures;
}

export function timelineOf({ dashboard, stopped }: Overview): Timeline {
  const { timeline, periodSeconds, summary } = dashboard;
  const periods = timeline.map((period, index) => ({
    ...period,
    calls: endingsOf(period.calls, stopped, (row) => row.period === index),
  }));
  const total = { decisions: summary.decisions, calls: endingsOf(summary.calls, stopped) };
  return { periods, periodSeconds, total };
}

export interface Series {
  label: string;
  /** The name of a `--series-…` colour. */
  colour: "blue" | "sky" | "grey" | "violet" | "teal" | "amber" | "red";
  dashed?: boolean;
  /** Left out of a chart whose range has none of it. */
  optional?: boolean;
  value: (figures: Figures) => number | undefined;
}

export interface Chart {
  title: string;
  /** Times are drawn as lines, and the rest as stacked bars. */
  unit: "decisions" | "calls" | "tokens" | "time";
  series: Series[];
  empty: string;
}

function fallback(reason: Exclude<FallbackReason, "none">, colour: Series["colour"]): Series {
  return {
    label: FALLBACKS[reason],
    colour,
    optional: true,
    value: ({ decisions }) => decisions.fallbacks[reason] ?? 0,
  };
}

export const CHARTS: Chart[] = [
  {
    title: "Decisions",
    unit: "decisions",
    empty: "No decisions in this range",
    series: [
      { label: "Routed", colour: "blue", value: (it) => it.decisions.routed },
      { label: "Capped", colour: "sky", value: (it) => it.decisions.capped },
      { label: "Whole list", colour: "grey", value: (it) => it.decisions.wholeList },
    ],
  },
  {
    title: "Decision time",
    unit: "time",
    empty: "No decisions in this range",
    series: [
      { label: "p50", colour: "blue", value: (it) => it.decisions.latency?.p50 },
      { label: "p95", colour: "sky", value: (it) => it.decisions.latency?.p95 },
      {
        label: "Model p50",
        colour: "violet",
        dashed: true,
        optional: true,
        value: (it) => it.decisions.modelLatency?.p50,
      },
      {
        label: "Model p95",
        colour: "amber",
        dashed: true,
        optional: true,
        value: (it) => it.decisions.modelLatency?.p95,
      },
    ],
  },
  {
    title: "Tool calls",
    unit: "calls",
    empty: "No calls in this range",
    series: [
      { label: "Without error", colour: "blue", value: (it) => it.calls.succeeded },
      { label: "Errors", colour: "red", value: (it) => it.calls.errors },
      { label: "Refused", colour: "amber", optional: true, value: (it) => it.calls.refused },
      { label: "Cancelled", colour: "grey", optional: true, value: (it) => it.calls.cancelled },
    ],
  },
  {
    title: "Who picked the servers",
    unit: "decisions",
    empty: "No servers were picked in this range",
    series: [
      { label: "Built-in choice", colour: "sky", value: (it) => it.decisions.pickedByKeyword },
      { label: "Router model", colour: "violet", value: (it) => it.decisions.pickedByModel },
    ],
  },
  {
    title: "Fallbacks",
    unit: "decisions",
    empty: "No decision needed a fallback",
    series: [
      fallback("llm_timeout", "amber"),
      fallback("llm_error", "violet"),
      fallback("llm_empty_output", "sky"),
      fallback("llm_abort", "grey"),
      fallback("selective_fetch_error", "red"),
      fallback("selective_tools_empty", "teal"),
    ],
  },
  {
    title: "Router model tokens",
    unit: "tokens",
    empty: "No router model reported tokens",
    series: [
      { label: "Input", colour: "violet", value: (it) => it.decisions.modelInputTokens },
      { label: "Output", colour: "amber", value: (it) => it.decisions.modelOutputTokens },
    ],
  },
];
