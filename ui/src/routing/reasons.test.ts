import { expect, test } from "vitest";
import { inPlainWords, isPinned } from "./reasons";

test.each([
  ["pinned", "You pinned it."],
  ["exact name", "The request is its exact name."],
  ["named", "The request names it."],
  ["picked", "The router model picked its server."],
  ["name:issue", "It mentions “issue”."],
  ["description:pull request", "It mentions “pull request”."],
  ["word:refund", "It mentions “refund”."],
  ["synonym:bug", "It has another word for “bug”."],
  ["server:linear", "Its server matches “linear”."],
  ["intent:team:ops", "Its server suits “team:ops” requests."],
  ["action:list subscriptions", "It seems to fit the task “list subscriptions”."],
  ["kind:forge", "It may be about code hosting."],
  ["kind:weather", "It may be about weather."],
  ["meaning:0.72", "Very close in meaning."],
  ["meaning:0.40", "Close in meaning."],
  ["meaning:0.25", "Loosely related in meaning."],
  ["meaning:-0.03", "Far in meaning."],
  ["recent", "It was used recently."],
  ["weak match", "It matches only weakly."],
])("%s is said in words", (tag, words) => {
  expect(inPlainWords([tag])).toBe(words);
});

test("tags of one kind share a sentence, and the strongest kind comes first", () => {
  expect(inPlainWords(["name:a", "word:b", "description:a", "pinned"])).toBe(
    "You pinned it. It mentions “a” and “b”.",
  );
});

test("an unknown tag is kept, and no tag at all is said too", () => {
  expect(inPlainWords(["learned:3", "recent", "constructor"])).toBe(
    "It was used recently. Other signs: learned:3, constructor.",
  );
  expect(inPlainWords([])).toBe("Nothing in the request matches it.");
});

test("only the tag itself means that a tool is pinned", () => {
  expect([["pinned"], ["word:pinned"]].map(isPinned)).toEqual([true, false]);
});
