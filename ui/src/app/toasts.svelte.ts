/** The one short message at the foot of the window. A failure stays until it is dismissed. */
import type { Tone } from "../components/tone";

const SHOWN_MS = 6000;

class Toasts {
  current = $state<{ text: string; tone: Tone }>();
  #timer: number | undefined;

  show(text: string, tone: Tone = "good") {
    this.dismiss();
    this.current = { text, tone };
    if (tone !== "danger") this.#timer = setTimeout(() => this.dismiss(), SHOWN_MS);
  }

  dismiss() {
    clearTimeout(this.#timer);
    this.current = undefined;
  }
}

export const toasts = new Toasts();
