/** The tokens of a server's form: which want a real value, and which go to the keyring. */
import { api } from "../app/api";
import { asList, asObject } from "../app/json";
import { tidy } from "../app/words";
import type { JsonValue, Token } from "../generated";
import type { Form } from "./form";

export interface FormToken extends Token {
  /** Unlike `id`, it stays with its argument when another is added or removed. */
  key: string;
  /** It is in router.json already, as it is now. */
  saved: boolean;
}

export interface Choices {
  /** The ticks that the user changed, by a token's `key`. */
  overruled: Partial<Record<string, boolean>>;
  /** The real values for a README's stand-ins, likewise. */
  typed: Partial<Record<string, string>>;
}

/** One value may hold several tokens: `url`, `url#2`, `url#<team>`. */
const placeOf = (id: string) => id.replace(/#.*/s, "");

function isSaved(id: string, entry: JsonValue, saved: JsonValue): boolean {
  const [key = "", ...rest] = placeOf(id).split(".");
  const [now, before, name] = [asObject(entry)[key], asObject(saved)[key], rest.join(".")];
  if (Array.isArray(now)) return asList(before).some((value) => value === now[Number(name)]);
  return name ? asObject(now)[name] === asObject(before)[name] : now === before;
}

/** `saved` is the entry in router.json, and null for a new server. */
export async function tokensOf(form: Form, entry: JsonValue, saved: JsonValue) {
  const keys = form.args.map((argument) => argument.key);
  return (await api.findTokens(entry)).map((token): FormToken => {
    const key = token.id.replace(/(?<=^args\.)\d+/, (index) => String(keys[Number(index)]));
    return { ...token, key, saved: isSaved(token.id, entry, saved) };
  });
}

/** A token that the user left in the file stays there, unless it is ticked. */
export function isChosen(token: FormToken, { overruled }: Choices): boolean {
  return overruled[token.key] ?? (token.likely && (token.placeholder || !token.saved));
}

/** The entry with its stand-ins filled in, and the ids of its tokens that go to the keyring. */
export async function completed(entry: JsonValue, tokens: FormToken[], choices: Choices) {
  const filled = new Set<string>();
  // From the end, so that the earlier ids of the same value stay right.
  for (const { id, key, label, saved } of tokens.filter((token) => token.placeholder).reverse()) {
    const value = tidy(choices.typed[key] ?? "");
    if (!value && saved) continue;
    if (!value) throw new Error(`fill in your ${label} first`);
    entry = await api.fillToken(entry, id, value);
    filled.add(placeOf(id));
  }
  const chosen = tokens.filter(
    (token) => isChosen(token, choices) && (!token.placeholder || filled.has(placeOf(token.id))),
  );
  // Filling in one stand-in renumbers the other tokens of its value.
  const secrets = (await api.findTokens(entry)).filter(({ id }) =>
    chosen.some((token) =>
      filled.has(placeOf(id)) ? placeOf(token.id) === placeOf(id) : token.id === id,
    ),
  );
  return { entry, secrets: secrets.map((token) => token.id) };
}
