// What a query remembers of windows with a fixed start or none, so that it can go on without their old rows. Sliding
// windows are not in it: they are refilled from the row log.

import { createHash } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import { keepGrowingState } from '../plan/passes/keep-growing-state.js';
import { nodesOf } from '../plan/walk.js';
import { windowKey } from '../plan/window.js';
import type { Batch } from '../values/batch.js';
import type { Dataflow } from './dataflow.js';
import type { Program } from './program.js';
import type { SavedWindow, WindowFeed } from './windows/feed.js';

/** Raise it when an operator saves its state differently. Older checkpoints then fit no plan, and rows are replayed. */
const LAYOUT = 1;

export interface Checkpoint {
  /** The instant just after which it was taken. */
  readonly time: number;
  /** Of the plan and the static rows. */
  readonly fingerprint: string;
  /** By a window's key, the time of the first row that it does not stand for. */
  readonly floors: ReadonlyMap<string, number>;
  readonly state: Uint8Array;
}

const digests = new WeakMap<Batch, string>();

function digestOf(table: Batch): string {
  let digest = digests.get(table);
  if (digest === undefined) {
    const hash = createHash('sha256');
    for (const vector of table.vectors) hash.update(JSON.stringify(Array.from(vector.slice(0, table.size), spelt)));
    digests.set(table, (digest = hash.digest('hex')));
  }
  return digest;
}

function spelt(value: unknown): unknown {
  if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))) return [String(value)];
  return value instanceof Set || value instanceof Map ? [...(value as Iterable<unknown>)] : value;
}

const fingerprints = new WeakMap<Program, string>();

export function fingerprintOf(program: Program): string {
  let fingerprint = fingerprints.get(program);
  if (fingerprint === undefined) {
    const { plan, operator, selections, tables, tick, windows } = program;
    const scans = [plan, ...selections.values()].flatMap(nodesOf).filter((node) => node.kind === 'scan');
    const rows = scans.flatMap(({ source }) => tables.get(source.name) ?? []).map(digestOf);
    const parts = [LAYOUT, plan, operator, selections, tick, windows, rows];
    const text = JSON.stringify(parts, (key, value: unknown) =>
      key === 'database' || key === 'aliases' ? null : spelt(value),
    );
    fingerprints.set(program, (fingerprint = createHash('sha256').update(text).digest('hex')));
  }
  return fingerprint;
}

/** The program as it runs if it is to give checkpoints. Undefined if it needs none, or can give none. */
export function forCheckpoints(program: Program): Program | undefined {
  if (!program.windows.some(({ window }) => window.from.kind === 'at')) return undefined;
  const plan = keepGrowingState(program.plan, program.operator === 'rstream' ? 'kept' : 'forgotten');
  return plan && { ...program, plan };
}

function lastingOf(feeds: readonly WindowFeed[]): WindowFeed[] {
  return feeds.filter(({ window }) => window.from.kind === 'at');
}

export function takeCheckpoint(
  program: Program,
  time: number,
  { summaries }: Dataflow,
  feeds: readonly WindowFeed[],
): Checkpoint {
  const lasting = lastingOf(feeds);
  const windows = lasting.map((feed) => feed.save(time));
  const floors = new Map(lasting.map((feed, i) => [windowKey(feed), windows[i].floor]));
  const state = serialize([windows, summaries.map((operator) => operator.save())]);
  return { time, fingerprint: fingerprintOf(program), floors, state };
}

export function restore({ state }: Checkpoint, { summaries }: Dataflow, feeds: readonly WindowFeed[]): void {
  // Typed arrays come back as views of the bytes, and operators write to them.
  const [windows, saved] = deserialize(Buffer.from(state)) as [SavedWindow[], unknown[]];
  lastingOf(feeds).forEach((feed, i) => feed.restore(windows[i]));
  summaries.forEach((operator, i) => operator.restore(saved[i]));
}

export function encodeCheckpoint(checkpoint: Checkpoint): Uint8Array {
  return serialize(checkpoint);
}

/** Undefined unless it was taken of this very plan, over the same static rows. */
export function decodeCheckpoint(bytes: Uint8Array, program: Program): Checkpoint | undefined {
  const checkpoint = deserialize(bytes) as Checkpoint;
  return checkpoint.fingerprint === fingerprintOf(program) ? checkpoint : undefined;
}
