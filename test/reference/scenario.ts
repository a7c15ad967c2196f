// A plain description of a project, its rows and one query. The reference evaluator reads nothing else, and nothing
// in this folder imports from src/.

/** A term in N-Triples, with numbers in their shortest spelling, so that equal terms are equal strings. */
export type Term = string;
export type Triple = readonly [subject: Term, predicate: Term, object: Term];

export type ColumnType = 'string' | 'integer' | 'decimal' | 'double';
export type Row = Readonly<Record<string, string | number | null>>;

export interface Source {
  readonly kind: 'stream' | 'table';
  readonly name: string;
  readonly format: 'csv' | 'ndjson';
  /** A stream's event time is its column `t`, in seconds. */
  readonly columns: Readonly<Record<string, ColumnType>>;
  readonly key?: readonly string[];
  /** In seconds. */
  readonly lateness?: number;
  /** In the order of the file. */
  readonly rows: readonly Row[];
}

export type TermMap =
  | { readonly kind: 'constant'; readonly term: Term }
  | {
      readonly kind: 'column' | 'template';
      /** The column's name, or the template. */
      readonly text: string;
      readonly termType: 'IRI' | 'BlankNode' | 'Literal';
      readonly language?: string;
      readonly datatype?: Term;
    };

export interface ParentJoin {
  readonly kind: 'parent';
  readonly map: string;
  readonly on: readonly { readonly child: string; readonly parent: string }[];
}

export interface TriplesMap {
  readonly name: string;
  readonly source: string;
  readonly subject: TermMap;
  readonly classes: readonly Term[];
  readonly pairs: readonly { readonly predicate: TermMap; readonly object: TermMap | ParentJoin }[];
}

/** `some` says that whatever has a value for `left` is a `right`; `someInverse`, whatever is such a value. */
export interface Axiom {
  readonly kind:
    | 'subClassOf'
    | 'equivalentClass'
    | 'subPropertyOf'
    | 'equivalentProperty'
    | 'inverseOf'
    | 'domain'
    | 'range'
    | 'some'
    | 'someInverse';
  readonly left: Term;
  readonly right: Term;
}

/** Lengths are in seconds. A window is closed on the left unless it says otherwise. */
export interface Window {
  readonly name: Term;
  readonly stream: string;
  readonly range: number;
  readonly step: number;
  readonly closed?: 'LEFT' | 'RIGHT' | 'BOTH';
}

/** `text` is plain SPARQL: a triple pattern, FILTER, BIND or VALUES. */
export type Pattern =
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'window'; readonly name: Term; readonly where: readonly Pattern[] }
  | { readonly kind: 'union'; readonly branches: readonly (readonly Pattern[])[] }
  | Select;

export interface Select {
  readonly kind: 'select';
  readonly distinct?: boolean;
  readonly columns: readonly { readonly variable: string; readonly expression?: string }[];
  readonly where: readonly Pattern[];
  /** Present, though perhaps empty, when the query aggregates. */
  readonly groupBy?: readonly string[];
  readonly having?: string;
}

export interface Construct {
  readonly kind: 'construct';
  /** Terms, variables with their `?`, and blank nodes. */
  readonly template: readonly Triple[];
  readonly where: readonly Pattern[];
}

export interface Query {
  readonly operator: 'RSTREAM' | 'ISTREAM' | 'DSTREAM';
  readonly windows: readonly Window[];
  readonly form: Select | Construct;
}

export interface World {
  readonly sources: readonly Source[];
  readonly maps: readonly TriplesMap[];
  readonly data: readonly Triple[];
  readonly axioms: readonly Axiom[];
}

export interface Scenario extends World {
  readonly query: Query;
}

/** Terms by variable, with its `?`. */
export type Solution = Readonly<Record<string, Term>>;

export interface Answer {
  /** In seconds. */
  readonly time: number;
  readonly solutions: readonly Solution[];
}
