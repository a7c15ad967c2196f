// Smaller scenarios, each with one thing taken away, among which fast-check looks for the least that still fails.

import { boundsOf } from '../../reference/evaluate.js';
import { fixedEnd } from '../../reference/instants.js';
import type {
  Axiom,
  ClassExpression,
  Pattern,
  Query,
  Row,
  Scenario,
  Source,
  TriplesMap,
  Window,
  World,
} from '../../reference/scenario.js';
import { UPSTREAM } from '../../reference/scenario.js';

export function* removals<T>(items: readonly T[], keep = 0): Generator<T[]> {
  if (items.length <= keep) return;
  if (items.length > 3) yield* [items.slice(0, items.length >> 1), items.slice(items.length >> 1)];
  for (let at = 0; at < items.length; at++) yield items.toSpliced(at, 1);
}

export function* replacements<T>(items: readonly T[], smaller: (item: T) => Iterable<T>): Generator<T[]> {
  for (const [at, item] of items.entries()) for (const other of smaller(item)) yield items.with(at, other);
}

/** Each with one of those settings left out. */
export function* omissions<T extends object>(item: T, ...keys: (keyof T)[]): Generator<T> {
  for (const key of keys) if (item[key] !== undefined) yield { ...item, [key]: undefined };
}

function* smallerClasses(expression: ClassExpression): Generator<ClassExpression> {
  if (typeof expression === 'string' || expression.kind === 'value') return;
  if (expression.kind === 'threshold') {
    for (const limits of removals(expression.limits, 1)) yield { ...expression, limits };
  } else if (expression.kind === 'some') {
    for (const filler of smallerClasses(expression.filler)) yield { ...expression, filler };
  } else {
    yield* expression.parts;
    for (const parts of replacements(expression.parts, smallerClasses))
      yield { ...expression, parts } as ClassExpression;
  }
}

function* smallerAxioms(axiom: Axiom): Generator<Axiom> {
  if (axiom.kind === 'equivalentClass') {
    yield { ...axiom, kind: 'subClassOf' };
    yield { kind: 'subClassOf', left: axiom.right, right: axiom.left };
  } else if (axiom.kind === 'subClassOf') {
    for (const left of smallerClasses(axiom.left)) yield { ...axiom, left };
    for (const right of smallerClasses(axiom.right)) yield { ...axiom, right };
  }
}

function* smallerGraphs(graph: World['graphs'][number]): Generator<World['graphs'][number]> {
  for (const triples of removals(graph.triples, 1)) yield { ...graph, triples };
}

function* smallerEvents(row: Row): Generator<Row> {
  for (const lines of removals(String(row.graph).split('\n'), 1)) yield { ...row, graph: lines.join('\n') };
}

function* smallerSources(source: Source): Generator<Source> {
  for (const rows of removals(source.rows)) yield { ...source, rows };
  for (const rows of replacements(source.rows, smallerEvents)) yield { ...source, rows };
  yield* omissions(source, 'key', 'lateness');
}

function* smallerMaps(map: TriplesMap): Generator<TriplesMap> {
  for (const pairs of removals(map.pairs)) yield { ...map, pairs };
  for (const classes of removals(map.classes)) yield { ...map, classes };
  yield* omissions(map, 'view');
}

function* smallerGroups(where: readonly Pattern[]): Generator<Pattern[]> {
  yield* removals(where, 1);
  yield* replacements(where, function* (pattern): Generator<Pattern> {
    if (pattern.kind === 'union') {
      for (const branches of removals(pattern.branches, 1)) yield { ...pattern, branches };
      for (const branches of replacements(pattern.branches, smallerGroups)) yield { ...pattern, branches };
    } else if (pattern.kind === 'triples') {
      for (const triples of removals(pattern.triples, 1)) yield { ...pattern, triples };
    } else if ('where' in pattern) {
      if (pattern.kind === 'HOLDS') yield* omissions(pattern, 'on', 'until', 'length');
      for (const inner of smallerGroups(pattern.where)) yield { ...pattern, where: inner };
    }
  });
}

function* smallerWindows(window: Window): Generator<Window> {
  yield* omissions(window, 'where', 'partitionBy', 'closed', 'origin');
  if (window.partitionBy === undefined) yield* omissions(window, 'rows');
}

function* smallerQueries(query: Query): Generator<Query> {
  const { form } = query;
  if (query.operator !== 'RSTREAM') yield { ...query, operator: 'RSTREAM' };
  yield* omissions(query, 'dataset');
  for (const windows of removals(query.windows, 1)) yield { ...query, windows };
  for (const windows of replacements(query.windows, smallerWindows)) yield { ...query, windows };
  for (const where of smallerGroups(form.where)) yield { ...query, form: { ...form, where } };
  if (form.kind === 'construct') {
    for (const template of removals(form.template, 1)) yield { ...query, form: { ...form, template } };
  } else if (form.kind === 'select') {
    for (const columns of removals(form.columns, 1)) yield { ...query, form: { ...form, columns, isStar: false } };
    for (const other of omissions(form, 'having', 'distinct', 'orderBy', 'limit', 'offset'))
      yield { ...query, form: other };
  }
}

/** The rules do not say when a query starts whose fixed window is over before the first event. */
function isSound(scenario: Scenario, query: Query): boolean {
  const used = JSON.stringify(query.form).match(/<[^<>]*window\d>/g) ?? [];
  const { first } = boundsOf(scenario, query);
  const isDeclared = (name: string): boolean => query.windows.some((window) => window.name === name);
  return used.every(isDeclared) && query.windows.every((window) => (fixedEnd(window) ?? Infinity) > first);
}

/** Whether everything that the scenario names is still there. */
function isWhole(scenario: Scenario): boolean {
  const { sources, maps, graphs, query, upstream } = scenario;
  const queries = upstream ? [upstream, query] : [query];
  const names = new Set([...sources, ...maps, ...graphs].map(({ name }) => name));
  if (upstream) names.add(UPSTREAM);
  const used = [
    ...maps.flatMap((map) => map.pairs.flatMap(({ object }) => (object.kind === 'parent' ? object.map : []))),
    ...maps.flatMap(({ source, view }) => [source, view?.join?.table ?? source]),
    ...queries.flatMap(({ windows }) => windows.map(({ stream }) => stream)),
    ...queries.flatMap(({ dataset }) => (dataset ? [...dataset.from, ...dataset.named] : [])),
  ];
  return used.every((name) => names.has(name)) && queries.every((each) => isSound(scenario, each));
}

/** The query may be left with no stream or graph to read. */
export function* smallerWorlds<T extends World>(scenario: T): Generator<T> {
  for (const maps of removals(scenario.maps)) yield { ...scenario, maps };
  for (const graphs of removals(scenario.graphs)) yield { ...scenario, graphs };
  for (const sources of removals(scenario.sources)) yield { ...scenario, sources };
  for (const axioms of removals(scenario.axioms)) yield { ...scenario, axioms };
  for (const data of removals(scenario.data)) yield { ...scenario, data };
  for (const axioms of replacements(scenario.axioms, smallerAxioms)) yield { ...scenario, axioms };
  for (const graphs of replacements(scenario.graphs, smallerGraphs)) yield { ...scenario, graphs };
  for (const maps of replacements(scenario.maps, smallerMaps)) yield { ...scenario, maps };
  for (const sources of replacements(scenario.sources, smallerSources)) yield { ...scenario, sources };
}

function* candidates(scenario: Scenario): Generator<Scenario> {
  for (const query of smallerQueries(scenario.query)) yield { ...scenario, query };
  if (scenario.upstream) {
    yield { ...scenario, upstream: undefined, maps: scenario.maps.filter(({ source }) => source !== UPSTREAM) };
    // The mapping of its output names its columns.
    const width = ({ form }: Query): number => (form.kind === 'select' ? form.columns.length : 0);
    for (const upstream of smallerQueries(scenario.upstream)) {
      if (width(upstream) === width(scenario.upstream)) yield { ...scenario, upstream };
    }
  }
  yield* smallerWorlds(scenario);
}

export function* smallerScenarios(scenario: Scenario): Generator<Scenario> {
  for (const candidate of candidates(scenario)) if (isWhole(candidate)) yield candidate;
}
