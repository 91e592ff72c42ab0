import { expect, test, vi } from "vitest";
import { entryOf, formOf } from "./form";
import { completed, tokensOf } from "./tokens";

// The shell's two commands, for arguments only: <…> is a stand-in, and "key" marks a secret.
vi.mock("../app/api", () => ({
  api: {
    findTokens: async ({ args }) =>
      args.map((text, index) => ({
        id: `args.${index}`,
        label: `argument ${index + 1}`,
        likely: text.includes("key"),
        placeholder: text.startsWith("<"),
      })),
    fillToken: async (entry, id, value) => ({
      ...entry,
      args: entry.args.with(Number(id.split(".")[1]), value),
    }),
  },
}));

function open(args: string[], { existing = false } = {}) {
  const original = { command: "sh", args };
  const form = formOf(original);
  const choices = { overruled: {}, typed: {} };
  const tokens = () => tokensOf(form, entryOf(form, original), existing ? original : null);
  const save = async () => completed(entryOf(form, original), await tokens(), choices);
  return { form, choices, tokens, save };
}

test("every stand-in is asked for, and only a secret one goes to the keyring", async () => {
  const { choices, tokens, save } = open(["<team>", "<key>"]);
  const [team, key] = await tokens();
  choices.typed[key.key] = "key-1\n";
  await expect(save()).rejects.toThrow("argument 1");

  choices.typed[team.key] = "blue";
  expect(await save()).toEqual({
    entry: { command: "sh", args: ["blue", "key-1"] },
    secrets: ["args.1"],
  });
  choices.overruled[team.key] = true;
  expect((await save()).secrets).toEqual(["args.0", "args.1"]);
});

test("a typed value and a tick stay with their argument when an earlier one goes", async () => {
  const { form, choices, tokens, save } = open(["-v", "<team>", "<key>"]);
  const [, team, key] = await tokens();
  choices.typed = { [team.key]: "blue", [key.key]: "key-1" };
  choices.overruled[team.key] = false;
  form.args.shift();
  expect(await save()).toEqual({
    entry: { command: "sh", args: ["blue", "key-1"] },
    secrets: ["args.1"],
  });
});

test("an edit moves only a newly typed token, and leaves a saved stand-in alone", async () => {
  const { form, save } = open(["-v", "key-1", "key-2", "<key>"], { existing: true });
  form.args.shift();
  form.args[1].text = "key-3";
  expect(await save()).toEqual({
    entry: { command: "sh", args: ["key-1", "key-3", "<key>"] },
    secrets: ["args.1"],
  });
});
