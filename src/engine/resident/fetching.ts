// Reads tables that stay in a database: whole, or for a join, by the keys that it asks for.

import { residentScans } from '../../plan/analyses/resident.js';
import { columnsOf } from '../../plan/columns.js';
import type { Residence, Statement } from '../../plan/database.js';
import type { Expr } from '../../plan/expr.js';
import type { Keyed } from '../../plan/join-keys.js';
import { keysOver } from '../../plan/join-keys.js';
import { isKeyed } from '../../plan/key-reading.js';
import type { Plan, Scan } from '../../plan/plan.js';
import { selectFrom } from '../../sql/write/index.js';
import type { Batch } from '../../values/batch.js';
import { concat } from '../../values/batch.js';
import { stillWatched } from '../../values/effort.js';
import { OntideError } from '../../values/errors.js';
import type { Value } from '../../values/value.js';
import { stopper } from '../awaiting.js';
import type { Pacing, Patience } from '../awaiting.js';
import { compileFunction } from '../codegen/pipeline.js';
import { layoutOf } from '../layout.js';
import type { Sink } from '../operator.js';
import { LookupCache } from './lookup-cache.js';
import type { Lookup } from './lookup-gate.js';
import { LookupGate } from './lookup-gate.js';
import type { KeyPart, Narrowing } from './narrow.js';
import { narrow } from './narrow.js';
import { ResidentRows } from './resident-rows.js';

/** That one look-up may bring into memory. */
const MOST_FETCHED = 5_000_000;

export interface Fetching extends Patience {
  readonly narrowing?: Narrowing;
  /** For a plan that reads no stream. */
  readonly pacing?: Pacing;
}

/** What a join needs of a dataflow, to work out its right side. */
interface Evaluator {
  readonly waiting: Promise<void> | undefined;
  connect(plan: Plan, sink: Sink): void;
  open(instant: number): void;
  resume(): void;
  close(instant: number): boolean;
}

export function residentRows(scan: Scan, { narrowing, signal }: Fetching, sink: Sink): ResidentRows {
  const { residence, read, columns } = scan.source;
  if (read) {
    const places = scan.columns.map(({ from }) => columns.findIndex(({ name }) => name === from));
    return new ResidentRows(() => picked(read(), places, signal), sink);
  }
  return new ResidentRows(() => selected(scan, residence as Residence, narrowing?.get(scan), signal), sink);
}

function selected(
  scan: Scan,
  { database, columns }: Residence,
  key: readonly KeyPart[] = [],
  signal?: AbortSignal,
): AsyncIterable<Batch> {
  const narrowed = (): Statement => selectFrom(scan, key);
  const parts = scan.columns.flatMap(({ name, from }, place) => {
    const part = key.find((each) => each.name === name);
    return part && !columns.get(from)?.isOpaque ? { place, values: part.values } : [];
  });
  if (parts.length === 0 || !isKeyed(database)) return database.query(narrowed(), signal);
  const [places, values] = [parts.map(({ place }) => place), parts.map((part) => part.values)];
  return database.lookUp({ all: selectFrom(scan), narrowed, places, values }, signal);
}

/** Nobody asks a cancelled query for its next batch, so the signal has to end the reading. */
async function* picked(batches: AsyncIterable<Batch>, places: number[], signal?: AbortSignal): AsyncGenerator<Batch> {
  const iterator = batches[Symbol.asyncIterator]();
  const stop = (): void => void iterator.return?.().catch(() => undefined);
  signal?.addEventListener('abort', stop);
  for (let next; !(next = await iterator.next()).done;) {
    const { size, vectors } = next.value;
    yield { size, vectors: places.map((place) => vectors[place]) };
  }
  signal?.removeEventListener('abort', stop);
  signal?.throwIfAborted();
}

export class ResidentJoin {
  readonly cache: LookupCache;
  readonly #right: Keyed;
  readonly #leftKeys: readonly Expr[];
  readonly #fetching: Fetching;
  readonly #evaluator: (fetching: Fetching) => Evaluator;

  constructor(
    right: Keyed,
    leftKeys: readonly Expr[],
    fetching: Fetching,
    evaluator: (fetching: Fetching) => Evaluator,
  ) {
    this.cache = new LookupCache(columnsOf(right.plan).length, right.keys);
    this.#right = right;
    this.#leftKeys = leftKeys;
    this.#fetching = fetching;
    this.#evaluator = evaluator;
  }

  gate(left: Plan, retracts: boolean, upcoming: Lookup['upcoming'], sink: Sink): LookupGate {
    const keys = keysOver(left, this.#leftKeys);
    const keysOf = compileFunction(layoutOf(left), [keys], layoutOf(keys));
    const { signal, retry, narrowing } = this.#fetching;
    // An outer look-up may have picked the table's rows already.
    const isPicked = residentScans(this.#right.plan).every((scan) => narrowing?.has(scan));
    const isWhole = isPicked || !this.#narrowed([]).isNarrowed;
    const fetch = (wanted: readonly Value[][]): Promise<Batch> => this.#fetch(isWhole ? undefined : wanted);
    return new LookupGate({ cache: this.cache, keysOf, upcoming, fetch, isWhole, retracts, signal, retry }, sink);
  }

  #narrowed(keys: readonly Value[][]): ReturnType<typeof narrow> {
    const { plan, keys: places } = this.#right;
    return narrow(
      plan,
      places.map((place, i) => ({ ...columnsOf(plan)[place], values: keys.map((key) => key[i]) })),
    );
  }

  async #fetch(keys: readonly Value[][] | undefined): Promise<Batch> {
    const { plan, narrowing = [] } = keys ? this.#narrowed(keys) : { plan: this.#right.plan, narrowing: undefined };
    const stop = stopper();
    const cancel = (): void => stop.abort();
    const { signal, narrowing: outer = [] } = this.#fetching;
    const evaluator = this.#evaluator({ signal: stop.signal, narrowing: new Map([...outer, ...narrowing]) });
    const parts: Batch[] = [];
    let size = 0;
    const watched = stillWatched([evaluator, parts]);
    watched(() => evaluator.connect(plan, (rows) => (size += parts[parts.push(rows) - 1].size)));
    signal?.addEventListener('abort', cancel);
    try {
      watched(() => evaluator.open(0));
      for (; !watched(() => evaluator.close(0)); watched(() => evaluator.resume())) {
        if (size > MOST_FETCHED) throw tooMany(plan);
        await evaluator.waiting;
      }
    } finally {
      signal?.removeEventListener('abort', cancel);
      cancel();
    }
    return concat(parts, columnsOf(plan).length);
  }
}

function tooMany(plan: Plan): OntideError {
  const message = `a join needs more than ${MOST_FETCHED} rows of table ${residentScans(plan)[0].source.name} at once`;
  return new OntideError(
    'limit',
    message,
    undefined,
    'Join it on a column, or through equal templates, so that it can be looked up.',
  );
}
