// The one algebra. A language lowers a query to a plan over graph patterns; unfolding replaces the patterns with
// scans of streams and tables; the optimiser and the engine see only what is left.
//
// At each instant, a plan stands for a bag of rows with named, typed columns.

import type { Location } from '../values/errors.js';
import type { Column, Value, ValueType } from '../values/value.js';
import type { Source } from './catalog.js';
import type { ColumnRef, Constant, Expr } from './expr.js';
import type { StreamWindow } from './window.js';

export interface TriplePattern {
  readonly subject: ColumnRef | Constant;
  readonly predicate: ColumnRef | Constant;
  readonly object: ColumnRef | Constant;
}

/** The graph that a pattern is matched in: the union of these windows' graphs and, with `data`, the static data. */
export interface Scope {
  readonly windows: readonly StreamWindow[];
  readonly data: boolean;
}

/** A basic graph pattern, read under the ontology. Its columns are its variables. Unfolding removes it. */
export interface Pattern {
  readonly kind: 'pattern';
  readonly triples: readonly TriplePattern[];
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

/** The rows of all inputs. A column that an input lacks is null in its rows. */
export interface Union {
  readonly kind: 'union';
  readonly inputs: readonly Plan[];
}

export interface Distinct {
  readonly kind: 'distinct';
  readonly input: Plan;
}

export type AggregateFunction = 'count' | 'sum' | 'avg' | 'min' | 'max' | 'sample' | 'groupConcat';

/** An aggregate skips rows with a null argument. Unfolding adds SPARQL's rules for errors and for no rows. */
export interface AggregateCall {
  readonly name: string;
  readonly type: ValueType;
  readonly fn: AggregateFunction;
  /** None for COUNT(*). */
  readonly args: readonly Expr[];
  readonly distinct: boolean;
  readonly separator?: string;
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

export type Plan = Pattern | Scan | Values | Filter | Project | Join | Union | Distinct | Aggregate | Panes | Retain;

export type StreamOperator = 'rstream' | 'istream' | 'dstream';

/** What is made of a plan's rows. A variable that the plan lacks is unbound. */
export type Form =
  | { readonly kind: 'select'; readonly variables: readonly ColumnRef[] }
  /** A template's blank nodes are constants, made fresh for each solution. */
  | { readonly kind: 'construct'; readonly template: readonly TriplePattern[] };

/** What every language lowers to. */
export interface Query {
  readonly plan: Plan;
  readonly form: Form;
  readonly operator: StreamOperator;
  /** All that it declares, since each gives instants even if no pattern reads it. */
  readonly windows: readonly StreamWindow[];
  /** The name after REGISTER, without its namespace. */
  readonly alias?: string;
  /** To spell IRIs in messages as the query does. */
  readonly prefixes: Readonly<Record<string, string>>;
  /** Where a variable (by its column's name) or an IRI (as a term) is first written, for warnings. */
  readonly locate: (name: string) => Location | undefined;
}
