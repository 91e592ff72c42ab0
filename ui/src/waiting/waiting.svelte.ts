/** What servers have changed in their tools, until the user accepts it. */
import { api } from "../app/api";
import { coalesced } from "../app/coalesced";
import { app } from "../app/state.svelte";
import type { ToolChange } from "../generated";
import { projectName, projectServers } from "../projects/projects";

class Waiting {
  /** Missing until the first answer. */
  #changes = $state.raw<ToolChange[]>();

  get isLoaded() {
    return this.#changes !== undefined;
  }

  get isHeld() {
    return app.config.toolChanges === "hold";
  }

  /** Those of one server, or all. */
  of(server?: string): ToolChange[] {
    return (this.#changes ?? []).filter((change) => change.server === (server ?? change.server));
  }

  readonly load = coalesced(async () => {
    this.#changes = app.snapshot.waitingChanges > 0 ? await api.waitingChanges() : [];
  });

  /** Takes the changes as they are on show, so that a later wording goes on waiting. */
  async accept(shown: ToolChange[]) {
    await app.inTurn(() => app.after(api.acceptChanges(shown)));
    await this.load();
  }
}

export const waiting = new Waiting();

export function serverLabel(name: string): string {
  const server = projectServers().find((it) => it.name === name);
  return server ? `${server.written.name} in ${projectName(server.folder)}` : name;
}
