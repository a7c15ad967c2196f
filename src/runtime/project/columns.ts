// Settles the columns of a stream or table: those that the project declares, then those that its files add.

import { TIME_COLUMN } from '../../plan/catalog.js';
import type { ColumnTally } from '../../sources/column-tally.js';
import { headerHint, notAmong, timeColumnIn } from '../../sources/csv/header.js';
import { isCsv, isParquet } from '../../sources/definition.js';
import type { InputFile } from '../../sources/definition.js';
import { insistOn } from '../../sources/detect/evidence.js';
import type { Verdict } from '../../sources/detect/evidence.js';
import { lookAhead, settleTogether } from '../../sources/detect/look-ahead.js';
import { namesToLookFor } from '../../sources/detect/unnamed.js';
import type { Dialect } from '../../sources/dialect.js';
import { Survey } from '../../sources/survey.js';
import { OntideError } from '../../values/errors.js';
import type { Diagnostic } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import { COLUMN_TYPES } from '../../values/value.js';
import type { Column, ColumnType } from '../../values/value.js';
import { oneOf } from './schema.js';
import type { Path, ProjectText } from './text.js';

export interface ColumnsRequest {
  readonly kind: 'stream' | 'table';
  readonly name: string;
  /** Leads to the settings of the source. */
  readonly path: Path;
  readonly files: readonly InputFile[];
  readonly declared: ReadonlyMap<string, string>;
  /** As an earlier run has stored them. They are not inferred again, so they cost no pass and cannot drift. */
  readonly stored?: readonly Column[];
  /** The types that monitors take, for columns that are neither declared nor stored. A trace has them all. */
  readonly inputs?: ReadonlyMap<string, ColumnType | undefined>;
  /** Names by which monitors know columns. A file may spell them otherwise. */
  readonly hoped?: readonly string[];
  readonly header: boolean;
  readonly nulls: readonly string[];
  readonly dialect?: Dialect;
  readonly key: readonly string[];
  /** In milliseconds, how long a silent pipe may hold up the start if the known columns are enough to go on with. */
  readonly patience: number;
  /** The time column, and the type to give it if the files have no value to tell by. */
  readonly time?: { readonly name: string; readonly likelyType: ColumnType; readonly ofTrace?: boolean };
}

export interface SettledColumns {
  readonly columns: readonly Column[];
  readonly files: readonly InputFile[];
  /** Paths at which the files have values, and the source has no columns. */
  readonly unreadPaths: readonly string[];
  readonly warnings: readonly Diagnostic[];
  /** The nanoseconds in a unit of time, if a file says. */
  readonly timeUnit?: number;
}

const MOST_DOUBTS = 5;

const JSON_LD_KEY = /^@graph[.[]/;

/** What other systems call the types. */
const TYPE_SYNONYMS: readonly (readonly [RegExp, ColumnType])[] = [
  [/^(int\d*|bigint|smallint|long)$/i, 'integer'],
  [/^(float\d*|real|number)$/i, 'double'],
  [/^numeric$/i, 'decimal'],
  [/^(str|text|varchar)$/i, 'string'],
  [/^bool$/i, 'boolean'],
  [/^(datetime|time|timestamptz)$/i, 'timestamp'],
];

export function declaredColumns(
  text: ProjectText,
  { declared, path }: Pick<ColumnsRequest, 'declared' | 'path'>,
): Column[] {
  return [...declared].map(([name, word]) => {
    const at = [...path, 'columns', name];
    const meant = TYPE_SYNONYMS.find(([pattern]) => pattern.test(word))?.[1];
    if (meant) throw text.error('unknown', at, `unknown type ${word}`, `Did you mean ${meant}?`);
    return { name, type: oneOf(text, at, 'type', word, COLUMN_TYPES) };
  });
}

/** A declared column that is missing from a header is an error. JSON may leave a key out, so there it is a warning. */
function checkDeclared(text: ProjectText, { declared, path, time }: ColumnsRequest, survey: Survey): Diagnostic[] {
  const warnings: Diagnostic[] = [];
  const met = [...survey.columns.keys()];
  const hasOthers = met.some((other) => survey.columns.get(other) !== undefined);
  const headers = Array.from(survey.headers, ([file, header]) => ({ file, header, names: new Set(header.names) }));
  for (const name of declared.keys()) {
    const at = [...path, 'columns', name];
    for (const { file, header, names } of headers) {
      if (names.has(name)) continue;
      throw text.keyError('unknown', at, `the header of ${file.name} has no column ${name}`, headerHint(name, header));
    }
    // Where every key is known there is no misspelling to suspect, and the survey may have stopped early.
    if (time?.ofTrace && name === time.name) continue;
    if (hasOthers && !survey.columns.has(name)) {
      const hint = choices(time?.ofTrace ? 'The trace has' : 'The rows have', name, met);
      const message = time?.ofTrace ? `no event has the name ${name}` : `no row has the key ${name}`;
      warnings.push({ message, location: text.locate(at, 'key'), hint });
    }
  }
  return warnings;
}

function isParent(name: string, others: Iterable<string>): boolean {
  return [...others].some((other) => other.startsWith(`${name}.`) || other.startsWith(`${name}[`));
}

function inferColumn(name: string, tally: ColumnTally, { time, key, inputs, dialect }: ColumnsRequest): Column {
  if (name === time?.name && dialect?.clock !== undefined) return { name, type: 'timestamp' };
  if (name === time?.name) return { name, type: tally.infer('time') ?? time.likelyType };
  const [input, inferred] = [inputs?.get(name), tally.infer(key.includes(name) ? 'key' : 'other')];
  // RTLola's CSV names no time column, and may have no row yet.
  if (inputs && !time && !input && name === timeColumnIn([name])) return { name, type: inferred ?? 'decimal' };
  // A unit input has the type boolean, but takes events with any value.
  return { name, type: (input === 'boolean' ? inferred : input) ?? inferred ?? input ?? 'string' };
}

/** The inputs of which a trace has had no event. Beside a name that nothing knows, one may be misspelled. */
function silentInputs(
  text: ProjectText,
  request: ColumnsRequest,
  columns: readonly Column[],
  warnings: Diagnostic[],
): Column[] {
  const { inputs = new Map<string, ColumnType>(), declared, path, time } = request;
  const names = columns.map(({ name }) => name);
  const others = names.filter((name) => !inputs.has(name) && !declared.has(name) && name !== time?.name);
  const silent = [...inputs].filter(([name]) => !names.includes(name) && name !== time?.name);
  for (const [name] of others.length > 0 ? silent : []) {
    warnings.push(
      text.warning(
        [...path, 'from'],
        `no event has the name of the input ${name}`,
        choices('The trace has', name, names),
      ),
    );
  }
  return silent.map(([name, type]) => ({ name, type: type ?? 'string' }));
}

/** Parquet states its own types. */
async function settleParquet(text: ProjectText, request: ColumnsRequest): Promise<SettledColumns> {
  const { files, path } = request;
  const declared = declaredColumns(text, request);
  const { parquetColumns } = await import('../../sources/parquet/files.js');
  const found = await parquetColumns(files).catch((error: unknown) => {
    throw error instanceof OntideError ? text.error(error.code, [...path, 'from'], error.message) : error;
  });
  const names = found.map(({ name }) => name);
  const unknown = declared.find(({ name }) => !names.includes(name))?.name;
  if (unknown !== undefined) {
    const message = `${files[0].name} has no column ${unknown}`;
    throw text.keyError('unknown', [...path, 'columns', unknown], message, choices('It has', unknown, names));
  }
  const columns = [...declared, ...found.filter(({ name }) => !request.declared.has(name))];
  return { columns, files, unreadPaths: [], warnings: [] };
}

/** Finds the header and the spelling of each file, and then has the survey read it by them. */
async function surveyFiles(
  survey: Survey,
  request: ColumnsRequest,
  known: readonly Column[],
  needed: readonly string[],
  patience: number | undefined,
): Promise<{ files: InputFile[]; warnings: Diagnostic[] }> {
  const { header, dialect, declared, time, hoped = [], stored = [] } = request;
  const types = new Map(known.map(({ name, type }) => [name, type]));
  const clock = dialect?.clock === undefined ? [] : [dialect.clock];
  const sure = [...new Set([...declared.keys(), ...(header ? [...needed, ...clock] : [])])];
  const columns = [...new Set([...sure, ...types.keys(), ...hoped])];
  const lacks = notAmong(columns, sure);
  // The looks at a pipe share one wait.
  const deadline = patience === undefined ? undefined : Date.now() + patience;
  const left = (): number | undefined => deadline && Math.max(0, deadline - Date.now());
  const [named, verdicts] = [[] as string[][], [] as Verdict[]];
  for (const file of request.files) {
    const { name, format, bytes } = file;
    const mayHaveTitle = header && isCsv(format) && (bytes.kind === 'file' || sure.length === 0);
    const wanted = mayHaveTitle && { name, format, dialect, header, columns, lacks };
    const names = wanted ? await namesToLookFor(file, wanted, left()) : sure;
    const outlook = { types, infers: true, time: time?.name, dialect, header, columns: names };
    named.push(names);
    verdicts.push(await lookAhead(file, outlook, left()));
  }
  const { files, doubts } = settleTogether(request.files, verdicts);
  for (const [i, file] of files.entries()) {
    if (header || !isCsv(file.format)) await survey.read(file, named[i], lacks, left());
  }
  // A run that goes on knows from its marks what the files had shown, and a later row must not keep it from starting.
  if (stored.length === 0) insistOn(doubts);
  const open = doubts.filter(({ isHarmless }) => isHarmless).slice(0, MOST_DOUBTS);
  return { files, warnings: open.map(({ message, location, hint }) => ({ message, location, hint })) };
}

export async function settleColumns(text: ProjectText, request: ColumnsRequest): Promise<SettledColumns> {
  if (isParquet(request.files)) return settleParquet(text, request);
  const { name: source, path, declared, time, key } = request;
  const columns = declaredColumns(text, request);
  const needed = [...key, ...(time && !time.ofTrace ? [time.name] : [])].filter((name) => name !== TIME_COLUMN.name);
  const isNamed = declared.size > 0 || Boolean(time?.ofTrace && request.inputs?.size);
  const sufficient = isNamed && needed.every((name) => declared.has(name));
  const stored = request.stored?.filter(({ name }) => !declared.has(name)) ?? [];
  const survey = new Survey(
    request.kind,
    new Set(declared.keys()),
    request.nulls,
    stored.map(({ name }) => name),
    request.dialect,
  );
  const patience = sufficient || stored.length > 0 ? request.patience : undefined;
  const seen = await surveyFiles(survey, request, [...columns, ...stored], needed, patience);
  const surveyed = seen.files.filter(({ format }) => request.header || !isCsv(format));

  const warnings = [...checkDeclared(text, request, survey), ...seen.warnings];
  const from = [...path, 'from'];
  if ([...survey.columns.keys()].some((name) => JSON_LD_KEY.test(name))) {
    const hint = 'For a stream of JSON-LD events, set "format: jsonld". List static JSON-LD under "data".';
    warnings.push(text.warning(from, `${source} looks like JSON-LD, but is read as rows of plain JSON`, hint));
  }
  // Only a header shows that a column is gone. A key of JSON may lie beyond what was looked at.
  const mayHideColumns = surveyed.some((file) => !survey.headers.has(file));
  columns.push(...stored.filter(({ name }) => mayHideColumns || survey.columns.has(name)));
  for (const [name, tally] of survey.columns) {
    if (!tally || (time?.ofTrace && name === time.name)) continue;
    // A null in place of an object says nothing of a column of its own.
    if (tally.size === 0 && tally.fromJson && isParent(name, survey.columns.keys())) continue;
    const column = inferColumn(name, tally, request);
    columns.push(column);
    if (column.type === 'string' && tally.looksNumeric) {
      const message = `column ${name} of ${source} is read as strings: only ${tally.numbers} of its ${tally.size} values are numbers`;
      const hint = 'Declare its type under "columns", or list the markers of a missing value under "nulls".';
      warnings.push(text.warning(from, message, hint));
    }
  }
  if (time?.ofTrace) columns.push(...silentInputs(text, request, columns, warnings));
  if (time?.ofTrace && columns.length > 0 && !columns.some(({ name }) => name === time.name)) {
    columns.unshift({ name: time.name, type: survey.traceTimes.hasFractions ? 'decimal' : 'integer' });
  }
  const files = seen.files.map((file) => {
    const names = survey.headers.get(file)?.names;
    const lacks = names
      ? notAmong(
          columns.map(({ name }) => name),
          names,
        )
      : [];
    return lacks.length > 0 ? { ...file, lacks } : file;
  });
  return { columns, files, unreadPaths: survey.unreadPaths, warnings, timeUnit: survey.traceTimes.unit };
}
