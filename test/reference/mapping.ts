// R2RML, one row at a time.

import { acceptedRows } from './rows.js';
import type { ParentJoin, Row, Source, Term, TermMap, Triple, World } from './scenario.js';
import { TYPE, XSD, literal } from './terms.js';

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
function termsOf(map: TermMap, source: Source, row: Row): Term[] {
  if (map.kind === 'constant') return [map.term];
  const template = map.kind === 'column' ? `{${map.text}}` : map.text;
  if ([...template.matchAll(COLUMN)].some(([, column]) => row[column] === null)) return [];
  const escape = map.kind === 'template' && map.termType === 'IRI' ? iriSafe : String;
  const text = template.replace(COLUMN, (_, column: string) => escape(String(row[column])));
  if (map.termType === 'IRI') return [`<${text}>`];
  if (map.termType === 'BlankNode') return [`_:x${Buffer.from(text).toString('hex')}`];
  const natural = map.kind === 'column' ? source.columns[map.text] : 'string';
  return [literal(text, map.datatype ?? `<${XSD}${natural}>`, map.language)];
}

function parentsOf(world: World, join: ParentJoin, row: Row): Term[] {
  const parent = world.maps.find((map) => map.name === join.map);
  if (!parent) throw new Error(`the scenario has no map ${join.map}`);
  const source = sourceNamed(world, parent.source);
  const matches = (other: Row): boolean =>
    join.on.every((columns) => row[columns.child] !== null && row[columns.child] === other[columns.parent]);
  const rows = join.on.length === 0 ? [row] : acceptedRows(source).filter(matches);
  return rows.flatMap((other) => termsOf(parent.subject, source, other));
}

export function triplesOf(world: World, source: Source, row: Row): Triple[] {
  const triples: Triple[] = [];
  for (const map of world.maps.filter((candidate) => candidate.source === source.name)) {
    for (const subject of termsOf(map.subject, source, row)) {
      for (const name of map.classes) triples.push([subject, TYPE, name]);
      for (const { predicate, object } of map.pairs) {
        const values = object.kind === 'parent' ? parentsOf(world, object, row) : termsOf(object, source, row);
        for (const property of termsOf(predicate, source, row)) {
          for (const value of values) triples.push([subject, property, value]);
        }
      }
    }
  }
  return triples;
}
