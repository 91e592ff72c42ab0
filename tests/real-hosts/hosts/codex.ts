// Codex, which speaks OpenAI's Responses API. Its models reach MCP tools from JavaScript.

import { API_KEY, type Host } from "./host.ts";

const CONFIG = ".codex/config.toml";

export const codex: Host = {
  id: "codex",
  servers: [CONFIG, "mcp_servers"],
  entry: (entry, variables) => (variables.length ? { ...entry, env_vars: variables } : entry),
  unsetValues: () => [undefined],
  hasHook: true,
  hasRoots: false,

  rule(home, verdict, server, tool) {
    const approval = {
      tools: { [tool]: { approval_mode: verdict === "allow" ? "approve" : "prompt" } },
    };
    home.add(CONFIG, {
      mcp_servers: { [server]: verdict === "deny" ? { disabled_tools: [tool] } : approval },
    });
  },
  switchOff(home, server) {
    home.add(CONFIG, { mcp_servers: { [server]: { enabled: false } } });
  },

  launch(home, url, prompt, approveAll) {
    const provider = `{ name = "local", base_url = "${url}", env_key = "MODEL_KEY", wire_api = "responses" }`;
    const flags = ["-c", "model_provider=local", "-c", `model_providers.local=${provider}`];
    // Otherwise it waits one second for a server, which a busy machine does not meet.
    for (const name of Object.keys(home.read(CONFIG).mcp_servers ?? {})) {
      flags.push("-c", `mcp_servers.${name}.required=true`);
    }
    if (approveAll) flags.push("--dangerously-bypass-approvals-and-sandbox");
    return [["codex", "exec", "--skip-git-repo-check", ...flags, prompt], { MODEL_KEY: API_KEY }];
  },
  toolName: (server, tool) => `mcp__${server}__${tool}`.replaceAll("-", "_"),
  definition: (name) => `const tools: { ${name}(`,
  search: (names) => ({ name: "ALL_TOOLS", input: { names } }),
  stream({ name, input }, id) {
    const value =
      name === "ALL_TOOLS"
        ? `ALL_TOOLS.filter((it) => ${JSON.stringify(input.names)}.includes(it.name))`
        : `await tools.${name}(${JSON.stringify(input)})`;
    const script = `// @exec: {"yield_time_ms": 120000}\ntext(${value})`;
    const item = {
      type: "custom_tool_call",
      call_id: id,
      namespace: "functions",
      name: "exec",
      input: script,
    };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id } },
    ];
  },
};
