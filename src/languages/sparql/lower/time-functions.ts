// The functions that read time: NOW, the edges of a window, and C-SPARQL's timestamp.

import type * as Tree from 'sparqljs';
import { namesOf } from '../../../plan/columns.js';
import type { ColumnRef, Expr } from '../../../plan/expr.js';
import { and, call, columnsIn, exprKey, isNull, termConstant, UNBOUND } from '../../../plan/expr.js';
import type { Clock, Plan } from '../../../plan/plan.js';
import type { Scope } from '../../../plan/scope.js';
import { inputsOf } from '../../../plan/walk.js';
import type { StreamWindow } from '../../../plan/window.js';
import { choices } from '../../../values/suggest.js';
import { literal } from '../../../values/term.js';
import { XSD } from '../../../values/vocabulary.js';
import type { Context } from './context.js';
import { windowScope } from './dataset.js';
import type { Solutions } from './solutions.js';

const EPOCH = termConstant(literal('1970-01-01T00:00:00Z', `${XSD}dateTime`));
const MILLISECOND = termConstant(literal('PT0.001S', `${XSD}dayTimeDuration`));

function windowArgument(node: Tree.FunctionCallExpression, { syntax, dataset }: Context): StreamWindow {
  const { text } = syntax.tokenOf(node);
  const [name, ...extra] = node.args as (Partial<Tree.Term> | undefined)[];
  if (extra.length > 0 || (name && name.termType !== 'NamedNode')) {
    throw syntax.fault(node, 'invalid', `${text} takes the name of a window`);
  }
  const iri = name && syntax.iriOf(name as Tree.IriTerm);
  const { windows } = windowScope(dataset.windows.filter((declared) => (iri ?? declared.iri) === declared.iri));
  if (windows.length === 1) return windows[0];

  const written = name ? syntax.tokenOf(name).text : '';
  const known = dataset.windows.map((declared) => declared.name.text);
  const hint = choices('This query declares', written, known);
  if (name && windows.length === 0) throw syntax.fault(name, 'unknown', `unknown window ${written}`, hint);
  throw syntax.fault(node, 'invalid', `${text} needs the name of one window`, hint);
}

/** What a clock is to read: the instant, or an edge of the window that the call names. */
export function clockOf(
  node: Tree.Expression,
  edge: 'start' | 'end' | undefined,
  scope: Scope,
  context: Context,
): Clock['of'] {
  const { syntax } = context;
  if (scope.event) {
    const message = `${syntax.tokenOf(node).text}() in a window's WHERE is not supported`;
    throw syntax.fault(node, 'unsupported', message, "An event is let in as it comes. Filter in the query's WHERE.");
  }
  if (!edge) return undefined;
  const window = windowArgument(node as Tree.FunctionCallExpression, context);
  context.windowsRead.add(window);
  return { window, edge };
}

interface Match {
  readonly parts: readonly Expr[];
  readonly windows: readonly StreamWindow[];
}

/** The triple patterns over windows whose variables all reach the top of the plan. */
function matchesIn(plan: Plan): Match[] {
  if (plan.kind === 'pattern') {
    const { windows } = plan.scope;
    if (windows.length === 0) return [];
    return plan.triples.map(({ subject, predicate, object }) => ({ parts: [subject, predicate, object], windows }));
  }
  const inputs = plan.kind === 'exists' || plan.kind === 'minus' ? plan.inputs.slice(0, 1) : inputsOf(plan);
  const names = namesOf(plan);
  return inputs.flatMap(matchesIn).filter(({ parts }) => columnsIn(...parts).every(({ name }) => names.has(name)));
}

/** Joins the time of the triple's latest state, which is unbound if the windows lack the triple. */
function joinLatest({ parts, windows }: Match, solutions: Solutions): ColumnRef {
  const { context } = solutions;
  const slots = parts.map((part) => (part.kind === 'constant' && part.type === 'term' ? part : context.helper()));
  const [subject, predicate, object] = slots;
  const state = context.helper('time');
  const latest = context.helper('latest');
  const times: Plan = {
    kind: 'aggregate',
    input: { kind: 'pattern', triples: [{ subject, predicate, object }], scope: { windows, data: false, state } },
    keys: columnsIn(...slots),
    calls: [{ name: latest.name, type: 'term', fn: 'max', args: [state], distinct: false }],
    total: false,
  };
  const same = slots.flatMap((slot, i) => (slot === parts[i] ? [] : [call('sameTerm', slot, parts[i])]));
  solutions.optional(times, and(same));
  return latest;
}

/** The latest time of a triple, or of the triples that bound a variable, in whole milliseconds. */
export function lowerTimestamp(node: Tree.Expression, args: readonly Expr[], solutions: Solutions): Expr {
  const { context, scope } = solutions;
  const { syntax, dataset } = context;
  const { windows } = scope.windows.length > 0 ? scope : windowScope(dataset.windows);
  if (windows.length === 0) throw syntax.fault(node, 'invalid', 'timestamp needs a query that reads a stream');
  if (args.some(isNull)) return UNBOUND;

  const binds = ({ parts }: Match): boolean =>
    parts.some((part) => part.kind === 'column' && exprKey(part) === exprKey(args[0]));
  const matches = args.length === 1 ? matchesIn(solutions.plan).filter(binds) : [{ parts: args, windows }];
  if (matches.length === 0) {
    const hint = 'After grouping, put it inside an aggregate: MAX(timestamp(?x)).';
    throw syntax.fault(node, 'invalid', "timestamp takes a variable that a stream's triple pattern binds here", hint);
  }
  const times = matches.map((match) => {
    context.countLayer(node);
    return joinLatest(match, solutions);
  });
  const latest = times.reduce((a, b) => solutions.compute(call('coalesce', call('if', call('>', a, b), a, b), a, b)));
  return call(`${XSD}integer`, call('floor', call('/', call('-', latest, EPOCH), MILLISECOND)));
}
