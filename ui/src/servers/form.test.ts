import { expect, test } from "vitest";
import { entryOf, formOf, newArgument } from "./form";

const PEM = "-----BEGIN KEY-----\nabc\n-----END KEY-----\n";
const AWKWARD = [
  "",
  " ",
  " padded ",
  "a\nb\n",
  "a\r\nb",
  "\t",
  "--flag",
  "8080",
  8080,
  0,
  true,
  null,
];

/** The same numbers for the same seed, so that a failure can be run again. */
function chance(seed: number) {
  const below = (limit: number) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * limit);
  };
  return { below, value: () => AWKWARD[below(AWKWARD.length)] };
}

function randomEntry({ below, value }: ReturnType<typeof chance>) {
  const keys = [
    ["command", " sh "],
    ["args", Array.from({ length: 1 + below(6) }, value)],
    ["env", Object.fromEntries(["Z", " padded", "A", "__proto__"].map((name) => [name, value()]))],
    ["cwd", value()],
    ["description", value()],
    ["timeout", below(100_000)],
    ["idleTimeout", below(100_000)],
    ["unknown", { nested: [value()] }],
  ];
  const first = below(keys.length);
  return Object.fromEntries([...keys.slice(first), ...keys.slice(0, first)]);
}

test("whatever an entry holds, an edit changes its one value, and no type or order", () => {
  for (let seed = 0; seed < 300; seed++) {
    const random = chance(seed);
    const entry = randomEntry(random);
    const expected = JSON.parse(JSON.stringify(entry));
    const form = formOf(entry);
    const saved = () => JSON.stringify(entryOf(form, entry));
    expect(saved(), `seed ${seed}`).toBe(JSON.stringify(expected));

    const index = random.below(form.args.length);
    form.args[index].text = expected.args[index] = " new\nargument ";
    const variable = form.env[random.below(form.env.length)];
    variable.text = expected.env[variable.name] = PEM;
    expect(saved(), `seed ${seed}`).toBe(JSON.stringify(expected));
  }
});

test("an added argument may be empty, except at the end", () => {
  const entry = { command: "sh", args: [1, ""] };
  const form = formOf(entry);
  form.args.unshift(newArgument());
  form.args.push(newArgument());
  expect(entryOf(form, entry)).toEqual({ command: "sh", args: ["", 1, ""] });
});

test("a renamed variable keeps its value's type, and a typed one is tidied", () => {
  const entry = { command: "sh", env: { PORT: 80 } };
  const form = formOf(entry);
  form.env[0].name = "HTTP_PORT ";
  form.env.push({ name: "TOKEN", text: "pasted\n" }, { name: "", text: "" });
  expect(entryOf(form, entry)).toEqual({ command: "sh", env: { HTTP_PORT: 80, TOKEN: "pasted" } });
});

test("emptying a list removes its key", () => {
  const entry = { command: "sh", args: ["-c"], env: { A: "1" } };
  expect(entryOf({ ...formOf(entry), args: [], env: [] }, entry)).toEqual({ command: "sh" });
});

test("an address keeps its key's spelling, and another kind of server drops the old keys", () => {
  const entry = {
    type: "sse",
    serverUrl: "https://a.example",
    headers: { A: "1" },
    hosts: ["zed"],
  };
  const form = { ...formOf(entry), url: "https://b.example" };
  expect(entryOf(form, entry)).toEqual({ ...entry, serverUrl: "https://b.example" });
  expect(entryOf({ ...form, remote: false, command: "sh" }, entry)).toEqual({
    hosts: ["zed"],
    command: "sh",
  });
});
