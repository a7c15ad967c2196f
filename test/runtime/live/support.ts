// A live service with a clock that the test moves, and a subscriber that records what it is told.

import { onTestFinished } from 'vitest';
import { withTerms } from '../../../src/runtime/answers/answer-terms.js';
import type { Receipt } from '../../../src/runtime/contract.js';
import { Service } from '../../../src/runtime/live/service.js';
import type { Delivery } from '../../../src/runtime/live/subscribers/delivery.js';
import type {
  Ending,
  QueryHeading,
  Subscriber,
  SubscriptionRequest,
} from '../../../src/runtime/live/subscribers/subscriber.js';
import { loadProject } from '../../../src/runtime/project/project.js';
import { decodeObjects } from '../../../src/sources/decode.js';
import type { MemoryLog } from '../../../src/store/memory-log.js';
import type { Diagnostic } from '../../../src/values/errors.js';
import { DEFAULT_TICK } from '../../../src/values/time.js';
import { linesOf } from '../../support/readings.js';
import { readings } from '../live-project.js';

export class Recorder implements Subscriber {
  readonly lines: string[] = [];
  readonly deliveries: Delivery[] = [];
  warnings: string[] = [];
  progressed: string | undefined;
  ending: Ending | undefined;
  unread = 0;

  subscribed({ warnings }: QueryHeading): void {
    this.warnings = warnings.map(({ message }) => message);
  }
  results(delivery: Delivery): void {
    this.deliveries.push(delivery);
    this.lines.push(...linesOf(withTerms(delivery.query, delivery.answer, DEFAULT_TICK)));
  }
  progress(time: string): void {
    this.progressed = time;
  }
  warned({ message }: Diagnostic): void {
    this.warnings.push(message);
  }
  ended(ending: Ending): void {
    this.ending = ending;
  }
  backlog(): number {
    return this.unread;
  }
}

export const START = 1_000_000;

/** A service whose clock stands at second `START` until the test moves it. */
export async function serviceOf(folder: string, log?: MemoryLog, rowsOf: (rows: string) => object[] = readings) {
  let now = START * 1000;
  const service = await Service.open(await loadProject(folder), { clock: () => now, log });
  onTestFinished(() => service.close());
  await service.start();
  const send = (rows: string, stream = 'a'): Promise<Receipt> =>
    service.push(stream, (shape, clock) => decodeObjects(shape, rowsOf(rows), clock));
  return {
    service,
    send,
    async push(rows: string, stream?: string): Promise<Receipt> {
      const receipt = await send(rows, stream);
      await service.settled();
      return receipt;
    },
    async subscribe(request: SubscriptionRequest = { query: 'q' }): Promise<Recorder> {
      const recorder = new Recorder();
      await service.subscribe(request, recorder);
      await service.settled();
      return recorder;
    },
    /** Moves the clock, and waits for nothing. */
    skip: (seconds: number): void => void (now += seconds * 1000),
    async wait(seconds: number): Promise<void> {
      now += seconds * 1000;
      await service.readClock();
      await service.settled();
    },
  };
}

export function everySecond(from: number, to: number): string {
  return Array.from({ length: to - from }, (_, at) => `1@${from + at}`).join(' ');
}
