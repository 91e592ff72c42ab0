/** Connecting a host, and what is known of those that are attached now. */
import { api } from "../app/api";
import { app } from "../app/state.svelte";
import { toasts } from "../app/toasts.svelte";
import type { AttachedHost, HostDetails, HostState } from "../generated";

export function describe(attached: AttachedHost): { name: string; reload: string } {
  const unknown = { name: attached.client, reload: "Restart it, or its connection to the router." };
  return app.hosts.find((host) => host.id === attached.host) ?? unknown;
}

/** Each host that still has an old tool list, once, however many windows it has open. */
export function staleHosts() {
  const stale = app.status.hosts.filter((host) => host.stale).map(describe);
  return [...new Map(stale.map((host) => [host.name, host])).values()];
}

/** The hosts on this computer, and any other that is `named`. */
export function hostChoices(named: string[]): { id: string; name: string }[] {
  const noneInstalled = !app.hosts.some((host) => host.installed);
  return [
    ...app.hosts.filter((host) => noneInstalled || host.installed || named.includes(host.id)),
    ...[...new Set(named)]
      .filter((id) => !app.hosts.some((host) => host.id === id))
      .map((id) => ({ id, name: id })),
  ];
}

export function needsRepair({ connection, hookFault }: HostDetails): boolean {
  return connection === "moved" || (connection === "connected" && hookFault !== null);
}

export async function connect(host: HostState) {
  await app.afterHostChange(api.connectHost(host.id));
  toasts.show(`${host.name} is connected. ${host.reload}`);
}
