// The reads that give their results in pages. One that `retain` overtakes fails, so that it never leaves a gap.

import type { Statement } from '../../plan/database.js';
import type { Batch, TimedBatch } from '../../values/batch.js';
import { OntideError } from '../../values/errors.js';
import type { RowRange, StoredAnswer } from '../store.js';
import { readAnswers } from './answers.js';
import type { Reads } from './protocol.js';
import { RowPages } from './row-pages.js';
import type { Loss } from './transaction.js';
import type { Writer } from './writer.js';

export class PagedReads implements Reads {
  readonly #writer: Writer;
  readonly #signal: AbortSignal;

  constructor(writer: Writer, signal: AbortSignal) {
    this.#writer = writer;
    this.#signal = signal;
  }

  async *rows(stream: string, range: RowRange): AsyncGenerator<TimedBatch> {
    const { state } = await this.#writer.settled();
    const layout = state.streams.get(stream);
    if (!layout) return;
    const pages = new RowPages(layout, range, state.arrival);
    const watch = this.#watch('rows', stream);
    try {
      // What is dropped before the first page leaves no gap.
      for (let from = Infinity; !pages.isDone; from = pages.time) {
        const { instance } = await this.#writer.current();
        const page = await instance.use((session) => pages.next(session)).finally(() => watch.check(from));
        if (page.size > 0) yield page;
      }
    } finally {
      watch.end();
    }
  }

  async *answers(query: string, after: number): AsyncGenerator<StoredAnswer[]> {
    const { arrival } = (await this.#writer.settled()).state;
    const watch = this.#watch('answers', query);
    try {
      for (let last = after, from = Infinity; ; from = last + 1) {
        const { instance } = await this.#writer.current();
        const page = await instance.use((session) => readAnswers(session, query, last, arrival));
        watch.check(from);
        if (page.length === 0) return;
        last = page[page.length - 1].time;
        yield page;
      }
    } finally {
      watch.end();
    }
  }

  async *query(statement: Statement): AsyncGenerator<Batch> {
    yield* (await this.#writer.settled()).instance.query(statement, this.#signal);
  }

  #watch(of: Loss['of'], name: string): { check(from: number): void; end(): void } {
    let before = -Infinity;
    const watcher = (loss: Loss): void => {
      if (loss.of === of && loss.name === name) before = Math.max(before, loss.before);
    };
    this.#writer.watchers.add(watcher);
    return {
      check(from) {
        if (from >= before) return;
        const hint = 'Ask from a later time, or raise `retain`.';
        throw new OntideError('limit', `the ${of} of ${name} were dropped while they were being read`, undefined, hint);
      },
      end: () => void this.#writer.watchers.delete(watcher),
    };
  }
}
