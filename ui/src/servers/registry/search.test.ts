import { beforeEach, expect, test, vi } from "vitest";
import { api } from "../../app/api";
import { RegistrySearch } from "./search.svelte";

const round = (ids, next = []) => ({ offers: ids.map((id) => ({ id })), next, unreadable: 0 });
const ids = (search) => search.offers.map((offer) => offer.id);
let ask;

beforeEach(() => {
  ask = vi.spyOn(api, "searchRegistry").mockReset();
});

test("more shows what has come before it asks again, for the words that were searched", async () => {
  const first = Array.from({ length: 25 }, (_, number) => `a/${number}`);
  const bookmarks = [{ term: "notes", cursor: "c" }];
  ask.mockResolvedValueOnce(round(first, bookmarks));
  const search = new RegistrySearch();
  search.words = "notes";
  await search.start();
  expect(ids(search)).toHaveLength(20);
  search.words = "other";
  await search.more();
  expect([ids(search).length, ask.mock.calls.length]).toEqual([25, 1]);

  ask.mockRejectedValueOnce({ code: "registry_slow", message: "it is slow" });
  await search.more();
  expect([search.failure, ids(search).length, search.hasMore]).toEqual(["It is slow.", 25, true]);

  ask.mockResolvedValueOnce(round(["a/3", "b/new"]));
  await search.more();
  expect(ask).toHaveBeenLastCalledWith("notes", bookmarks);
  expect(ids(search)).toEqual([...first, "b/new"]);
  expect([search.failure, search.hasMore]).toEqual([undefined, false]);
});

test("a slow answer never replaces that of a later search", async () => {
  let answerLate;
  ask.mockReturnValueOnce(new Promise((resolve) => (answerLate = resolve)));
  ask.mockResolvedValueOnce(round(["b/later"]));
  const search = new RegistrySearch();
  const slow = search.start();
  await search.start();
  answerLate(round(["a/earlier"]));
  await slow;
  expect([ids(search), search.busy]).toEqual([["b/later"], false]);
});
