// Gemini CLI, which speaks the Gemini API.

import { API_KEY, type Host, byName } from "./host.ts";

const SETTINGS = ".gemini/settings.json";

export const geminiCli: Host = {
  id: "gemini-cli",
  servers: [SETTINGS, "mcpServers"],
  entry: (entry, variables) => ({ ...entry, env: byName(variables, (name) => `\${${name}}`) }),
  unsetValues: () => [""],
  hasHook: true,
  hasRoots: true,

  rule(home, verdict, mcpName, toolName) {
    const decision = verdict === "ask" ? "ask_user" : verdict;
    home.add(`.gemini/policies/${toolName}.toml`, {
      rule: [{ mcpName, toolName, decision, priority: 500 }],
    });
  },
  switchOff(home, server) {
    home.add(".gemini/mcp-server-enablement.json", { [server]: { enabled: false } });
  },

  launch(home, url, prompt, approveAll) {
    home.add(SETTINGS, {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
    });
    return [
      [
        "gemini",
        "--model",
        "gemini-2.5-pro",
        "--approval-mode",
        approveAll ? "yolo" : "default",
        "--prompt",
        prompt,
      ],
      {
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_API_KEY: API_KEY,
        GEMINI_CLI_TRUST_WORKSPACE: "true",
        GEMINI_CLI_NO_RELAUNCH: "true",
      },
    ];
  },
  toolName: (server, tool) => `mcp_${server}_${tool}`,
  definition: (name) => `"name":"${name}","description"`,
  stream({ name, input }) {
    const content = { role: "model", parts: [{ functionCall: { name, args: input } }] };
    return [{ candidates: [{ content, finishReason: "STOP" }] }];
  },
};
