// Someone who uses one host: sets up its servers, moves them behind the router, and asks things.

import assert from "node:assert/strict";
import { type Entry, type Home, type Json, stop } from "./home.ts";
import type { Call, Host } from "./hosts/host.ts";
import { Model } from "./model.ts";

/** `alone` leaves the servers in the host, and is the control. */
export type Engine = "alone" | "private" | "shared";

export class User {
  /** Variables of the host and the terminal, which a shared engine does not have. */
  readonly variables: Record<string, string> = {};
  private isConnected = false;

  constructor(
    readonly home: Home,
    readonly host: Host,
    readonly engine: Engine,
  ) {}

  /** The entries in the host's file. */
  get servers(): Json {
    const [file, key] = this.host.servers;
    return (this.home.read(file)[key] ?? {}) as Json;
  }

  addServer(name: string, entry: Entry, variables: string[] = []): void {
    const [file, key] = this.host.servers;
    this.home.add(file, { [key]: { [name]: this.host.entry(entry, variables) } });
  }

  /** Moves every server behind the router, unless this is the control. */
  async connect(...flags: string[]): Promise<void> {
    if (this.engine === "shared") await this.home.serve();
    Object.assign(this.home.env, this.variables);
    if (this.engine === "alone") return;
    const printed = this.home.router("connect", this.host.id, "--import", "--yes", ...flags);
    assert.deepEqual(Object.keys(this.servers), ["router"], printed);
    this.isConnected = true;
  }

  putBack(): void {
    if (this.isConnected) this.home.router("disconnect", this.host.id, "--put-back");
    this.isConnected = false;
  }

  /** A call to a server's tool by its own name, wherever that server now is. */
  byName(server: string, tool: string, input: Json = {}): Call {
    if (this.isConnected) return this.routersOwn(`${server}__${tool}`, input);
    return { name: this.host.toolName(server, tool), input };
  }

  routersOwn(tool: string, input: Json): Call {
    return { name: this.host.toolName("router", tool), input };
  }

  /** That call, and the same through `call_tool`. */
  everyWay(server: string, tool: string): Call[] {
    const indirect = this.routersOwn("call_tool", { name: `${server}__${tool}`, arguments: {} });
    return [this.byName(server, tool), ...(this.isConnected ? [indirect] : [])];
  }

  /** Launches the host with a prompt, and lets `play` be the model from its first request on. */
  async ask<T>(
    prompt: string,
    play: (model: Model) => T | Promise<T>,
    approveAll = true,
  ): Promise<T> {
    const model = new Model(this.host);
    const launch = this.host.launch(this.home, await model.listen(), prompt, approveAll);
    const { child, output } = this.home.start(...launch);
    child.once("exit", () => {
      model.abandon(`${this.host.id} ended: ${output().slice(-1000)}`);
    });
    try {
      await model.read();
      return await play(model);
    } finally {
      await stop(child);
      model.close();
    }
  }
}
