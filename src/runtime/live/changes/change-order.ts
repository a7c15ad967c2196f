// Changes of plan are made one at a time. Each takes many turns, and rows come in between them.

export class ChangeOrder {
  #last: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  get isBusy(): boolean {
    return this.#waiting > 0;
  }

  take<T>(change: () => Promise<T>): Promise<T> {
    this.#waiting++;
    const result = this.#last.then(change).finally(() => this.#waiting--);
    this.#last = result.catch(() => undefined);
    return result;
  }

  /** Resolves when the changes that have been asked for so far are over. */
  async settled(): Promise<void> {
    await this.#last;
  }
}
