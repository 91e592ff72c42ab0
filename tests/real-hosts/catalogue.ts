// The tools and instructions of the real servers that servers/package.json pins.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { join } from "node:path";
import { Home, type Offer, PATIENCE_MS, folder } from "./home.ts";

/** Each server's command line, then the variables without which it does not start. */
const SERVERS: Record<string, [string[], ...string[]]> = {
  chart: [["mcp-server-chart"]],
  everything: [["mcp-server-everything"]],
  filesystem: [["mcp-server-filesystem", "."]],
  firecrawl: [["firecrawl-mcp"], "FIRECRAWL_API_KEY"],
  github: [["mcp-server-github"]],
  gitlab: [["mcp-gitlab"], "GITLAB_PERSONAL_ACCESS_TOKEN"],
  hubspot: [["mcp-hubspot"], "PRIVATE_APP_ACCESS_TOKEN"],
  maps: [["mcp-server-google-maps"], "GOOGLE_MAPS_API_KEY"],
  memory: [["mcp-server-memory"]],
  notion: [["notion-mcp-server"]],
  playwright: [["playwright-mcp"]],
  slack: [["mcp-server-slack"], "SLACK_BOT_TOKEN", "SLACK_TEAM_ID"],
};

export function readCatalogue(): Promise<[string, Offer][]> {
  return Home.with(async (home) => {
    const catalogue: [string, Offer][] = [];
    for (const [name, [[program = "", ...args], ...variables]] of Object.entries(SERVERS)) {
      console.error(`Listing the tools of ${name}`);
      const command = join(folder("REAL_SERVERS"), "node_modules/.bin", program);
      const env = { ...home.env, ...Object.fromEntries(variables.map((it) => [it, "made-up"])) };
      const client = new Client({ name: "catalogue", version: "1" });
      const server = new StdioClientTransport({
        command,
        args,
        env,
        cwd: home.project,
        stderr: "ignore",
      });
      await client.connect(server, { timeout: PATIENCE_MS });
      const { tools } = await client.listTools({}, { timeout: PATIENCE_MS });
      catalogue.push([name, { tools, instructions: client.getInstructions() }]);
      await client.close();
    }
    return catalogue;
  });
}
