import { expect, test } from "vitest";
import { changes, fieldsOf } from "./form";
import { leaves, leavesLater, otherEntries, withLater, withServer } from "./serverRules";

const SERVERS = ["github", "gitlab", "wiki", "!odd"];
const ticked = (list: string[] | null) => SERVERS.filter((server) => leaves(list, server));

test("ticks follow the last entry that fits", () => {
  expect(ticked(null)).toEqual(SERVERS);
  expect(ticked([])).toEqual([]);
  expect(ticked(["git*", "!*lab", "!odd"])).toEqual(["github", "!odd"]);
  expect(ticked(["g*t*b", "wik*iki", "w.ki"])).toEqual(["github", "gitlab"]);
});

test("a tick moves only its own server, and keeps the patterns", () => {
  for (const list of [null, [], ["git*", "gone"], ["*", "!git*", "gitlab"], ["wiki", "!*"]]) {
    for (const server of SERVERS) {
      const changed = withServer(list, server, !leaves(list, server));
      const moved = SERVERS.filter((it) => leaves(changed, it) !== leaves(list, it));
      expect(moved).toEqual([server]);
      expect(otherEntries(changed, SERVERS)).toEqual(otherEntries(list, SERVERS));
    }
    const changed = withLater(list, SERVERS, !leavesLater(list));
    expect(ticked(changed)).toEqual(ticked(list));
    expect(leavesLater(changed)).toBe(!leavesLater(list));
  }
  expect(withServer(["*", "!wiki"], "wiki", true)).toBeNull();
});

test("only the keys that were changed are saved", () => {
  const before = fieldsOf({
    backends: ["git*"],
    disabledTools: ["*delete*", "!wiki__delete_draft"],
    confirmTools: ["push"],
    readOnly: true,
    hosts: ["codex"],
    workspaces: [],
  });
  const respaced = { ...before, disabledTools: ` ${before.disabledTools}\n\n` };
  expect(changes(before, respaced)).toEqual({});
  expect(changes(before, { ...before, backends: [], readOnly: false, confirmTools: " " })).toEqual({
    backends: [],
    readOnly: null,
    confirmTools: null,
  });
});
