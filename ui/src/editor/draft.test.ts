import { beforeEach, expect, test, vi } from "vitest";
import { api } from "../app/api";
import { app } from "../app/state.svelte";
import { Draft } from "./draft.svelte";

vi.mock("../app/api");

let disk;
let draft;

/** The shell's merge, for texts whose lines only change in place. */
async function mergeLines(sides) {
  const [base, mine, theirs] = [sides.base, sides.mine, sides.theirs].map((it) => it.split("\n"));
  const conflicts = base.flatMap((place, at) =>
    new Set([place, mine[at], theirs[at]]).size === 3
      ? { place, mine: mine[at], theirs: theirs[at] }
      : [],
  );
  return {
    text: mine.map((line, at) => (line === base[at] ? theirs[at] : line)).join("\n"),
    conflicts,
  };
}

beforeEach(async () => {
  disk = "a\nb\nc";
  api.snapshot.mockImplementation(async () => ({ text: disk, fileGone: disk === null }));
  api.mergeText.mockImplementation(mergeLines);
  api.saveText.mockImplementation(async (text, basedOn) => {
    expect(basedOn).toBe(disk ?? "");
    disk = text;
  });
  await app.refresh();
  draft = new Draft();
});

test("changes in different places are merged with no question, in the file's style", async () => {
  draft.type("mine\nb\nc");
  disk = "\uFEFFa\r\nb\r\ntheirs";
  await draft.save();
  expect(disk).toBe("\uFEFFmine\r\nb\r\ntheirs");
  expect([draft.unsaved, draft.text]).toEqual([false, "mine\nb\ntheirs"]);
});

test.each(["mine", "theirs"])("a conflict asks, and %s wins only there", async (winner) => {
  draft.type("A\nmine\nc");
  disk = "a\ntheirs\nC";
  await draft.save();
  expect(draft.conflicts).toEqual([{ place: "b", mine: "mine", theirs: "theirs" }]);
  expect(disk).toBe("a\ntheirs\nC");

  await draft.save(winner);
  expect(disk).toBe(`A\n${winner}\nC`);
  expect(draft.conflicts).toBeUndefined();
});

test("an answer does not settle a conflict that the user has not seen", async () => {
  draft.type("A\nmine\nc");
  disk = "a\ntheirs\nc";
  await draft.save();
  disk = "later\ntheirs\nc";
  await draft.save("mine");
  expect(draft.conflicts).toHaveLength(2);
  expect(disk).toBe("later\ntheirs\nc");
});

test("what is typed during a save is kept, and so is what that save merged in", async () => {
  draft.type("A\nb\nc");
  disk = "a\nb\nC";
  api.saveText.mockImplementationOnce(async (text) => {
    disk = text;
    draft.type("A\nB\nc");
  });
  await draft.save();
  expect(draft.unsaved).toBe(true);
  await draft.save();
  expect(disk).toBe("A\nB\nC");
});

test("a refused save keeps the text", async () => {
  draft.type("broken");
  api.saveText.mockRejectedValueOnce(new Error("not valid"));
  await expect(draft.save()).rejects.toThrow("not valid");
  expect([draft.unsaved, draft.text]).toEqual([true, "broken"]);
});

test("a file that is gone is written whole, and not taken for a removal of everything", async () => {
  draft.type("A\nb\nc");
  disk = null;
  await draft.save();
  expect(disk).toBe("A\nb\nc");
});
