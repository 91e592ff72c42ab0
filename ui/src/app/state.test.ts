import { expect, test, vi } from "vitest";
import { api } from "./api";
import { app } from "./state.svelte";

vi.mock("./api");

test("quick edits of one list build on each other, also after one that fails", async () => {
  let saved = [];
  api.snapshot.mockImplementation(async () => ({ config: { alwaysInclude: saved } }));
  api.edit.mockImplementation(async ([{ value }]) => {
    if (value.includes("refused")) throw new Error("refused");
    saved = value;
  });
  await app.refresh();

  const add = (tool: string) =>
    app.edit(() => ({
      kind: "setSetting",
      path: ["alwaysInclude"],
      value: [...app.config.alwaysInclude, tool],
    }));
  await Promise.allSettled(["first", "refused", "second"].map(add));
  expect(app.config.alwaysInclude).toEqual(["first", "second"]);
});
