/** A profile's `backends` as ticks. Entries that no tick stands for stay as they are. */

const ALL = "*";

/** A server's name may begin with `!` too, so an entry that is the very name allows it. */
function rule(entry: string, server: string): { allows: boolean; pattern: string } {
  const text = entry.trim();
  const allows = !text.startsWith("!") || text === server.trim();
  return { allows, pattern: allows ? text : text.slice(1).trim() };
}

function fits(pattern: string, server: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return first === server;
  let end = server.startsWith(first) ? first.length : Infinity;
  for (const part of rest) {
    const at = server.indexOf(part, end);
    end = at < end ? Infinity : at + part.length;
  }
  return server.endsWith(last) && end <= server.length - last.length;
}

const names = (entry: string, server: string) => rule(entry, server).pattern === server.trim();
const isAll = (entry: string) => entry.trim() === ALL;
const simplest = (list: string[]) => (list.length > 0 && list.every(isAll) ? null : list);

export function leaves(list: string[] | null, server: string): boolean {
  const rules = (list ?? [ALL]).map((entry) => rule(entry, server));
  return rules.filter(({ pattern }) => fits(pattern, server.trim())).at(-1)?.allows ?? false;
}

export function withServer(list: string[] | null, server: string, on: boolean): string[] | null {
  const others = (list ?? [ALL]).filter((entry) => !names(entry, server));
  return simplest(leaves(others, server) === on ? others : [...others, on ? server : `!${server}`]);
}

export function leavesLater(list: string[] | null): boolean {
  return list?.some(isAll) ?? true;
}

/** No tick of the present `servers` moves. */
export function withLater(list: string[] | null, servers: string[], on: boolean): string[] | null {
  const rest = (list ?? []).filter((entry) => !isAll(entry));
  const keepTick = (changed: string[] | null, server: string) =>
    withServer(changed, server, leaves(list, server));
  return servers.reduce(keepTick, simplest(on ? [ALL, ...rest] : rest));
}

export function otherEntries(list: string[] | null, servers: string[]): string[] {
  const isTick = (entry: string) => isAll(entry) || servers.some((server) => names(entry, server));
  return [...new Set(list)].filter((entry) => !isTick(entry));
}
