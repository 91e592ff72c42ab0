// opencode, which is given a provider that speaks OpenAI's Chat Completions API.

import { API_KEY, type Host, byName } from "./host.ts";

const CONFIG = ".config/opencode/opencode.json";

export const opencode: Host = {
  id: "opencode",
  servers: [CONFIG, "mcp"],
  entry: ({ command, args }, variables) => ({
    type: "local",
    command: [command, ...args],
    environment: byName(variables, (name) => `{env:${name}}`),
  }),
  unsetValues: () => [""],
  hasHook: false,
  hasRoots: true,

  rule(home, verdict, server, tool) {
    // It allows whatever no rule names, so an approval means something only below a question.
    const others = verdict === "allow" ? { "*": "ask" } : {};
    home.add(CONFIG, { permission: { ...others, [this.toolName(server, tool)]: verdict } });
  },
  switchOff(home, server) {
    home.add(CONFIG, { mcp: { [server]: { enabled: false } } });
  },

  launch(_home, baseURL, prompt) {
    const options = { baseURL, apiKey: API_KEY };
    const local = { npm: "@ai-sdk/openai-compatible", options, models: { "stand-in": {} } };
    return [
      ["opencode", "run", "--model", "local/stand-in", "--title", "Test", prompt],
      {
        OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { local } }),
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
        OPENCODE_DISABLE_MODELS_FETCH: "1",
      },
    ];
  },
  toolName: (server, tool) => `${server}_${tool}`,
  definition: (name) => `"name":"${name}","description"`,
  stream({ name, input }, id) {
    const call = {
      index: 0,
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    };
    const delta = { role: "assistant", tool_calls: [call] };
    return [{ id, choices: [{ index: 0, delta, finish_reason: "tool_calls" }] }, "[DONE]"];
  },
};
