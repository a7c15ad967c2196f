// `ontide run`: replays a project's files, prints the answers, and then says what became of the rows.

import { setTimeout as sleep } from 'node:timers/promises';
import { compileChosen, compileReplayed, compilerFor, projectWarnings } from '../runtime/compilation.js';
import type { RowCounts } from '../runtime/intake/intake.js';
import { loadProject, type Project } from '../runtime/project/project.js';
import { Replay } from '../runtime/replay/replay.js';
import { TextBuffer } from '../runtime/answers/text-buffer.js';
import { prefixesOf } from '../runtime/vocabulary/prefixes.js';
import { OntideError } from '../values/errors.js';
import { counted } from '../values/phrases.js';
import { printerFor, type FormatName } from './formats.js';
import { Pace } from './pace.js';
import { Progress } from './progress.js';
import { BAD_ROWS_SHOWN, badRowReporter, EXIT, reportFault, reportWarning, say, write } from './report.js';
import { hasStatusLine } from './status-line.js';
import { readUntil } from './until.js';

export interface RunOptions {
  readonly query?: readonly string[];
  readonly format?: FormatName;
  readonly until?: string;
  /** Seconds of event time in a real second. */
  readonly speed?: number;
  readonly source?: ReadonlyMap<string, string>;
}

/** Bytes gathered for one write. */
const WRITE_SIZE = 1 << 16;
/** Milliseconds. A timer cannot be set much beyond it. */
const LONGEST_SLEEP = 2 ** 30;

function reportTotals(project: Project, streams: ReadonlyMap<string, RowCounts>): void {
  const shown = (bad: number): string => (bad > BAD_ROWS_SHOWN ? ` (the first ${BAD_ROWS_SHOWN} are shown)` : '');
  for (const { name, size, duplicates, rejected } of project.tableReports) {
    const bad = duplicates.length + rejected.length;
    if (bad === 0) continue;
    const totals = `${counted(duplicates.length, 'duplicate')}, ${rejected.length} rejected${shown(bad)}`;
    say(`${name}: ${counted(size + bad, 'row')} read, ${totals}`);
  }
  for (const [name, { read, accepted, late, duplicates, rejected, unmapped, incomplete }] of streams) {
    const totals = `${late} late, ${counted(duplicates, 'duplicate')}, ${rejected} rejected${shown(read - accepted + incomplete)}`;
    const parts = [`${counted(read, 'row')} read`, totals];
    if (incomplete > 0) parts.push(`${incomplete} incomplete`);
    if (unmapped > 0) parts.push(`${unmapped} gave no triple`);
    say(`${name}: ${parts.join(', ')}`);
  }
}

async function replayAndPrint(path: string, options: RunOptions, progress: Progress | undefined): Promise<void> {
  const project = await loadProject(path, { sources: options.source });
  const { tick } = project.catalog;
  const until = options.until === undefined ? undefined : readUntil(options.until, tick);
  const compiler = compilerFor(project);
  // CSV has room for one query, which is the project's own if it has any.
  const isCsv = options.format === 'csv' || options.format === 'spreadsheet';
  const compile = isCsv && project.queries.length > 0 ? compileChosen : compileReplayed;
  const queries = compile(project, compiler, options.query);
  if (queries.length === 0) {
    const hint = 'List their files in it, as in queries: [queries/*.rq].';
    throw new OntideError('invalid', `${project.file} names no query to run`, undefined, hint);
  }
  const format = options.format ?? (process.stdout.isTTY ? 'table' : 'ndjson');
  const printer = printerFor(format, queries, tick, format === 'table' ? prefixesOf(project) : {});
  const badRows = badRowReporter();
  const onFault = (fault: OntideError): void => {
    reportFault(fault);
    process.exitCode = EXIT.fault;
  };
  const replay = new Replay(project, compiler, queries, { until, badRows, onFault });

  projectWarnings(project, compiler, replay.queries).forEach(reportWarning);
  badRows.tables(project.tableReports);

  const pace = options.speed === undefined ? undefined : new Pace(options.speed, tick);
  const firstEvent = (): number => Math.min(...replay.intakes.map(({ earliest }) => earliest));
  progress?.follow({ replay, tick, pace });
  const out = new TextBuffer();
  const flush = async (): Promise<void> => {
    if (out.length > 0) {
      progress?.makeWay();
      await write(out.take());
    }
    progress?.update();
  };

  out.text(printer.header);
  await flush();
  for await (const spell of replay.spells()) {
    for (const answer of spell) {
      const { time } = answer.answer;
      while (pace && time !== undefined && pace.millisUntil(time, firstEvent) >= 1) {
        await flush();
        await sleep(Math.min(LONGEST_SLEEP, Math.max(1, pace.millisUntil(time, firstEvent))));
      }
      printer.print(out, answer);
      if (out.length >= WRITE_SIZE) await flush();
    }
    // The next rows may be long in coming, from a pipe.
    await flush();
  }
  replay.warnings.forEach(reportWarning);
  reportTotals(project, replay.counts);
}

export async function run(path: string, options: RunOptions): Promise<void> {
  // Rows that are typed at the terminal would be drawn over.
  const isTyped = [...(options.source?.values() ?? [])].includes('-') && process.stdin.isTTY;
  const progress = hasStatusLine() && !isTyped ? new Progress() : undefined;
  try {
    await replayAndPrint(path, options, progress);
  } finally {
    progress?.stop();
  }
}
