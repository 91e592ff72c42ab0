import { expect, test } from "vitest";
import { NO_CHANGE, overrideChanges } from "./override";

const ORIGINAL = { name: "create_issue", description: "Creates an issue.\r\nReally.\n" };

test("the server's own texts are never saved as a change", () => {
  const typed = { name: "create_issue", description: "Creates an issue.\nReally.", arguments: " " };
  const untouched = { name: null, description: null, arguments: null };
  expect(overrideChanges(NO_CHANGE, typed, ORIGINAL)).toEqual(untouched);
});

test("only what was typed over is sent, with every digit", () => {
  const before = { name: "file_bug", description: "Files a bug.", arguments: "" };
  const after = { ...before, name: "", arguments: '{"id": 9007199254740993}' };
  expect(overrideChanges(before, after, ORIGINAL)).toEqual({ ...after, description: null });
});
