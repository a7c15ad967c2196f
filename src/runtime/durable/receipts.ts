// Remembers the receipts of recent pushes by their keys, so that a retry adds no row twice. Each is committed together
// with its rows, so this holds across a crash.

import { createHash } from 'node:crypto';
import type { Store, Write } from '../../store/store.js';
import { OntideError } from '../../values/errors.js';
import type { WallClock } from '../clock.js';
import type { Receipt } from '../contract.js';
import { readRecords, recordWrite, removal } from './records.js';

export interface PushKey {
  readonly key: string;
  /** Stands for the request. */
  readonly digest: string;
}

export function pushKey(
  key: string | undefined,
  watermark: string | undefined,
  rows: Buffer | string,
): PushKey | undefined {
  return key ? { key, digest: createHash('sha256').update(`${watermark}\n`).update(rows).digest('base64') } : undefined;
}

/** A key came again, with another request. */
export class KeyReused extends OntideError {}

const PREFIX = 'push/';
/** A receipt counts as one, and one more for each rejected row that it lists. */
const MOST_REMEMBERED = 100_000;
const LIFETIME = 7 * 86_400_000;
const LONGEST_KEY = 255;

interface Stored {
  readonly digest: string;
  /** By the clock. */
  readonly time: number;
  readonly receipt: Receipt;
}

interface Entry extends Omit<Stored, 'receipt'> {
  readonly receipt: Receipt | Promise<Receipt>;
  /** None while it is under way. */
  weight: number;
}

export class Receipts {
  readonly #clock: WallClock;
  /** Oldest first. */
  readonly #entries = new Map<string, Entry>();
  #weight = 0;
  /** They go with the next commit. */
  readonly #removals: Write[] = [];

  constructor(clock: WallClock) {
    this.#clock = clock;
  }

  async restore(store: Store): Promise<void> {
    const stored = [...(await readRecords<Stored>(store, PREFIX))].sort(([, a], [, b]) => a.time - b.time);
    for (const [name, each] of stored) {
      const entry = { ...each, weight: 0 };
      this.#entries.set(name, entry);
      this.#weigh(entry, each.receipt);
    }
  }

  /** `push` must commit what `writesFor` gives with its rows. A retry that overtakes the first attempt waits for it. */
  async once(
    stream: string,
    { key, digest }: PushKey,
    push: (writesFor: (receipt: Receipt) => Write[]) => Promise<Receipt>,
  ): Promise<Receipt> {
    if (key.length > LONGEST_KEY) {
      throw new OntideError('limit', `an Idempotency-Key may have ${LONGEST_KEY} characters at most`);
    }
    const name = JSON.stringify([stream, key]);
    const time = this.#clock();
    this.#forgetOld(time);
    const known = this.#entries.get(name);
    if (known?.digest === digest) return known.receipt;
    if (known) {
      const hint = 'A retry must repeat the request exactly. Give each push its own key.';
      throw new KeyReused('invalid', `the Idempotency-Key ${key} was used for another request`, undefined, hint);
    }
    const writesFor = (receipt: Receipt): Write[] => [
      ...this.#removals.splice(0),
      recordWrite(PREFIX + name, { digest, time, receipt } satisfies Stored),
    ];
    const entry: Entry = { digest, time, receipt: push(writesFor), weight: 0 };
    this.#entries.set(name, entry);
    try {
      return this.#weigh(entry, await entry.receipt);
    } catch (error) {
      this.#entries.delete(name);
      throw error;
    }
  }

  #weigh(entry: Entry, receipt: Receipt): Receipt {
    entry.weight = Math.min(1 + receipt.rejected.length, MOST_REMEMBERED / 2);
    this.#weight += entry.weight;
    return receipt;
  }

  #forgetOld(now: number): void {
    for (const [name, { time, weight }] of this.#entries) {
      if (this.#weight <= MOST_REMEMBERED && now - time <= LIFETIME) return;
      if (weight === 0) continue;
      this.#entries.delete(name);
      this.#weight -= weight;
      this.#removals.push(removal(PREFIX + name));
    }
  }
}
