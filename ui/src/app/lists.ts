/** Lists that are used as sets. */

export function withMember(members: string[], member: string, on: boolean): string[] {
  return [...members.filter((other) => other !== member), ...(on ? [member] : [])];
}
