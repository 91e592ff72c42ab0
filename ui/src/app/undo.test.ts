import { beforeEach, expect, test, vi } from "vitest";
import { api } from "./api";
import { app } from "./state.svelte";
import { toasts } from "./toasts.svelte";
import { Undo } from "./undo.svelte";

vi.mock("./api");

let history;
let undo;

async function step(id: number, notice = true) {
  history.push({ id, label: `Step ${id}`, notice });
  await app.refresh();
  undo.notice();
}

beforeEach(async () => {
  history = [];
  api.snapshot.mockImplementation(async () => ({ undo: history.at(-1) ?? null }));
  api.undo.mockImplementation(async (id) => {
    if (history.at(-1).id !== id) throw new Error("something else changed since");
    history.pop();
  });
  undo = new Undo();
  await step(1);
});

test("only a new step that asks for a notice is offered, until the next one", async () => {
  expect(undo.offered).toBeUndefined();
  await step(2);
  expect(undo.offered.label).toBe("Step 2");
  await step(3, false);
  expect(undo.offered).toBeUndefined();
});

test("a step that an undo uncovers is not announced again", async () => {
  await step(2);
  await step(3);
  await undo.run(undo.offered);
  undo.notice();
  expect(undo.offered).toBeUndefined();
  expect(toasts.current.text).toBe("Undone: Step 3");
});

test("quick presses each undo one step, and one too many says so", async () => {
  await step(2, false);
  await Promise.all([undo.run(), undo.run(), undo.run()]);
  expect(history).toEqual([]);
  expect(toasts.current.text).toBe("There is nothing to undo.");
});

test("the button undoes no other step than the one it names", async () => {
  await step(2);
  const { offered } = undo;
  await step(3);
  await expect(undo.run(offered)).rejects.toThrow("changed since");
  expect(history).toHaveLength(3);
});
