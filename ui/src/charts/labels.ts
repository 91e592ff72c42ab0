/** Plain words for the values in an event. */
import type { ChartRange, Door, FallbackReason, RoutingEvent } from "../generated";

export const RANGES: readonly { value: ChartRange; label: string }[] = [
  { value: "hour", label: "1 hour" },
  { value: "sixHours", label: "6 hours" },
  { value: "day", label: "24 hours" },
  { value: "week", label: "7 days" },
  { value: "month", label: "30 days" },
];

export const DOORS: Record<Door, string> = {
  find_tools: "Search by the model",
  hook: "Prompt hook",
  list: "Tool list",
  library: "Embedding program",
  route: "Playground or route command",
};

export const FALLBACKS: Record<Exclude<FallbackReason, "none">, string> = {
  llm_timeout: "Model timed out",
  llm_error: "Model failed",
  llm_empty_output: "Model picked nothing",
  llm_abort: "Cancelled",
  selective_fetch_error: "Server failed",
  selective_tools_empty: "Server had no tools",
};

export function kindOf(event: RoutingEvent): string {
  if (event.routingRan) return "Routed";
  return event.capped ? "Capped" : "Whole list";
}

/** What stands in for a query that is not on record. */
export function missingQuery(event: RoutingEvent): string {
  if (event.door === "hook") return "A prompt (never stored)";
  return event.door === "list" ? "Tool list" : "A search (not stored)";
}
