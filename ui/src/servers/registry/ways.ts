/** The ways to run a listed server, in the window's words. */
import { tidy } from "../../app/words";
import type { Place, Way, WayKind } from "../../generated";

export const KINDS: Record<WayKind, { label: string; download?: [label: string, place: Place] }> = {
  npm: { label: "npm", download: ["Get Node.js", "getNode"] },
  pypi: { label: "PyPI", download: ["Get uv", "getUv"] },
  oci: { label: "Docker", download: ["Get Docker", "getDocker"] },
  hosted: { label: "Hosted" },
};

export function preferredWay(ways: Way[]): Way | undefined {
  return ways.find((way) => !way.missingRunner) ?? ways[0];
}

/** The second of a kind gets a number. */
export function wayOptions(ways: Way[]) {
  return ways.map((way, index) => {
    const earlier = ways.slice(0, index).filter((other) => other.kind === way.kind).length;
    return { value: way, label: KINDS[way.kind].label + (earlier ? ` ${earlier + 1}` : "") };
  });
}

export function freeName(name: string, taken: string[]): string {
  let free = name;
  for (let number = 2; taken.includes(free); number++) free = `${name}-${number}`;
  return free;
}

/** A value that was typed as a secret is never sent to an input that is none. */
export const keyOf = ({ name, secret }: Way["inputs"][number]) => `${String(secret)} ${name}`;

export function answersFor(way: Way, typed: Partial<Record<string, string>>) {
  const answers = way.inputs.map((input) => [input.name, tidy(typed[keyOf(input)] ?? "")] as const);
  return Object.fromEntries(answers.filter(([, answer]) => answer));
}
