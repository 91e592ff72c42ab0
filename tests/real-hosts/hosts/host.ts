// What the tests need to know of a host.

import type { Entry, Home, Json } from "../home.ts";

export interface Call {
  name: string;
  input: Json;
}

export interface Host {
  /** As `mcp-router connect` takes it. */
  id: string;
  /** The file that lists its servers, and their key in it. */
  servers: [file: string, key: string];
  /** An entry in its own spelling, whose server is also given these of the host's variables. */
  entry(entry: Entry, variables: string[]): Json;
  /** What the server may get for such a variable if it is not set. */
  unsetValues(name: string): (string | undefined)[];
  hasHook: boolean;
  hasRoots: boolean;

  /** Writes a rule of the host's own for one tool. */
  rule(home: Home, verdict: "allow" | "ask" | "deny", server: string, tool: string): void;
  switchOff(home: Home, server: string): void;

  /** How to run one prompt against the model at `url`, with nobody there to answer a question. */
  launch(
    home: Home,
    url: string,
    prompt: string,
    approveAll: boolean,
  ): [string[], Record<string, string>];
  /** The name by which its model calls a tool. */
  toolName(server: string, tool: string): string;
  /** Text that is in a request only if that shows the model this tool's schema. */
  definition(name: string): string;
  /** A use of its own search for these tools, if it keeps tools out of the request. */
  search?: (names: string[]) => Call;
  /** The events by which the model makes a call, in the API that the host speaks. */
  stream(call: Call, id: string): (Json | string)[];
}

export const API_KEY = "made-up";

export function byName(variables: string[], value: (name: string) => string): Json {
  return Object.fromEntries(variables.map((name) => [name, value(name)]));
}
