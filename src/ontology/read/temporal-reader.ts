// Reads thresholds and temporal operators from their triples. One that is written wrongly says how.

import type { Graph } from '../../languages/rdf/graph.js';
import { rankOf } from '../../values/numeric.js';
import type { Term } from '../../values/term.js';
import { datatypeOf, kindOf, textOf } from '../../values/term.js';
import { parseDuration } from '../../values/time.js';
import { ONTIDE, XSD } from '../../values/vocabulary.js';
import type { Role, TemporalOperator } from '../axiom.js';
import { isReserved, owl } from '../owl-vocabulary.js';
import { COMPANIONS, FACETS, FUTURE, ontide, TEMPORAL_TERMS, THRESHOLDS } from '../temporal/vocabulary.js';
import type { Bound } from '../thresholds.js';
import { meets } from '../thresholds.js';
import type { Expression } from './expression.js';
import { other } from './expression.js';

/** A time this far on is still a whole number of microseconds. */
const LONGEST = 100n * 365n * 86_400_000_000_000n;

const TIMES = /^(dateTime|dateTimeStamp|date|time|duration|dayTimeDuration|yearMonthDuration)$/;

function isLimit(value: Term): boolean {
  if (kindOf(value) !== 'literal' || !meets(value, { operator: '<=', value })) return false;
  return rankOf(value) ? true : TIMES.test((datatypeOf(value) ?? '').replace(XSD, ''));
}

function within(role: Role, bounds: readonly Bound[], datatype?: Term): Expression {
  if (!bounds.every(({ value }) => isLimit(value))) return other('a threshold that is no number, time or duration');
  const key = ({ operator, value }: Bound): string => operator + value;
  return { kind: 'someLiteral', role, datatype, bounds: bounds.toSorted((a, b) => (key(a) < key(b) ? -1 : 1)) };
}

/** One value has to meet all the thresholds of a node. */
export function threshold(graph: Graph, node: Term, role: Role | undefined): Expression {
  if (!role || role.inverse) return other('a threshold without a property after owl:onProperty');
  const bounds = graph.about(node).flatMap(({ predicate, object }) => {
    const operator = THRESHOLDS.get(predicate);
    return operator ? [{ operator, value: object }] : [];
  });
  return within(role, bounds);
}

/** Undefined unless the data range is a built-in datatype with least or greatest values. */
export function datatypeRestriction(graph: Graph, range: Term, role: Role): Expression | undefined {
  const [datatype, head] = ['onDatatype', 'withRestrictions'].map((name) => graph.object(range, owl(name)));
  if (!datatype || kindOf(datatype) !== 'iri' || !(isReserved(datatype) || textOf(datatype).startsWith(XSD))) return;
  const facets = (head && graph.list(head))?.flatMap((node) => graph.about(node)) ?? [];
  const bounds = facets.flatMap(({ predicate, object }) => {
    const operator = FACETS.get(predicate);
    return operator ? [{ operator, value: object }] : [];
  });
  if (bounds.length === 0 || bounds.length < facets.length || !bounds.every(({ value }) => isLimit(value))) return;
  return within(role, bounds, datatype);
}

/** Whatever else a node says with Ontide's terms would be passed over, and the class would be wider than meant. */
export function strayTerm(graph: Graph, node: Term): Expression | undefined {
  for (const { predicate } of graph.about(node)) {
    if (!textOf(predicate).startsWith(ONTIDE)) continue;
    const name = textOf(predicate).slice(ONTIDE.length);
    if (!TEMPORAL_TERMS.has(predicate)) return other(`an expression with the unknown term ontide:${name}`);
    if (FUTURE.includes(name)) return { kind: 'other', words: `ontide:${name}`, gives: [], isFuture: true };
  }
  const [operator, companion] =
    Object.entries(COMPANIONS).find((pair) => {
      const [has, hasCompanion] = pair.map((name) => graph.object(node, ontide(name)) !== undefined);
      return hasCompanion && !has;
    }) ?? [];
  return operator === undefined ? undefined : other(`ontide:${companion} without ontide:${operator}`);
}

export function temporal(
  graph: Graph,
  node: Term,
  operator: TemporalOperator,
  read: (term: Term) => Expression,
): Expression {
  const [operands, companions] = [operator, COMPANIONS[operator]].map((name) => graph.find(node, ontide(name)));
  if (operands.length !== 1 || companions.length !== 1) {
    return other(`ontide:${operator} without exactly one class and one ontide:${COMPANIONS[operator]}`);
  }
  const [operand, companion] = [read(operands[0].object), companions[0].object];
  if (operator === 'from') return { kind: 'temporal', operator, operands: [operand, read(companion)] };
  const duration = kindOf(companion) === 'literal' ? textOf(companion).trim() : '';
  const length = parseDuration(duration) ?? 0n;
  if (length > 0n && length <= LONGEST) return { kind: 'temporal', operator, operands: [operand], duration };
  return other(`ontide:${operator} with no duration such as "PT5M" (above zero, up to 100 years, not in months)`);
}
