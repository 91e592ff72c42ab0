import { expect, test, vi } from "vitest";
import { api } from "../app/api";
import { NO_FILTER, filtered, plainText } from "./calls";
import { CallLog } from "./log.svelte";

vi.mock("../app/api");

const answer = (text: string) => JSON.stringify({ content: [{ type: "text", text }] });
const call = (id: number, more = {}) => ({
  ...{ id, name: "notes__add", server: "notes", host: "cursor", state: "ok" },
  ...{ arguments: "{}", result: "", ...more },
});
const ids = (calls) => calls.map(({ id }) => id);

test("filters combine, and text is found as the user reads it", () => {
  const calls = [
    call(1, { arguments: '{"title":"Milk"}' }),
    call(2, { state: "error", host: "codex", result: answer(String.raw`no C:\milk`) }),
    call(3, { name: "find_tools", server: null }),
  ];
  const found = (filter) => ids(filtered(calls, { ...NO_FILTER, ...filter }));
  expect(found({ text: " " })).toEqual([1, 2, 3]);
  expect(found({ text: "MILK add" })).toEqual([1, 2]);
  expect(found({ text: String.raw`C:\milk` })).toEqual([2]);
  expect(found({ server: "notes", host: "cursor" })).toEqual([1]);
  expect(found({ onlyErrors: true })).toEqual([2]);
});

test("a result that is cut, or holds more than text, has no plain text", () => {
  expect(plainText(answer("<b>a</b>\nb"))).toBe("<b>a</b>\nb");
  expect(plainText(answer("long").slice(0, -5))).toBeUndefined();
  expect(plainText('{"content":[{"text":"a"},{"type":"image"}]}')).toBeUndefined();
  expect(plainText('{"code":-32602}')).toBeUndefined();
});

test("the log asks only for news, and forgets what the engine has forgotten", async () => {
  const log = new CallLog();
  const receive = (oldest: number | null, calls = []) => {
    api.recentCalls.mockResolvedValueOnce({ oldest, calls });
    return Promise.all([log.refresh(), log.refresh()]);
  };
  await receive(1, [call(1), call(2, { state: "running" }), call(3)]);
  await receive(2, [call(2), call(4)]);
  expect(api.recentCalls.mock.calls).toEqual([
    [0, []],
    [3, [2]],
  ]);
  expect(log.calls).toEqual([call(4), call(3), call(2)]);
  await receive(null);
  expect(log.calls).toEqual([]);
});
