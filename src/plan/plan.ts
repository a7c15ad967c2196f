// The one algebra. A language lowers a query to a plan over graph patterns; unfolding replaces the patterns with
// scans of streams and tables; the optimiser and the engine see only what is left.
//
// At each instant, a plan stands for a bag of rows with named, typed columns.

import type { Location } from '../values/errors.js';
import type { Term } from '../values/term.js';
import type { Column, Value, ValueType } from '../values/value.js';
import type { Source } from './catalog.js';
import type { ColumnRef, Constant, Expr } from './expr.js';
import type { Monitoring } from './monitoring.js';
import type { Scope } from './scope.js';
import type { Lasting, Nearest, Numbered } from './temporal.js';
import type { StreamWindow } from './window.js';

/** A place in a triple pattern: a variable or a term. */
export type Slot = ColumnRef | Constant;

export interface TriplePattern {
  readonly subject: Slot;
  readonly predicate: Slot;
  readonly object: Slot;
}

export interface TimedTriple extends TriplePattern {
  /**
   * It matches in one state of its scope's windows, whichever the other triples do, and binds this to that state's time;
   * or in static data, and leaves this unbound. Rewriting removes it.
   */
  readonly time?: ColumnRef;
}

/** A basic graph pattern, read under the ontology. Its columns are its and its scope's variables. Unfolding removes it. */
export interface Pattern {
  readonly kind: 'pattern';
  readonly triples: readonly TimedTriple[];
  readonly scope: Scope;
}

export interface ScanColumn extends Column {
  /** Its name in the source. */
  readonly from: string;
}

/** The rows of a table, or of a stream that are in a window. Only a mapping scans a stream without a window. */
export interface Scan {
  readonly kind: 'scan';
  readonly source: Source;
  readonly window?: StreamWindow;
  readonly columns: readonly ScanColumn[];
}

export interface Values {
  readonly kind: 'values';
  readonly columns: readonly Column[];
  readonly rows: readonly (readonly Value[])[];
}

/** The rows for which a boolean condition is true. */
export interface Filter {
  readonly kind: 'filter';
  readonly input: Plan;
  readonly condition: Expr;
}

export interface Output {
  readonly name: string;
  readonly expr: Expr;
}

export interface Project {
  readonly kind: 'project';
  readonly input: Plan;
  readonly outputs: readonly Output[];
  /** A subquery's SELECT, which uses its variables even if nothing reads them, so they match only named things. */
  readonly selects?: boolean;
}

/**
 * Each row, once for each position in its arrays, with a column for each array's element there. A shorter array gives
 * null, and a null array counts as empty.
 */
export interface Unnest {
  readonly kind: 'unnest';
  readonly input: Plan;
  /** Each array, under the name of its element. */
  readonly arrays: readonly Output[];
  /** A column for the position, which counts from 1. */
  readonly position?: string;
  /** A row whose arrays are all empty is given once, with nulls. */
  readonly outer?: boolean;
}

/**
 * Every combination of one row from each input that meets the condition. Inputs may share variables, which must
 * then be compatible as in SPARQL. Unfolding turns that into conditions, and leaves no column shared.
 */
export interface Join {
  readonly kind: 'join';
  readonly inputs: readonly Plan[];
  readonly condition: Expr;
}

/** As a join of two, and also each left row that has no match, with nulls for the right. */
export interface Optional {
  readonly kind: 'optional';
  readonly inputs: readonly Plan[];
  readonly condition: Expr;
}

/** Each left row, with a boolean column that tells whether it would have a match in a join of the two. */
export interface Exists {
  readonly kind: 'exists';
  readonly inputs: readonly Plan[];
  readonly condition: Expr;
  readonly name: string;
}

/** SPARQL's MINUS of two inputs. Unfolding turns it into `exists`. */
export interface Minus {
  readonly kind: 'minus';
  readonly inputs: readonly Plan[];
}

/** The join, on one key, of inputs that are each taken as a set. It keeps no partial matches. */
export interface Star {
  readonly kind: 'star';
  readonly inputs: readonly Plan[];
  /** For each input, its columns of the key, which are never null. */
  readonly keys: readonly (readonly ColumnRef[])[];
}

/** The set of pairs that one or more of the input's rows, as edges, lead between. Its columns are just those named here. */
export interface Closure {
  readonly kind: 'closure';
  readonly input: Plan;
  readonly from: ColumnRef;
  readonly to: ColumnRef;
  /** A path stays among edges that agree on these. */
  readonly partition: readonly ColumnRef[];
  /** Only the pairs with this `from`. */
  readonly start?: Value;
}

/** Where all of `body` matches, all of `heads` hold. Predicates are constants, and the heads add no variable. */
export interface TripleRule {
  readonly body: readonly TriplePattern[];
  readonly heads: readonly TriplePattern[];
}

/**
 * The least set of triples that has the input's and is closed under the rules, which give none with a literal as its
 * subject. Its columns are just those named here.
 */
export interface Fixpoint {
  readonly kind: 'fixpoint';
  readonly input: Plan;
  /** Subject, predicate and object, as terms. */
  readonly triple: readonly [ColumnRef, ColumnRef, ColumnRef];
  /** A rule's body matches among triples that agree on these. */
  readonly partition: readonly ColumnRef[];
  readonly rules: readonly TripleRule[];
}

export interface SortKey {
  readonly expr: Expr;
  readonly descending: boolean;
}

/** Of each partition's rows in order, `count` after the first `offset`. Ties go by the values of all columns. */
export interface Limit {
  readonly kind: 'limit';
  readonly input: Plan;
  readonly partition: readonly ColumnRef[];
  readonly order: readonly SortKey[];
  readonly offset: number;
  /** May be Infinity. */
  readonly count: number;
}

/** One row, with the instant as an xsd:dateTime; or an edge of a window at that instant, null if it has none. */
export interface Clock {
  readonly kind: 'clock';
  readonly name: string;
  readonly of?: { readonly window: StreamWindow; readonly edge: 'start' | 'end' };
}

/** The rows of all inputs. A column that an input lacks is null in its rows. */
export interface Union {
  readonly kind: 'union';
  readonly inputs: readonly Plan[];
}

export interface Distinct {
  readonly kind: 'distinct';
  readonly input: Plan;
}

/**
 * Ontide's own aggregates. `percentile` takes a value and has a `fraction`; `correlation` takes two values; `first`,
 * `last`, `slope` and `integral` take a value and its time; the rest take a value.
 */
export type Statistic =
  | 'stddev'
  | 'stddevPop'
  | 'variance'
  | 'variancePop'
  | 'percentile'
  | 'correlation'
  | 'first'
  | 'last'
  | 'slope'
  | 'integral';

/**
 * Those that only SQL has. `collect` joins the arrays in its first argument, in the `order` of the others, which may be
 * null. `percentileDisc` gives one of its values. `topk` takes a value and its weight. The rest take y and x.
 */
export type SqlAggregateFunction =
  'collect' | 'percentileDisc' | 'topk' | 'covariance' | 'covariancePop' | 'regression';

export type AggregateFunction =
  'count' | 'sum' | 'avg' | 'min' | 'max' | 'sample' | 'groupConcat' | Statistic | SqlAggregateFunction;

export interface Direction {
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

/** Those whose results for parts of a group can be aggregated in turn. */
export const DIVISIBLE: ReadonlySet<AggregateFunction> = new Set(['count', 'sum', 'min', 'max']);

/** An aggregate skips rows with a null argument. Unfolding adds SPARQL's rules for errors and for no rows. */
export interface AggregateCall {
  readonly name: string;
  readonly type: ValueType;
  readonly fn: AggregateFunction;
  /** None for COUNT(*). */
  readonly args: readonly Expr[];
  readonly distinct: boolean;
  readonly separator?: string;
  /** From 0 to 1. */
  readonly fraction?: number;
  /** In place of `fraction`, for an array of percentiles. */
  readonly fractions?: readonly (number | null)[];
  /** Of the last arguments. */
  readonly order?: readonly Direction[];
  /** How many values `topk` gives. */
  readonly top?: number;
  /** It keeps a summary of bounded size, and estimates from that. Its rows are never retracted. */
  readonly sketch?: boolean;
}

/** A row for each group, with its keys and aggregates. */
export interface Aggregate {
  readonly kind: 'aggregate';
  readonly input: Plan;
  readonly keys: readonly ColumnRef[];
  readonly calls: readonly AggregateCall[];
  /** The query has no GROUP BY, so there is one row even when the input has none. */
  readonly total: boolean;
}

/**
 * Partial aggregates, over each stretch of rows that enter and leave a window together. It stands only under
 * `retain`, and may give several rows for a group, since it is the aggregate above that adds them up.
 */
export interface Panes {
  readonly kind: 'panes';
  readonly input: Plan;
  readonly keys: readonly ColumnRef[];
  readonly calls: readonly AggregateCall[];
}

/**
 * Where a window's state is kept. Below it, scans give rows only as they enter the window. It keeps what reaches it,
 * and retracts that when those rows leave.
 */
export interface Retain {
  readonly kind: 'retain';
  readonly input: Plan;
  readonly window: StreamWindow;
}

/** The rows of the second input, in which each `use` of this name stands for the first. That is worked out once. */
export interface Let {
  readonly kind: 'let';
  readonly name: string;
  readonly inputs: readonly Plan[];
}

/** The rows that a `let` above it names. Its columns are theirs, by place. */
export interface Use {
  readonly kind: 'use';
  readonly name: string;
  readonly columns: readonly Column[];
}

export type Plan =
  | Pattern
  | Scan
  | Values
  | Clock
  | Filter
  | Project
  | Unnest
  | Join
  | Optional
  | Exists
  | Minus
  | Star
  | Closure
  | Fixpoint
  | Nearest
  | Numbered
  | Lasting
  | Monitoring
  | Limit
  | Union
  | Distinct
  | Aggregate
  | Let
  | Use
  | Panes
  | Retain;

export type StreamOperator = 'rstream' | 'istream' | 'dstream';

/** By their keywords. */
export const STREAM_OPERATORS: ReadonlyMap<string, StreamOperator> = new Map([
  ['RSTREAM', 'rstream'],
  ['ISTREAM', 'istream'],
  ['DSTREAM', 'dstream'],
]);

/** What is made of a plan's rows. A variable that the plan lacks is unbound. */
export type Form =
  | { readonly kind: 'select'; readonly variables: readonly ColumnRef[] }
  | { readonly kind: 'ask' }
  /** A template's blank nodes are constants, made fresh for each solution. */
  | { readonly kind: 'construct'; readonly template: readonly TriplePattern[] };

/** What every language lowers to. */
export interface Query {
  readonly plan: Plan;
  readonly form: Form;
  readonly operator: StreamOperator;
  /** The order of a SELECT's rows, by columns of the plan, which may have some for this alone. */
  readonly order?: readonly SortKey[];
  /** Set for a view or a monitor, whose plan has scans in place of patterns, and so is neither rewritten nor unfolded. */
  readonly relational?: {
    /** The form's variables, from the plan's columns. */
    readonly outputs: readonly Output[];
    /** The views whose plans are part of this one. */
    readonly relations: readonly string[];
  };
  /** The graphs after FROM and FROM NAMED, which the project must have. */
  readonly dataset?: readonly Term[];
  /** All that it declares, since each gives instants even if no pattern reads it. */
  readonly windows: readonly StreamWindow[];
  /** The name after REGISTER, without its namespace. */
  readonly alias?: string;
  /** To spell IRIs in messages as the query does. */
  readonly prefixes: Readonly<Record<string, string>>;
  /** Where a variable (by its column's name), an IRI (as a term) or a window (by its key) is first written. */
  readonly locate: (name: string) => Location | undefined;
}
