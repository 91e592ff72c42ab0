import { expect, test } from "vitest";
import { Trial } from "./trial.svelte";

function pending() {
  let answer;
  const promise = new Promise((resolve) => (answer = resolve));
  return { test: () => promise, answer };
}

test("an outcome goes when the input changes", async () => {
  const form = { address: "a" };
  const trial = new Trial(() => form);
  await trial.run(async () => "works");
  expect(trial.outcome).toBe("works");
  form.address = "b";
  expect(trial.outcome).toBeUndefined();
});

test("a late answer shows neither for newer input nor over a newer answer", async () => {
  const form = { address: "a" };
  const trial = new Trial(() => form);
  const [first, second] = [pending(), pending()];
  const firstRun = trial.run(first.test, "testing");
  expect(trial.outcome).toBe("testing");
  form.address = "b";
  first.answer("works");
  await firstRun;
  expect(trial.outcome).toBeUndefined();

  const secondRun = trial.run(second.test);
  await trial.run(async () => "fails");
  second.answer("works");
  await secondRun;
  expect(trial.outcome).toBe("fails");
});
