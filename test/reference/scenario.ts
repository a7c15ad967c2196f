// A plain description of a project, its rows and one query. The reference evaluator reads nothing else, and nothing
// in this folder imports from src/.

/** A term in N-Triples, with numbers in their shortest spelling, so that equal terms are equal strings. */
export type Term = string;
export type Triple = readonly [subject: Term, predicate: Term, object: Term];

/** Times are whole microseconds, and lengths are seconds, unless stated. */
export const SECOND = 1_000_000;

/** Only the output of a SELECT has columns of terms. */
export type ColumnType = 'string' | 'integer' | 'decimal' | 'double' | 'term';
export type Cell = string | number | null;
export type Row = Readonly<Record<string, Cell>>;

export interface Source {
  readonly kind: 'stream' | 'table';
  readonly name: string;
  /** A row of an RDF stream has the column `graph`, with one triple a line and a tab between terms. */
  readonly format: 'csv' | 'ndjson' | 'trig';
  /** A stream's event time is its column `t`, in seconds. */
  readonly columns: Readonly<Record<string, ColumnType>>;
  readonly key?: readonly string[];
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

/** An SQL query over a map's source, `r`, with the same columns. Its expressions are those that sql.ts lists. */
export interface View {
  /** Expressions in place of some of the columns. */
  readonly computed: Readonly<Record<string, string>>;
  /** A table, called `o`. */
  readonly join?: { readonly kind: 'JOIN' | 'LEFT JOIN'; readonly table: string; readonly on: string };
  readonly where?: string;
}

export interface TriplesMap {
  readonly name: string;
  readonly source: string;
  readonly view?: View;
  readonly subject: TermMap;
  readonly classes: readonly Term[];
  readonly pairs: readonly { readonly predicate: TermMap; readonly object: TermMap | ParentJoin }[];
}

/** A property, or with `^` before it, its inverse. */
export type Role = string;

export type ClassExpression =
  | Term
  /** The filler may also be owl:Thing, rdfs:Literal or a datatype. */
  | { readonly kind: 'some'; readonly role: Role; readonly filler: ClassExpression }
  | { readonly kind: 'value'; readonly role: Role; readonly value: Term }
  | { readonly kind: 'and' | 'or'; readonly parts: readonly ClassExpression[] }
  | Threshold
  | TemporalClass;

export type Limit = 'above' | 'below' | 'atLeast' | 'atMost';

export interface Threshold {
  readonly kind: 'threshold';
  readonly role: Role;
  readonly limits: readonly (readonly [Limit, Term])[];
  /** Written as a restriction of xsd:integer. */
  readonly isOfIntegers?: boolean;
}

export type TemporalClass =
  | { readonly kind: 'was' | 'hasBeen'; readonly parts: readonly [ClassExpression]; readonly length: number }
  | { readonly kind: 'from'; readonly parts: readonly [from: ClassExpression, until: ClassExpression] };

export type Axiom =
  | { readonly kind: 'subClassOf' | 'equivalentClass'; readonly left: ClassExpression; readonly right: ClassExpression }
  | { readonly kind: 'subPropertyOf' | 'equivalentProperty' | 'inverseOf'; readonly left: Term; readonly right: Role }
  | { readonly kind: 'domain' | 'range'; readonly left: Term; readonly right: ClassExpression }
  | { readonly kind: 'Symmetric' | 'Transitive' | 'Reflexive'; readonly property: Term }
  | { readonly kind: 'RigidClass' | 'RigidProperty'; readonly term: Term }
  | { readonly kind: 'chain'; readonly roles: readonly Role[]; readonly property: Term };

export type Extent =
  | { readonly kind: 'now' | 'unbounded' }
  /** From `range + lag` before the instant to `lag` before it. */
  | { readonly kind: 'sliding'; readonly range: number; readonly lag?: number }
  /** With no `to`, up to the instant. */
  | { readonly kind: 'fixed'; readonly from: number; readonly to?: number };

export interface Window {
  readonly name: Term;
  readonly stream: string;
  readonly extent: Extent;
  readonly step?: number;
  readonly closed?: 'LEFT' | 'RIGHT' | 'BOTH';
  readonly origin?: number;
  /** The range, lag and step then count these units. */
  readonly calendar?: { readonly unit: 'days' | 'months'; readonly zone: string };
  readonly rows?: number;
  readonly partitionBy?: Term;
  readonly where?: readonly Pattern[];
}

export type Pattern =
  /** Terms, variables with their `?`, and blank nodes. A predicate may be a path. */
  | { readonly kind: 'triples'; readonly triples: readonly Triple[] }
  /** Plain SPARQL, such as BIND or VALUES. */
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'filter'; readonly condition: string }
  /** `name` follows the keyword: a window's name, a graph's name or a variable. */
  | { readonly kind: 'WINDOW' | 'GRAPH' | 'AT'; readonly name: string; readonly where: readonly Pattern[] }
  | { readonly kind: 'OPTIONAL' | 'MINUS'; readonly where: readonly Pattern[] }
  /** `sparql` is a FILTER or a BIND in which `EXISTS {}` stands for the test of `where`. */
  | { readonly kind: 'exists'; readonly sparql: string; readonly where: readonly Pattern[] }
  | { readonly kind: 'union'; readonly branches: readonly (readonly Pattern[])[] }
  | Select
  | Holds;

export interface Holds {
  readonly kind: 'HOLDS';
  readonly on?: string;
  readonly where: readonly Pattern[];
  readonly until?: {
    readonly on?: string;
    readonly where: readonly Pattern[];
    /** A filter, which also sees the fact's variables. */
    readonly test?: readonly [left: string, operator: '<' | '>' | '!=', right: string];
  };
  readonly length?: number;
}

export interface Select {
  readonly kind: 'select';
  readonly distinct?: boolean;
  /** Written `SELECT *`. The columns are then all the variables in scope. */
  readonly isStar?: boolean;
  readonly columns: readonly { readonly variable: string; readonly expression?: string }[];
  readonly where: readonly Pattern[];
  /** Present, though perhaps empty, when the query aggregates. */
  readonly groupBy?: readonly string[];
  readonly having?: string;
  readonly orderBy?: readonly { readonly variable: string; readonly direction: 'ASC' | 'DESC' }[];
  readonly limit?: number;
  readonly offset?: number;
}

export interface Ask {
  readonly kind: 'ask';
  readonly where: readonly Pattern[];
}

export interface Construct {
  readonly kind: 'construct';
  /** Terms, variables with their `?`, and blank nodes. */
  readonly template: readonly Triple[];
  readonly where: readonly Pattern[];
}

/** What a query reads, and when it speaks. */
export interface QueryHead {
  readonly operator: 'RSTREAM' | 'ISTREAM' | 'DSTREAM';
  readonly windows: readonly Window[];
  /** As in C-SPARQL, the default graph is the union of the windows and the static data. */
  readonly oneGraph?: boolean;
  /** FROM and FROM NAMED. */
  readonly dataset?: { readonly from: readonly Term[]; readonly named: readonly Term[] };
}

export interface Query extends QueryHead {
  readonly form: Select | Construct | Ask;
}

/** The name of the upstream query, and so of its stream. */
export const UPSTREAM = 'up';

/** The ontology and the static data after a change, and how far each stream had come when it was made. */
export interface Revision extends Pick<World, 'axioms' | 'data'> {
  readonly watermarks: Readonly<Record<string, number>>;
}

export interface World {
  readonly sources: readonly Source[];
  readonly maps: readonly TriplesMap[];
  readonly data: readonly Triple[];
  readonly graphs: readonly { readonly name: Term; readonly triples: readonly Triple[] }[];
  readonly axioms: readonly Axiom[];
  /** Keeps the axioms beyond OWL 2 QL away from implied individuals, which gives the least that Ontide may answer. */
  readonly infersAmongNamed?: boolean;
  readonly upstream?: Query;
  readonly revisions?: readonly Revision[];
}

export interface Scenario extends World {
  readonly query: Query;
}

/** Terms by variable, with its `?`. */
export type Solution = Readonly<Record<string, Term>>;

export interface Answer {
  readonly time: number;
  readonly solutions: readonly Solution[];
}

export interface Event {
  readonly time: number;
  readonly triples: readonly Triple[];
}
