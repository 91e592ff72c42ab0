// Runs the scenarios, or prints the costs, in the hosts that the arguments of scripts/test-hosts pick.

import { test } from "node:test";
import { parseArgs } from "node:util";
import { printCosts } from "./cost.ts";
import { Home } from "./home.ts";
import { claudeCode } from "./hosts/claude-code.ts";
import { codex } from "./hosts/codex.ts";
import { geminiCli } from "./hosts/gemini-cli.ts";
import { opencode } from "./hosts/opencode.ts";
import { SCENARIOS } from "./scenarios.ts";
import { type Engine, User } from "./user.ts";

const HOSTS = [claudeCode, codex, geminiCli, opencode];
const ENGINES: Engine[] = ["alone", "private", "shared"];

const { values: options } = parseArgs({
  options: {
    cost: { type: "boolean" },
    host: { type: "string", multiple: true, default: HOSTS.map((host) => host.id) },
    engine: { type: "string", multiple: true, default: ["private", "shared"] },
    scenario: { type: "string", multiple: true, default: [""] },
  },
});

/** The items that any of the words is in the name of. A word that fits none is a mistake. */
function pick<T>(words: string[], items: T[], nameOf: (item: T) => string): T[] {
  const names = items.map(nameOf);
  const stray = words.find((word) => !names.some((name) => name.includes(word)));
  if (stray !== undefined) throw new Error(`"${stray}" is in none of: ${names.join("; ")}`);
  return items.filter((item) => words.some((word) => nameOf(item).includes(word)));
}

const hosts = pick(options.host, HOSTS, (host) => host.id);
if (options.cost) {
  await printCosts(hosts);
} else {
  for (const engine of pick(options.engine, ENGINES, String)) {
    for (const scenario of pick(options.scenario, SCENARIOS, (it) => it.name)) {
      if (scenario.needsRouter && engine === "alone") continue;
      for (const host of hosts.filter((it) => scenario.appliesTo?.(it) ?? true)) {
        void test(`${host.id}, ${engine}: ${scenario.name}`, () =>
          Home.with((home) => scenario.run(new User(home, host, engine))));
      }
    }
  }
}
