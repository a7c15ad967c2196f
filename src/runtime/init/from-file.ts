// A file as the origin of a project: its format, and how its CSV is written.

import { statSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { isCsv, isRdf } from '../../sources/definition.js';
import type { Format, StreamDefinition } from '../../sources/definition.js';
import { detectCsv, readSample } from '../../sources/detect/csv.js';
import type { DetectedCsv } from '../../sources/detect/csv.js';
import { detectFormat } from '../../sources/detect/layout.js';
import type { Detected } from '../../sources/detect/spelling.js';
import type { DateOrder, DecimalMark } from '../../sources/dialect.js';
import { replayStream } from '../../sources/files/stream-files.js';
import { OntideError } from '../../values/errors.js';
import { findSomeFiles } from '../project/files.js';
import { formatByName } from '../project/inputs.js';
import { isWritable, streamName } from './names.js';
import type { Drafts, Origin } from './origin.js';
import { merged } from './settings.js';
import type { Guess } from './settings.js';

const ORDERS = { dmy: 'day, month, year', mdy: 'month, day, year', ymd: 'year, month, day' };

export function datesSetting({ value, doubt, rival }: Detected<DateOrder | undefined>): Guess[] {
  if (value === undefined) return [];
  const remedy = ` For the other reading, write dates: ${rival ?? (value === 'dmy' ? 'mdy' : 'dmy')}.`;
  return [{ key: 'dates', value, note: `Dates are written as ${ORDERS[value]}.`, doubt: doubt && doubt + remedy }];
}

export function decimalSetting({ value, doubt }: Detected<DecimalMark | undefined>): Guess[] {
  if (value === undefined) return [];
  const [example, other] = value === ',' ? ['1.234,5', '.'] : ['1,234.5', ','];
  const remedy = ` For the other reading, write decimal: "${other}".`;
  return [{ key: 'decimal', value, note: `Numbers are written as in ${example}.`, doubt: doubt && doubt + remedy }];
}

export function separatorSetting({ value, doubt }: Detected<string>): Guess {
  const note = 'What stands between the cells.';
  return { key: 'separator', value: value === '\t' ? 'tab' : value, note, doubt };
}

/** Each is unlike the others, and can be written in a project file and a mapping. */
function usableNames(written: readonly string[], width: number): string[] {
  const names: string[] = [];
  for (let place = 0; place < width; place++) {
    const name = (written.at(place) ?? '')
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .replace(/\$+\{/g, '{')
      .trim();
    let unique = name || `column${place + 1}`;
    for (let count = 2; names.includes(unique); count++) unique = `${name || 'column'} ${count}`;
    names.push(unique);
  }
  return names;
}

/** A header that cannot name the columns as it stands is skipped, and they go by their places. */
function layoutSettings({ header, units, rows }: DetectedCsv): Guess[] {
  const [{ line, cells }] = rows;
  const written = header?.cells ?? [];
  const named = written.filter((name) => name !== '');
  const isPadded = written.slice(1).every((name) => name.startsWith(' '));
  const isSound =
    written.length === cells.length &&
    new Set(named.map((name) => name.trim())).size === named.length &&
    named.every(isWritable) &&
    (isPadded || !named.some((name) => name.startsWith(' '))) &&
    written.every((name, place) => name !== '' || rows.every((row) => row.cells[place] === ''));
  const skip = (lines: number, note: string): Guess[] => (lines > 0 ? [{ key: 'skip', value: `${lines}`, note }] : []);
  if (header && isSound && !units) return skip(header.line - 1, 'The lines above the header.');
  const withUnits = written.map((name, place) => {
    const unit = units?.cells[place]?.replace(/^[[(]|[\])]$/g, '').trim();
    return unit ? `${name} [${unit}]` : name;
  });
  const names = usableNames(withUnits, cells.length);
  const isShort = written.length < cells.length && rows.some((row) => row.cells.at(-1)?.trim() !== '');
  const shortfall = isShort
    ? 'The header has a name too few. If it is the first column that has none, move each name in "columns" down by one.'
    : undefined;
  const reason = units
    ? 'A line of units follows the header'
    : 'The header has names that repeat, are missing or break';
  return [
    ...skip(line - 1, 'The lines above the first row.'),
    {
      key: 'header',
      value: 'false',
      note: `${header ? reason : 'There is no header'}, so the cells go in the order of "columns".`,
      doubt: header ? shortfall : 'The columns have no names. Put a line of names above the rows, and start again.',
    },
    { key: 'columns', value: new Map(names.map((name) => [name, 'string'])), note: '' },
  ];
}

function csvSettings(csv: DetectedCsv): Guess[] {
  const { encoding, nulls } = csv;
  const isLegacy = encoding === 'windows-1252';
  const markers = {
    key: 'nulls',
    value: ['', ...nulls.value],
    note: 'The cells that stand for a missing value.',
    doubt: nulls.doubt && `${nulls.doubt} If it is, take it out of nulls.`,
  };
  return [
    separatorSetting(csv.separator),
    {
      key: 'encoding',
      value: encoding,
      note: isLegacy ? 'Its bytes are not UTF-8.' : 'How its characters are stored.',
    },
    ...decimalSetting(csv.decimal),
    ...datesSetting(csv.dates),
    ...(nulls.value.length > 0 ? [markers] : []),
    ...layoutSettings(csv),
  ];
}

/** As `serve` and `run` would read it, but in file order, which takes one pass. */
export function inFileOrder(stream: StreamDefinition): ReturnType<typeof replayStream> {
  return replayStream({ ...stream, lateness: 0 }, { clock: () => 0 });
}

export async function fileOrigin(source: string, drafts: Drafts): Promise<Origin> {
  const file = source === '-' ? undefined : findSomeFiles(drafts.folder, source)[0];
  if (!file || !statSync(file.path).isFile()) {
    const hint = 'Save some of its rows to a file, and start from that.';
    throw new OntideError('unsupported', 'init from a pipe is not supported', undefined, hint);
  }
  const named = formatByName(file);
  const parts = await readSample(file.path, file.name);
  const found = detectFormat(parts[0]);
  const isJson = (format?: Format): boolean => format === 'json' || format === 'ndjson';
  let format = named === undefined || (isJson(named) && isJson(found) && found === 'ndjson') ? found : named;
  if (isRdf(format) || ['ttl', 'nt', 'rdf', 'owl'].includes(file.extension)) {
    const hint =
      'RDF needs no mapping. In an ontide.yaml, list events under "streams" and static triples under "data".';
    throw new OntideError('unsupported', `init from RDF is not supported, and ${file.name} is RDF`, undefined, hint);
  }
  const csv = isCsv(format) ? detectCsv(parts) : undefined;
  if (csv && !csv.encoding.startsWith('utf-16') && parts[0].includes(0)) {
    const hint = 'Save a spreadsheet as CSV, and unpack an archive.';
    throw new OntideError('unsupported', `${file.name} is not text, and not Parquet`, undefined, hint);
  }
  if (csv?.rows.length === 0) throw new OntideError('invalid', `${file.name} has no rows`);
  if (csv && format === 'tsv' && csv.separator.value !== '\t') format = 'csv';
  const name = streamName(basename(file.path, extname(file.path)));
  const settings = [
    {
      key: 'from',
      value: source,
      note: 'The rows. The server follows the file as it grows, and takes pushed rows too.',
    },
    ...(format === named ? [] : [{ key: 'format', value: format, note: "Told from the file's content." }]),
    ...(csv ? csvSettings(csv) : []),
  ];
  return {
    kind: 'file',
    name,
    title: source,
    settings,
    paddedPlaces: csv?.rows[0].cells.flatMap((cell, place) => (cell.startsWith(' ') ? place : [])),
    isTyped: format === 'parquet',
    open: (more) => drafts.open(name, merged(settings, more)),
    read: inFileOrder,
  };
}
