// From rows to events: R2RML, one row at a time.

import { acceptedRows, timeOf } from './rows.js';
import type { Event, ParentJoin, Row, Source, Term, TermMap, Triple, TriplesMap, World } from './scenario.js';
import { viewRows } from './sql.js';
import { TYPE, XSD, isBlank, literal, textOf } from './terms.js';

type Shape = Pick<Source, 'name' | 'columns'>;

const COLUMN = /\{(\w+)\}/g;

export function sourceNamed(world: Pick<World, 'sources'>, name: string): Source {
  const source = world.sources.find((candidate) => candidate.name === name);
  if (!source) throw new Error(`the scenario has no source ${name}`);
  return source;
}

function iriSafe(text: string): string {
  return text.replace(/[^\w.~\u{a0}-\u{10ffff}-]/gu, (character) => {
    return `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  });
}

/** No term when a value is missing, otherwise one. */
function termsOf(map: TermMap, source: Shape, row: Row): Term[] {
  if (map.kind === 'constant') return [map.term];
  const template = map.kind === 'column' ? `{${map.text}}` : map.text;
  if ([...template.matchAll(COLUMN)].some(([, column]) => row[column] === null)) return [];
  if (map.kind === 'column' && source.columns[map.text] === 'term') return [row[map.text] as Term];
  const spell = (column: string): string =>
    source.columns[column] === 'term' ? textOf(row[column] as Term) : String(row[column]);
  const escape = map.kind === 'template' && map.termType === 'IRI' ? iriSafe : String;
  const text = template.replace(COLUMN, (_, column: string) => escape(spell(column)));
  if (map.termType === 'IRI') return [`<${text}>`];
  if (map.termType === 'BlankNode') return [`_:x${Buffer.from(text).toString('hex')}`];
  const natural = map.kind === 'column' ? source.columns[map.text] : 'string';
  return [literal(text, map.datatype ?? `<${XSD}${natural}>`, map.language)];
}

/** What one row of a map's source gives its logical table. */
function logicalRows(world: World, { view }: TriplesMap, row: Row): Row[] {
  return view ? viewRows(view, row, view.join ? acceptedRows(sourceNamed(world, view.join.table)) : []) : [row];
}

function parentsOf(world: World, join: ParentJoin, row: Row): Term[] {
  const parent = world.maps.find((map) => map.name === join.map);
  if (!parent) throw new Error(`the scenario has no map ${join.map}`);
  const source = sourceNamed(world, parent.source);
  const matches = (other: Row): boolean =>
    join.on.every((columns) => row[columns.child] !== null && row[columns.child] === other[columns.parent]);
  const all = (): Row[] => acceptedRows(source).flatMap((other) => logicalRows(world, parent, other));
  const rows = join.on.length === 0 ? [row] : all().filter(matches);
  return rows.flatMap((other) => termsOf(parent.subject, source, other));
}

function applyMap(world: World, map: TriplesMap, source: Shape, row: Row): Triple[] {
  const triples: Triple[] = [];
  for (const subject of termsOf(map.subject, source, row)) {
    for (const name of map.classes) triples.push([subject, TYPE, name]);
    for (const { predicate, object } of map.pairs) {
      const values = object.kind === 'parent' ? parentsOf(world, object, row) : termsOf(object, source, row);
      for (const property of termsOf(predicate, source, row)) {
        for (const value of values) triples.push([subject, property, value]);
      }
    }
  }
  return triples;
}

export function triplesOf(world: World, source: Shape, row: Row): Triple[] {
  return world.maps
    .filter((map) => map.source === source.name)
    .flatMap((map) => logicalRows(world, map, row).flatMap((logical) => applyMap(world, map, source, logical)));
}

/** Each event has its own blank nodes. */
function graphOf(row: Row, event: string): Triple[] {
  const own = (term: Term): Term => (isBlank(term) ? `${term}_${event}` : term);
  return (row.graph as string).split('\n').map((line) => {
    const [subject, predicate, object] = line.split('\t');
    return [own(subject), predicate, own(object)];
  });
}

/** In order of time, then of arrival. */
export function eventsOf(world: World, stream: Source): Event[] {
  const events = acceptedRows(stream).map((row, index) => ({
    time: timeOf(row),
    triples: stream.format === 'trig' ? graphOf(row, stream.name + index) : triplesOf(world, stream, row),
  }));
  return events.sort((a, b) => a.time - b.time);
}
