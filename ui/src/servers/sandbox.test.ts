import { expect, test } from "vitest";
import { entryOf, formOf } from "./form";
import { describeSandbox, withNetwork } from "./sandbox";

test("the switch gives a new sandbox the workspace, and gives back one that was written", () => {
  const plain = formOf({ command: "sh" });
  plain.sandboxed = true;
  expect(entryOf(plain, { command: "sh" })).toEqual({
    command: "sh",
    sandbox: { write: ["${workspaceFolder}"] },
  });

  const entry = { command: "sh", sandbox: { read: "~/notes", network: false } };
  const form = formOf(entry);
  form.sandboxed = false;
  expect(entryOf(form, entry)).toEqual({ command: "sh" });
  form.sandboxed = true;
  expect(entryOf(form, entry)).toEqual(entry);
  expect(withNetwork(form.sandbox, true)).toEqual({ read: "~/notes" });
  expect(describeSandbox(form.sandbox)).toContain("It can read ~/notes,");
});
