// Claude Code, which speaks Anthropic's Messages API.

import { API_KEY, type Host, byName } from "./host.ts";

export const claudeCode: Host = {
  id: "claude-code",
  servers: [".claude.json", "mcpServers"],
  entry: (entry, variables) => ({ ...entry, env: byName(variables, (name) => `\${${name}}`) }),
  // It leaves the reference as text. The router does too, but its defaults can hold no braces.
  unsetValues: (name) => [`\${${name}}`, `$${name}`],
  hasHook: true,
  hasRoots: true,

  rule(home, verdict, server, tool) {
    home.add(".claude/settings.json", {
      permissions: { [verdict]: [this.toolName(server, tool)] },
    });
  },
  switchOff(home, server) {
    home.add(".claude.json", { projects: { [home.project]: { disabledMcpServers: [server] } } });
  },

  launch(home, url, prompt, approveAll) {
    // Its flag that skips every question is refused to root, as which the tests run.
    const entries = new Set([
      "router",
      "garden",
      ...Object.keys(home.read(".claude.json").mcpServers ?? {}),
    ]);
    const approvals = ["--allowedTools", ...[...entries].map((name) => `mcp__${name}`)];
    return [
      ["claude", "--print", prompt, ...(approveAll ? approvals : [])],
      {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: API_KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      },
    ];
  },
  toolName: (server, tool) => `mcp__${server}__${tool}`,
  definition: (name) => `"name":"${name}","description"`,
  search: (names) => ({ name: "ToolSearch", input: { query: `select:${names.join()}` } }),
  stream({ name, input }, id) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const delta = { type: "input_json_delta", partial_json: JSON.stringify(input) };
    return [
      {
        type: "message_start",
        message: { id, role: "assistant", model: "stand-in", content: [], usage },
      },
      {
        type: "content_block_start",
        index: 0,
        content_block: { type: "tool_use", id, name, input: {} },
      },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: "tool_use" }, usage },
      { type: "message_stop" },
    ];
  },
};
