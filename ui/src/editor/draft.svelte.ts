/** Unsaved changes to router.json. They outlast a visit to another page. */
import { api } from "../app/api";
import { app } from "../app/state.svelte";
import type { Merged } from "../generated";

const BOM = "\uFEFF";

/** The editor holds text with no byte order mark and with plain line ends. */
const forEditor = (text: string) => text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

function inStyleOf(original: string, text: string): string {
  const ended = original.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
  return original.startsWith(BOM) ? BOM + ended : ended;
}

export class Draft {
  /** The user's text, and the text that it was made from. */
  #changes = $state.raw<{ mine: string; base: string }>();
  #question = $state.raw<{ conflicts: Merged["conflicts"]; onDisk: string }>();

  get #onDisk() {
    return app.snapshot.text ?? "";
  }

  get #savedText() {
    return forEditor(this.#onDisk);
  }

  get text() {
    return this.#changes?.mine ?? this.#savedText;
  }

  get base() {
    return this.#changes?.base ?? this.#savedText;
  }

  get unsaved() {
    return this.#changes !== undefined;
  }

  /** The file has changed since the user began. A file that is gone has nothing to merge. */
  get behind() {
    return this.base !== this.#savedText && !app.snapshot.fileGone;
  }

  /** What both sides changed, while a save waits for the user's choice. */
  get conflicts() {
    return this.#question?.conflicts;
  }

  type(mine: string) {
    this.#changes = mine === this.#savedText ? undefined : { mine, base: this.base };
  }

  discard() {
    this.#changes = undefined;
  }

  dropQuestion() {
    this.#question = undefined;
  }

  /** Merges with the file. It saves nothing if there are `conflicts`, until a `winner` is given. */
  save(winner?: "mine" | "theirs") {
    return app.inTurn(async () => {
      await app.refresh();
      if (!this.#changes) return;
      const { mine, base } = this.#changes;
      const [onDisk, theirs] = [this.#onDisk, this.#savedText];
      // An answer holds only for the file that the question was about.
      const answer = this.#question?.onDisk === onDisk ? winner : undefined;
      const sides = answer === "theirs" ? { mine: theirs, theirs: mine } : { mine, theirs };
      const { text, conflicts } = this.behind
        ? await api.mergeText({ base, ...sides })
        : { text: mine, conflicts: [] };
      if (conflicts.length > 0 && !answer) {
        this.#question = { conflicts, onDisk };
        return;
      }
      await app.after(api.saveText(inStyleOf(onDisk, text), onDisk));
      this.dropQuestion();
      // What the user typed meanwhile lacks the file's changes, so the next save merges again.
      const typedOn = this.unsaved && this.text !== mine;
      this.#changes = typedOn ? { mine: this.text, base: mine } : undefined;
    });
  }
}

export const draft = new Draft();
