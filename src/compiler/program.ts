// Takes a parsed query through rewriting, unfolding and optimising.

import { evaluate } from '../engine/dataflow.js';
import type { Program, Selections, Tables } from '../engine/program.js';
import { derivationsOf } from '../mapping/unfold/triple.js';
import type { Dataset, Unfolded } from '../mapping/unfold/unfold.js';
import { unfold } from '../mapping/unfold/unfold.js';
import type { Reasoner } from '../ontology/reasoner.js';
import type { ImpliedMatches } from '../ontology/rewrite/implied-matches.js';
import { rewrite } from '../ontology/rewrite/rewrite.js';
import { notNullColumns } from '../plan/analyses/not-null.js';
import { distinct, keep, project } from '../plan/build.js';
import type { Catalog } from '../plan/catalog.js';
import { call, columnsIn, namesIn } from '../plan/expr.js';
import { Names } from '../plan/names.js';
import { makeRunnable } from '../plan/optimise.js';
import { inline } from '../plan/passes/inline.js';
import type { Output, Plan, Query } from '../plan/plan.js';
import { EVENT } from '../plan/scope.js';
import { simplify } from '../plan/simplify.js';
import type { Selection } from '../plan/window.js';
import { windowKey } from '../plan/window.js';
import { pushDown } from '../sql/write/index.js';
import { USUAL_LIMITS } from '../values/limits.js';
import { checkCounted, checkSelection, feedingOf } from './lasting.js';
import { rewriteOrder } from './order/order.js';
import type { Solutions } from './solutions.js';

export interface Context extends Dataset {
  readonly catalog: Catalog;
  readonly reasoner: Reasoner;
  readonly tables: Tables;
  readonly optimise: (plan: Plan) => Plan;
}

export interface Lowered {
  readonly rewritten: Plan;
  /** A match may go on from an implied individual to another thing. */
  readonly goesOnward: boolean;
  readonly unfolded: Unfolded;
  readonly program: Program;
}

function rewritten(plan: Plan, variables: readonly string[], { reasoner, mappings, catalog }: Context): ImpliedMatches {
  return rewrite(
    plan,
    variables,
    reasoner,
    (triple, scope) => derivationsOf(triple, scope, mappings, new Names()).length > 0,
    mappings.equality,
    catalog,
  );
}

/** The set of matching events, each with the columns that tell its partitions apart. */
function selectionPlan({ plan, partition }: Selection, context: Context): ImpliedMatches {
  const variables = [EVENT, ...partition].map(({ name }) => name);
  const matches = rewritten(plan, variables, context);
  const unfolded = unfold(matches.plan, variables, context);
  checkSelection(unfolded.plan);
  const [event, ...keys] = unfolded.outputs;
  const parts = columnsIn(...keys.map(({ expr }) => expr));
  return { ...matches, plan: context.optimise(distinct(project(unfolded.plan, [event, ...keep(parts)]))) };
}

/** A query over the rows of streams and tables. `terms` are what its sort keys read. */
interface OverRows extends Omit<Lowered, 'program'> {
  readonly terms: readonly Output[];
  readonly selections: Selections;
}

function throughMappings({ windows }: Query, solutions: Solutions, context: Context): OverRows {
  const { variables, used = variables, order = [] } = solutions;
  const sortedBy = namesIn(...order.map(({ expr }) => expr));
  const read = [...used, ...sortedBy];
  const ordered = context.optimise === makeRunnable ? solutions.plan : rewriteOrder(solutions.plan, read);
  const matches = rewritten(ordered, read, context);
  const selections = windows.flatMap((of) =>
    of.window.selection ? [{ key: windowKey(of), ...selectionPlan(of.window.selection, context) }] : [],
  );
  const { plan, outputs: terms } = unfold(matches.plan, [...new Set([...variables, ...sortedBy])], context);
  return {
    rewritten: matches.plan,
    goesOnward: [matches, ...selections].some((each) => each.goesOnward),
    unfolded: { plan, outputs: terms.slice(0, variables.length) },
    terms,
    selections: new Map(selections.map((selection) => [selection.key, selection.plan])),
  };
}

function asWritten({ plan, windows }: Query, outputs: readonly Output[], context: Context): OverRows {
  const selections = windows.flatMap((of) =>
    of.window.selection ? [[windowKey(of), context.optimise(of.window.selection.plan)] as const] : [],
  );
  return {
    rewritten: plan,
    goesOnward: false,
    unfolded: { plan, outputs },
    terms: [],
    selections: new Map(selections),
  };
}

export function lower(name: string, query: Query, solutions: Solutions, context: Context): Lowered {
  const { form, operator, windows, relational } = query;
  const { order = [] } = solutions;
  const { tick, sources, limits = USUAL_LIMITS } = context.catalog;
  const { terms, selections, ...stages } = relational
    ? asWritten(query, relational.outputs, context)
    : throughMappings(query, solutions, context);
  const { plan, outputs } = stages.unfolded;
  const template = form.kind === 'construct' ? form.template : undefined;
  const runnable = pushDown(context.optimise(plan), (part) => evaluate(part, context.tables, tick));
  checkCounted(runnable);
  const feeding = feedingOf(query.plan, runnable);
  const streams = new Set([...windows, ...feeding].map(({ stream }) => stream));
  const program: Program = {
    name,
    plan: runnable,
    operator,
    outputs: template ? outputs.map((output) => ({ ...output, expr: call('term', output.expr) })) : outputs,
    order: order.map((key) => ({ ...key, expr: simplify(inline(key.expr, terms), notNullColumns(plan)) })),
    template,
    windows,
    feeding,
    selections,
    derived: sources.filter((s) => s.derived && streams.has(s.name)).map((s) => s.name),
    tables: context.tables,
    tick,
    limits,
  };
  return { ...stages, program };
}
