// A subscription as the library gives it: answers wait in a queue until they are iterated.

import { OntideError, type Diagnostic } from '../../../values/errors.js';
import type { Tick } from '../../../values/time.js';
import { withTerms, type Answer } from '../../answers/answer-terms.js';
import type { Subscription } from '../../contract.js';
import type { Service } from '../service.js';
import type { Delivery } from './delivery.js';
import type { Ending, QueryHeading, Subscriber, SubscriptionRequest } from './subscriber.js';

function errorFor({ code, diagnostic: { message, location, hint } }: Ending): Error | undefined {
  if (code === 'stopped') return undefined;
  if (code === 'internal') return new Error(message);
  return new OntideError(code === 'removed' || code === 'replaced' ? 'unknown' : code, message, location, hint);
}

class AnswerQueue implements Subscriber {
  vars: readonly string[] = [];
  readonly warnings: Diagnostic[] = [];
  /** Answers arrive at the end of the first, and leave from the end of the second. */
  #arriving: Delivery[] = [];
  #leaving: Delivery[] = [];
  #bytes = 0;
  #isClosed = false;
  #error: Error | undefined;
  readonly #readers: (() => void)[] = [];

  subscribed({ vars, warnings }: QueryHeading): void {
    this.vars = vars;
    this.warnings.push(...warnings);
  }

  warned(warning: Diagnostic): void {
    this.warnings.push(warning);
  }

  results(delivery: Delivery): void {
    this.#arriving.push(delivery);
    this.#bytes += delivery.bytes;
    this.#wakeReaders();
  }

  progress(): void {
    // The library gives answers alone.
  }

  ended(ending: Ending): void {
    this.#error = errorFor(ending);
    this.close();
  }

  backlog(): number {
    return this.#bytes;
  }

  close(): void {
    this.#isClosed = true;
    this.#wakeReaders();
  }

  async *answers(tick: Tick): AsyncGenerator<Answer, void> {
    for (;;) {
      if (this.#leaving.length === 0) [this.#leaving, this.#arriving] = [this.#arriving.reverse(), []];
      const delivery = this.#leaving.pop();
      if (delivery) {
        this.#bytes -= delivery.bytes;
        yield { ...withTerms(delivery.query, delivery.answer, tick), version: delivery.version };
      } else if (this.#error) {
        throw this.#error;
      } else if (this.#isClosed) {
        return;
      } else {
        await new Promise<void>((resolve) => this.#readers.push(resolve));
      }
    }
  }

  #wakeReaders(): void {
    for (const resolve of this.#readers.splice(0)) resolve();
  }
}

export async function openSubscription(
  service: Service,
  request: SubscriptionRequest,
): Promise<Subscription<Answer, Diagnostic>> {
  const queue = new AnswerQueue();
  const unsubscribe = await service.subscribe(request, queue);
  const close = (): void => {
    unsubscribe();
    queue.close();
  };
  return {
    vars: queue.vars,
    warnings: queue.warnings,
    close,
    async *[Symbol.asyncIterator]() {
      try {
        yield* queue.answers(service.project.catalog.tick);
      } finally {
        close();
      }
    },
  };
}
