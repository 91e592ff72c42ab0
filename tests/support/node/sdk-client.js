// Lets a Rust test drive the official MCP client. Each JSON-RPC request on standard input names a
// method of the client; what the server sends on its own comes out as requests and notifications.
import process from "node:process";
import { createInterface } from "node:readline";
import { URL } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import {
  CreateMessageRequestSchema,
  ElicitRequestSchema,
  ListRootsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";

const SERVER_REQUESTS = {
  roots: ListRootsRequestSchema,
  sampling: CreateMessageRequestSchema,
  elicitation: ElicitRequestSchema,
};

const asked = [];
let client;

function write(message) {
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
}

function askTest({ method, params }) {
  return new Promise((resolve) => write({ id: asked.push(resolve) - 1, method, params }));
}

async function connect({ server, info, capabilities }) {
  client = new Client(info, { capabilities });
  client.fallbackNotificationHandler = async (notification) => write(notification);
  client.onerror = (error) => write({ method: "error", params: { message: error.message } });
  for (const [capability, schema] of Object.entries(SERVER_REQUESTS)) {
    if (capability in capabilities) client.setRequestHandler(schema, askTest);
  }
  const { url, headers, command, args, env } = server;
  await client.connect(
    url
      ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } })
      : new StdioClientTransport({ command, args, env }),
  );
}

function invoke(method, argument) {
  if (method === "connect") return connect(argument);
  if (method !== "callTool") return client[method](argument ?? undefined);
  const onprogress = (params) => write({ method: "notifications/progress", params });
  return client.callTool(argument, undefined, { onprogress });
}

createInterface({ input: process.stdin })
  .on("line", async (line) => {
    const { id, method, params, result } = JSON.parse(line);
    if (!method) return asked[id](result);
    try {
      write({ id, result: (await invoke(method, params)) ?? null });
    } catch (error) {
      write({ id, error: { code: error.code, message: error.message } });
    }
  })
  .on("close", () => client?.close());
