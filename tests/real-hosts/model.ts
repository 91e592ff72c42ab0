// A stand-in for the model, on loopback. A test reads what it is shown, and makes its calls.

import { EventEmitter, on, once } from "node:events";
import { type ServerResponse, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { type Json, PATIENCE_MS } from "./home.ts";
import type { Call, Host } from "./hosts/host.ts";

export class Model {
  /** How many requests the turn has taken so far. */
  requests = 0;
  /** The latest request, as compact JSON. */
  request = "";
  private response?: ServerResponse;
  private readonly events = new EventEmitter();
  private readonly arrivals = on(this.events, "request", {
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  private readonly server = createServer((request, response) => {
    void text(request).then(
      (body) => {
        // A request without tools, as for a title, is no part of the turn.
        if (body.includes('"tools":[{')) this.events.emit("request", body, response);
        else response.writeHead(404).end();
      },
      () => response.destroy(),
    );
  });

  constructor(private readonly host: Host) {}

  /** Gives its address. */
  async listen(): Promise<string> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Waits for the host's next request. */
  async read(): Promise<void> {
    const [body, response] = (await this.arrivals.next()).value as [string, ServerResponse];
    this.request = JSON.stringify(JSON.parse(body));
    this.response = response;
    this.requests += 1;
  }

  /** Every text that the latest request gives the model to read. */
  get texts(): string[] {
    const texts: string[] = [];
    JSON.parse(this.request, (_key, value: unknown) => {
      if (typeof value === "string") texts.push(value);
      return value;
    });
    return texts;
  }

  hasSchemaOf(tool: string): boolean {
    return this.request.includes(this.host.definition(tool));
  }

  /** Answers with a call, and gives the texts that the next request has anew. */
  async call(call: Call): Promise<string> {
    const before = new Set(this.texts);
    const events = this.host.stream(call, `call_${this.requests}`).map(serverSentEvent);
    this.response?.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
    await this.read();
    return this.texts.filter((it) => !before.has(it)).join("\n");
  }

  /** Fails whatever waits for a request. */
  abandon(reason: string): void {
    if (this.events.listenerCount("error")) this.events.emit("error", new Error(reason));
  }

  close(): void {
    void this.arrivals.return?.();
    this.server.close().closeAllConnections();
  }
}

function serverSentEvent(event: Json | string): string {
  if (typeof event === "string") return `data: ${event}\n\n`;
  const name = typeof event.type === "string" ? `event: ${event.type}\n` : "";
  return `${name}data: ${JSON.stringify(event)}\n\n`;
}
