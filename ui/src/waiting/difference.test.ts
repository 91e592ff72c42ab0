import { expect, test } from "vitest";
import { addsInvisible, fold, gravestFirst, splitInvisible } from "./difference";

const words = (kind: string, length: number) => ({
  kind,
  text: Array.from({ length }, (_, index) => `${kind}${index}`).join(" "),
});
const joined = (all) => all.map(({ text }) => text).join(" ");

test("long unchanged stretches fold, away from the changes, and no word is lost", () => {
  const all = [
    words("same", 40),
    words("added", 300),
    words("same", 100),
    words("removed", 50),
    words("same", 24),
  ];
  const stretches = fold(all);
  expect(stretches.map(({ kind, folded }) => folded ?? kind)).toEqual([
    ...[30, "same", "added"],
    ...["same", 80, "same"],
    ...["removed", "same"],
  ]);
  expect(joined(stretches)).toBe(joined(all));
});

test("a run of spelt-out characters is one piece, and a path is none", () => {
  expect(splitInvisible(String.raw`\u{e0041}\u{200b}C:\users\u001b`)).toEqual([
    { text: String.raw`\u{e0041}\u{200b}`, invisible: true },
    { text: String.raw`C:\users`, invisible: false },
    { text: String.raw`\u001b`, invisible: true },
  ]);
});

test("only invisible characters that are new raise the warning", () => {
  const text = String.raw`a\u{200b}`;
  const change = (kind: string) => ({ label: "add", parts: [{ words: [{ kind, text }] }] });
  expect(["added", "removed", "same"].map(change).map(addsInvisible)).toEqual([true, false, false]);
  expect(addsInvisible({ label: text, isNew: true, parts: [] })).toBe(true);
});

test("new tools come after hidden text, instructions and reworded tools", () => {
  const hidden = String.raw`d\u{200b}`;
  const all = [
    { tool: "a", label: "a", isNew: true, parts: [] },
    { tool: null, label: "instructions", isNew: true, parts: [] },
    { tool: "c", label: "c", isNew: false, parts: [] },
    { tool: "d", label: hidden, isNew: true, parts: [] },
  ];
  expect(gravestFirst(all).map(({ label }) => label)).toEqual([hidden, "instructions", "c", "a"]);
});
