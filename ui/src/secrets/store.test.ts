import { expect, test, vi } from "vitest";
import { api } from "../app/api";
import { app } from "../app/state.svelte";
import { secretStore } from "./store";

vi.mock("../app/api");

test.each([
  [null, "keyring", false],
  [{ file: "/home/ada/secrets.age", command: null }, "~/secrets.age", false],
  [{ file: null, command: ["pass", "show", "{name}"] }, "from pass", true],
])("the store %j is named as it is", async (store, words, isReadOnly) => {
  api.snapshot.mockResolvedValue({ home: "/home/ada", config: { secretStore: store } });
  await app.refresh();
  expect(secretStore()).toMatchObject({ summary: expect.stringContaining(words), isReadOnly });
});
