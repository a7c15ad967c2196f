// Lowers the blocks that change where patterns are matched: WINDOW, STREAM, GRAPH and AT.

import type * as Tree from 'sparqljs';
import { extend, join, project, union } from '../../../plan/build.js';
import type { ColumnRef, Constant } from '../../../plan/expr.js';
import { termConstant } from '../../../plan/expr.js';
import type { Plan } from '../../../plan/plan.js';
import type { Scope } from '../../../plan/scope.js';
import { fromTerm, toTerm } from '../../../values/lexical.js';
import { choices } from '../../../values/suggest.js';
import type { Term } from '../../../values/term.js';
import { iri, literal } from '../../../values/term.js';
import { XSD } from '../../../values/vocabulary.js';
import { fault, unsupported } from '../syntax/cursor.js';
import { stringOf } from '../syntax/names.js';
import type { Context } from './context.js';
import type { DeclaredWindow } from './dataset.js';
import { findStream, isNameOf, windowScope } from './dataset.js';
import { timeVariable } from './intervals.js';
import type { Place } from './place.js';
import { domainOf } from './place.js';
import { equate } from './solutions.js';
import { isVariable } from './variables.js';

/** Lowers the block's group in a scope. */
type Body = (scope: Scope) => Plan;

/** The group's solutions in each of these windows, with the variable bound to the window's name. */
function inEach(windows: readonly DeclaredWindow[], name: string, body: Body, context: Context): Plan[] {
  return [...new Set(windows.map((declared) => declared.iri))].map((value) => {
    const helper = context.helper('window');
    const plan = body(windowScope(windows.filter((declared) => declared.iri === value)));
    return equate(extend(plan, [{ name: helper.name, expr: termConstant(iri(value)) }]), name, helper);
  });
}

function lowerWindowBlock({ name }: Tree.GraphPattern, body: Body, context: Context): Plan {
  const { syntax, dataset } = context;
  const windows = dataset.windows.filter(({ kind }) => kind === 'window');
  if (isVariable(name) && windows.length > 0) return union(inEach(windows, syntax.nameOf(name), body, context));
  const declared = !isVariable(name) && windows.find((each) => each.iri === syntax.iriOf(name));
  if (declared) return body(windowScope([declared]));

  const { text } = syntax.tokenOf(name);
  const known = windows.map((each) => each.name.text);
  const declaration = `FROM NAMED WINDOW ${isVariable(name) ? ':w' : text} ON <stream> [RANGE PT1M STEP PT10S]`;
  const hint =
    known.length > 0 ? choices('This query declares', text, known) : `Declare it before WHERE: ${declaration}.`;
  throw syntax.fault(name, 'unknown', `unknown window ${text}`, hint);
}

function lowerNamedGraph(block: Tree.GraphPattern, name: Tree.IriTerm, body: Body, context: Context): Plan {
  const { syntax, dataset } = context;
  const { catalog, namedGraphs } = dataset;
  const token = syntax.tokenOf(name);
  const windows = dataset.windows.filter((declared) => isNameOf(token, declared, syntax.names, catalog));
  if (windows.length > 0) return body(windowScope(windows));

  const graph = syntax.termOf(name);
  const stream = catalog && !catalog.graphs?.includes(graph) && findStream(token, syntax.names, catalog);
  if (stream) return body({ windows: [context.historyOf(stream.name)], data: false });
  const isHidden = namedGraphs?.includes(graph) === false;
  if (isHidden) {
    const message = `the graph ${token.text} is not among those after FROM NAMED, so nothing matches in it`;
    context.warnings.add(token, message);
  }
  const scope: Scope = { windows: [], data: true, graphs: isHidden ? [] : [graph] };

  // A group that needs no triple still has no solution in a graph that is not there.
  const needsTriple = block.patterns.some(
    (pattern) => pattern.type === 'bgp' && pattern.triples.some(({ predicate }) => 'termType' in predicate),
  );
  return needsTriple ? body(scope) : join([project(domainOf({ ...scope, graph: context.helper() }), []), body(scope)]);
}

function lowerGraphBlock(block: Tree.GraphPattern, body: Body, context: Context): Plan {
  if (!isVariable(block.name)) return lowerNamedGraph(block, block.name, body, context);
  const { syntax, dataset } = context;
  const name = syntax.nameOf(block.name);
  const graph = context.helper('graph');
  const inGraphs = equate(body({ windows: [], data: true, graphs: dataset.namedGraphs, graph }), name, graph);
  const streams = dataset.windows.filter(({ kind }) => kind === 'namedStream');
  return union([inGraphs, ...inEach(streams, name, body, context)]);
}

/** The time after AT, in its canonical spelling. */
function stateTime(name: Tree.IriTerm, { syntax }: Context): Term {
  const token = syntax.tokenOf(name);
  const datatype = syntax.tokenOf(name, 1).text === '^^' ? syntax.names.iri(syntax.tokenOf(name, 2)) : `${XSD}dateTime`;
  const time = token.kind === 'string' ? fromTerm(literal(stringOf(syntax.source, token), datatype)) : undefined;
  if (time?.type === 'timestamp') return toTerm(time.type, time.value);
  const hint = 'Write AT ?t, or AT "2026-03-01T06:00:00Z"^^xsd:dateTime.';
  throw fault(syntax.source, token, 'invalid', 'AT takes a variable or an xsd:dateTime', hint);
}

function lowerStateBlock({ name }: Tree.GraphPattern, { scope, isTimed }: Place, body: Body, context: Context): Plan {
  const { syntax } = context;
  const { windows, event } = scope;
  const keyword = syntax.tokenOf(name, -1);
  if (windows.length === 0) {
    const hint = 'Static data has no time. Write WINDOW :w { AT ?t { … } }.';
    throw fault(syntax.source, keyword, 'invalid', 'AT stands outside any window', hint);
  }
  if (scope.state) {
    throw fault(syntax.source, keyword, 'invalid', 'AT stands inside another AT', 'Put the two side by side.');
  }
  const matchesAt = (state: ColumnRef | Constant): Plan => {
    const plan = body({ windows, data: false, event, state });
    return isTimed ? extend(plan, [{ name: timeVariable(context).name, expr: state }]) : plan;
  };
  if (!isVariable(name)) return matchesAt(termConstant(stateTime(name, context)));
  const state = context.helper('time');
  context.stateVariables.set(state.name, syntax.nameOf(name));
  return equate(matchesAt(state), syntax.nameOf(name), state);
}

export function lowerBlock(block: Tree.GraphPattern, place: Place, body: Body, context: Context): Plan {
  const { syntax, dataset } = context;
  const { scope } = place;
  const token = syntax.tokenOf(block.name, -1);
  const keyword = token.key;
  if (keyword === 'AT') return lowerStateBlock(block, place, body, context);
  if (scope.event) {
    throw unsupported(syntax.source, token, `${keyword} in a window's WHERE`, "It sees only the event's own graph.");
  }
  if (keyword === 'WINDOW') return lowerWindowBlock(block, body, context);
  if (keyword === 'STREAM') {
    return body(windowScope(dataset.windows.filter(({ name }) => name === syntax.tokenOf(block.name))));
  }
  if (scope.data) return lowerGraphBlock(block, body, context);
  const hint = "A window is one graph, the union of its events. For an event's time, write AT ?t { … }.";
  throw unsupported(syntax.source, token, 'GRAPH inside a window', hint);
}
