// Lowers SPARQL's expressions.

import type * as Tree from 'sparqljs';
import type { Expr } from '../../../plan/expr.js';
import { call, constant, isVolatile, or, sizeOf, termConstant } from '../../../plan/expr.js';
import { regexFault } from '../../../values/functions/regex.js';
import { FUNCTION_NAMES, resolveFunction } from '../../../values/functions/registry.js';
import { spellTerm } from '../../../values/spell.js';
import { nearest } from '../../../values/suggest.js';
import type { Term } from '../../../values/term.js';
import { iri, literal, textOf } from '../../../values/term.js';
import { GEOF, XSD } from '../../../values/vocabulary.js';
import type { BuiltIn } from '../syntax/keywords.js';
import { BUILT_INS, OWN_FUNCTIONS, TIMESTAMP, WINDOW_EDGES } from '../syntax/keywords.js';
import type { Syntax } from '../syntax/syntax.js';
import type { AggregateNode } from './aggregates.js';
import { isAggregate } from './aggregates.js';
import { lowerGeosparqlCall } from './geosparql.js';
import type { Interval } from './intervals.js';
import { compareLength, durationTest, isIntervalCall } from './intervals.js';

/** What an expression's variables and aggregates mean where it stands. */
export interface Environment {
  readonly syntax: Syntax;
  readonly variable: (node: Tree.VariableTerm) => Expr;
  readonly aggregate: (node: AggregateNode) => Expr;
  /** Whether a pattern has a match. */
  readonly exists: (pattern: Tree.Pattern) => Expr;
  /** The instant, or an edge of a window. */
  readonly clock: (node: Tree.Expression, edge?: 'start' | 'end') => Expr;
  /** C-SPARQL's timestamp, of a variable or of a triple. */
  readonly timestamp: (node: Tree.Expression, args: readonly Expr[]) => Expr;
  /** That of the match, for this call. Absent in a language that has no sequence patterns. */
  readonly interval?: (node: Tree.Expression) => Interval;
  /** A blank node that is fresh for each solution. */
  readonly solution: () => Expr;
  /** A variable with this value, for a random one that is read twice. */
  readonly once: (value: Expr) => Expr;
}

const REGISTRY_NAMES = new Map([
  ['UPLUS', '+'],
  ['UMINUS', '-'],
  ['uri', 'iri'],
  ['isuri', 'isiri'],
  ['sameterm', 'sameTerm'],
]);

const CSPARQL = 'http://larkc.eu/csparql/';

function isOperation(node: Tree.Expression, operator: string): node is Tree.OperationExpression {
  return 'operator' in node && node.operator === operator;
}

/** `a || b || c` is parsed as a tree as deep as it is long. */
function chain(node: Tree.OperationExpression): Tree.Expression[] {
  const operands: Tree.Expression[] = [];
  let left: Tree.Expression = node;
  while (isOperation(left, node.operator)) {
    operands.push(left.args[1] as Tree.Expression);
    left = left.args[0] as Tree.Expression;
  }
  return [left, ...operands.reverse()];
}

function checkArguments(node: Tree.OperationExpression, { name, least, most }: BuiltIn, syntax: Syntax): void {
  const given = node.args.length;
  if (given < least || given > most) {
    const wanted = `${least === most ? least : `${least} or ${most}`} argument${least === 1 && most === 1 ? '' : 's'}`;
    throw syntax.fault(node, 'syntax', `${name} takes ${wanted}, not ${given}`);
  }
  if (name === 'BOUND' && (node.args[0] as Partial<Tree.Term>).termType !== 'Variable') {
    throw syntax.fault(node, 'syntax', 'BOUND takes a variable');
  }
}

/** A pattern that cannot be used would make every call an error, and so drop every row without a word. */
function checkRegex(node: Tree.OperationExpression, args: readonly Expr[], syntax: Syntax): void {
  const textIn = (arg: Expr): string | undefined =>
    arg.kind === 'constant' && arg.value !== null ? textOf(arg.value as Term) : undefined;
  const flagsArg = args.at(node.operator === 'regex' ? 2 : 3);
  const pattern = textIn(args[1]);
  const flags = flagsArg ? textIn(flagsArg) : '';
  const problem = pattern === undefined || flags === undefined ? undefined : regexFault(pattern, flags);
  if (problem) throw syntax.fault(node.args[1], 'invalid', `this regular expression cannot be used: ${problem}`);
}

function intervalOf(node: Tree.Expression, { syntax, interval }: Environment): Interval {
  if (interval) return interval(node);
  throw syntax.fault(node, 'unsupported', `${syntax.tokenOf(node).text}() is not supported outside a sequence pattern`);
}

function lowerOperation(
  node: Tree.OperationExpression,
  environment: Environment,
  lower: (node: Tree.Expression) => Expr,
): Expr {
  const { syntax } = environment;
  const { operator } = node;
  const operands = node.args as Tree.Expression[];
  if (operator === '&&' || operator === '||') return call(operator, ...chain(node).map(lower));
  if (operator === 'exists' || operator === 'notexists') {
    const found = environment.exists(node.args[0] as Tree.Pattern);
    return operator === 'exists' ? found : call('!', found);
  }
  if (operator === 'in' || operator === 'notin') {
    const sought = lower(operands[0]);
    const needle = isVolatile(sought) ? environment.once(sought) : sought;
    const tests = (operands[1] as Tree.Expression[]).map((option) => call('=', needle, lower(option)));
    const found = tests.length === 0 ? termConstant(literal('false', `${XSD}boolean`)) : or(tests);
    return operator === 'in' ? found : call('!', found);
  }

  const test = durationTest(node, syntax);
  if (test?.duration.months === 0) return compareLength(test.operator, intervalOf(test.call, environment), test.micros);

  const builtIn = BUILT_INS.get(operator.toUpperCase());
  if (builtIn) checkArguments(node, builtIn, syntax);
  if (isIntervalCall(node)) {
    const { start, end } = intervalOf(node, environment);
    return operator === 'getduration' ? call('-', end, start) : operator === 'getstarttime' ? start : end;
  }
  const name = REGISTRY_NAMES.get(operator) ?? operator;
  const args = operands.map(lower);
  if (name === 'now') return environment.clock(node);
  if (name === 'timestamp') return environment.timestamp(node, args);
  if (name === 'regex' || name === 'replace') checkRegex(node, args, syntax);
  if (name === 'iri' && syntax.names.base !== undefined) args.push(constant('string', syntax.names.base));
  if (name === 'bnode' && args.length === 1) args.push(environment.solution());
  return call(name, ...args);
}

function lowerFunctionCall(node: Tree.FunctionCallExpression, args: readonly Expr[], environment: Environment): Expr {
  const { syntax } = environment;
  const name = syntax.iriOf(node.function as Tree.IriTerm);
  const spell = (value: string): string => spellTerm(iri(value), syntax.names.prefixes);
  const known = FUNCTION_NAMES.filter((each) => each.includes(':'));
  if (node.distinct) throw syntax.fault(node, 'unsupported', `the custom aggregate ${spell(name)} is not supported`);
  if (name.startsWith(GEOF)) return lowerGeosparqlCall(node, name, args, syntax);
  const edge = WINDOW_EDGES.get(name);
  if (edge) return environment.clock(node, edge);
  if (name === TIMESTAMP) {
    if (args.length === 3) return environment.timestamp(node, args);
    throw syntax.fault(node, 'invalid', `${spell(name)} takes a subject, a predicate and an object`);
  }
  if (!known.includes(name)) {
    if (name.startsWith(CSPARQL)) {
      throw syntax.fault(node, 'unsupported', `C-SPARQL's function ${spell(name)} is not supported`);
    }
    const near = nearest(name, [...known, ...OWN_FUNCTIONS]);
    if (near) throw syntax.fault(node, 'unknown', `unknown function ${spell(name)}`, `Did you mean ${spell(near)}?`);
    throw syntax.fault(node, 'unsupported', `the function ${spell(name)} is not supported`);
  }
  const types = args.map(({ type }) => type);
  if (!resolveFunction(name, types)) {
    throw syntax.fault(node, 'invalid', `${spell(name)} does not take ${args.length} arguments`);
  }
  return call(name, ...args);
}

export function lowerExpression(root: Tree.Expression, environment: Environment): Expr {
  const { syntax } = environment;
  const visit = (node: Tree.Expression, depth: number): Expr => {
    syntax.checkDepth(root, depth, 'this expression chains or nests more operations than');
    const lower = (child: Tree.Expression): Expr => visit(child, depth + 1);
    if ('termType' in node) {
      if (node.termType === 'Variable') return environment.variable(node);
      return termConstant(syntax.termOf(node as Tree.IriTerm | Tree.LiteralTerm));
    }
    if (isAggregate(node, syntax)) return environment.aggregate(node as AggregateNode);
    if ('function' in node) return lowerFunctionCall(node, node.args.map(lower), environment);
    return lowerOperation(node as Tree.OperationExpression, environment, lower);
  };
  const lowered = visit(root, 0);
  syntax.checkGrowth(root, sizeOf(lowered), 'operations', 'this expression expands to');
  return lowered;
}
