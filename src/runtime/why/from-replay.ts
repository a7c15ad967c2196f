// Answers a question by replaying the project's files. Of a long replay it keeps only the rows around the instant.

import type { CompiledQuery, Compiler } from '../../compiler/compiler.js';
import { compileVariant } from '../../compiler/why/probe.js';
import { windowsRead } from '../../engine/program.js';
import type { Source } from '../../plan/catalog.js';
import type { TimedBatch } from '../../values/batch.js';
import { reachOf } from '../../windows/timing.js';
import { millisToTicks } from '../clock.js';
import type { Admission } from '../intake/intake.js';
import { SetAside } from '../intake/set-aside.js';
import type { Project } from '../project/project.js';
import { Replay } from '../replay/replay.js';
import type { Explanation } from './explanation.js';
import { Why } from './explanation.js';
import type { Asking } from './question.js';
import type { RecordedStream } from './recording.js';
import { inOrder, withOrigins } from './recording.js';

/** Of each stream, beyond those near the instant. */
const SPARE_ROWS = 500_000;

function accepted({ chunk, accepted: rows, lines }: Admission): TimedBatch {
  return withOrigins(rows, chunk.file, lines.subarray(0, rows.size));
}

class Recorder {
  readonly setAside = new SetAside();
  #batches: { readonly rows: TimedBatch; readonly first: number; readonly last: number }[] = [];
  #size = 0;
  /** The last time of each batch that it has let go. */
  readonly #gone: number[] = [];

  constructor(readonly source: Source) {}

  add(rows: TimedBatch): void {
    if (rows.size === 0) return;
    const times = rows.times.subarray(0, rows.size);
    const [first, last] = [Math.min, Math.max].map((pick) => times.reduce((a, b) => pick(a, b)));
    this.#batches.push({ rows, first, last });
    this.#size += rows.size;
  }

  /** Lets go of the oldest batches that have no row within `reach` of one of these times, or after `from`. */
  trim(times: readonly number[], reach: number, from: number): void {
    if (this.#size <= 2 * SPARE_ROWS) return;
    this.#batches = this.#batches.filter(({ rows, first, last }) => {
      const isNear = last >= from - reach || times.some((time) => last >= time - reach && first <= time + reach);
      if (isNear || this.#size <= SPARE_ROWS) return true;
      this.#size -= rows.size;
      this.#gone.push(last);
      return false;
    });
  }

  recorded(instant = Infinity): RecordedStream {
    const { source, setAside } = this;
    const rows = inOrder(
      source,
      this.#batches.map((batch) => batch.rows),
    );
    const wholeFrom = this.#gone.reduce((from, last) => (last < instant ? Math.max(from, last + 1) : from), -Infinity);
    return { source, rows, setAside, watermark: Infinity, wholeFrom };
  }
}

export async function whyInReplay(
  project: Project,
  compiler: Compiler,
  query: CompiledQuery,
  asking: Asking,
): Promise<Explanation> {
  const why = new Why(project, compiler, query, asking, () => Promise.resolve());
  const { time, narrowed } = why.question;
  const { sources, tick } = project.catalog;
  const windows = query.streams.length > 0 ? windowsRead(query.program) : [];
  const read = sources.filter(({ name, kind }) => kind === 'stream' && windows.some(({ stream }) => stream === name));
  const recorders = new Map(read.map((source) => [source.name, new Recorder(source)]));
  // The instant before counts too, for ISTREAM and DSTREAM.
  const reach = 2 * Math.max(0, ...windows.map(({ window }) => reachOf(window, tick)));
  const isNear = time === undefined ? undefined : (other: number): boolean => Math.abs(other - time) <= reach;
  const replay = new Replay(project, compiler, [compileVariant(why.inquiry, narrowed)], {
    observer: {
      admitted(intake, admission) {
        recorders.get(intake.name)?.add(accepted(admission));
        const setAside = recorders.get(intake.name)?.setAside;
        setAside?.add(admission, isNear);
        setAside?.rejected.confirm(setAside.rejected.decide(admission.rejected, 0));
      },
      gave: (name, events) => recorders.get(name)?.add(withOrigins(events)),
    },
  });
  let lastAnswer: number | undefined;
  for await (const spell of replay.spells()) {
    for (const { answer } of spell) lastAnswer = answer.time;
    const reached = Math.min(...replay.intakes.map(({ watermark, latest }) => Math.min(watermark, latest)));
    const times = [time ?? lastAnswer ?? []].flat();
    for (const recorder of recorders.values()) recorder.trim(times, reach, time === undefined ? reached : Infinity);
  }
  const streams = Array.from(recorders.values(), (recorder) => recorder.recorded(time ?? lastAnswer));
  const now = millisToTicks(Date.now(), tick);
  return why.explain({ streams, sources: replay.intakes, hasEnded: true, now }, time ?? lastAnswer);
}
