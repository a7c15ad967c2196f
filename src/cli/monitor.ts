// `ontide monitor`: runs a TeSSLa or RTLola specification over a trace, and prints each verdict once it is certain.

import { writeSync } from 'node:fs';
import { resolve } from 'node:path';
import { languageOf, readMonitor } from '../monitors/index.js';
import type { Specification } from '../plan/monitor/specification.js';
import { isCsvTrace, MonitorRun } from '../runtime/monitor/run.js';
import { readElapsed } from '../runtime/monitor/times.js';
import { existingFile, readText } from '../runtime/project/files.js';
import { includeFromFiles } from '../runtime/project/includes.js';
import { lookAhead } from '../sources/detect/look-ahead.js';
import { readInput } from '../sources/files/bytes.js';
import type { Found } from '../sources/spelling.js';
import { TraceSplitter } from '../sources/trace/splitter.js';
import { TraceTally } from '../sources/trace/tally.js';
import { readTimeUnit } from '../sources/trace/times.js';
import { Transcoder } from '../sources/transcoder.js';
import { OntideError } from '../values/errors.js';
import type { Integer } from '../values/value.js';
import { inputAt } from './input.js';
import { EXIT, reportWarning, UsageError } from './report.js';

export interface MonitorFlags {
  readonly baseTime?: string;
  readonly until?: string;
  readonly verbosity?: 'outputs' | 'triggers';
  readonly rejectUndeclaredInputs?: boolean;
}

const STDOUT = 1;
const [SHORTEST_WAIT_MS, LONGEST_WAIT_MS] = [0.05, 20];
const NEVER_WOKEN = new Int32Array(new SharedArrayBuffer(4));

/** It blocks while the reader is behind, since timers may give more verdicts between two events than memory holds. */
function write(bytes: Buffer): void {
  for (let at = 0, wait = SHORTEST_WAIT_MS; at < bytes.length;) {
    try {
      at += writeSync(STDOUT, bytes, at);
      wait = SHORTEST_WAIT_MS;
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code === 'EPIPE' || code === 'ECONNRESET') process.exit(EXIT.done);
      if (code !== 'EAGAIN') throw new OntideError('io', `cannot write the output: ${message}`);
      Atomics.wait(NEVER_WOKEN, 0, 0, wait);
      wait = Math.min(2 * wait, LONGEST_WAIT_MS);
    }
  }
}

/** What a `$timeunit` line at the top of a file says. A pipe is not waited for, so that a fault in the text shows at once. */
async function unitStatedBy(trace: ReturnType<typeof inputAt>): Promise<number | undefined> {
  if (trace.bytes.kind !== 'file') return undefined;
  const splitter = new TraceSplitter(trace.name, 'any', new TraceTally(() => undefined));
  for await (const bytes of readInput(trace)) {
    splitter.push(new Transcoder().end(bytes));
    break;
  }
  splitter.end();
  return splitter.unit;
}

/** A pipe's numbers are judged as they come. */
async function spellingOf(trace: ReturnType<typeof inputAt>, specification: Specification): Promise<Found | undefined> {
  if (trace.bytes.kind !== 'file' || !isCsvTrace(specification, trace.name)) return undefined;
  const inputs = specification.streams.filter((stream) => stream.kind === 'input');
  const columns = inputs.map(({ name }) => name);
  const texts = inputs.filter(({ type }) => type.kind !== 'int' && type.kind !== 'float');
  const types = new Map(texts.map(({ name }) => [name, 'string'] as const));
  return (await lookAhead({ ...trace, format: 'csv' }, { types, infers: true, header: true, columns })).found;
}

function baseTimeOf(text: string): number {
  const unit = readTimeUnit(text);
  if (unit !== undefined) return unit;
  throw new UsageError(`--base-time ${text} is not a length of time`, 'Write it as 1ms or 20us, from 1ns up.');
}

function untilOf(text: string, specification: Specification): Integer {
  const time = readElapsed(text, specification);
  if (typeof time !== 'object') return time;
  throw new UsageError(`--until: ${time.problem}`, 'Write it as the trace does, or with a unit, as in 90s.');
}

export async function monitor(path: string, tracePath: string, flags: MonitorFlags): Promise<void> {
  const source = readText(existingFile(resolve(path)));
  const language = languageOf(source);
  if (language === 'rtlola' && flags.baseTime !== undefined) {
    throw new UsageError('--base-time is for TeSSLa', 'The times of an RTLola trace are seconds.');
  }
  if (language === 'tessla' && flags.verbosity === 'triggers') {
    throw new UsageError('--verbosity triggers is for RTLola', 'TeSSLa prints the streams that "out" names.');
  }
  const trace = inputAt(tracePath);
  let unit = flags.baseTime === undefined ? undefined : baseTimeOf(flags.baseTime);
  if (language === 'tessla') unit ??= await unitStatedBy(trace);
  const { specification, warnings } = readMonitor(source, { unit, include: includeFromFiles });
  warnings.forEach(reportWarning);
  const run = new MonitorRun(specification, {
    name: trace.name,
    write,
    until: flags.until === undefined ? undefined : untilOf(flags.until, specification),
    onlyTriggers: flags.verbosity === 'triggers',
    rejectsUndeclared: flags.rejectUndeclaredInputs,
    found: await spellingOf(trace, specification),
    onWarning: reportWarning,
  });
  for await (const bytes of readInput(trace)) {
    run.push(bytes);
    if (run.isOver) break;
    if (trace.mayPause) run.pause();
  }
  run.end();
}
