// Prints what one right call costs the model in each host, alone and behind the router.

import { readCatalogue } from "./catalogue.ts";
import { Home, type Offer } from "./home.ts";
import type { Call, Host } from "./hosts/host.ts";
import type { Model } from "./model.ts";
import { type Engine, User } from "./user.ts";

const PROMPT = "Put a thumbs-up on that Slack message";
const QUERY = "add an emoji reaction to a Slack message";
const [SERVER, TOOL] = ["slack", "slack_add_reaction"];
const INPUT = { channel_id: "C1", timestamp: "1.2", reaction: "+1" };
const SMALLEST_SET = ["everything", "filesystem", "memory", "slack"];
const MAX_REQUESTS = 6;

export async function printCosts(hosts: Host[]): Promise<void> {
  const catalogue = await readCatalogue();
  const smallest = catalogue.filter(([name]) => SMALLEST_SET.includes(name));
  printRow("Host", "Servers, tools", "Alone", "Behind the router", "With the hook");
  printRow(...Array<string>(5).fill("---"));
  for (const host of hosts) {
    const bare = await Home.with((home) => new User(home, host, "alone").ask(PROMPT, bytesOf));
    for (const servers of [smallest, catalogue]) {
      const cost = (engine: Engine, ...flags: string[]) =>
        Home.with((home) => measure(new User(home, host, engine), servers, flags, bare));
      const tools = servers.flatMap(([, offer]) => offer.tools);
      printRow(
        host.id,
        `${servers.length}, ${tools.length}`,
        await cost("alone"),
        await cost("shared"),
        host.hasHook ? await cost("shared", "--hook") : "no hook",
      );
    }
  }
}

/** The requests of the turn, and what the last has more than the `bare` bytes of a host with no server. */
async function measure(
  user: User,
  servers: [string, Offer][],
  flags: string[],
  bare: number,
): Promise<string> {
  for (const [name, offer] of servers) user.addServer(name, user.home.mock(name, offer));
  await user.connect(...flags);
  return user.ask(PROMPT, async (model) => {
    while (!user.home.called(SERVER).includes(TOOL)) {
      if (model.requests === MAX_REQUESTS) return "never reached the tool";
      await model.call(nextCall(user, model));
    }
    return `${model.requests} requests, ${((bytesOf(model) - bare) / 1000).toFixed(1)} KB`;
  });
}

/** The shortest way to the tool, for a model that calls only what it has seen the schema of. */
function nextCall(user: User, model: Model): Call {
  const direct = user.byName(SERVER, TOOL, INPUT);
  if (model.hasSchemaOf(direct.name)) return direct;

  const name = `${SERVER}__${TOOL}`;
  const indirect = user.routersOwn("call_tool", { name, arguments: INPUT });
  const words = [name, ...Object.keys(INPUT)];
  const isDescribed = model.texts.some((text) => words.every((word) => text.includes(word)));
  if (isDescribed && model.hasSchemaOf(indirect.name)) return indirect;

  const ownSearch = model.requests === 1 ? user.host.search?.([direct.name]) : undefined;
  const loadsIndirect = isDescribed ? user.host.search?.([indirect.name]) : undefined;
  return ownSearch ?? loadsIndirect ?? user.routersOwn("find_tools", { query: QUERY });
}

function bytesOf(model: Model): number {
  return Buffer.byteLength(model.request);
}

function printRow(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}
