// Records the tool lists of the servers in servers.json. It needs Linux, bubblewrap, npm and uv.
//
//     tests/node_modules/.bin/tsx tests/accuracy/record.ts FOLDER
//
// The lists are their authors' text, so they stay in FOLDER/catalogue and out of the repository.

import { execFile, spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

interface Server {
  name: string;
  set: string;
  registry: "npm" | "pypi";
  package: string;
  version: string;
  /** Requirements that the package leaves out, or leaves too loose to start. */
  with?: string[];
  command: string[];
  env?: Record<string, string>;
}

interface Result {
  instructions?: string;
  tools?: unknown[];
  nextCursor?: string;
}

interface Message {
  id?: unknown;
  result?: Result;
  error?: { message: string };
}

const PYTHON = "3.13";
const TIMEOUT_MS = 90_000;
const HOME = "/tmp/home";
const SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc"];

const run = promisify(execFile);
const prefixOf = (program: string) => dirname(dirname(realpathSync(program)));

/** Installs the server in `folder`. Gives the folder of its programs, and its interpreter. */
async function install(server: Server, folder: string) {
  mkdirSync(folder, { recursive: true });
  const extras = server.with ?? [];
  if (server.registry === "npm") {
    const flags = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"];
    await run("npm", ["install", ...flags, `${server.package}@${server.version}`, ...extras]);
    return { bin: join(folder, "node_modules/.bin"), interpreter: process.execPath };
  }
  const interpreter = join(folder, "bin/python");
  if (!existsSync(interpreter)) await run("uv", ["venv", "--python", PYTHON, folder]);
  const pinned = `${server.package}==${server.version}`;
  await run("uv", ["pip", "install", "--python", interpreter, pinned, ...extras]);
  return { bin: join(folder, "bin"), interpreter };
}

/** Starts the server with no network, an empty home, and only what it needs to run in sight. */
function start(server: Server, folder: string, bin: string, interpreter: string) {
  const visible = [...SYSTEM, folder, dirname(realpathSync(interpreter))];
  // Python keeps its standard library beside its programs' folder.
  if (server.registry === "pypi") visible.push(join(prefixOf(interpreter), "lib"));
  const env = { HOME, PATH: `${bin}:${dirname(interpreter)}:/usr/bin:/bin`, ...server.env };
  const args = [
    ...["--unshare-all", "--die-with-parent", "--new-session", "--clearenv"],
    ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--dir", HOME, "--chdir", HOME],
    ...visible.flatMap((path) => ["--ro-bind-try", path, path]),
    ...Object.entries(env).flatMap(([name, value]) => ["--setenv", name, value]),
  ];
  return spawn("bwrap", [...args, ...server.command], { timeout: TIMEOUT_MS });
}

/** Speaks the protocol itself, because the SDK's client drops or refuses fields it does not know. */
async function list(child: ReturnType<typeof start>) {
  let log = "";
  child.stderr.on("data", (chunk) => (log += String(chunk)));
  child.on("error", (error) => (log += error.message));
  // A server that has exited is reported when its output ends.
  child.stdin.on("error", () => undefined);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message: object) =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

  let id = 0;
  async function ask(method: string, params: object): Promise<Result> {
    send({ id: ++id, method, params });
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      let message: Message;
      try {
        message = JSON.parse(line.value) as Message;
      } catch {
        continue; // Some servers log to standard output.
      }
      if (message.id !== id) continue;
      if (message.error) throw new Error(`${method}: ${message.error.message}`);
      if (message.result) return message.result;
    }
    throw new Error(`no answer to ${method}\n${log.slice(-400)}`);
  }

  try {
    const { instructions = null } = await ask("initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "record", version: "1" },
    });
    send({ method: "notifications/initialized" });
    const tools: unknown[] = [];
    let cursor: string | undefined;
    do {
      const page = await ask("tools/list", { cursor });
      tools.push(...(page.tools ?? []));
      cursor = page.nextCursor;
    } while (cursor);
    if (tools.length === 0) throw new Error("it lists no tools");
    return { instructions, tools };
  } finally {
    child.kill("SIGKILL");
  }
}

const [root] = process.argv.slice(2);
if (!root) throw new Error("usage: record.ts FOLDER");
const servers = JSON.parse(
  readFileSync(new URL("servers.json", import.meta.url), "utf8"),
) as Server[];
const failed: string[] = [];

async function record(server: Server, root: string) {
  const file = resolve(root, "catalogue", server.set, `${server.name}.json`);
  if (existsSync(file)) return;
  const folder = resolve(root, "packages", server.set, server.name);
  const { bin, interpreter } = await install(server, folder);
  const listed = await list(start(server, folder, bin, interpreter));
  const source = `${server.package}@${server.version}`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify({ server: server.name, source, ...listed }, null, 2));
  console.log(`${server.set}/${server.name}: ${listed.tools.length} tools`);
}

// Installs mostly wait for downloads, so a few workers share one queue.
const queue = servers.values();
await Promise.all(
  Array.from({ length: 3 }, async () => {
    for (const server of queue) {
      await record(server, root).catch((error: unknown) => {
        failed.push(server.name);
        console.error(`${server.set}/${server.name}: ${String(error)}`);
      });
    }
  }),
);
if (failed.length > 0) {
  console.error(`Not recorded: ${failed.join(", ")}`);
  process.exitCode = 1;
}
