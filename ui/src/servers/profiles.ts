/** What profiles do to a server and its tools, in words. */
import { app } from "../app/state.svelte";
import { count, list } from "../app/words";
import type { Profile, ProfileEffect } from "../generated";
import { leaves } from "../profiles/serverRules";

/** Such as "in Codex, in ~/shop". */
function where(name: string): string {
  const { hosts = [], workspaces = [] } = app.config.profiles[name] ?? {};
  if (name === app.config.activeProfile) return "in every host";
  const hostNames = hosts.map((id) => app.hosts.find((host) => host.id === id)?.name ?? id);
  const places = [hostNames, workspaces.map((path) => app.shortPath(path))]
    .filter((names) => names.length > 0)
    .map((names) => `in ${list(names)}`);
  return places.join(", ") || "where it is chosen";
}

export function profileSummary(name: string, profile: Profile): string {
  const { entries } = app.config;
  const left = entries.filter((entry) => leaves(profile.backends, entry.name));
  const parts = [
    profile.backends ? `${left.length} of ${count(entries.length, "server")}` : "All servers",
    profile.readOnly && "read-only",
    profile.disabledTools.length > 0 && "hides tools",
    profile.confirmTools.length > 0 && "asks before tools",
    profile.hosts.length + profile.workspaces.length > 0 && where(name),
  ];
  return parts.filter(Boolean).join(" · ");
}

function note({ profile }: ProfileEffect, does: string): string {
  return `The profile “${profile}” ${does} ${where(profile)}.`;
}

export function serverNote(effect: ProfileEffect): string {
  if (effect.hidesServer) return note(effect, "hides this server");
  const does = [
    effect.hides.length > 0 && `hides ${count(effect.hides.length, "tool")}`,
    effect.asksAbout.length > 0 && `asks before ${count(effect.asksAbout.length, "tool")}`,
  ];
  return note(effect, does.filter(Boolean).join(" and "));
}

/** One for each profile that singles out the tool. */
export function toolNotes(effects: ProfileEffect[], tool: string): string[] {
  return effects.flatMap((effect) => {
    if (effect.hidesServer) return [];
    if (effect.hides.includes(tool)) return note(effect, "hides it");
    return effect.asksAbout.includes(tool) ? note(effect, "asks before it") : [];
  });
}
