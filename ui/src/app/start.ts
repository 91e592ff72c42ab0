/** Opens the main window, once there is something to show in it. */
import { listen } from "@tauri-apps/api/event";
import { mount } from "svelte";
import MainWindow from "./MainWindow.svelte";
import { navigation } from "./navigation.svelte";
import { app } from "./state.svelte";
import { toasts } from "./toasts.svelte";
import { explain } from "./words";

export async function start(target: HTMLElement, page: string | null) {
  // Whatever a button fails to do ends up here.
  addEventListener("unhandledrejection", (event) => {
    toasts.show(explain(event.reason), "danger");
  });
  // Only files are watched, and a host may have been installed or a program moved meanwhile.
  addEventListener("focus", () => void app.refreshHosts());
  await listen("changed", () => void app.refresh());
  await listen("hosts", () => void app.refreshHosts());
  await listen<string>("show-page", ({ payload }) => navigation.go(payload));
  await Promise.all([app.refresh(), app.refreshHosts()]);

  const untouched =
    app.config.backends.length === 0 &&
    app.snapshot.projects.length === 0 &&
    app.status.configError === null &&
    app.status.problems.length === 0 &&
    app.hosts.every((host) => host.connection === "none");
  navigation.go(page ?? (untouched ? "welcome" : "servers"));
  mount(MainWindow, { target });
}
