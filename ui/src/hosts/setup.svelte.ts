/** The user's choices for an import, its preview, and its outcome. */
import { api } from "../app/api";
import { app } from "../app/state.svelte";
import { explain } from "../app/words";
import type { ImportPlan, ImportReport, ImportRequest, PlannedServer } from "../generated";

export const isMoving = ({ action }: PlannedServer) =>
  action === "add" || action === "alreadyThere";

export class Setup {
  request = $state.raw<ImportRequest>({ hosts: [], skip: [], secrets: {}, project: null });
  plan = $state.raw<ImportPlan>();
  hook = $state(false);
  startAtLogin = $state(false);
  started = $state(false);
  report = $state.raw<ImportReport>();
  failure = $state<string>();

  readonly moving = $derived(this.plan?.servers.filter(isMoving) ?? []);
  readonly hosts = $derived(app.hosts.filter((host) => this.request.hosts.includes(host.id)));
  readonly hookable = $derived(this.hosts.filter((host) => host.hook === false));

  async choose(change: Partial<ImportRequest>) {
    const request = { ...this.request, ...change };
    this.request = request;
    try {
      const plan = await api.planImport(request);
      if (request === this.request) [this.plan, this.failure] = [plan, undefined];
    } catch (error) {
      [this.plan, this.failure] = [undefined, explain(error)];
    }
  }

  async run() {
    [this.started, this.failure] = [true, undefined];
    try {
      await app.afterHostChange(this.#apply());
    } catch (error) {
      this.started = this.report !== undefined;
      this.failure = explain(error);
    }
  }

  async #apply() {
    this.report = await api.import(this.request);
    for (const host of this.hook ? this.hookable : []) await api.setHook(host.id, true);
    if (this.startAtLogin) await api.setStartAtLogin(true);
  }
}
