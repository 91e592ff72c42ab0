/** Each server as the window tells of it: its entry and its live state in one. */
import { app } from "../app/state.svelte";
import { count, sentence } from "../app/words";
import type { Tone } from "../components/tone";
import type { BackendError, BackendState, BackendStatus, Entry } from "../generated";

export interface Server {
  name: string;
  /** What the user calls it, if that is not its name in the engine. */
  label?: string;
  /** Missing if its entry is not valid, or is in a project’s file. */
  entry?: Entry;
  enabled: boolean;
  state: string;
  tone: Tone;
  busy: boolean;
  needsAttention: boolean;
  toolCount: number | null;
  error: BackendError | null;
  warnings: string[];
}

const states: Record<BackendState, [string, Tone]> = {
  disabled: ["Off", "neutral"],
  waitingForHost: ["Starts when a host needs it", "neutral"],
  idle: ["Ready", "good"],
  running: ["Running", "good"],
  starting: ["Starting", "accent"],
  installing: ["Installing, which can take a minute", "accent"],
  needsSignIn: ["Needs sign-in", "warning"],
  failed: ["Not working", "danger"],
};

const RETRYING: [string, Tone] = ["Trying again", "danger"];

export function serverOf(status: BackendStatus): Server {
  // A server that keeps crashing should not seem to get well with every attempt.
  const retrying = status.state === "starting" && status.error !== null;
  const [state, tone] = retrying ? RETRYING : states[status.state];
  return {
    ...status,
    entry: app.config.entries.find(({ name }) => name === status.name),
    enabled: status.state !== "disabled",
    state,
    tone,
    busy: tone === "accent",
    needsAttention: tone === "warning" || tone === "danger",
  };
}

export function servers(): Server[] {
  const valid = app.status.backends.map(serverOf);
  return [...valid, ...[...new Set(app.snapshot.invalidEntries)].map(invalid)];
}

function invalid(name: string): Server {
  const problem = app.status.problems.find((it) => it.backend === name && it.severity === "error");
  const message = problem?.message ?? "";
  return {
    name,
    enabled: false,
    state: "Not valid",
    tone: "danger",
    busy: false,
    needsAttention: true,
    toolCount: null,
    error: { code: "entry_invalid", message, missingSecret: null, needsSignIn: false },
    warnings: [],
  };
}

/** An error as a sentence, and the server's own last output, which follows on further lines. */
export function describeError(error: BackendError): { text: string; output: string[] } {
  if (error.needsSignIn) return { text: "Sign in with your browser to use it.", output: [] };
  if (error.missingSecret)
    return { text: `It needs the secret ${error.missingSecret}.`, output: [] };
  const [first = "", , ...output] = error.message.split("\n");
  return { text: sentence(first), output };
}

/** What follows its state on one line: the gist of its error, or else how many tools it has. */
export function stateDetail({ error, busy, enabled, toolCount }: Server): string {
  if (error && !error.needsSignIn && !busy) {
    const { text, output } = describeError(error);
    return [text.replace(/; .*/, "."), ...output].join(" ");
  }
  return enabled && toolCount !== null ? count(toolCount, "tool") : "";
}

export function switchServer(name: string, enabled: boolean) {
  return app.edit({ kind: "switchBackend", name, enabled });
}
