import { expect, test } from "vitest";
import { count, explain, sentence, tidy } from "./words";

test("a count agrees with its noun", () => {
  expect([0, 1, 2000].map((number) => count(number, "tool"))).toEqual([
    "0 tools",
    "1 tool",
    "2,000 tools",
  ]);
});

test("a message becomes a sentence, and a name at its start keeps its case", () => {
  expect(sentence("the keyring is locked")).toBe("The keyring is locked.");
  expect(sentence("router.json is gone")).toBe("router.json is gone.");
  expect(sentence("is it running?")).toBe("Is it running?");
});

test("whatever is thrown can be explained", () => {
  expect(explain({ code: "conflict", message: "it changed" })).toBe("It changed.");
  expect(explain(new Error("it broke"))).toBe("It broke.");
  expect(explain("not allowed")).toBe("Not allowed.");
});

test("a pasted token loses the space around it, and a key of several lines stays whole", () => {
  expect(tidy(" token\n")).toBe("token");
  const key = "-----BEGIN KEY-----\nabc\n-----END KEY-----\n";
  expect(tidy(key)).toBe(key);
});
