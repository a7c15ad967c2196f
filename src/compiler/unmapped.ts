// Counts the rows that give no triple, because each rule misses a value that it needs.

import type { Rule } from '../mapping/rule.js';
import { notNullColumns, requiredBy } from '../plan/analyses/not-null.js';
import { and, call } from '../plan/expr.js';
import { nodesOf } from '../plan/walk.js';
import type { Batch } from '../values/batch.js';

/** For each scan of the source by the rule, the places of the columns that must hold a value. */
function needs(source: string, { body, subject, predicate, object }: Rule): number[][] {
  const bound = and([subject, predicate, object].map((term) => call('bound', term)));
  const required = new Set([...requiredBy(bound), ...notNullColumns(body)]);
  return nodesOf(body).flatMap((node) => {
    if (node.kind !== 'scan' || node.source.name !== source) return [];
    const names = node.columns.filter(({ name }) => required.has(name)).map(({ from }) => from);
    return [node.source.columns.flatMap(({ name }, place) => (names.includes(name) ? [place] : []))];
  });
}

export function unmappedCounter(source: string, rules: readonly Rule[]): (rows: Batch) => number {
  const ways = rules.flatMap((rule) => needs(source, rule));
  return ({ size, vectors }) => {
    const doubts = ways.map((way) => way.map((place) => vectors[place]).filter((v) => Array.isArray(v)));
    if (ways.length === 0 || doubts.some((way) => way.every((vector) => !vector.includes(null)))) return 0;
    let count = 0;
    for (let row = 0; row < size; row++) {
      if (doubts.every((way) => way.some((vector) => vector[row] === null))) count++;
    }
    return count;
  };
}
