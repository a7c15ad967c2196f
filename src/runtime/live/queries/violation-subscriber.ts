// Stands between `violations` and one of its subscribers, to add those in static data, which have no instant.

import { emptyAnswer, type Answer } from '../../../engine/answer.js';
import { concat } from '../../../values/batch.js';
import { OntideError } from '../../../values/errors.js';
import { Delivery, type Speller } from '../subscribers/delivery.js';
import { endingFor, type Ending, type QueryHeading, type Subscriber } from '../subscribers/subscriber.js';

/** With the time of the first. */
export function together(timed: Answer, timeless: Answer): Answer {
  const { time, columns, rows } = timed;
  return { time, columns, rows: concat([timeless.rows, rows], columns.length) };
}

export class ViolationSubscriber implements Subscriber {
  readonly changes?: (delivery: Delivery) => void;
  readonly warned: Subscriber['warned'];
  /** The last time that it has been told of. */
  toldUpTo: string | Date | undefined;
  readonly #client: Subscriber;
  readonly #speller: Speller;
  readonly #onEnd: (ending: Ending) => void;
  #isSubscribed = false;
  /** Of `#timeless`. */
  #version = 0;
  #timeless: Answer | undefined;
  /** For a client that takes changes: those that need rows, and all that it now holds. */
  #timed: Answer | undefined;
  #held: Answer | undefined;

  constructor(client: Subscriber, speller: Speller, onEnd: (ending: Ending) => void) {
    this.#client = client;
    this.#speller = speller;
    this.#onEnd = onEnd;
    this.warned = (warning, version) => client.warned(warning, version);
    if (client.changes) this.changes = (delivery) => this.results(delivery);
  }

  /** It is subscribed anew when the windows change, which its client need not know. */
  subscribed(heading: QueryHeading): void {
    if (!this.#isSubscribed) this.#client.subscribed(heading);
    this.#isSubscribed = true;
  }

  results(delivery: Delivery): void {
    this.toldUpTo = delivery.time ?? this.toldUpTo;
    if (this.changes) this.#sendChanges((this.#timed = delivery.answer), delivery.version);
    else this.#client.results(delivery);
  }

  /** Those in static data, under a version. An empty answer is news only after one that was not. */
  renew(timeless: Answer, version: number): void {
    if (version <= this.#version) return;
    const isNews = timeless.rows.size > 0 || (this.#timeless?.rows.size ?? 0) > 0;
    this.#timeless = timeless;
    this.#version = version;
    if (!isNews) return;
    try {
      if (this.changes)
        this.#sendChanges({ ...(this.#timed ?? emptyAnswer(timeless.columns)), time: undefined }, version);
      else this.#client.results(new Delivery(timeless, this.#speller, version));
    } catch (error) {
      if (!(error instanceof OntideError)) throw error;
      this.ended(endingFor(error));
    }
  }

  progress(time: string, version: number): void {
    this.toldUpTo = time;
    this.#client.progress(time, version);
  }

  ended(ending: Ending): void {
    this.#onEnd(ending);
  }

  backlog(): number {
    return this.#client.backlog();
  }

  #sendChanges(timed: Answer, version: number): void {
    const before = this.#held;
    this.#held = this.#timeless ? together(timed, this.#timeless) : timed;
    const delivery = new Delivery(this.#held, this.#speller, version, before);
    if (!before) this.#client.results(delivery);
    else if (delivery.hasChanges) this.#client.changes?.(delivery);
  }
}
