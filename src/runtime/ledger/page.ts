// A page: the answers of some instants in a row, under one version, as one entry of the store. A window with no step
// can have an instant for each row, and an entry each would cost more than the query. This is part of the store's format.
//
//   page  = layout, the time of the page before, entry*
//   entry = COLUMNS, count, (name, type)*
//         | kind, time less that of the entry before, rows, a vector for each column

import type { Answer } from '../../engine/answer.js';
import { distinctTriples } from '../../engine/output/construct.js';
import { TRIPLE_COLUMNS } from '../../plan/catalog.js';
import type { StoredAnswer } from '../../store/store.js';
import type { Batch } from '../../values/batch.js';
import { OntideError } from '../../values/errors.js';
import { unpackGraph } from '../../values/event-graph.js';
import type { Column, ValueType } from '../../values/value.js';
import { CellReader, CellWriter } from './cells.js';

const LAYOUT = 1;
const COLUMNS = 0;
const KINDS = ['answer', 'events', 'base'] as const;

export interface Entry extends Answer {
  /**
   * `events` is the output of a CONSTRUCT, from which its answer follows. A `base` was never given: it is what the
   * next answer is a change from, where that is not the one before it.
   */
  readonly kind: (typeof KINDS)[number];
  readonly time: number;
}

export class PageWriter {
  readonly #cells = new CellWriter();
  #columns: readonly Column[] | undefined;
  #above: string[] = [];
  #version = 0;
  /** Of the last entry. */
  #time: number;
  /** Of the last page. */
  #previous: number;

  constructor(previous: number) {
    this.#previous = this.#time = previous;
  }

  get bytes(): number {
    return this.#cells.length;
  }

  get version(): number {
    return this.#version;
  }

  /** A page takes the version of its first entry, and must not end with a base. */
  add({ kind, time, columns, rows }: Entry, version: number): void {
    const cells = this.#cells;
    if (cells.length === 0) {
      cells.count(LAYOUT);
      cells.number(this.#previous);
      this.#version = version;
      this.#time = 0;
    }
    if (columns !== this.#columns) {
      cells.count(COLUMNS);
      cells.count(columns.length);
      for (const text of columns.flatMap(({ name, type }) => [name, type])) cells.text(text);
      this.#columns = columns;
      this.#above = columns.map(() => '');
    }
    cells.count(1 + KINDS.indexOf(kind));
    cells.number(time - this.#time);
    cells.count(rows.size);
    this.#time = time;
    for (let i = 0; i < columns.length; i++) this.#above[i] = cells.vector(rows.vectors[i], rows.size, this.#above[i]);
  }

  /** Under the time of its last instant. */
  take(): StoredAnswer {
    this.#columns = undefined;
    this.#previous = this.#time;
    return { time: this.#time, version: this.#version, body: this.#cells.take() };
  }
}

function open(body: Uint8Array): { cells: CellReader; previous: number } {
  const cells = new CellReader(body);
  if (cells.count() !== LAYOUT) {
    throw new OntideError(
      'unsupported',
      'a stored answer was written by a later release',
      undefined,
      'Upgrade Ontide.',
    );
  }
  return { cells, previous: cells.number() };
}

/** -Infinity for a query's first. */
export function timeOfPageBefore({ body }: StoredAnswer): number {
  return open(body).previous;
}

export function* entriesOf({ body }: StoredAnswer): Generator<Entry, void> {
  const { cells } = open(body);
  let columns: Column[] = [];
  let above: string[] = [];
  let time = 0;
  while (!cells.isOver) {
    const tag = cells.count();
    if (tag === COLUMNS) {
      columns = Array.from({ length: cells.count() }, () => ({ name: cells.text(), type: cells.text() as ValueType }));
      above = columns.map(() => '');
    } else {
      time += cells.number();
      const size = cells.count();
      const vectors = columns.map((_, i) => cells.vector(size, above, i));
      yield { kind: KINDS[tag - 1], time, columns, rows: { size, vectors } };
    }
  }
}

function triplesOf({ vectors: [graphs] }: Batch): Batch {
  return distinctTriples((graphs as string[]).flatMap(unpackGraph));
}

export function answerOf({ kind, time, columns, rows }: Entry): Answer {
  return kind === 'events' ? { time, columns: TRIPLE_COLUMNS, rows: triplesOf(rows) } : { time, columns, rows };
}
