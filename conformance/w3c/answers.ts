// Replays a temporary project as `ontide run` does, and reads back what it prints.

import { printerFor } from '../../src/cli/formats.js';
import { TextBuffer } from '../../src/runtime/answers/text-buffer.js';
import { compileChosen, compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { Replay } from '../../src/runtime/replay/replay.js';
import { withProject } from '../suite.js';
import { fromBindings, fromCsv, type JsonBinding, type Results } from './results.js';

export type Format = 'ndjson' | 'csv';

export interface Run {
  readonly query: string;
  /** The project file, but for its `queries`. */
  readonly settings: object;
  readonly files?: Readonly<Record<string, string>>;
  readonly format: Format;
  /** In ticks. */
  readonly until?: number;
}

/** The answer at an instant, in ticks. A query that reads no stream has its answer at no instant. */
export type Answers = (time?: number) => Results;

function withoutTime({ variables, rows }: Results): Results {
  return { variables: variables.slice(1), rows: rows.map((row) => row.slice(1)) };
}

export function answersOf({ query: text, settings, files, format, until }: Run): Promise<Answers> {
  const projectFile = JSON.stringify({ ...settings, queries: ['query.rq'] });
  return withProject({ ...files, 'ontide.yaml': projectFile, 'query.rq': text }, async (folder) => {
    const project = await loadProject(folder);
    const compiler = compilerFor(project);
    const [query] = compileChosen(project, compiler);
    const printer = printerFor(format, [query], project.catalog.tick);
    const out = new TextBuffer();
    const printed = new Map<number | undefined, string>();
    const replay = new Replay(project, compiler, [query], { until });
    for await (const spell of replay.spells()) {
      for (const given of spell) {
        if (printed.has(given.answer.time)) throw new Error(`two answers came at ${given.answer.time}`);
        printer.print(out, given);
        printed.set(given.answer.time, out.take().toString());
      }
    }
    for (const { read, accepted } of replay.counts.values()) {
      if (accepted < read) throw new Error(`only ${accepted} of ${read} events were accepted`);
    }

    return (time) => {
      const answer = printed.get(time);
      if (time === undefined && answer === undefined) throw new Error('the query gave no answer');
      if (format === 'csv') {
        const results = fromCsv(printer.header + (answer ?? ''));
        return time === undefined ? results : withoutTime(results);
      }
      const bindings = answer === undefined ? [] : (JSON.parse(answer) as { bindings: JsonBinding[] }).bindings;
      return fromBindings(
        query.columns.map(({ name }) => name),
        bindings,
      );
    };
  });
}

/** A case that expects CSV is a test of that format. */
export function formatFor(resultFile: string): Format {
  return resultFile.endsWith('.csv') ? 'csv' : 'ndjson';
}
