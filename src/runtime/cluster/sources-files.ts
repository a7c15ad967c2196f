// Surveys the files of a stream or table, and says how a job is to read them.

import { FileParts } from '../../flink/tables/file-parts.js';
import { Findings } from '../../flink/tables/findings.js';
import type { Part, Reading } from '../../flink/tables/reading.js';
import type { SourceSummary } from '../../flink/tables/source.js';
import { surveyTimes } from '../../flink/tables/survey-times.js';
import type { Chunk } from '../../sources/chunk.js';
import type { RowShape, StreamDefinition } from '../../sources/definition.js';
import { replayStream } from '../../sources/files/stream-files.js';
import type { StoredFile } from '../../sources/files/time-order.js';
import { decodeFiles } from '../../sources/table.js';
import type { Location } from '../../values/errors.js';
import { surveyStream, surveyTable } from './sources-survey.js';

export interface SurveyedFiles {
  readonly reading: Reading;
  readonly summary: SourceSummary;
  readonly historyFrom?: number;
  readonly withoutNaN: readonly string[];
}

class FileSurvey {
  readonly #shape: RowShape;
  readonly #files: readonly StoredFile[];
  readonly #parts: FileParts;
  readonly #findings: Findings;

  constructor(shape: RowShape, files: readonly StoredFile[], parts: FileParts) {
    this.#shape = shape;
    this.#files = files;
    this.#parts = parts;
    this.#findings = new Findings(shape);
  }

  readonly see = (chunk: Chunk): void => {
    this.#findings.add(chunk);
    this.#parts.check(chunk);
  };

  get withoutNaN(): string[] {
    const doubles = this.#shape.source.columns.flatMap(({ name, type }) => (type === 'double' ? name : []));
    return doubles.filter((name) => !this.#findings.withNaN.has(name));
  }

  async reading(
    timingOf: (file: StoredFile) => Pick<Part, 'disorder' | 'seen' | 'before'>,
    rules: Pick<Reading, 'first' | 'hasDuplicates' | 'lateness'>,
  ): Promise<Reading> {
    const parts: Part[] = [];
    for (const file of this.#files)
      parts.push({ ...(await this.#parts.partOf(file, this.#findings)), ...timingOf(file) });
    const { faulty, hasWildTimes, refusals } = this.#findings;
    const { spellings, refusals: ofTimes } = await surveyTimes(this.#shape, this.#files);
    return {
      ...rules,
      shape: this.#shape,
      parts,
      faulty,
      hasWildTimes,
      spellings,
      refusals: new Map([...refusals, ...ofTimes]),
    };
  }
}

export async function surveyTableFiles(
  table: RowShape,
  files: readonly StoredFile[],
  location: Location,
): Promise<SurveyedFiles> {
  const survey = new FileSurvey(table, files, await FileParts.open(table, files, location));
  const summary = await surveyTable(table, decodeFiles(table, files), survey.see);
  const rules = { first: 0, hasDuplicates: summary.duplicates > 0 };
  return {
    reading: await survey.reading(() => ({ disorder: Infinity }), rules),
    summary,
    withoutNaN: survey.withoutNaN,
  };
}

/** `past` are the files of its history, whose rows count only before the stream's own first. */
export async function surveyStreamFiles(
  stream: StreamDefinition,
  files: readonly StoredFile[],
  past: readonly StoredFile[],
  location: Location,
): Promise<SurveyedFiles> {
  const all = [...past, ...files];
  const survey = new FileSurvey(stream, all, await FileParts.open(stream, all, location));
  const [own, older] = [stream, { ...stream, files: past, lateness: undefined }].map(
    (each) => () => surveyStream(each, replayStream(each, { clock: () => 0 }), survey.see),
  );
  const [{ summary, orders }, history] = [await own(), await older()];
  const timingOf = (file: StoredFile): Pick<Part, 'disorder' | 'seen' | 'before'> => {
    const isPast = past.includes(file);
    const { disorder = 0, seen } = (isPast ? history.orders : orders).get(file.name) ?? {};
    return isPast ? { disorder, before: summary.first } : { disorder, seen };
  };
  const reading = await survey.reading(timingOf, {
    first: Math.min(summary.first, history.summary.first),
    hasDuplicates: summary.duplicates + history.summary.duplicates > 0,
    lateness: summary.late > 0 ? stream.lateness : undefined,
  });
  const historyFrom = history.summary.first < summary.first ? history.summary.first : undefined;
  return { reading, summary, historyFrom, withoutNaN: survey.withoutNaN };
}
