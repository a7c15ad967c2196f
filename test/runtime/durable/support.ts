// A service over a real store whose commits a test can hold up or refuse, and whose reads it can count.

import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Receipt } from '../../../src/runtime/contract.js';
import { pushKey } from '../../../src/runtime/durable/receipts.js';
import { Service } from '../../../src/runtime/live/service.js';
import type { SubscriptionRequest } from '../../../src/runtime/live/subscribers/subscriber.js';
import { loadProject, type Project } from '../../../src/runtime/project/project.js';
import { decodeObjects } from '../../../src/sources/decode.js';
import { openStore } from '../../../src/store/open.js';
import { StoreFullError, type Store, type Write } from '../../../src/store/store.js';
import { Recorder, START } from '../live/support.js';
import { readings } from '../live-project.js';

export class Disk {
  readonly commits: (readonly Write[])[] = [];
  rowsRead = 0;
  /** Whether to refuse a commit. */
  refuses: (writes: readonly Write[]) => boolean = () => false;
  readonly store: Store;
  #held: { readonly pass: () => void; readonly fail: (error: Error) => void }[] | undefined;

  constructor(real: Store) {
    const own: Partial<Store> = {
      commit: (writes) =>
        new Promise((resolve, fail) => {
          this.commits.push(writes);
          const pass = (): void => resolve(real.commit(writes));
          if (this.#held) this.#held.push({ pass, fail });
          else if (this.refuses(writes)) fail(new StoreFullError('the disk is full'));
          else pass();
        }),
      rows: (stream, range) => this.#count(real.rows(stream, range)),
    };
    this.store = new Proxy(real, {
      get: (_, name: keyof Store) => {
        const member = own[name] ?? real[name];
        return typeof member === 'function' ? member.bind(real) : member;
      },
    });
  }

  hold(): void {
    this.#held = [];
  }

  /** The first so many of the held commits are made, and the rest fail. */
  release(made = Infinity): void {
    const held = this.#held ?? [];
    this.#held = undefined;
    held.forEach(({ pass, fail }, at) => (at < made ? pass() : fail(new StoreFullError('the disk is full'))));
  }

  async *#count<Rows extends { size: number }>(batches: AsyncIterable<Rows>): AsyncGenerator<Rows> {
    for await (const rows of batches) {
      this.rowsRead += rows.size;
      yield rows;
    }
  }
}

interface Options {
  readonly rowsOf?: (rows: string) => object[];
  readonly adapt?: (project: Project) => Project;
  /** In seconds. */
  readonly now?: number;
}

/** Its store is in the project's folder, so that another goes on from it. */
export async function storedService(folder: string, { rowsOf = readings, adapt, now = START }: Options = {}) {
  const loaded = await loadProject(folder);
  const disk = new Disk(await openStore(join(folder, 'store')));
  const faults: unknown[] = [];
  let millis = now * 1000;
  const options = { store: disk.store, clock: () => millis, onFault: (error: unknown) => faults.push(error) };
  const service = await Service.open(adapt?.(loaded) ?? loaded, options);
  onTestFinished(async () => {
    await service.close();
    if (faults.length > 0) throw faults[0];
  });
  await service.start();
  const send = (rows: string | object[], key?: string, stream = 'a'): Promise<Receipt> => {
    const objects = typeof rows === 'string' ? rowsOf(rows) : rows;
    const named = pushKey(key, undefined, JSON.stringify(rows));
    return service.push(stream, (shape, clock) => decodeObjects(shape, objects, clock), undefined, named);
  };
  return {
    service,
    disk,
    /** Those that are left fail the test. */
    faults,
    send,
    async push(rows: string | object[], key?: string, stream?: string): Promise<Receipt> {
      const receipt = await send(rows, key, stream);
      await service.settled();
      return receipt;
    },
    async subscribe(request: SubscriptionRequest = { query: 'q' }): Promise<Recorder> {
      const recorder = new Recorder();
      await service.subscribe(request, recorder);
      await service.settled();
      return recorder;
    },
    async wait(seconds: number): Promise<void> {
      millis += seconds * 1000;
      await service.readClock();
      await service.settled();
    },
  };
}
