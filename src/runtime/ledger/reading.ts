// Reads a query's stored answers back: as they were given, and as the rows of its output stream.

import type { Answer } from '../../engine/answer.js';
import type { Source } from '../../plan/catalog.js';
import type { RowRange, Store, StoredAnswer } from '../../store/store.js';
import { concatTimed, type TimedBatch } from '../../values/batch.js';
import { outputRows } from '../output-rows.js';
import type { Ledger } from './ledger.js';
import { answerOf, entriesOf, timeOfPageBefore, type Entry } from './page.js';
import type { Span } from './standing.js';

export interface Given {
  readonly answer: Answer;
  readonly version: number;
  /** What it is a change from. */
  readonly previous: Answer | undefined;
}

type Pages = (after: number) => ReturnType<Ledger['pages']>;

/** The last answer on the page of this time. */
export async function lastAnswerOn(pages: Pages, time: number): Promise<Answer | undefined> {
  if (time === -Infinity) return undefined;
  for await (const page of pages(time - 1)) {
    let last: Entry | undefined;
    for (const entry of entriesOf(page)) last = entry;
    return last && answerOf(last);
  }
  return undefined;
}

/** A page at a time. Without `takesChanges`, the first may lack its `previous`. */
export async function* givenIn(ledger: Ledger, span: Span, takesChanges: boolean): AsyncGenerator<Given[], void> {
  let previous: Answer | undefined;
  let needsPrevious = takesChanges;
  for await (const page of ledger.pages(span.after)) {
    if (needsPrevious) previous = await lastAnswerOn((after) => ledger.pages(after), timeOfPageBefore(page));
    needsPrevious = false;
    const given: Given[] = [];
    for (const entry of entriesOf(page)) {
      if (entry.time > span.upTo) break;
      const answer = answerOf(entry);
      if (entry.kind !== 'base' && entry.time > span.after) given.push({ answer, version: page.version, previous });
      previous = answer;
    }
    yield given;
    if (page.time >= span.upTo) return;
  }
}

function eventsOn(page: StoredAnswer, output: Source, { from, to }: RowRange): TimedBatch | undefined {
  const batches: TimedBatch[] = [];
  for (const { kind, time, columns, rows } of entriesOf(page)) {
    if (kind === 'base' || time < from || time > to || rows.size === 0) continue;
    if (kind === 'events') batches.push({ ...rows, times: new Float64Array(rows.size).fill(time) });
    else batches.push(outputRows(output, { columns, rows }, time));
  }
  return batches.length > 0 ? concatTimed(batches, batches[0].vectors.length) : undefined;
}

/** The output stream of a query, whose rows are not stored a second time. With `last`, it may give a few more. */
export function outputIn(store: Store, output: Source): Pick<Store, 'rows'> {
  async function* all(query: string, range: RowRange): AsyncGenerator<TimedBatch, void> {
    for await (const page of store.answers(query, range.from - 1)) {
      const rows = eventsOn(page, output, range);
      if (rows?.size) yield rows;
      if (page.time >= range.to) return;
    }
  }
  async function* last(query: string, range: RowRange, count: number): AsyncGenerator<TimedBatch, void> {
    const kept: TimedBatch[] = [];
    let size = 0;
    for await (const rows of all(query, range)) {
      kept.push(rows);
      for (size += rows.size; kept.length > 1 && size - kept[0].size >= count; kept.shift()) size -= kept[0].size;
    }
    yield* kept;
  }
  return { rows: (query, range) => (range.last === undefined ? all(query, range) : last(query, range, range.last)) };
}
