/** Filtering recorded calls, and telling of one. */
import { asList, asObject, asText } from "../app/json";
import type { Tone } from "../components/tone";
import type { CallState, JsonValue, RecentCall } from "../generated";

export interface CallFilter {
  text: string;
  server: string | null;
  host: string | null;
  onlyErrors: boolean;
}

export const NO_FILTER: CallFilter = { text: "", server: null, host: null, onlyErrors: false };

export const STATES: Record<CallState, { label: string; tone: Tone }> = {
  running: { label: "Running", tone: "accent" },
  ok: { label: "Done", tone: "good" },
  error: { label: "Error", tone: "danger" },
  cancelled: { label: "Cancelled", tone: "neutral" },
};

export function filtered(calls: RecentCall[], filter: CallFilter): RecentCall[] {
  const words = filter.text.toLowerCase().split(/\s+/).filter(Boolean);
  const hasWords = (call: RecentCall) => {
    const text = `${call.name} ${call.arguments} ${call.result}`.toLowerCase();
    // What the user reads in a result is escaped in its JSON.
    return words.every((it) => text.includes(it) || text.includes(JSON.stringify(it).slice(1, -1)));
  };
  return calls.filter(
    (call) =>
      (filter.server === null || call.server === filter.server) &&
      (filter.host === null || call.host === filter.host) &&
      (!filter.onlyErrors || call.state === "error") &&
      (words.length === 0 || hasWords(call)),
  );
}

/** The text of a result that is whole and has nothing but text blocks. */
export function plainText(result: string): string | undefined {
  let parsed: JsonValue;
  try {
    parsed = JSON.parse(result) as JsonValue;
  } catch {
    return undefined;
  }
  const texts = asList(asObject(parsed).content).map((block) => asObject(block).text);
  const isText = texts.length > 0 && texts.every((text) => typeof text === "string" && text !== "");
  return isText ? texts.map(asText).join("\n") : undefined;
}
