import { expect, test } from "vitest";
import type { StoppedCalls } from "../generated";
import { endingsOf } from "./endings";
import { percent } from "./format";

const row = { period: 0, server: "a", tool: "t", decision: null, refused: 0, cancelled: 0 };
const stopped: StoppedCalls[] = [
  { ...row, refused: 2 },
  { ...row, period: 1, refused: 1, cancelled: 1 },
  { ...row, server: "b", cancelled: 3 },
];

test("a refused or cancelled call is not one without error", () => {
  expect(endingsOf({ count: 10, errors: 1 }, stopped)).toEqual({
    succeeded: 2,
    errors: 1,
    refused: 3,
    cancelled: 4,
  });
});

test("only the stopped calls of the same place are taken off", () => {
  const endings = endingsOf({ count: 4, errors: 0 }, stopped, ({ server }) => server === "b");
  expect(endings).toEqual({ succeeded: 1, errors: 0, refused: 0, cancelled: 3 });
});

test("a share is 100% only when it is all", () => {
  expect(percent(9999, 10_000)).toBe(percent(999, 1000));
  expect(percent(9999, 10_000)).not.toBe(percent(1, 1));
});
