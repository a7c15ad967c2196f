// Finds the late or duplicate rows that cost a query an answer, by running it with those rows let in.

import type { Probe } from '../../compiler/why/probe.js';
import type { Reason } from '../../compiler/why/report.js';
import { formatDuration } from '../../values/time.js';
import type { AsideRow } from '../intake/set-aside.js';
import type { Moments } from './moments.js';
import type { RecordedStream } from './recording.js';
import { asideBatch, inOrder, streamRow } from './recording.js';
import type { Judge } from './verdict.js';

const ROWS_SHOWN = 8;

interface Lost {
  readonly stream: RecordedStream;
  readonly row: AsideRow;
}

export class LostRows {
  constructor(
    readonly streams: readonly RecordedStream[],
    readonly moments: Moments,
    readonly judge: Judge,
  ) {}

  /** The last few instants at which a late row would have come in. */
  get instants(): number[] {
    const entries = this.#all('late').map(({ stream, row }) => this.moments.entryOf(stream.source.name, row.time));
    return [...new Set(entries.filter(Number.isFinite))].sort((a, b) => b - a).slice(0, ROWS_SHOWN);
  }

  async reason(probe: Probe): Promise<Reason | undefined> {
    for (const kind of ['late', 'duplicates'] as const) {
      let rows = this.#inWindows(kind, probe.instant);
      if (rows.length === 0 || !(await this.#suffice(rows, probe))) continue;
      // Leaves out ever smaller stretches of them, for as long as the answer still comes.
      for (
        let size = Math.ceil(rows.length / 2);
        size >= 1 && rows.length <= size * 2 * ROWS_SHOWN;
        size = Math.floor(size / 2)
      ) {
        for (let at = 0; at < rows.length && rows.length > 1;) {
          const fewer = rows.toSpliced(at, size);
          if (fewer.length > 0 && (await this.#suffice(fewer, probe))) rows = fewer;
          else at += size;
        }
      }
      return this.#blame(rows, probe);
    }
    return undefined;
  }

  /** What was set aside, for an explanation that does not turn on it. */
  notes({ instant, words }: Probe, isMissing: boolean): string[] {
    const late = this.#inWindows('late', instant);
    const notes = late.slice(0, 1).map(({ stream, row }) => {
      const first = `${row.file ? `${row.file}:${row.line}` : `a row of ${stream.source.name}`}, stamped ${words.time(row.time)}`;
      return `The windows lack ${late.length} late ${late.length === 1 ? 'row' : 'rows'}, such as ${first}.`;
    });
    for (const { source, setAside } of isMissing ? this.streams : []) {
      for (const { file, line, message } of setAside?.rejected.all.slice(-3) ?? []) {
        notes.push(
          `A row of ${source.name} was rejected, at ${file ? `${file}:${line}` : `line ${line} of a push`}: ${message}.`,
        );
      }
    }
    return notes;
  }

  #all(kind: 'late' | 'duplicates'): Lost[] {
    return this.streams.flatMap((stream) => (stream.setAside?.[kind] ?? []).map((row) => ({ stream, row })));
  }

  #inWindows(kind: 'late' | 'duplicates', instant: number): Lost[] {
    return this.#all(kind).filter(({ stream: { source }, row: { time } }) =>
      this.moments.supplied.some(
        ({ stream, timing }) => stream === source.name && timing.start(instant) <= time && time < timing.end(instant),
      ),
    );
  }

  #suffice(lost: readonly Lost[], probe: Probe): Promise<boolean> {
    const { tick } = probe.inquiry.query.program;
    const held = this.streams.map((stream) => {
      const own = lost.filter((each) => each.stream === stream).map(({ row }) => row);
      const { source, rows } = stream;
      return [source.name, own.length === 0 ? rows : inOrder(source, [rows, asideBatch(own, source, tick)])] as const;
    });
    return this.judge.isGiven(probe.at(probe.instant, new Map(held)));
  }

  #blame(lost: readonly Lost[], { words, inquiry }: Probe): Reason {
    const { tick } = inquiry.query.program;
    const rows = lost
      .slice(0, ROWS_SHOWN)
      .map(({ stream: { source }, row }) => streamRow(source, asideBatch([row], source, tick), 0, tick));
    const [{ stream, row }] = lost;
    const which = `the row of ${stream.source.name} stamped ${words.time(row.time)}`;
    const others = lost.length > 1 ? `, as ${lost.length - 1} more ${lost.length === 2 ? 'was' : 'were'}` : '';
    const location = row.file === undefined ? undefined : { file: row.file, line: row.line, column: 1 };
    if (row.watermark === undefined) {
      const key = stream.source.key?.join(', ');
      const message = `it would be an answer, but ${which} was a duplicate${others}: an earlier row has the same ${key}`;
      return {
        code: 'duplicate-row',
        message,
        location,
        hint: "If both rows count, add a column to the stream's key.",
        rows,
      };
    }
    const behind = Math.max(...lost.map((each) => (each.row.watermark ?? 0) - each.row.time));
    return {
      code: 'late-row',
      message: `it would be an answer, but ${which} was late${others}: the watermark was ${words.time(row.watermark)} when it came`,
      location,
      hint: `Raise the lateness of ${stream.source.name} by ${formatDuration(behind, tick)}, or send rows before their watermark.`,
      rows,
    };
  }
}
