// Makes one of constraints that say the same, and of checks that would search the same classes many times over.

import type { Constraint } from '../../ontology/axiom.js';
import { column } from '../../plan/expr.js';
import type { Plan } from '../../plan/plan.js';
import type { Value } from '../../values/value.js';
import type { Check } from './checks.js';
import { disjointClasses, I, J } from './checks.js';

/** Equal for constraints that say the same, in whatever order. */
function meaningOf(constraint: Constraint): string {
  if (constraint.kind === 'disjointClasses') return JSON.stringify([...constraint.classes].sort());
  if (constraint.kind !== 'disjointRoles') return JSON.stringify({ ...constraint, statement: undefined });
  const ways = [false, true].map((turned) =>
    JSON.stringify(constraint.roles.map(({ property, inverse }) => [property, inverse !== turned]).sort()),
  );
  return ways.sort()[0];
}

/** Of several that say the same, the first. */
export function distinctConstraints(constraints: readonly Constraint[]): Constraint[] {
  const byMeaning = new Map<string, Constraint>();
  for (const constraint of constraints) {
    const meaning = meaningOf(constraint);
    if (!byMeaning.has(meaning)) byMeaning.set(meaning, constraint);
  }
  return [...byMeaning.values()];
}

const STATEMENT_COLUMNS = [
  { name: '?text', type: 'string' },
  { name: '?path', type: 'string' },
  { name: '?number', type: 'integer' },
] as const;

/** Ontologies state that n classes are disjoint pair by pair. One search then does, with a table of the pairs. */
export function withPairsMerged(checks: readonly Check[]): readonly Check[] {
  const pairs = checks.filter(({ classes }) => classes?.length === 2 && classes[0] !== classes[1]);
  const all = [...new Set(pairs.flatMap(({ classes = [] }) => classes))].sort();
  if (pairs.length <= all.length) return checks;
  const rows = pairs.flatMap(({ classes = [], statement }): Value[][] =>
    statement
      ? [
          [
            ...classes.map((term) => all.indexOf(term)),
            statement.text,
            statement.location.file,
            statement.location.line,
          ],
        ]
      : [],
  );
  const places = [I, J].map(({ name }) => ({ name, type: 'integer' }) as const);
  const table: Plan = { kind: 'values', columns: [...places, ...STATEMENT_COLUMNS], rows };
  const [axiom, file, line] = STATEMENT_COLUMNS.map(column);
  const { clashes, tables = [], fields } = disjointClasses(all);
  const merged = { kind: pairs[0].kind, clashes, tables: [table, ...tables], fields: { ...fields, axiom, file, line } };
  return [...checks.filter((check) => !pairs.includes(check)), merged];
}
