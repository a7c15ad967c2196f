// A service on a store that a test can restart, hold up and fill, and a subscriber that keeps its messages as sent.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { Service } from '../../../src/runtime/live/service.js';
import type { SubscriptionRequest } from '../../../src/runtime/live/subscribers/subscriber.js';
import { loadProject } from '../../../src/runtime/project/project.js';
import { subscriberOn, type Mode } from '../../../src/server/messages.js';
import { decodeObjects } from '../../../src/sources/decode.js';
import { openStore } from '../../../src/store/open.js';
import { OntideError } from '../../../src/values/errors.js';
import { readings } from '../live-project.js';

export function dataFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'ontide-answers-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export interface Listener {
  readonly messages: string[];
  /** Without `subscribed` and `progress`. */
  readonly answers: string[];
  unread: number;
}

export function timeOf(message: string): string {
  return (JSON.parse(message) as { time: string }).time;
}

export async function storedService(folder: string, dataDir: string, clock?: () => number) {
  const project = await loadProject(folder);
  const store = await openStore(dataDir, { tick: project.catalog.tick });
  const commit = store.commit.bind(store);
  const disk = { takesAnswers: true, refusals: 0 };
  vi.spyOn(store, 'commit').mockImplementation((writes) => {
    const isOfAnswers = writes.some((write) => write.kind === 'record' && write.key.startsWith('answers/'));
    if (disk.takesAnswers || !isOfAnswers) return commit(writes);
    disk.refusals++;
    return Promise.reject(new OntideError('io', 'the disk is full'));
  });
  const service = await Service.open(project, { store, clock });
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => (closing ??= service.close());
  onTestFinished(close);
  await service.start();
  await service.settled();
  const send = (rows: string) => service.push('a', (shape, clock) => decodeObjects(shape, readings(rows), clock));
  return {
    service,
    store,
    disk,
    close,
    send,
    async push(rows: string): Promise<void> {
      await send(rows);
      await service.settled();
    },
    async listen(request: SubscriptionRequest = { query: 'q' }, mode: Mode = 'results'): Promise<Listener> {
      const listener: Listener = { messages: [], answers: [], unread: 0 };
      const send = (message: string): void => {
        listener.messages.push(message);
        if (!/^\{"type":"(subscribed|progress)"/.test(message)) listener.answers.push(message);
      };
      await service.subscribe(
        request,
        subscriberOn({ send, backlog: () => listener.unread, ended: () => undefined }, mode),
      );
      await service.settled();
      return listener;
    },
  };
}
