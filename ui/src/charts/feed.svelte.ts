/** The window's data: fetched when the filter changes, and whenever the engine says so. */
import { invoke } from "@tauri-apps/api/core";
import type { Activity, ChartFilter, Failure, Remedy } from "../generated";

/** Under heavy traffic the window rests this long, or as long as the last query took. */
const REST_MS = 400;

type Filter = ChartFilter & { profile: string | null };

class Feed {
  filter = $state.raw<Filter>({ range: "day", host: null, server: null, profile: null });
  activity = $state.raw<Activity>();
  /** Why the history could not be read. */
  unreadable = $state.raw<Failure>();
  /** Why the last button did nothing. */
  refused = $state.raw<Failure>();

  #stale = false;
  #following = false;
  #latestRequest = 0;

  async narrow(change: Partial<Filter>) {
    this.filter = { ...this.filter, ...change };
    await this.#load();
  }

  /** Catches up with a change. Changes that come meanwhile cost one more query between them. */
  async refresh() {
    this.#stale = true;
    if (this.#following) return;
    this.#following = true;
    while (this.#stale) {
      this.#stale = false;
      const started = performance.now();
      await this.#load();
      const rest = Math.max(REST_MS, performance.now() - started);
      await new Promise((resume) => setTimeout(resume, rest));
    }
    this.#following = false;
  }

  async apply(remedy: Remedy) {
    await this.#act("apply_remedy", { remedy });
  }

  async clear() {
    await this.#act("clear_history", {});
  }

  /** Opens the main window at a page. */
  async show(page: string) {
    await this.#act("show_page", { page });
  }

  isAlwaysIncluded(server: string, tool: string): boolean {
    return this.activity?.alwaysIncluded[server]?.includes(tool) ?? false;
  }

  async #act(command: string, args: Record<string, unknown>) {
    try {
      await invoke(command, args);
      this.refused = undefined;
    } catch (failure) {
      this.refused = failure as Failure;
    }
    await this.#load();
  }

  async #load() {
    const request = ++this.#latestRequest;
    try {
      const { profile, ...filter } = this.filter;
      const activity = await invoke<Activity>("activity", { filter, profile });
      if (request !== this.#latestRequest) return;
      this.activity = activity;
      this.unreadable = undefined;
    } catch (failure) {
      if (request === this.#latestRequest) this.unreadable = failure as Failure;
    }
  }
}

export const feed = new Feed();
