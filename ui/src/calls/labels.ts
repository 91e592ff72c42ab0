/** Who made a call, and when, in the window's words. */
import { app } from "../app/state.svelte";

const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

export function hostName(id: string): string {
  return app.hosts.find((host) => host.id === id)?.name ?? id;
}

export function timeOf(time: string): string {
  return clock.format(new Date(time));
}
