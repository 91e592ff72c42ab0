/** Between a server's entry and its form. Only what the user changes is rewritten. */
import { type JsonObject, asList, asObject, asText } from "../app/json";
import { tidy } from "../app/words";
import type { JsonValue } from "../generated";
import { workspaceSandbox } from "./sandbox";

/** A value as the user sees it. While that is unchanged, it is saved as it was, of whatever type. */
interface Value {
  text: string;
  readonly original?: JsonValue;
}

export interface Argument extends Value {
  /** Tells it from the others, wherever it moves. */
  readonly key: number;
}

interface Pair extends Value {
  name: string;
  readonly originalName?: string;
}

let lastKey = 0;

export const newArgument = (): Argument => ({ key: ++lastKey, text: "" });

export interface Form {
  remote: boolean;
  command: string;
  args: Argument[];
  env: Pair[];
  envFile: string;
  cwd: string;
  /** Shown, and changed on the server's page. */
  readonly inWorkspace: boolean;
  sandboxed: boolean;
  /** Kept while the switch is off, so that switching back loses nothing. */
  sandbox: JsonValue;
  url: string;
  headers: Pair[];
  description: string;
  timeoutSeconds: number | null;
  idleMinutes: number | null;
}

const LOCAL_KEYS = ["command", "args", "env", "envFile", "cwd", "inWorkspace", "sandbox"];
const URL_KEYS = ["url", "serverUrl", "httpUrl"];
const REMOTE_KEYS = [...URL_KEYS, "headers", "auth"];
const TYPE_KEYS = ["type", "transport", "transportType"];

const urlKey = (entry: JsonObject) => URL_KEYS.find((key) => key in entry) ?? "url";

export function formOf(value: JsonValue): Form {
  const entry = asObject(value);
  const pairs = (key: string): Pair[] =>
    Object.entries(asObject(entry[key])).map(([name, original]) => ({
      name,
      originalName: name,
      text: asText(original),
      original,
    }));
  const time = (ms: JsonValue | undefined, unit: number) =>
    typeof ms === "number" ? ms / unit : null;
  return {
    remote: urlKey(entry) in entry && !entry.command,
    command: asText(entry.command),
    args: asList(entry.args).map((original) => ({
      ...newArgument(),
      text: asText(original),
      original,
    })),
    env: pairs("env"),
    envFile: asText(entry.envFile),
    cwd: asText(entry.cwd),
    inWorkspace: entry.inWorkspace === true,
    sandboxed: (entry.sandbox ?? null) !== null,
    sandbox: entry.sandbox ?? workspaceSandbox(),
    url: asText(entry[urlKey(entry)]),
    headers: pairs("headers"),
    description: asText(entry.description),
    timeoutSeconds: time(entry.timeout, 1000),
    idleMinutes: time(entry.idleTimeout, 60_000),
  };
}

function valueOf({ text, original }: Value, typed: string): JsonValue {
  return original !== undefined && text === asText(original) ? original : typed;
}

/** Fields that were added at the end and left empty are no arguments. */
function listOf(args: Argument[]) {
  const last = args.findLastIndex(({ text, original }) => text !== "" || original !== undefined);
  const values = args.slice(0, last + 1).map((argument) => valueOf(argument, argument.text));
  return values.length > 0 ? values : undefined;
}

function mapOf(pairs: Pair[]) {
  const named = pairs.flatMap((pair) => {
    const name = pair.name === pair.originalName ? pair.name : pair.name.trim();
    return name ? [[name, valueOf(pair, tidy(pair.text))] as const] : [];
  });
  return named.length > 0 ? Object.fromEntries(named) : undefined;
}

function keysOf(form: Form, url: string): JsonObject {
  const text = (value: string) => value.trim() || undefined;
  const ms = (value: number | null, unit: number) => (value ? Math.round(value * unit) : undefined);
  const transport = form.remote
    ? { [url]: text(form.url), headers: mapOf(form.headers) }
    : {
        command: text(form.command),
        args: listOf(form.args),
        env: mapOf(form.env),
        envFile: text(form.envFile),
        cwd: text(form.cwd),
        sandbox: form.sandboxed ? form.sandbox : undefined,
      };
  return {
    ...transport,
    description: text(form.description),
    timeout: ms(form.timeoutSeconds, 1000),
    idleTimeout: ms(form.idleMinutes, 60_000),
  };
}

export function entryOf(form: Form, original: JsonValue): JsonValue {
  const [entry, initial] = [{ ...asObject(original) }, formOf(original)];
  const before = keysOf(initial, urlKey(entry));
  for (const [key, value] of Object.entries(keysOf(form, urlKey(entry)))) {
    if (JSON.stringify(value) !== JSON.stringify(before[key])) entry[key] = value;
  }
  const otherKind = [...(form.remote ? LOCAL_KEYS : REMOTE_KEYS), ...TYPE_KEYS];
  const dropped = form.remote === initial.remote ? [] : otherKind;
  const kept = Object.entries(entry).filter(
    (pair): pair is [string, JsonValue] => pair[1] !== undefined && !dropped.includes(pair[0]),
  );
  return Object.fromEntries(kept);
}
