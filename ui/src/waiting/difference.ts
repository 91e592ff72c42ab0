/** Laying out the words that a server has changed. */
import type { ToolChange, Words } from "../generated";

/** How many unchanged words stay on each side of a change. */
const CONTEXT = 10;
/** Fewer words are read sooner than unfolded. */
const WORTH_FOLDING = 15;
/** As the engine spells them out, and as JSON does in a schema. */
const INVISIBLE = /((?:\\u\{[0-9a-f]+\}|\\u00[01][0-9a-f]|\\0)+)/;

export interface Stretch extends Words {
  /** Its number of words, if it starts out folded. */
  folded?: number;
}

/** Only unchanged text is folded: all that is new has to be read. */
export function fold(all: Words[]): Stretch[] {
  return all.flatMap((stretch, index): Stretch[] => {
    if (stretch.kind !== "same") return [stretch];
    const words = stretch.text.split(" ");
    const start = index === 0 ? 0 : CONTEXT;
    const end = words.length - (index === all.length - 1 ? 0 : CONTEXT);
    if (end - start < WORTH_FOLDING) return [stretch];
    const part = (from: number, to?: number) => ({
      kind: stretch.kind,
      text: words.slice(from, to).join(" "),
    });
    const parts = [part(0, start), { ...part(start, end), folded: end - start }, part(end)];
    return parts.filter(({ text }) => text !== "");
  });
}

export function splitInvisible(text: string): { text: string; invisible: boolean }[] {
  return text
    .split(INVISIBLE)
    .map((text, index) => ({ text, invisible: index % 2 === 1 }))
    .filter(({ text }) => text !== "");
}

export function addsInvisible({ label, isNew, parts }: ToolChange): boolean {
  const added = parts.flatMap(({ words }) => words).filter(({ kind }) => kind === "added");
  return (isNew && INVISIBLE.test(label)) || added.some(({ text }) => INVISIBLE.test(text));
}

/** So that a heap of new tools cannot bury hidden text, or a reworded tool. */
export function gravestFirst(changes: ToolChange[]): ToolChange[] {
  const rank = (it: ToolChange) => (addsInvisible(it) ? 0 : it.isNew && it.tool !== null ? 2 : 1);
  return [0, 1, 2].flatMap((wanted) => changes.filter((change) => rank(change) === wanted));
}
