// The format of what is pushed, and the cutter for it.

import { isRdf, type Format } from '../../sources/definition.js';
import type { Notes } from '../../sources/notes.js';
import type { StreamStatus } from '../../server/shapes.js';
import { OntideError } from '../../values/errors.js';
import { iri } from '../../values/term.js';
import type { Cutter } from './cutter.js';
import { CsvCutter, JsonCutter, LineCutter } from './row-cutters.js';

export type Reading = NonNullable<StreamStatus['reading']>;

const NDJSON = 'application/x-ndjson';
const QUAD = /^(?:(?:<[^>\s]*>|_:\S+|"(?:[^"\\]|\\.)*"\S*)\s+){3}(?:<[^>\s]*>|_:\S+)\s*\./m;

/** For an input whose name does not tell. */
export function formatByContent(start: Buffer, { timeProperty, trace }: Reading): Format {
  const text = start.toString('utf8', 0, 1 << 16).trimStart();
  if (timeProperty !== undefined) return /^(\[\s*)?\{\s*"/.test(text) ? 'jsonld' : QUAD.test(text) ? 'nquads' : 'trig';
  if (/^(\[|\{\s*[\r\n]|\{\s*"type"\s*:\s*"FeatureCollection")/.test(text)) return 'json';
  if (text.startsWith('{')) return 'ndjson';
  if (trace) return 'trace';
  return /^[^,\r\n]*\t[^,\r\n]*([\r\n]|$)/.test(text) ? 'tsv' : 'csv';
}

export async function cutterFor(
  name: string,
  given: Format,
  { header, columns, separator, skip, timeProperty }: Reading,
  onBroken: (line: number, message: string) => void,
  notes?: Notes,
): Promise<Cutter> {
  const format = timeProperty !== undefined && (given === 'json' || given === 'ndjson') ? 'jsonld' : given;
  if (format === 'parquet') {
    const hint = "Give it as the stream's from or history in the project file.";
    throw new OntideError('unsupported', 'pushing Parquet is not supported', undefined, hint);
  }
  if (isRdf(format) && timeProperty !== undefined) {
    const { JsonLdCutter, TurtleCutter } = await import('./event-cutters.js');
    if (format === 'jsonld') return new JsonLdCutter(name, 'application/ld+json', iri(timeProperty));
    const type = format === 'trig' ? 'application/trig' : 'application/n-quads';
    return new TurtleCutter(name, type, format, iri(timeProperty));
  }
  if (isRdf(format) || timeProperty !== undefined) {
    const [kind, formats] = isRdf(format)
      ? ['rows', 'csv, tsv, json, ndjson or trace']
      : ['RDF events', 'trig, nquads or jsonld'];
    throw new OntideError(
      'unsupported',
      `${name} is in ${format}, but the stream has ${kind}`,
      undefined,
      `Push ${formats}.`,
    );
  }
  if (format === 'json') return new JsonCutter(name, NDJSON, onBroken);
  if (format === 'ndjson' || format === 'trace')
    return new LineCutter(name, format === 'trace' ? 'text/x-trace' : NDJSON);
  const type = format === 'csv' ? 'text/csv' : 'text/tab-separated-values';
  return new CsvCutter(
    type,
    { name, format, header, columns: columns.map((each) => each.name), dialect: { separator, skip }, isPushed: true },
    notes,
  );
}
