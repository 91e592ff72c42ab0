import { expect, test } from "vitest";
import { answersFor, freeName, keyOf, preferredWay, wayOptions } from "./ways";

test("a way that can run is preferred, and each has a label of its own", () => {
  const ways = [{ kind: "pypi", missingRunner: "uvx" }, { kind: "hosted" }, { kind: "hosted" }];
  expect(preferredWay(ways)).toBe(ways[1]);
  expect(preferredWay(ways.slice(0, 1))).toBe(ways[0]);
  expect(wayOptions(ways).map(({ label }) => label)).toEqual(["PyPI", "Hosted", "Hosted 2"]);
});

test("a name that is taken gets a number", () => {
  expect(freeName("notes", ["wiki"])).toBe("notes");
  expect(freeName("notes", ["notes", "notes-2"])).toBe("notes-3");
});

test("answers are trimmed, and a secret does not move to another way's plain input", () => {
  const [secret, empty] = [{ name: "KEY", secret: true }, { name: "TEAM" }];
  const typed = { [keyOf(secret)]: " token\n", [keyOf(empty)]: " " };
  expect(answersFor({ inputs: [secret, empty] }, typed)).toEqual({ KEY: "token" });
  expect(answersFor({ inputs: [{ name: "KEY", secret: false }] }, typed)).toEqual({});
});
