// The one-shot queries of a running service: over static data and all retained rows, under today's ontology.

import type { CompiledQuery } from '../../compiler/compiler.js';
import { assertOneShot, overPast, type Past } from '../../compiler/past.js';
import type { Answer } from '../../engine/answer.js';
import type { GivenGraphs } from '../../languages/sparql/index.js';
import { streamScans } from '../../plan/analyses/streams.js';
import type { TimeRange } from '../../plan/history.js';
import { sliceTimed, type TimedBatch } from '../../values/batch.js';
import type { Diagnostic, SourceText } from '../../values/errors.js';
import { PastLimit } from '../../values/limits.js';
import { ValueFaults } from '../../values/value-faults.js';
import { STRIDE } from '../work.js';
import { answerOnce } from './answer-once.js';

export interface OneShotSetting {
  /** Under the version in force, whose number it gives too. */
  compile(source: SourceText, graphs?: GivenGraphs): { readonly query: CompiledQuery; readonly version: number };
  readonly retained: {
    rows(stream: string, range: TimeRange): AsyncIterable<TimedBatch>;
    residences(stream: string): Promise<Past['parts']>;
  };
  /** In ticks. */
  now(): number;
  /** The service is closing. */
  readonly signal: AbortSignal;
}

export interface OneShotOptions {
  /** In place of the query's FROM and FROM NAMED. */
  readonly graphs?: GivenGraphs;
  readonly signal?: AbortSignal;
}

export interface OneShot {
  readonly query: CompiledQuery;
  readonly version: number;
  /** At least one. No row is read until the first is asked for. */
  readonly parts: AsyncGenerator<Answer, void>;
  /** About the query, and about the values that the parts so far have met. */
  readonly warnings: () => Diagnostic[];
}

async function* inStrides(batches: AsyncIterable<TimedBatch>): AsyncGenerator<TimedBatch, void> {
  for await (const rows of batches) {
    for (let from = 0; from < rows.size; from += STRIDE)
      yield sliceTimed(rows, from, Math.min(from + STRIDE, rows.size));
  }
}

async function* partsOf(
  query: CompiledQuery,
  setting: OneShotSetting,
  faults: ValueFaults,
  given?: AbortSignal,
): OneShot['parts'] {
  const { retained } = setting;
  const stop = new AbortController();
  const cancel = (): void => stop.abort();
  const { time } = query.program.limits;
  let left = time;
  let timer: NodeJS.Timeout | undefined;
  const remedy = 'Ask for a shorter stretch of time or for less';
  const expire = (): void => stop.abort(new PastLimit('time', time, 'the query has taken longer than', remedy));
  const signals = given ? [given, setting.signal] : [setting.signal];
  for (const signal of signals) signal.throwIfAborted();
  for (const signal of signals) signal.addEventListener('abort', cancel);
  try {
    const pasts = new Map<string, Past>();
    for (const name of new Set(streamScans(query.program.plan).map(({ source }) => source.name))) {
      pasts.set(name, {
        rows: (range) => inStrides(retained.rows(name, range)),
        parts: await retained.residences(name),
      });
    }
    const program = overPast(query.program, (name) => pasts.get(name) as Past, setting.now());
    let since = performance.now();
    timer = setTimeout(expire, left);
    for await (const part of answerOnce(program, faults, stop.signal)) {
      // The time that its reader takes is not the query's.
      clearTimeout(timer);
      left -= performance.now() - since;
      yield part;
      since = performance.now();
      timer = setTimeout(expire, left);
    }
  } catch (error) {
    throw stop.signal.reason instanceof PastLimit ? stop.signal.reason : error;
  } finally {
    clearTimeout(timer);
    for (const signal of signals) signal.removeEventListener('abort', cancel);
  }
}

export function oneShot(source: SourceText, setting: OneShotSetting, { graphs, signal }: OneShotOptions = {}): OneShot {
  const { query, version } = setting.compile(source, graphs);
  assertOneShot(query.program, query.stages.parsed.relational !== undefined);
  const faults = new ValueFaults();
  const warnings = (): Diagnostic[] => [...query.warnings, ...faults.warnings()];
  return { query, version, parts: partsOf(query, setting, faults, signal), warnings };
}
