// What the parts of lowering share: the names in reach, and the rows that a query has come to.

import type { Warnings } from '../../languages/syntax/warnings.js';
import type { Locate } from '../../languages/syntax/scanner.js';
import { streamScans } from '../../plan/analyses/streams.js';
import type { Catalog, Source } from '../../plan/catalog.js';
import type { Expr } from '../../plan/expr.js';
import type { Names } from '../../plan/names.js';
import type { Plan } from '../../plan/plan.js';
import type { ErrorCode, SourceText } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import type { ViewBody } from '../parse/script.js';
import type { Definition, Name, Placed, Query } from '../parse/tree.js';

export interface Named {
  readonly name: string;
  /** Only this spelling stands for it in quotes. */
  readonly quoted: boolean;
}

/** An expression, with the place to blame for it. */
export interface Operand extends Placed {
  readonly expr: Expr;
}

/** A column as SQL sees it. */
export interface Field extends Named, Operand {
  /** `*` and NATURAL leave it out. */
  readonly isHidden?: boolean;
}

export interface ScopeTable extends Named {
  readonly fields: readonly Field[];
}

/** What a FROM clause brings into reach. */
export interface Scope {
  readonly tables: readonly ScopeTable[];
  /** What `*` stands for, and where a name without a table is looked for. */
  readonly fields: readonly Field[];
}

/** A query's rows. Its fields are expressions over the plan, which is projected only when that is needed. */
export interface Relation {
  readonly plan: Plan;
  readonly fields: readonly Field[];
  /** Conditions on the rows that also read the enclosing query's row, and so are left for it to apply. */
  readonly correlation?: readonly Expr[];
}

/** A query that WITH names. */
export interface View extends Named {
  readonly definition: Definition;
  readonly context: Context;
}

/** What a view has and a mapping lacks. */
export interface Continuous {
  readonly source: SourceText;
  readonly body: ViewBody;
  readonly warnings: Warnings;
  /** The source with its columns, which another view's output may not have yet. */
  readonly settle: (source: Source, at: Name) => Source;
  /** What a view that is a relation holds at each instant. */
  readonly contentOf: (view: Source, at: Name) => Relation;
  /** Notes where a stream is named, for later messages. */
  readonly mention: (name: string, at: Placed) => void;
}

export interface Context {
  /** Set in a view, where each scan of a stream has a window. */
  readonly continuous?: Continuous;
  readonly catalog: Catalog;
  readonly locate: Locate;
  readonly names: Names;
  /** Innermost first. */
  readonly scopes: readonly Scope[];
  /** Innermost first. */
  readonly views: readonly View[];
  /** Lowers a query within this one, with fresh columns each time. `asSet` if duplicates make no difference. */
  readonly lower: (query: Query, context: Context, asSet: boolean) => Relation;
}

export function fault(context: Context, code: ErrorCode, message: string, at: Placed, hint?: string): OntideError {
  return new OntideError(code, message, context.locate(at.offset), hint);
}

/** A mapping turns each row of a stream into triples as it comes, so nothing in it may look at a second row. */
export function refuseOverStream(context: Context, plan: Plan, feature: string, at: Placed, advice?: string): void {
  const stream = streamScans(plan).at(0)?.source.name;
  if (stream === undefined || context.continuous) return;
  const reason = 'A mapping reads a stream one row at a time, with no window.';
  const hint = `${reason} ${advice ?? 'Map the rows as they are, and do this in a query.'}`;
  throw fault(context, 'unsupported', `${feature} is not supported over the stream ${stream}`, at, hint);
}

/** Whether this is the SQL of a view, and not that of a mapping. */
export function isView(context: Context): boolean {
  return context.continuous !== undefined;
}
