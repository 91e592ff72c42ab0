/** A profile as the fields of its form, and what was changed in them. */
import type { JsonValue, Profile } from "../generated";

const TEXTS = ["disabledTools", "confirmTools", "workspaces"] as const;

/** The lists that are typed have one entry a line. */
export type Fields = Pick<Profile, "backends" | "readOnly" | "hosts"> &
  Record<(typeof TEXTS)[number], string>;

export function fieldsOf(profile?: Profile): Fields {
  return {
    backends: profile?.backends ?? null,
    readOnly: profile?.readOnly ?? false,
    hosts: profile?.hosts ?? [],
    disabledTools: profile?.disabledTools.join("\n") ?? "",
    confirmTools: profile?.confirmTools.join("\n") ?? "",
    workspaces: profile?.workspaces.join("\n") ?? "",
  };
}

export function lines(text: string): string[] {
  return text.split("\n").flatMap((line) => line.trim() || []);
}

/** `null` removes a key. An empty `backends` stays, since it means no server. */
function written({ backends, readOnly, hosts, ...texts }: Fields): Record<string, JsonValue> {
  const filled = (list: string[]) => (list.length > 0 ? list : null);
  return {
    backends,
    readOnly: readOnly || null,
    hosts: filled(hosts),
    ...Object.fromEntries(TEXTS.map((key) => [key, filled(lines(texts[key]))])),
  };
}

export function changes(before: Fields, after: Fields): Record<string, JsonValue> {
  const old = written(before);
  const isChanged = ([key, value]: [string, JsonValue]) =>
    JSON.stringify(value) !== JSON.stringify(old[key]);
  return Object.fromEntries(Object.entries(written(after)).filter(isChanged));
}
