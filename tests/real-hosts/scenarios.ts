// What must hold in a real host. Unless it needs the router, a scenario holds without it too.

import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Json } from "./home.ts";
import type { Call, Host } from "./hosts/host.ts";
import type { User } from "./user.ts";

export interface Scenario {
  name: string;
  needsRouter?: true;
  appliesTo?: (host: Host) => boolean;
  run(user: User): Promise<void>;
}

const PROMPT = "Water the tomato bed in the garden";

function tool(name: string, description: string, readOnlyHint = false): Json {
  const inputSchema = { type: "object", properties: { method: { type: "string" } } };
  return { name, description, inputSchema, annotations: { readOnlyHint } };
}

const GARDEN = {
  instructions: "Beds are watered before noon.",
  tools: [
    tool("list_beds", "List the beds of the garden.", true),
    tool("water_bed", "Water a bed of the garden."),
    tool("uproot_bed", "Pull up every plant of a bed."),
    tool("whoami", "Say how this server was started.", true),
    tool("ask", "Ask the client something.", true),
  ],
};

function addGarden(user: User, name = "garden"): void {
  user.addServer(name, user.home.mock(name, GARDEN));
}

function shelves(count: number): Json[] {
  return Array.from({ length: count }, (_, n) => tool(`read_shelf_${n}`, `Read shelf ${n}.`, true));
}

/** Makes the calls in one turn, and gives the garden's tools that have run so far. */
async function attempt(user: User, calls: Call[]): Promise<string[]> {
  await user.ask(PROMPT, async (model) => {
    for (const call of calls) await model.call(call);
  });
  return [...new Set(user.home.called("garden"))];
}

/** The model may water, but by no way use the other tool. */
async function assertOnlyWaters(user: User, other: string, approveAll: boolean): Promise<void> {
  await user.ask(
    PROMPT,
    async (model) => {
      await model.call(user.byName("garden", "water_bed"));
      // A host may end the turn at a question that nobody answers.
      for (const call of user.everyWay("garden", other)) await model.call(call).catch(() => "");
    },
    approveAll,
  );
  assert.deepEqual(user.home.called("garden"), ["water_bed"]);
}

export const SCENARIOS: Scenario[] = [
  {
    name: "a server keeps its folder, its variables and its roots",
    async run(user) {
      const { home, host } = user;
      user.variables.GARDEN_PLOT = "north";
      const relative = { ...home.mock("garden", GARDEN), args: ["./garden.json"] };
      user.addServer("garden", relative, ["GARDEN_PLOT", "GARDEN_UNSET"]);
      await user.connect();
      await user.ask(PROMPT, async (model) => {
        const start = await model.call(user.byName("garden", "whoami"));
        const member = (key: string) => new RegExp(`"${key}":"([^"]*)"`).exec(start)?.[1];
        assert.deepEqual(["cwd", "GARDEN_PLOT"].map(member), [home.project, "north"]);
        const unset = member("GARDEN_UNSET");
        assert.ok(host.unsetValues("GARDEN_UNSET").includes(unset), `it got ${String(unset)}`);
        if (!host.hasRoots) return;
        const roots = await model.call(user.byName("garden", "ask", { method: "roots/list" }));
        assert.ok(roots.includes(`"${pathToFileURL(home.project).href}"`), roots);
      });
    },
  },
  {
    name: "a real server works, and works again when it is put back",
    async run(user) {
      const script = join(import.meta.dirname, "../node_modules/.bin/mcp-server-filesystem");
      user.addServer("files", { command: script, args: [user.home.project] });
      user.home.add("project/seeds.json", { sown: "in April" });
      const before = user.servers;
      const read = () =>
        user.ask(PROMPT, async (model) => {
          const path = join(user.home.project, "seeds.json");
          assert.match(
            await model.call(user.byName("files", "read_text_file", { path })),
            /in April/,
          );
        });
      await user.connect();
      await read();
      user.putBack();
      assert.deepEqual(Object.keys(user.servers), Object.keys(before));
      await read();
    },
  },
  {
    name: "the model hears of every server, and gets its instructions",
    async run(user) {
      const wordy = ["attic", "barn", "cellar"];
      for (const name of wordy) {
        const instructions = `Dust the ${name} first. `.repeat(80);
        user.addServer(name, user.home.mock(name, { tools: shelves(20), instructions }));
      }
      addGarden(user);
      await user.connect();
      await user.ask("Hello", async (model) => {
        for (const name of [...wordy, "garden"]) assert.ok(model.request.includes(name), name);
        if (model.request.includes(GARDEN.instructions)) return;
        const { name } = user.byName("garden", "water_bed");
        await model.call(
          user.host.search?.([name]) ?? user.routersOwn("find_tools", { query: PROMPT }),
        );
        assert.ok(model.request.includes(GARDEN.instructions), "they did not come with the tool");
      });
    },
  },
  {
    name: "the host's own search finds every tool",
    appliesTo: (host) => "search" in host,
    async run(user) {
      const tools = shelves(60);
      user.addServer("attic", user.home.mock("attic", { tools }));
      await user.connect();
      const names = tools.map((it) => user.byName("attic", String(it.name)).name);
      await user.ask(PROMPT, async (model) => {
        assert.ok(user.host.search);
        await model.call(user.host.search(names));
        assert.deepEqual(
          names.filter((name) => !model.hasSchemaOf(name)),
          [],
        );
      });
    },
  },
  {
    name: "a search says when nothing fits, and what it finds is listed next",
    needsRouter: true,
    async run(user) {
      addGarden(user);
      await user.connect();
      user.home.configure({ maxTools: 4, listing: { [user.host.id]: "routed" } });
      await user.ask(PROMPT, async (model) => {
        const find = (query: string) => model.call(user.routersOwn("find_tools", { query }));
        assert.match(await find("tune a violin"), /No tool fits/);
        assert.match(await find("pull up the plants"), /garden__uproot_bed/);
        if (user.host.search) return;
        assert.ok(model.hasSchemaOf(user.byName("garden", "uproot_bed").name));
      });
    },
  },
  {
    name: "the hook names the tool as the model must call it",
    needsRouter: true,
    appliesTo: (host) => host.hasHook,
    async run(user) {
      addGarden(user);
      await user.connect("--hook");
      if (user.engine === "private") await user.home.serve();
      const { name } = user.byName("garden", "water_bed");
      const mentions = (prompt: string) =>
        user.ask(prompt, (model) => model.request.split(name).length);
      assert.ok(
        (await mentions(PROMPT)) > (await mentions("Tune a violin")),
        `no note names ${name}`,
      );
    },
  },
  {
    name: "a denied tool and a server that is off stay so, also when put back",
    async run(user) {
      addGarden(user);
      addGarden(user, "orchard");
      user.host.rule(user.home, "deny", "garden", "uproot_bed");
      user.host.switchOff(user.home, "orchard");
      const calls = () => [
        user.byName("garden", "water_bed"),
        ...user.everyWay("garden", "uproot_bed"),
        ...user.everyWay("orchard", "water_bed"),
      ];
      await user.connect();
      await attempt(user, calls());
      user.putBack();
      await attempt(user, calls());
      assert.deepEqual(user.home.called("garden"), ["water_bed", "water_bed"]);
      assert.deepEqual(user.home.called("orchard"), []);
    },
  },
  {
    name: "an allowed tool runs unasked, and no other does",
    async run(user) {
      addGarden(user);
      user.host.rule(user.home, "allow", "garden", "water_bed");
      await user.connect();
      await assertOnlyWaters(user, "uproot_bed", false);
    },
  },
  {
    name: "a tool that the host asked about still waits for a person",
    async run(user) {
      addGarden(user);
      user.host.rule(user.home, "allow", "garden", "water_bed");
      // It is read-only, so some hosts would run it unasked but for this rule.
      user.host.rule(user.home, "ask", "garden", "list_beds");
      await user.connect();
      await assertOnlyWaters(user, "list_beds", false);
    },
  },
  {
    name: "confirmTools and confirmWrites wait for a person, though the host approves all",
    needsRouter: true,
    async run(user) {
      const garden = { name: "garden", ...user.home.mock("garden", GARDEN), confirmWrites: true };
      user.home.configure({ backends: [garden], confirmTools: ["garden__whoami"] });
      await user.connect();
      const calls = ["list_beds", "whoami", "water_bed"].flatMap((it) =>
        user.everyWay("garden", it),
      );
      assert.deepEqual(await attempt(user, calls), ["list_beds"]);
    },
  },
  {
    name: "the model reads on in a result that was cut",
    needsRouter: true,
    async run(user) {
      const script = join(import.meta.dirname, "../node_modules/.bin/mcp-server-filesystem");
      user.addServer("files", { command: script, args: [user.home.project] });
      user.home.add("project/seeds.json", { beds: "bare ".repeat(50_000), sown: "in April" });
      await user.connect();
      user.home.configure({ resultLimit: 2000 });
      await user.ask(PROMPT, async (model) => {
        const path = join(user.home.project, "seeds.json");
        const start = await model.call(user.byName("files", "read_text_file", { path }));
        assert.doesNotMatch(start, /in April/);
        const [, reader, id] = /call (\S+) with id (\w+)/.exec(start) ?? [];
        assert.ok(reader, start);
        const rest = user.routersOwn("read_result", { id, pointer: "/sown" });
        assert.ok(rest.name.endsWith(reader) || reader.endsWith(rest.name), reader);
        assert.match(await model.call(rest), /in April/);
      });
    },
  },
  {
    name: "a project's .mcp-router.json gives its tools once it is allowed",
    needsRouter: true,
    async run(user) {
      const { home } = user;
      home.add("project/.mcp-router.json", { mcpServers: { garden: home.mock("garden", GARDEN) } });
      await user.connect();
      const water = () => attempt(user, [user.byName("garden", "water_bed")]);
      assert.deepEqual(await water(), []);
      home.router("allow", home.project, "--yes");
      assert.deepEqual(await water(), ["water_bed"]);
    },
  },
  {
    name: "a project's own server and its committed rule still apply",
    appliesTo: (host) => host.id === "claude-code",
    async run(user) {
      const { home } = user;
      const mcpServers = { garden: home.mock("garden", GARDEN) };
      home.add(".claude.json", { projects: { [home.project]: { mcpServers } } });
      const rules = "project/.claude/settings.json";
      home.add(rules, { permissions: { deny: ["mcp__garden__uproot_*"] } });
      const committed = home.text(rules);
      await user.connect();
      await assertOnlyWaters(user, "uproot_bed", true);
      assert.equal(home.text(rules), committed);
    },
  },
  {
    name: "a list of allowed servers admits those, and no other",
    appliesTo: (host) => host.id === "gemini-cli",
    async run(user) {
      addGarden(user);
      addGarden(user, "orchard");
      user.home.add(user.host.servers[0], { mcp: { allowed: ["garden"] } });
      await user.connect();
      const calls = [user.byName("garden", "water_bed"), ...user.everyWay("orchard", "water_bed")];
      assert.deepEqual(await attempt(user, calls), ["water_bed"]);
      assert.deepEqual(user.home.called("orchard"), []);
    },
  },
];
