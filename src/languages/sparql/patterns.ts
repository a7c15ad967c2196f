// Lowers a query's graph patterns, each in the scope of the window around it.

import type * as Tree from 'sparqljs';
import { union } from '../../plan/build.js';
import type { Plan } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import { choices } from '../../values/suggest.js';
import type { Context } from './context.js';
import type { Modified } from './modifiers.js';
import { lowerModifiers, lowerValues } from './modifiers.js';
import { Solutions } from './solutions.js';
import type { DeclaredWindow } from './stream-clauses.js';
import { lowerTriples } from './triples.js';

const STATIC_DATA: Scope = { windows: [], data: true };

function windowNamed(name: Tree.IriTerm | Tree.VariableTerm, { syntax, windows }: Context): DeclaredWindow {
  if (name.termType === 'Variable') throw syntax.fault(name, 'unsupported', 'WINDOW with a variable is not supported');
  const declared = windows.get(syntax.iriOf(name));
  if (declared) return declared;
  const { text } = syntax.tokenOf(name);
  const known = [...windows.values()].map((each) => each.name.text);
  const hint =
    known.length > 0
      ? choices('This query declares', text, known)
      : `Declare it before WHERE: FROM NAMED WINDOW ${text} ON <stream> [RANGE PT1M STEP PT10S].`;
  throw syntax.fault(name, 'unknown', `unknown window ${text}`, hint);
}

/** Outside any WINDOW, `window` is undefined. */
function lowerGroup(patterns: readonly Tree.Pattern[], window: DeclaredWindow | undefined, context: Context): Plan {
  const solutions = new Solutions(context);
  const filters: Tree.Expression[] = [];
  let triples: Tree.Triple[] = [];

  const endTriples = (): void => {
    if (triples.length === 0) return;
    if (window) context.windowsRead.add(window);
    const scope = window ? { windows: [window.window], data: false } : STATIC_DATA;
    for (const part of lowerTriples(triples, scope, context)) solutions.join(part);
    triples = [];
  };

  for (const pattern of patterns) {
    if (pattern.type === 'bgp') {
      triples = triples.concat(pattern.triples);
    } else if (pattern.type === 'filter') {
      filters.push(pattern.expression);
    } else {
      endTriples();
      if (pattern.type === 'bind') solutions.bind(pattern.variable, solutions.lower(pattern.expression, 'BIND'));
      else solutions.join(lowerOperand(pattern, window, context));
    }
  }
  endTriples();
  solutions.filter(filters.map((condition) => solutions.lower(condition, 'FILTER')));
  return solutions.plan;
}

/** A pattern that is joined with the rest of its group. */
function lowerOperand(pattern: Tree.Pattern, window: DeclaredWindow | undefined, context: Context): Plan {
  switch (pattern.type) {
    case 'group':
      return lowerGroup(pattern.patterns, window, context);
    case 'graph':
      return lowerGroup(pattern.patterns, windowNamed(pattern.name, context), context);
    case 'union':
      // A branch with one member comes without its group.
      return union(pattern.patterns.map((branch) => lowerGroup([branch], window, context)));
    case 'values':
      return lowerValues(pattern.values, context.syntax);
    case 'query':
      return lowerQuery(pattern, context, window);
    default:
      throw new Error(`no lowering for a pattern of type ${pattern.type}`);
  }
}

export function lowerQuery(
  query: Modified & Pick<Tree.Query, 'where'>,
  context: Context,
  window?: DeclaredWindow,
): Plan {
  return lowerModifiers(query, lowerGroup(query.where ?? [], window, context), context);
}
