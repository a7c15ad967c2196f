// STARQL by its definition: at every instant, each assignment to the answer variables is put to the formula.

import { constructed } from '../construct.js';
import { graphWithStatic } from '../dataset.js';
import { solve } from '../oxigraph.js';
import { distinctRows } from '../rows.js';
import type { Answer, Select, Solution, Triple } from '../scenario.js';
import type { Formula, StarqlCase, StarqlQuery, Variable } from './query.js';
import { Sequence, matchesIn } from './sequence.js';
import { starqlInstants, statesOf } from './states.js';
import { conjuncts, freeIn, freeVariables, mentions, partsOf } from './variables.js';

type Head = Omit<Select, 'where'>;

/** The variables that aggregates read, and `*` for COUNT(*). */
export function aggregatedBy({ head }: StarqlQuery): Variable[] {
  if (head.kind === 'construct') return [];
  const text = [head.having, ...head.columns.map(({ expression }) => expression)].join(' ');
  return text.match(/\?\w+|\*/g) ?? [];
}

/** Those parts whose every way of holding makes a row: the outermost, or those that give `wanted` variables values. */
function countedIn(formula: Formula, wanted: readonly Variable[], isOutermost: boolean): Formula[] {
  if (formula.kind === 'GRAPH') return [formula];
  if (formula.kind === 'AND') return [formula, ...formula.parts.flatMap((it) => countedIn(it, wanted, isOutermost))];
  const isRead = isOutermost || freeIn(formula).some((variable) => wanted.includes(variable));
  if (!isRead || !['EXISTS', 'ONCE', 'EVENTUALLY'].includes(formula.kind)) return [];
  const [body] = partsOf(formula);
  const given = conjuncts(body).flatMap((part) => (part.kind === 'GRAPH' ? mentions(part) : []));
  const rest = wanted.filter((variable) => !given.includes(variable));
  return [formula, ...countedIn(body, rest, false)];
}

/** The parts of HAVING that tell rows apart for aggregates. */
export function countedParts(query: StarqlQuery): Formula[] {
  const aggregated = aggregatedBy(query);
  if (aggregated.includes('*')) return countedIn(query.having, freeIn(query.having), true);
  return aggregated.length > 0 ? countedIn(query.having, aggregated, false) : [];
}

/** By Oxigraph, over a graph with a node for each row. */
function grouped({ distinct, columns, groupBy = [], having }: Head, rows: readonly Solution[]): Solution[] {
  const variables = Object.keys(rows[0] ?? {});
  const table = rows.flatMap((row, at): Triple[] => [
    [`<urn:row:${at}>`, '<urn:in>', '<urn:table>'],
    ...variables.map((variable): Triple => [`<urn:row:${at}>`, `<urn:column:${variable}>`, row[variable]]),
  ]);
  const text = [
    distinct ? 'SELECT DISTINCT' : 'SELECT',
    ...columns.map(({ variable, expression }) => (expression ? `(${expression} AS ${variable})` : variable)),
    `{ [] <urn:in> <urn:table> ${variables.map((it) => `; <urn:column:${it}> ${it}`).join(' ')} }`,
    groupBy.length > 0 ? `GROUP BY ${groupBy.join(' ')}` : '',
    having ? `HAVING (${having})` : '',
  ];
  return solve(text.join(' '), table, []);
}

function projected({ distinct, columns }: Head, rows: readonly Solution[]): Solution[] {
  const all = rows.map((row) => Object.fromEntries(columns.map(({ variable }) => [variable, row[variable]])));
  return distinct ? distinctRows(all) : all;
}

function output({ head }: StarqlQuery, assignments: readonly Solution[]): Solution[] {
  const rows = assignments.map((row) =>
    Object.fromEntries(Object.entries(row).map(([variable, term]) => [variable.replace('#', '?'), term])),
  );
  if (head.kind === 'construct') return constructed({ ...head, where: [] }, rows);
  return head.groupBy ? grouped(head, rows) : projected(head, rows);
}

/** One answer for each instant of a replay, the empty ones too. */
export function evaluateStarql(world: StarqlCase, until?: number): Answer[] {
  const { starql } = world;
  const statesAt = statesOf(world);
  const fromWhere = distinctRows(matchesIn(graphWithStatic(world, []), starql.where));
  const counted = countedParts(starql);
  return starqlInstants(world, until).map((time) => {
    const sequence = new Sequence(statesAt(time), starql.having, counted);
    const assignments = freeVariables(starql).reduce(
      (rows, variable) => rows.flatMap((row) => sequence.rangeOf(variable).map((it) => ({ ...row, [variable]: it }))),
      fromWhere,
    );
    const rows = assignments.flatMap((row) => Array<Solution>(sequence.ways(starql.having, row)).fill(row));
    return { time, solutions: output(starql, rows) };
  });
}
