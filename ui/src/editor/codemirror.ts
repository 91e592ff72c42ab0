/** CodeMirror, set up for JSON with comments. */
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  HighlightStyle,
  StreamLanguage,
  bracketMatching,
  syntaxHighlighting,
} from "@codemirror/language";
import { type Diagnostic, lintGutter, lintKeymap, linter } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import type { Extension, Text } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Problem } from "../generated";

const jsonc = StreamLanguage.define({
  startState: () => ({ inComment: false }),
  token(stream, state) {
    if (state.inComment || stream.match("/*")) {
      state.inComment = !stream.match(/^.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return "comment";
    }
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^"(?:[^"\\]|\\.)*"?/)) {
      return stream.match(/^\s*:/, false) ? "propertyName" : "string";
    }
    if (stream.match(/^(?:-?\d[\d.eE+-]*|true|false|null)/)) return "literal";
    stream.next();
    return null;
  },
  languageData: { commentTokens: { line: "//" } },
});

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--text-muted)", fontStyle: "italic" },
  { tag: tags.propertyName, color: "var(--accent-text)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.literal, color: "var(--warning)" },
]);

const marks = (severity: string, colour: string) => ({
  [`.cm-lintRange-${severity}`]: {
    background: `var(--${colour}-soft)`,
    borderBottom: `2px solid var(--${colour})`,
  },
  [`.cm-lint-marker-${severity}`]: { content: "normal", background: `var(--${colour})` },
});

const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "var(--text-sm) / 1.65 var(--font-mono)" },
  ".cm-content": { padding: "var(--space-2) 0", caretColor: "var(--text)", outline: "none" },
  ".cm-gutters": { border: "none", background: "var(--surface)", color: "var(--text-faint)" },
  ".cm-activeLine": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: "var(--fill)" },
  ".cm-lint-marker": { width: "7px", height: "7px", margin: "4px", borderRadius: "50%" },
  ".cm-tooltip, .cm-panels": {
    border: "1px solid var(--border-strong)",
    background: "var(--control)",
    color: "var(--text)",
  },
  ".cm-button, .cm-textfield": { background: "var(--surface)", fontSize: "var(--text-sm)" },
  ...marks("error", "danger"),
  ...marks("warning", "warning"),
});

/** Where a problem is in the text. Its column counts characters, and CodeMirror counts UTF-16. */
export function offsetOf(text: Text, { line, column }: Pick<Problem, "line" | "column">): number {
  const found = text.line(Math.min(Math.max(line, 1), text.lines));
  const before = Array.from(found.text).slice(0, column - 1);
  return found.from + before.join("").length;
}

function diagnostic(text: Text, problem: Problem): Diagnostic {
  const from = offsetOf(text, problem);
  const rest = text.sliceString(from, text.lineAt(from).to);
  const length = /^"[^"]*"|^[\w.-]+|^./.exec(rest)?.[0].length ?? 0;
  return { from, to: from + length, severity: problem.severity, message: problem.message };
}

export function extensions(check: (text: string) => Promise<Problem[]>): Extension {
  return [
    EditorView.cspNonce.of(document.getElementById("style-nonce")?.nonce ?? ""),
    EditorView.contentAttributes.of({ "aria-label": "router.json" }),
    EditorView.lineWrapping,
    lintGutter(),
    lineNumbers(),
    placeholder('Paste an { "mcpServers": … } block here, or add a server under Servers.'),
    history(),
    bracketMatching(),
    closeBrackets(),
    highlightActiveLine(),
    jsonc,
    syntaxHighlighting(colours),
    theme,
    keymap.of([closeBracketsKeymap, defaultKeymap, historyKeymap, searchKeymap, lintKeymap].flat()),
    linter(
      async ({ state: { doc } }) => (await check(doc.toString())).map((p) => diagnostic(doc, p)),
      { delay: 250 },
    ),
  ];
}

/** The one change that turns a text into another, so that the caret and the scrolling stay put. */
export function difference(before: string, after: string) {
  if (before === after) return undefined;
  const shorter = Math.min(before.length, after.length);
  let from = 0;
  while (from < shorter && before[from] === after[from]) from++;
  let kept = 0;
  while (kept < shorter - from && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return { from, to: before.length - kept, insert: after.slice(from, after.length - kept) };
}
