// A query at one instant as plain SPARQL: windows and states become named graphs, the clock becomes constants, and a
// basic graph pattern that needs more than the facts about named things becomes a table of its solutions.

import { withBasicPatterns } from './basic-patterns.js';
import type { Dataset } from './dataset.js';
import { solve } from './oxigraph.js';
import type { Graph } from './reasoning.js';
import type { Pattern, Select, Solution, Term, Triple } from './scenario.js';
import { type Scope, boundBy, countsDistinctRows, scopeOf, scopeWithin } from './scope.js';
import { dateTime, isVariable, literal, textOf } from './terms.js';

/** The separator of every GROUP_CONCAT. No value holds it. */
export const SEPARATOR = '|';

interface Place {
  readonly dataset: Dataset;
  /** The named graphs that the text reads, gathered as it is written. */
  readonly read: Map<Term, readonly Triple[]>;
  readonly fresh: () => string;
  /** Absent for a name that the dataset lacks. */
  readonly graph: Graph | undefined;
  /** The window whose block this is in. */
  readonly window?: Term;
  /** Absent where only matches on named things are wanted. */
  readonly scope?: Scope;
}

type Block = Extract<Pattern, { name: string }>;

const stateName = (window: Term, time: number): Term => `${window.slice(0, -1)}/${time}>`;

function inGraph(name: Term, graph: Graph | undefined, { where }: Block, place: Place): string {
  place.read.set(name, graph?.triples ?? []);
  return `GRAPH ${name} ${groupText(where, { ...place, graph })}`;
}

/** SPARQL's own definition of GRAPH ?g: a union over the graphs, each joined with the value that stands for it. */
function inEach(
  graphs: readonly (readonly [name: Term, graph: Graph, value: Term])[],
  block: Block,
  place: Place,
): string {
  const variable = block.name;
  const branches = graphs.map(
    ([name, graph, value]) => `{ ${inGraph(name, graph, block, place)} VALUES ${variable} { ${value} } }`,
  );
  return branches.join(' UNION ') || `GRAPH <urn:none> { ${variable} <urn:none> ${variable} }`;
}

/** The table is a graph with a node for each row, since VALUES can hold no blank node. */
function tableText(columns: readonly string[], solutions: readonly Solution[], { read }: Place): string {
  const table = `<urn:table:${read.size}>`;
  const rows = solutions.flatMap((solution, row): Triple[] => [
    [`<urn:row:${row}>`, '<urn:in>', table],
    ...columns.map((variable, at): Triple => [`<urn:row:${row}>`, `<urn:column:${at}>`, solution[variable]]),
  ]);
  read.set(table, rows);
  const cells = columns.map((variable, at) => `; <urn:column:${at}> ${variable}`);
  return `GRAPH ${table} { [] <urn:in> ${table} ${cells.join(' ')} }`;
}

function basicPatternText(pattern: readonly Triple[], place: Place): string {
  const { graph, scope } = place;
  const used = new Set(scope?.used);
  if (!graph || !scope || graph.isPlain(pattern, used)) return pattern.map((it) => `${it.join(' ')} .`).join(' ');
  const columns = [...new Set(pattern.flat())].filter((part) => used.has(part));
  const written = pattern.flat().filter((part) => isVariable(part) && !part.startsWith('?_'));
  const inFull = scope.isCounted ? graph.solutions(pattern, new Set([...used, ...written])) : [];
  const keyOf = (solution: Solution): string => columns.map((variable) => solution[variable]).join(' ');
  const shown = new Set(inFull.map(keyOf));
  const others = graph.solutions(pattern, used).filter((solution) => !shown.has(keyOf(solution)));
  return tableText(columns, [...inFull, ...others], place);
}

function patternText(pattern: Pattern, place: Place): string {
  const { dataset, window = '' } = place;
  switch (pattern.kind) {
    case 'triples':
      return basicPatternText(pattern.triples, place);
    case 'text':
      return pattern.text;
    case 'filter':
      return `FILTER (${pattern.condition})`;
    case 'WINDOW':
      return inGraph(pattern.name, dataset.windows.get(pattern.name)?.graph, pattern, {
        ...place,
        window: pattern.name,
      });
    case 'GRAPH': {
      if (!isVariable(pattern.name))
        return inGraph(pattern.name, dataset.namedGraphs.get(pattern.name), pattern, place);
      const graphs = [...dataset.namedGraphs].map(([name, graph]) => [name, graph, name] as const);
      return inEach(graphs, pattern, place);
    }
    case 'AT': {
      const states = dataset.windows.get(window)?.states ?? [];
      const graphs = states.map(({ time, graph }) => [stateName(window, time), graph, dateTime(time)] as const);
      return inEach(graphs, pattern, place);
    }
    case 'OPTIONAL':
    case 'MINUS':
      return `${pattern.kind} ${groupText(pattern.where, place)}`;
    case 'exists':
      return pattern.sparql.replace('EXISTS {}', () => `EXISTS ${groupText(pattern.where, place)}`);
    case 'union':
      return pattern.branches.map((branch) => groupText(branch, place)).join(' UNION ');
    case 'HOLDS':
      return tableText(boundBy(pattern.where), dataset.holding?.(pattern, place.graph) ?? [], place);
    case 'select':
      return `{ ${selectText(pattern, place)} }`;
  }
}

function groupText(where: readonly Pattern[], place: Place): string {
  const { scope } = place;
  const patterns = scope ? withBasicPatterns(where, place.fresh) : where;
  const texts = patterns.map((it, at) =>
    patternText(it, { ...place, scope: scope && scopeWithin(patterns, at, scope) }),
  );
  return `{ ${texts.join(' ')} }`;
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
  const matched = groupText(where, { ...place, scope: place.scope && scopeOf(query) });
  // What stands for a blank node or a step of a path is no part of a row.
  const group = countsDistinctRows(query) ? `{ SELECT ${boundBy(where).join(' ') || '?none'} ${matched} }` : matched;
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

function run(dataset: Dataset, scope: Scope | undefined, write: (place: Place) => string): Solution[] {
  const read = new Map<Term, readonly Triple[]>();
  let steps = 0;
  const query = write({ dataset, read, fresh: () => `?_step${steps++}`, graph: dataset.defaultGraph, scope });
  return solve(withClock(query, dataset), dataset.defaultGraph.triples, read);
}

const NOTHING_USED: Scope = { used: [], given: [] };

/** At most so many of a pattern's matches on named things. */
export function matches(dataset: Dataset, where: readonly Pattern[], most: number): Solution[] {
  return run(dataset, undefined, (place) => `SELECT * ${groupText(where, place)} LIMIT ${most}`);
}

export function ask(dataset: Dataset, where: readonly Pattern[]): boolean {
  return run(dataset, NOTHING_USED, (place) => `SELECT * ${groupText(where, place)} LIMIT 1`).length > 0;
}

/** SPARQL leaves GROUP_CONCAT's order open; Ontide goes by the order of terms. */
function inTermOrder(concatenation: Term): Term {
  const parts = textOf(concatenation).split(SEPARATOR);
  return literal(parts.sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))).join(SEPARATOR));
}

export function select(dataset: Dataset, query: Select): Solution[] {
  const concatenated = query.columns.filter(({ expression }) => expression?.startsWith('GROUP_CONCAT'));
  return run(dataset, NOTHING_USED, (place) => selectText(query, place)).map((solution) => {
    const ordered = { ...solution };
    for (const { variable } of concatenated) {
      if (variable in solution) ordered[variable] = inTermOrder(solution[variable]);
    }
    return ordered;
  });
}
