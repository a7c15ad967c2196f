// How long one query's answers took, from when their rows were due.

export const DEADLINES = { tolls: 5, accidents: 5, balances: 5, expenditures: 10 };

export class Delays {
  /** The answers of a message share a few delays, so these are `{ seconds, count }`. */
  #runs = [];

  add(seconds) {
    const last = this.#runs.at(-1);
    if (last?.seconds === seconds) last.count++;
    else this.#runs.push({ seconds, count: 1 });
  }

  countOver(seconds) {
    return this.#runs.reduce((sum, run) => sum + (run.seconds > seconds ? run.count : 0), 0);
  }

  /** The least delay that this share of the answers kept to. Undefined if there were none. */
  quantile(share) {
    let left = share * this.countOver(-Infinity);
    return this.#runs.toSorted((a, b) => a.seconds - b.seconds).find(({ count }) => (left -= count) <= 0)?.seconds;
  }
}
