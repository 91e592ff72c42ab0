/** The outcome of a form's Test button. It shows only while the form holds what was tested. */

export class Trial<Outcome> {
  readonly #input: () => unknown;
  #latest = $state.raw<{ input: string; outcome: Outcome | undefined }>();

  constructor(input: () => unknown) {
    this.#input = input;
  }

  get outcome(): Outcome | undefined {
    return this.#latest?.input === JSON.stringify(this.#input()) ? this.#latest.outcome : undefined;
  }

  async run(test: () => Promise<Outcome>, meanwhile?: Outcome) {
    const started = { input: JSON.stringify(this.#input()), outcome: meanwhile };
    this.#latest = started;
    const outcome = await test();
    if (this.#latest === started) this.#latest = { ...started, outcome };
  }
}
