// A scratch home folder with one project, and the programs that run in it.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as toml from "smol-toml";

export type Json = Record<string, unknown>;

export interface Entry extends Json {
  command: string;
  args: string[];
}

/** What a server tells its client. */
export interface Offer {
  tools: Json[];
  instructions?: string | undefined;
}

/** One of the folders that scripts/test-hosts names. */
export function folder(variable: "ROUTER_BUILD" | "REAL_HOSTS" | "REAL_SERVERS"): string {
  const path = process.env[variable];
  if (!path) throw new Error(`${variable} is not set: run scripts/test-hosts`);
  return resolve(path);
}

/** How long anything may take, even on a busy machine. */
export const PATIENCE_MS = 300_000;
const ROUTER_JSON = ".config/mcp-router/router.json";

export class Home {
  readonly path = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "home-")));
  readonly project = join(this.path, "project");
  /** The whole environment of each program. */
  readonly env: Record<string, string> = {
    HOME: this.path,
    TMPDIR: this.path,
    PATH: [
      folder("ROUTER_BUILD"),
      join(folder("REAL_HOSTS"), "node_modules/.bin"),
      dirname(process.execPath),
      "/usr/bin:/bin",
    ].join(":"),
    // Nothing listens there, which keeps the router away from the developer's keyring.
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${this.path}/bus`,
  };
  private readonly children: ChildProcess[] = [];

  /** Gives `use` a new home, and clears it away afterwards. */
  static async with<T>(use: (home: Home) => Promise<T>): Promise<T> {
    const home = new Home();
    try {
      fs.mkdirSync(home.project);
      home.configure({ semanticThreshold: 0 });
      return await use(home);
    } finally {
      await Promise.all(home.children.map(stop));
      fs.rmSync(home.path, { recursive: true, force: true, maxRetries: 10 });
    }
  }

  text(file: string): string {
    const path = resolve(this.path, file);
    return fs.existsSync(path) ? fs.readFileSync(path, "utf8") : "";
  }

  /** A JSON or TOML file, which need not exist. */
  read(file: string): Json {
    const text = this.text(file);
    return structuredClone(
      file.endsWith(".toml") ? toml.parse(text) : JSON.parse(text || "{}"),
    ) as Json;
  }

  /** Merges members into such a file. */
  add(file: string, members: Json): void {
    const [path, value] = [resolve(this.path, file), merge(this.read(file), members)];
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, file.endsWith(".toml") ? toml.stringify(value) : JSON.stringify(value));
  }

  configure(settings: Json): void {
    this.add(ROUTER_JSON, settings);
  }

  /** The entry of a mock server; see `Mock` in the test kit. Its file is in the project. */
  mock(name: string, offer: Offer): Entry {
    const file = join(this.project, `${name}.json`);
    const nothingElse = { prompts: [], resources: [], templates: [], quirks: [], unlogged: false };
    this.add(file, { name, revision: "2025-11-25", ...offer, ...nothingElse });
    return { command: join(folder("ROUTER_BUILD"), "examples/mock-server"), args: [file] };
  }

  /** The tools of a mock server that were really called. */
  called(server: string): string[] {
    const lines = this.text(`project/${server}.log`).split("\n").filter(Boolean);
    const events = lines.map((line) => JSON.parse(line) as { event: string; data: Json });
    return events.filter((it) => it.event === "tools/call").map((it) => String(it.data.name));
  }

  /** Runs `mcp-router` to its end, and gives what it printed. */
  router(...args: string[]): string {
    return execFileSync("mcp-router", args, {
      cwd: this.project,
      env: this.env,
      encoding: "utf8",
      stdio: "pipe",
    });
  }

  /** Starts a shared engine. Like the tray app, it is outside the project and lacks the host's variables. */
  async serve(): Promise<void> {
    const engine = this.start(["mcp-router", "serve"], {}, this.path);
    while (!engine.output().includes("Serving")) {
      if (engine.child.exitCode !== null) throw new Error(engine.output());
      await sleep(50);
    }
  }

  start([program = "", ...args]: string[], env: Record<string, string>, cwd = this.project) {
    const child = spawn(program, args, {
      cwd,
      env: { ...this.env, ...env },
      stdio: ["ignore", "pipe", "pipe"],
      detached: true,
    });
    this.children.push(child);
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => (output += String(chunk)));
    }
    return { child, output: () => output };
  }
}

/** Ends a program from `Home.start`, with its process group. */
export async function stop(child: ChildProcess): Promise<void> {
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
    process.kill(-child.pid, signal);
    await Promise.race([once(child, "exit"), sleep(5000, null, { ref: false })]);
  }
}

function merge(old: unknown, added: unknown): unknown {
  const isObject = (it: unknown): it is Json => it?.constructor === Object;
  if (!isObject(old) || !isObject(added)) return added;
  const members = Object.entries(added).map(([key, value]) => [key, merge(old[key], value)]);
  return { ...old, ...Object.fromEntries(members) };
}
