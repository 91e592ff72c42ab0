/** What the user has typed over a tool. Arguments stay text, so that a number keeps every digit. */
import type { ToolForm } from "../generated";

/** Empty where the server's own holds. */
export type ToolTexts = Record<"name" | "description" | "arguments", string>;

export const NO_CHANGE: ToolTexts = { name: "", description: "", arguments: "" };

/** A field that was left alone is `null`, and one that says what the server says is emptied. */
export function overrideChanges(
  before: ToolTexts,
  after: ToolTexts,
  original: Partial<ToolTexts>,
): Pick<ToolForm, keyof ToolTexts> {
  // A text area has only one kind of line break.
  const plain = (text = "") => text.replaceAll("\r\n", "\n").trim();
  const change = (key: keyof ToolTexts) => {
    const text = plain(after[key]) === plain(original[key]) ? "" : plain(after[key]);
    return text === plain(before[key]) ? null : text;
  };
  return {
    name: change("name"),
    description: change("description"),
    arguments: change("arguments"),
  };
}
