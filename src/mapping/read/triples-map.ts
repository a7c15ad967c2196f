// What R2RML, RML and Ontop's format have in common: each is read into triples maps, whose names are not yet looked up.

import type { Location } from '../../values/errors.js';
import type { Head, Term, TermKind } from '../../values/term.js';

/** A name in a mapping, and where it is written. */
export interface Reference {
  readonly name: string;
  readonly location: Location;
}

/** How a value is had from a row. */
export type ValueMap = { readonly location: Location } & (
  | { readonly kind: 'constant'; readonly term: Term }
  | { readonly kind: 'reference'; readonly name: string }
  /** There is one more text than there are names. */
  | { readonly kind: 'template'; readonly texts: readonly string[]; readonly names: readonly string[] }
  /** Differs from row to row, and from every other label's. */
  | { readonly kind: 'row'; readonly label: string }
);

export interface TermMap {
  readonly value: ValueMap;
  readonly kind: TermKind;
  /** The mapping leaves the kind open, so a value that is an RDF term already may stay what it is. */
  readonly keepsTerms?: boolean;
  /** What an IRI's template percent-encodes, where it is not what an IRI cannot have. */
  readonly encoding?: 'uri' | 'none';
  /** A literal's datatype or language, where it is the same for every row. */
  readonly head?: Head;
  readonly datatype?: TermMap;
  readonly language?: ValueMap;
  readonly base?: string;
}

/** RML's logical source: a file, or a stream or table of the project. */
export interface LogicalSource extends Reference {
  readonly kind: 'source';
  /** The name of the mapping file. */
  readonly mapping: string;
  /** What a relative path starts from. */
  readonly root: 'mapping' | 'project';
  readonly format?: 'csv' | 'json';
  readonly iterator?: Reference;
  readonly delimiter?: string;
  /** The values that count as missing. */
  readonly nulls: readonly string[];
  /** The old vocabulary takes every value of a JSON file as a string, and an array as its members. */
  readonly legacy: boolean;
}

export interface SqlQuery {
  readonly kind: 'query';
  readonly text: string;
  readonly locate: (offset: number) => Location;
}

export type LogicalTable = (Reference & { readonly kind: 'name' }) | SqlQuery | LogicalSource;

export interface JoinCondition {
  readonly child: ValueMap;
  readonly parent: ValueMap;
  readonly location: Location;
}

/** The subjects of another map's rows, as objects. */
export interface ParentMap {
  readonly kind: 'parent';
  readonly table: LogicalTable;
  readonly subject: TermMap;
  readonly conditions: readonly JoinCondition[];
  readonly location: Location;
}

export interface TripleMap {
  readonly subject: TermMap;
  readonly predicate: TermMap;
  readonly object: TermMap | ParentMap;
  /** None stands for the default graph. */
  readonly graphs: readonly TermMap[];
  /** Where its subject is defined. */
  readonly location: Location;
}

export interface TriplesMap {
  /** As its file spells it. */
  readonly name?: string;
  readonly table: LogicalTable;
  readonly triples: readonly TripleMap[];
}

function referencesOfValue(value: ValueMap): Reference[] {
  const { location } = value;
  if (value.kind === 'template') return value.names.map((name) => ({ name, location }));
  return value.kind === 'reference' ? [{ name: value.name, location }] : [];
}

function referencesOfTerm({ value, datatype, language }: TermMap): Reference[] {
  return [value, datatype?.value, language].flatMap((part) => (part ? referencesOfValue(part) : []));
}

/** Every logical source, with all that the maps read of it. */
export function logicalSourcesOf(maps: readonly TriplesMap[]): Map<LogicalSource, Reference[]> {
  const found = new Map<LogicalSource, Reference[]>();
  const add = (table: LogicalTable, references: readonly Reference[]): void => {
    if (table.kind === 'source') found.set(table, [...(found.get(table) ?? []), ...references]);
  };
  for (const { table, triples } of maps) {
    add(table, []);
    for (const { subject, predicate, object, graphs } of triples) {
      add(table, [subject, predicate, ...graphs].flatMap(referencesOfTerm));
      if (object.kind !== 'parent') {
        add(table, referencesOfTerm(object));
        continue;
      }
      add(object.table, referencesOfTerm(object.subject));
      for (const { child, parent } of object.conditions) {
        add(table, referencesOfValue(child));
        add(object.table, referencesOfValue(parent));
      }
    }
  }
  return found;
}
