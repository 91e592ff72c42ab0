/** Turning values into the window's sentences. */
import { isFailure } from "./api";

const conjunction = new Intl.ListFormat("en");

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function list(names: string[]): string {
  return conjunction.format(names);
}

/** The router words its errors for a terminal: no capital and no full stop. Names keep their case. */
export function sentence(message: string): string {
  const capitalised = message.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  return /[.!?]$/.test(capitalised) ? capitalised : `${capitalised}.`;
}

export function explain(error: unknown): string {
  return sentence(isFailure(error) || error instanceof Error ? error.message : String(error));
}

/** Drops the space that comes along with a pasted line. A PEM key needs even its last line break. */
export function tidy(value: string): string {
  return value.trim().includes("\n") ? value : value.trim();
}
