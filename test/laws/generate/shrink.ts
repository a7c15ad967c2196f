// Smaller scenarios, each with one thing taken away, among which fast-check looks for the least that still fails.

import type { Pattern, Query, Scenario, Source, TriplesMap } from '../../reference/scenario.js';

function* removals<T>(items: readonly T[], keep = 0): Generator<T[]> {
  if (items.length <= keep) return;
  if (items.length > 3) yield* [items.slice(0, items.length >> 1), items.slice(items.length >> 1)];
  for (let at = 0; at < items.length; at++) yield items.toSpliced(at, 1);
}

function* replacements<T>(items: readonly T[], smaller: (item: T) => Iterable<T>): Generator<T[]> {
  for (const [at, item] of items.entries()) for (const other of smaller(item)) yield items.with(at, other);
}

function* smallerSources(source: Source): Generator<Source> {
  for (const rows of removals(source.rows)) yield { ...source, rows };
  if (source.key) yield { ...source, key: undefined };
  if (source.lateness !== undefined) yield { ...source, lateness: undefined };
}

function* smallerMaps(map: TriplesMap): Generator<TriplesMap> {
  for (const pairs of removals(map.pairs)) yield { ...map, pairs };
  for (const classes of removals(map.classes)) yield { ...map, classes };
}

function* smallerGroups(where: readonly Pattern[]): Generator<Pattern[]> {
  yield* removals(where, 1);
  yield* replacements(where, function* (pattern): Generator<Pattern> {
    if (pattern.kind === 'union') {
      for (const branches of removals(pattern.branches, 1)) yield { ...pattern, branches };
      for (const branches of replacements(pattern.branches, smallerGroups)) yield { ...pattern, branches };
    } else if (pattern.kind !== 'text') {
      for (const inner of smallerGroups(pattern.where)) yield { ...pattern, where: inner };
    }
  });
}

function* smallerQueries(query: Query): Generator<Query> {
  const { form } = query;
  if (query.operator !== 'RSTREAM') yield { ...query, operator: 'RSTREAM' };
  for (const windows of removals(query.windows, 1)) yield { ...query, windows };
  for (const where of smallerGroups(form.where)) yield { ...query, form: { ...form, where } };
  if (form.kind === 'construct') {
    for (const template of removals(form.template, 1)) yield { ...query, form: { ...form, template } };
    return;
  }
  for (const columns of removals(form.columns, 1)) yield { ...query, form: { ...form, columns } };
  if (form.having) yield { ...query, form: { ...form, having: undefined } };
  if (form.distinct) yield { ...query, form: { ...form, distinct: false } };
}

function windowsIn(where: readonly Pattern[]): string[] {
  return where.flatMap((pattern) => {
    if (pattern.kind === 'text') return [];
    if (pattern.kind === 'union') return pattern.branches.flatMap(windowsIn);
    return pattern.kind === 'window' ? [pattern.name] : windowsIn(pattern.where);
  });
}

/** Whether everything that the scenario names is still there. */
function isWhole({ sources, maps, query }: Scenario): boolean {
  const names = new Set([...sources, ...maps, ...query.windows].map(({ name }) => name));
  const used = windowsIn(query.form.where);
  const parents = maps.flatMap((map) =>
    map.pairs.flatMap(({ object }) => (object.kind === 'parent' ? object.map : [])),
  );
  const read = [...maps.map((map) => map.source), ...query.windows.map((window) => window.stream)];
  return used.length > 0 && [...used, ...parents, ...read].every((name) => names.has(name));
}

function* candidates(scenario: Scenario): Generator<Scenario> {
  for (const query of smallerQueries(scenario.query)) yield { ...scenario, query };
  for (const maps of removals(scenario.maps, 1)) yield { ...scenario, maps };
  for (const sources of removals(scenario.sources)) yield { ...scenario, sources };
  for (const axioms of removals(scenario.axioms)) yield { ...scenario, axioms };
  for (const data of removals(scenario.data)) yield { ...scenario, data };
  for (const maps of replacements(scenario.maps, smallerMaps)) yield { ...scenario, maps };
  for (const sources of replacements(scenario.sources, smallerSources)) yield { ...scenario, sources };
}

export function* smallerScenarios(scenario: Scenario): Generator<Scenario> {
  for (const candidate of candidates(scenario)) if (isWhole(candidate)) yield candidate;
}
