// A query at one instant as plain SPARQL: windows and states become named graphs, and the clock becomes constants.

import type { Dataset } from './dataset.js';
import { type NamedGraphs, solve } from './oxigraph.js';
import type { Pattern, Select, Solution, Term } from './scenario.js';
import { dateTime, literal, textOf } from './terms.js';

/** The separator of every GROUP_CONCAT. No value holds it. */
export const SEPARATOR = '|';

interface Place {
  readonly dataset: Dataset;
  /** The window whose block this is in. */
  readonly window?: Term;
}

const stateName = (window: Term, time: number): Term => `${window.slice(0, -1)}/${time}>`;

/** SPARQL's own definition of GRAPH ?g: a union over the graphs, each joined with the value that stands for it. */
function inEach(variable: string, graphs: readonly (readonly [graph: Term, value: Term])[], group: string): string {
  const branches = graphs.map(([graph, value]) => `{ GRAPH ${graph} ${group} VALUES ${variable} { ${value} } }`);
  return branches.join(' UNION ') || `GRAPH <urn:none> { ${group} ${variable} <urn:none> ${variable} }`;
}

function patternText(pattern: Pattern, place: Place): string {
  const { dataset, window = '' } = place;
  switch (pattern.kind) {
    case 'text':
      return pattern.text;
    case 'filter':
      return `FILTER (${pattern.condition})`;
    case 'WINDOW':
      return `GRAPH ${pattern.name} ${groupText(pattern.where, { dataset, window: pattern.name })}`;
    case 'GRAPH': {
      const group = groupText(pattern.where, place);
      const graphs = [...dataset.namedGraphs.keys()].map((name) => [name, name] as const);
      return pattern.name.startsWith('?') ? inEach(pattern.name, graphs, group) : `GRAPH ${pattern.name} ${group}`;
    }
    case 'AT': {
      const states = dataset.windows.get(window)?.states ?? [];
      const graphs = states.map(({ time }) => [stateName(window, time), dateTime(time)] as const);
      return inEach(pattern.name, graphs, groupText(pattern.where, place));
    }
    case 'OPTIONAL':
    case 'MINUS':
      return `${pattern.kind} ${groupText(pattern.where, place)}`;
    case 'exists':
      return pattern.sparql.replace('EXISTS {}', () => `EXISTS ${groupText(pattern.where, place)}`);
    case 'union':
      return pattern.branches.map((branch) => groupText(branch, place)).join(' UNION ');
    case 'select':
      return `{ ${selectText(pattern, place)} }`;
  }
}

function groupText(where: readonly Pattern[], place: Place): string {
  return `{ ${where.map((pattern) => patternText(pattern, place)).join(' ')} }`;
}

/** Ties go by the selected variables. */
function modifiersText({ columns, orderBy = [], limit, offset }: Select): string {
  if (orderBy.length === 0 && limit === undefined && offset === undefined) return '';
  const keys = orderBy.map(({ variable, direction }) => `${direction}(${variable})`);
  const order = [...keys, ...columns.map(({ variable }) => variable)].join(' ');
  return `ORDER BY ${order} ${limit === undefined ? '' : `LIMIT ${limit}`} OFFSET ${offset ?? 0}`;
}

function selectText(query: Select, place: Place): string {
  const { distinct, columns, where, groupBy, having } = query;
  const projection = columns.map(({ variable, expression }) =>
    // SPARQL leaves SAMPLE's choice open; Ontide takes the least term.
    expression ? `(${expression.replace('SAMPLE(', 'MIN(')} AS ${variable})` : variable,
  );
  const group = groupText(where, place);
  // Oxigraph loses the one group of an aggregate over a pattern that it can prove empty. This hides the proof.
  const body = groupBy?.length === 0 ? `{ ${group} UNION { ?none <urn:none> ?none } }` : group;
  return [
    `SELECT ${distinct ? 'DISTINCT ' : ''}${projection.join(' ') || '?none'} WHERE ${body}`,
    groupBy?.length ? `GROUP BY ${groupBy.join(' ')}` : '',
    having ? `HAVING (${having})` : '',
    modifiersText(query),
  ].join(' ');
}

function withClock(query: string, { instant, windows }: Dataset): string {
  return query
    .replaceAll('NOW()', dateTime(instant))
    .replace(/ontide:window(Start|End)\((<[^>]*>)\)/g, (_, edge: string, name: Term) => {
      const time = windows.get(name)?.[edge === 'Start' ? 'start' : 'end'] ?? NaN;
      return Number.isFinite(time) ? dateTime(time) : '?none';
    });
}

function graphsOf({ namedGraphs, windows }: Dataset): NamedGraphs {
  const streamed = [...windows].flatMap(([name, { triples, states }]) => [
    [name, triples] as const,
    ...states.map((state) => [stateName(name, state.time), state.triples] as const),
  ]);
  return [...namedGraphs, ...streamed];
}

function run(dataset: Dataset, query: string): Solution[] {
  const read = [...graphsOf(dataset)].filter(([name]) => query.includes(name));
  return solve(withClock(query, dataset), dataset.defaultGraph, read);
}

/** At most so many solutions of a pattern. */
export function matches(dataset: Dataset, where: readonly Pattern[], most: number): Solution[] {
  return run(dataset, `SELECT * ${groupText(where, { dataset })} LIMIT ${most}`);
}

/** SPARQL leaves GROUP_CONCAT's order open; Ontide goes by the order of terms. */
function inTermOrder(concatenation: Term): Term {
  const parts = textOf(concatenation).split(SEPARATOR);
  return literal(parts.sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))).join(SEPARATOR));
}

export function select(dataset: Dataset, query: Select): Solution[] {
  const concatenated = query.columns.filter(({ expression }) => expression?.startsWith('GROUP_CONCAT'));
  return run(dataset, selectText(query, { dataset })).map((solution) => {
    const ordered = { ...solution };
    for (const { variable } of concatenated) {
      if (variable in solution) ordered[variable] = inTermOrder(solution[variable]);
    }
    return ordered;
  });
}
