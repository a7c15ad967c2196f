// Remembers the receipts of recent pushes by their Idempotency-Key, so that a retry adds no row twice.

import type { Receipt } from '../runtime/live/service.js';
import { HttpError } from './problems.js';

/** A receipt counts as one, and one more for each rejected row that it lists. */
const MOST_REMEMBERED = 100_000;
const LONGEST_KEY = 255;

interface Entry {
  readonly digest: string;
  readonly receipt: Promise<Receipt>;
  weight: number;
}

export class Receipts {
  /** Oldest first. */
  readonly #entries = new Map<string, Entry>();
  #weight = 0;

  /** `digest` stands for the request. A retry that overtakes the first attempt waits for it. */
  async once(stream: string, key: string, digest: string, push: () => Promise<Receipt>): Promise<Receipt> {
    if (key.length > LONGEST_KEY) {
      throw new HttpError(400, 'limit', `an Idempotency-Key may have ${LONGEST_KEY} characters at most`);
    }
    const name = JSON.stringify([stream, key]);
    const known = this.#entries.get(name);
    if (known?.digest === digest) return known.receipt;
    if (known) {
      const hint = 'A retry must repeat the request exactly. Give each push its own key.';
      throw new HttpError(422, 'invalid', `the Idempotency-Key ${key} was used for another request`, hint);
    }
    const entry: Entry = { digest, receipt: push(), weight: 0 };
    this.#entries.set(name, entry);
    try {
      const receipt = await entry.receipt;
      entry.weight = 1 + receipt.rejected.length;
      this.#weight += entry.weight;
      this.#forgetOlderThan(entry);
      return receipt;
    } catch (error) {
      this.#entries.delete(name);
      throw error;
    }
  }

  #forgetOlderThan(newest: Entry): void {
    if (this.#weight <= MOST_REMEMBERED) return;
    for (const [name, entry] of this.#entries) {
      if (this.#weight <= MOST_REMEMBERED || entry === newest) return;
      // One with no weight yet is still under way.
      if (entry.weight > 0) this.#entries.delete(name);
      this.#weight -= entry.weight;
    }
  }
}
