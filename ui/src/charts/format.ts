/** Numbers and times as the user's locale writes them. */
const whole = new Intl.NumberFormat();
const short = new Intl.NumberFormat(undefined, {
  notation: "compact",
  maximumSignificantDigits: 3,
});
const measured = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 3 });
const share = new Intl.NumberFormat(undefined, { style: "percent", maximumFractionDigits: 1 });

export const clock = new Intl.DateTimeFormat(undefined, { hour: "numeric", minute: "2-digit" });
export const day = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
export const dayAndClock = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

export const NO_VALUE = "–";

export function count(value: number): string {
  return whole.format(value);
}

export function compact(value: number): string {
  return short.format(value);
}

export function counted(value: number, noun: string, plural = `${noun}s`): string {
  return `${count(value)} ${value === 1 ? noun : plural}`;
}

/** Rounded down, so that 100% means all. */
export function percent(part: number, total: number): string {
  return total > 0 ? share.format(Math.floor((1000 * part) / total) / 1000) : NO_VALUE;
}

export function duration(ms: number | null | undefined): string {
  if (ms === null || ms === undefined) return NO_VALUE;
  if (ms < 999.5) return `${measured.format(Math.round(ms * 100) / 100)}\u00a0ms`;
  if (ms < 120_000) return `${measured.format(ms / 1000)}\u00a0s`;
  if (ms < 7_200_000) return `${measured.format(ms / 60_000)}\u00a0min`;
  return `${measured.format(ms / 3_600_000)}\u00a0h`;
}

export function size(bytes: number): string {
  if (bytes < 1000) return counted(bytes, "byte");
  if (bytes < 999_500) return `${measured.format(bytes / 1000)} kB`;
  return `${measured.format(bytes / 1_000_000)} MB`;
}

/** The time for a moment of today, and the date for an older one. */
export function moment(time: string): string {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return (today ? clock : day).format(date);
}
