// What the store holds of a stream besides its rows, and how the stream goes on from that after a restart.

import type { RowLog } from '../../store/row-log.js';
import type { Store, Write } from '../../store/store.js';
import { gatherTimed, type TimedBatch } from '../../values/batch.js';
import type { Admission, Intake, IntakeState } from '../intake/intake.js';
import type { KeptRow, Rejections } from '../intake/rejected-rows.js';
import type { LiveStream } from '../live/streams/live-stream.js';
import { readRecords, recordWrite, removal } from './records.js';

const STATE = 'stream/';
const OFFSET = 'offset/';
const DROPPED = 'dropped/';
const LAST_REJECTED = 'last-rejected/';

function rejectedPrefix(stream: string): string {
  return `rejected/${JSON.stringify(stream)}/`;
}

interface StoredState extends IntakeState {
  /** How many events have been given blank nodes. */
  readonly labelled?: number;
}

export function stateWrite({ name, definition }: Intake, state: IntakeState): Write {
  return recordWrite(STATE + name, { ...state, labelled: definition.rdf?.labelled.events } satisfies StoredState);
}

export function offsetWrite(stream: string, offset: string): Write {
  return recordWrite(OFFSET + stream, offset);
}

export function rowWrites(stream: string, { accepted, chunk, late }: Admission): Write[] {
  const writes: Write[] = [];
  if (accepted.size > 0) writes.push({ kind: 'rows', stream, rows: accepted, isLate: false });
  if (late.length > 0) writes.push({ kind: 'rows', stream, rows: gatherTimed(chunk.rows, late), isLate: true });
  return writes;
}

export function rejectionWrites(stream: string, { places, lastId }: Rejections): Write[] {
  if (places.size === 0) return [];
  const prefix = rejectedPrefix(stream);
  const writes = Array.from(places, ([place, row]) =>
    row ? recordWrite(prefix + place, row) : removal(prefix + place),
  );
  return [...writes, recordWrite(LAST_REJECTED + stream, lastId)];
}

/** `wholeFrom` is the greatest `before` so far. */
export function dropWrites(stream: string, before: number, wholeFrom: number): Write[] {
  return [{ kind: 'dropRows', stream, before }, recordWrite(DROPPED + stream, wholeFrom)];
}

/** It reads only the rows that the watermark has not passed. */
export async function restoreStreams(store: Store, streams: readonly LiveStream[], log: RowLog): Promise<void> {
  const states = await readRecords<StoredState>(store, STATE);
  const offsets = await readRecords<string>(store, OFFSET);
  const dropped = await readRecords<number>(store, DROPPED);
  const lastRejected = await readRecords<number>(store, LAST_REJECTED);
  for (const stream of streams) {
    const { intake } = stream;
    const { name, definition } = intake;
    const stored = states.get(name);
    if (!stored) continue;
    const { labelled = 0, ...state } = stored;
    const rows: TimedBatch[] = [];
    for await (const batch of store.rows(name, { from: state.watermark, to: Infinity })) rows.push(batch);
    intake.restore(state, rows);
    if (definition.rdf) definition.rdf.labelled.events = labelled;
    stream.resumesFrom = offsets.get(name);
    const kept = [...(await readRecords<KeptRow>(store, rejectedPrefix(name)))];
    const places = new Map(kept.map(([place, row]) => [Number(place), row]));
    stream.setAside.rejected.confirm({ places, lastId: lastRejected.get(name) ?? 0 });
    log.resume(name, { watermark: state.watermark, wholeFrom: dropped.get(name), rows });
  }
}
