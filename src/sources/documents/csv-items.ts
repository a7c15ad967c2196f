// A CSV file as RML reads it: a row is an item, and every value is a string.

import type { LogicalSource } from '../../mapping/read/triples-map.js';
import type { Diagnostic, SourceText } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { headerHint } from '../csv/header.js';
import { CsvReader } from '../csv/reader.js';
import { textSink } from '../csv/text-rows.js';
import type { TextRow } from '../csv/text-rows.js';
import { namesAtStart } from '../detect/unnamed.js';
import { Notes, warningAbout } from '../notes.js';
import type { Items } from './items.js';

/** `referred` are the names by which the mapping knows its columns. */
export function csvItems(
  file: SourceText,
  format: 'csv' | 'tsv',
  { nulls, delimiter: separator }: LogicalSource,
  referred: readonly string[],
  warnings: Diagnostic[],
): Items {
  const bytes = Buffer.from(file.text);
  const all: TextRow[] = [];
  const broken: { line: number; problem: string }[] = [];
  const notes = new Notes();
  const wanted = { name: file.name, format: separator ? 'csv' : format, dialect: { separator }, header: true } as const;
  const columns = [...new Set([...referred, ...namesAtStart(bytes, { ...wanted, columns: referred })])];
  const reader = new CsvReader(
    { ...wanted, columns, allowsRepeats: true },
    (found) =>
      textSink(
        found.separator,
        (row) => all.push(row),
        (line, problem) => broken.push({ line, problem }),
      ),
    notes,
  );
  reader.push(bytes);
  reader.end();
  const said = warningAbout(file.name, notes.take());
  if (said) warnings.push(said);
  const { header: found = { names: [] as readonly string[] } } = reader;
  const { names: header } = found;
  const width = header.length;
  const ragged = all
    .filter(({ cells }) => cells.length !== width)
    .map(({ line, cells }) => ({ line, problem: `has ${cells.length} cells where the header has ${width}` }));
  const bad = [...broken, ...ragged].sort((a, b) => a.line - b.line);
  if (bad.length > 0) {
    const [{ line, problem }, ...others] = bad;
    const message = `this row ${problem}, and is left out${others.length > 0 ? ` with ${others.length} more` : ''}`;
    warnings.push({ message, location: { file: file.name, line, column: 1 } });
  }

  const rows = all.map(({ cells }) => cells).filter(({ length }) => length === width);
  const missing = new Set(['', ...nulls]);
  return {
    size: rows.length,
    valuesOf({ name, location }) {
      const place = header.indexOf(name);
      if (place < 0) {
        throw new OntideError('unknown', `${file.name} has no column "${name}"`, location, headerHint(name, found));
      }
      if (header.lastIndexOf(name) > place) {
        throw new OntideError('invalid', `${file.name} has two columns named "${name}"`, location);
      }
      return rows.map((row) => (missing.has(row[place]) ? [] : [{ type: 'string', value: row[place] }]));
    },
  };
}
