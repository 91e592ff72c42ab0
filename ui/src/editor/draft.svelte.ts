/** Unsaved changes to router.json. They outlast a visit to another page. */
import { api } from "../app/api";
import { app } from "../app/state.svelte";

const BOM = "\uFEFF";

/** The editor holds text with no byte order mark and with plain line ends. */
const forEditor = (text: string) => text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

function inStyleOf(original: string, text: string): string {
  const ended = original.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
  return original.startsWith(BOM) ? BOM + ended : ended;
}

class Draft {
  #changes = $state.raw<{ text: string; basedOn: string }>();

  get #onDisk() {
    return app.snapshot.text ?? "";
  }

  get savedText() {
    return forEditor(this.#onDisk);
  }

  get text() {
    return this.#changes?.text ?? this.savedText;
  }

  get unsaved() {
    return this.#changes !== undefined;
  }

  /** The file has changed since the user began to edit it. */
  get conflicts() {
    return this.#changes !== undefined && this.#changes.basedOn !== this.#onDisk;
  }

  type(text: string) {
    const basedOn = this.#changes?.basedOn ?? this.#onDisk;
    this.#changes = text === this.savedText ? undefined : { text, basedOn };
  }

  discard() {
    this.#changes = undefined;
  }

  async save({ overwrite = false } = {}) {
    if (!this.#changes) return;
    const { text } = this.#changes;
    const basedOn = overwrite ? this.#onDisk : this.#changes.basedOn;
    const saved = inStyleOf(basedOn, text);
    await app.after(api.saveText(saved, basedOn));
    // The user may have typed on meanwhile.
    this.#changes = this.text === text ? undefined : { text: this.text, basedOn: saved };
  }
}

export const draft = new Draft();
