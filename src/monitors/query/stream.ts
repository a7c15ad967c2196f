// The stream that a monitor reads: which it is, its columns for the inputs, and its unit of time.

import type { Catalog, QuerySource, Source } from '../../plan/catalog.js';
import type { Input } from '../../plan/monitor/specification.js';
import type { ScanColumn } from '../../plan/plan.js';
import type { Location } from '../../values/errors.js';
import { locate, OntideError } from '../../values/errors.js';
import { listSome } from '../../values/phrases.js';
import { choices } from '../../values/suggest.js';
import { languageOf } from '../index.js';
import { cellReader, columnTypeFor } from './cells.js';
import { readingOf } from './outline.js';

function inputsOf(text: QuerySource): Input[] {
  return readingOf(text).specification.streams.filter((stream) => stream.kind === 'input');
}

/** Where the stream is named, or would be. */
export function placeOfOn(text: QuerySource): Location {
  return text.monitor?.places?.on ?? locate(text, 0);
}

function named(on: string, text: QuerySource, { sources }: Catalog): Source {
  const found = sources.find(({ name }) => name === on) ?? sources.find(({ aliases }) => aliases?.includes(on));
  const fault = (code: OntideError['code'], message: string, hint: string): OntideError =>
    new OntideError(code, message, placeOfOn(text), hint);
  if (!found) {
    const names = sources.flatMap(({ kind, name, rdf }) =>
      kind === 'stream' && !rdf && !name.includes('#') ? name : [],
    );
    throw fault('unknown', `unknown stream ${on}`, choices('This project has', on, names));
  }
  if (found.kind === 'table') throw fault('invalid', `${on} is a table`, 'A monitor reads a stream.');
  if (found.rdf) {
    const hint = 'Make rows of it with a SELECT query, and put the monitor on that.';
    throw fault('invalid', `${on} is an RDF stream, and a monitor's inputs are columns`, hint);
  }
  if (found.view?.fault) throw found.view.fault;
  return found;
}

/** Without `on`, it is the project's only stream of rows, or the only one that has a column for each input. */
export function streamOf(text: QuerySource, catalog: Catalog): Source {
  const on = text.monitor?.on;
  if (on !== undefined) return named(on, text, catalog);
  const streams = catalog.sources.filter(({ kind, derived, rdf }) => kind === 'stream' && !derived && !rdf);
  const inputs = inputsOf(text);
  const fitting = streams.filter(({ columns }) => inputs.every(({ name }) => columns.some((c) => c.name === name)));
  const candidates = fitting.length > 0 ? fitting : streams;
  if (candidates.length === 1) return candidates[0];
  const names = listSome(candidates.map(({ name }) => name));
  const hint = `Name it with "on". ${candidates.length > 0 ? `It may be: ${names}.` : 'This project has no stream of rows.'}`;
  throw new OntideError('invalid', 'it is not clear which stream this monitor reads', placeOfOn(text), hint);
}

export function columnFor(input: Input, { name: stream, columns, derived }: Source): ScanColumn {
  const { name, location } = input;
  const column = columns.find((each) => each.name === name);
  const declaration = `columns: { ${name}: ${columnTypeFor(input.type)} }`;
  if (!column) {
    const names = columns.map((each) => each.name);
    const remedy = derived ? '' : ` If no row has it yet, declare it for the stream, with ${declaration}.`;
    const message = `stream ${stream} has no column for the input ${name}`;
    throw new OntideError('unknown', message, location, choices('It has', name, names) + remedy);
  }
  if (cellReader(input, column.type)) return { name: `${stream}.${name}`, type: column.type, from: name };
  const message = `input ${name} cannot take the column ${name} of ${stream}, whose type is ${column.type}`;
  const remedy = derived ? `have query ${stream} give ${columnTypeFor(input.type)}` : `declare ${declaration}`;
  throw new OntideError('invalid', message, location, `Change the input's type, or ${remedy}.`);
}

export function checkInputs(text: QuerySource, stream: Source): void {
  for (const input of inputsOf(text)) columnFor(input, stream);
}

/**
 * The nanoseconds in a stream's unit of time. Where its rows may lie between whole units, that is the tick.
 * `readers` are the monitors that lead here, among which a cycle is reported later.
 */
export function unitOf(stream: Source, catalog: Catalog, readers: readonly Source[] = []): number {
  const { tick } = catalog;
  const { monitor, timeUnit = tick, time, columns } = stream;
  if (monitor && languageOf(monitor) === 'tessla' && !readers.includes(stream)) {
    return unitOf(streamOf(monitor, catalog), catalog, [...readers, stream]);
  }
  const isWhole = columns.find(({ name }) => name === time)?.type === 'integer';
  return tick % timeUnit === 0 || (isWhole && timeUnit % tick === 0) ? timeUnit : tick;
}
