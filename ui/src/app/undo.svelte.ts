/** Taking back the latest step. The shell holds the history. */
import { api } from "./api";
import { navigation } from "./navigation.svelte";
import { app } from "./state.svelte";
import { toasts } from "./toasts.svelte";

export class Undo {
  #highestSeen: number | undefined;
  #announced = $state<number>();

  /** The step to offer, for as long as it is the latest. */
  get offered() {
    const step = app.snapshot.undo;
    return step && step.id === this.#announced ? step : undefined;
  }

  /** A step from before the window opened is no news, nor is one that an undo uncovers. */
  notice() {
    const { id = -1, notice = false } = app.snapshot.undo ?? {};
    if (this.#highestSeen !== undefined && id > this.#highestSeen && notice) this.#announced = id;
    this.#highestSeen = Math.max(id, this.#highestSeen ?? id);
  }

  dismiss() {
    this.#announced = undefined;
  }

  /** Without a step, it takes whichever is the latest once the edits under way are saved. */
  run(chosen?: { id: number; label: string }) {
    return app.inTurn(async () => {
      const step = chosen ?? app.snapshot.undo;
      if (!step) return toasts.show("There is nothing to undo.", "neutral");
      await app.afterHostChange(api.undo(step.id));
      // An import's preview or report no longer tells the truth.
      if (["welcome", "import"].includes(navigation.page)) navigation.go("hosts");
      toasts.show(`Undone: ${step.label}`);
    });
  }
}

export const undo = new Undo();
