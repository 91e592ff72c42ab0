/** The window's copy of the app's state. It is fetched again when the shell reports a change. */
import type { Edit, HostDetails, JsonValue, Snapshot } from "../generated";
import { api } from "./api";
import { coalesced } from "./coalesced";

class AppState {
  #snapshot = $state.raw<Snapshot>();
  #editing: Promise<unknown> = Promise.resolve();
  hosts = $state.raw<HostDetails[]>([]);

  get snapshot(): Snapshot {
    if (!this.#snapshot) throw new Error("the first snapshot has not arrived");
    return this.#snapshot;
  }

  get status() {
    return this.snapshot.status;
  }

  get config() {
    return this.snapshot.config;
  }

  readonly refresh = coalesced(async () => {
    this.#snapshot = await api.snapshot();
  });

  readonly refreshHosts = coalesced(async () => {
    this.hosts = await api.hosts();
  });

  /** Has a component load something of its own, now and with every new snapshot. */
  onChange(load: () => Promise<unknown>) {
    $effect(() => {
      if (this.#snapshot) void load();
    });
  }

  /** Waits for a command, and then until the window shows what it did. */
  async after<T>(command: Promise<T>): Promise<T> {
    try {
      return await command;
    } finally {
      await this.refresh();
    }
  }

  async afterHostChange<T>(command: Promise<T>): Promise<T> {
    try {
      return await this.after(command);
    } finally {
      await this.refreshHosts();
    }
  }

  /** Starts once earlier work is saved and shown, so that two quick clicks both count. */
  async inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#editing.then(work);
    this.#editing = Promise.allSettled([done]);
    // A promise of its own, so that a failure that nobody handles is still shown.
    return await done;
  }

  /** An edit that builds on what is saved comes as a function, which is called in its turn. */
  edit(edit: Edit | (() => Edit)) {
    return this.inTurn(() => this.after(api.edit([typeof edit === "function" ? edit() : edit])));
  }

  switchFeature(...change: Parameters<typeof api.switchFeature>) {
    return this.inTurn(() => this.after(api.switchFeature(...change)));
  }

  /** `key` may name a key within another, as `telemetry.enabled` does. `null` removes it. */
  set(key: string, value: JsonValue) {
    return this.edit({ kind: "setSetting", path: key.split("."), value });
  }

  /** A path as users write it. */
  shortPath(path: string): string {
    const { home } = this.snapshot;
    return path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
  }
}

export const app = new AppState();
