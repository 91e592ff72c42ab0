/** A search of the MCP Registry, which is asked only when the user says so. */
import { api } from "../../app/api";
import { explain } from "../../app/words";
import type { Bookmark, Offer } from "../../generated";

const SHOWN_AT_ONCE = 20;

interface Results {
  words: string;
  offers: Offer[];
  next: Bookmark[];
  unreadable: number;
  shown: number;
}

export class RegistrySearch {
  words = $state("");
  busy = $state(false);
  failure = $state<string>();
  results = $state.raw<Results>();
  #latest = 0;

  get offers(): Offer[] {
    return this.results?.offers.slice(0, this.results.shown) ?? [];
  }

  get hasMore(): boolean {
    const { results } = this;
    return !!results && (results.offers.length > results.shown || results.next.length > 0);
  }

  async start() {
    this.results = undefined;
    await this.#read({ words: this.words, offers: [], next: [], unreadable: 0, shown: 0 });
  }

  /** Shows more of what has come, and asks for the next pages once that is used up. */
  async more() {
    const { results } = this;
    if (!results) return;
    if (results.offers.length <= results.shown) await this.#read(results);
    else this.results = { ...results, shown: results.shown + SHOWN_AT_ONCE };
  }

  async #read(before: Results) {
    const turn = ++this.#latest;
    this.busy = true;
    this.failure = undefined;
    try {
      const { offers, next, unreadable } = await api.searchRegistry(before.words, before.next);
      if (turn !== this.#latest) return;
      const unseen = offers.filter(({ id }) => !before.offers.some((offer) => offer.id === id));
      this.results = {
        words: before.words,
        offers: [...before.offers, ...unseen],
        next,
        unreadable: before.unreadable + unreadable,
        shown: before.offers.length + SHOWN_AT_ONCE,
      };
    } catch (error) {
      if (turn === this.#latest) this.failure = explain(error);
    } finally {
      if (turn === this.#latest) this.busy = false;
    }
  }
}
