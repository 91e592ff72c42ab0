/** The dialog about a server that is open. Any page can open one. */
import { api } from "../app/api";
import type { Draft } from "../generated";

type Open =
  | { kind: "paste" }
  | { kind: "add"; drafts: Draft[] }
  | { kind: "edit"; draft: Draft }
  | { kind: "secret"; name?: string };

class Dialogs {
  open = $state.raw<Open>();

  async edit(name: string) {
    this.open = { kind: "edit", draft: { name, entry: await api.entry(name) } };
  }

  close = () => {
    this.open = undefined;
  };
}

export const dialogs = new Dialogs();
