/** Says a tool's reasons, which come as tags such as `intent:issue`, in plain words. */

const conjunction = new Intl.ListFormat("en");
const quoted = (words: string[]) => conjunction.format(words.map((word) => `“${word}”`));

/** The kinds of work whose own names are jargon, or are spelt with capitals. */
const KINDS = new Map([
  ["api testing", "API testing"],
  ["browser devtools", "inspecting web pages"],
  ["crm", "customer records"],
  ["dns and cdn", "DNS and CDNs"],
  ["forge", "code hosting"],
  ["git", "Git repositories"],
  ["kubernetes", "Kubernetes"],
  ["sql", "SQL databases"],
  ["ui components", "UI components"],
  ["warehouse", "data warehouses"],
]);

/** By the least similarity, from -1 to 1, that earns the words. */
const CLOSENESS = [
  [0.6, "Very close in meaning"],
  [0.4, "Close in meaning"],
  [0.2, "Loosely related in meaning"],
] as const;

/** By a tag's name, in the order in which they are said. Each gets the values of all such tags. */
const WORDINGS = new Map<string, (values: string[]) => string>([
  ["pinned", () => "You pinned it"],
  ["exact name", () => "The request is its exact name"],
  ["used for a similar request", () => "It was used for a similar request"],
  ["named", () => "The request names it"],
  ["picked", () => "The router model picked its server"],
  ["word", (words) => `It mentions ${quoted(words)}`],
  ["synonym", (words) => `It has another word for ${quoted(words)}`],
  ["server", (words) => `Its server matches ${quoted(words)}`],
  ["intent", (names) => `Its server suits ${quoted(names)} requests`],
  ["action", (phrases) => `It seems to fit the task ${quoted(phrases)}`],
  ["kind", (kinds) => `It may be about ${kinds.map((kind) => KINDS.get(kind) ?? kind).join(", ")}`],
  [
    "meaning",
    ([value]) => CLOSENESS.find(([least]) => Number(value) >= least)?.[1] ?? "Far in meaning",
  ],
  ["recent", () => "It was used recently"],
  ["weak match", () => "It matches only weakly"],
]);

/** Where a word was found is left to the tags, so that no word is said three times. */
const WORDS_FOUND = ["name", "description"];

export function isPinned(tags: string[]): boolean {
  return tags.includes("pinned");
}

/** One sentence for each kind of tag. Tags that have no wording are kept as they are, at the end. */
export function inPlainWords(tags: string[]): string {
  const parsed = tags.map((tag) => {
    const [name = "", ...value] = tag.split(":");
    return { tag, name: WORDS_FOUND.includes(name) ? "word" : name, value: value.join(":") };
  });
  const sentences = [...WORDINGS].flatMap(([name, word]) => {
    const values = parsed.filter((it) => it.name === name).map((it) => it.value);
    return values.length > 0 ? word([...new Set(values)]) : [];
  });
  const unknown = parsed.filter(({ name }) => !WORDINGS.has(name)).map(({ tag }) => tag);
  if (unknown.length > 0) sentences.push(`Other signs: ${unknown.join(", ")}`);
  return `${sentences.join(". ") || "Nothing in the request matches it"}.`;
}
