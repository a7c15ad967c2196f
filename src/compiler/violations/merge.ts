// Makes one of constraints that say the same, and of checks that would search the same facts many times over.

import type { Constraint } from '../../ontology/axiom.js';
import { column } from '../../plan/expr.js';
import type { Plan } from '../../plan/plan.js';
import type { Term } from '../../values/term.js';
import type { Column, Value } from '../../values/value.js';
import type { Check, Search } from './checks.js';
import { disjointClasses, I, J, loops, P } from './checks.js';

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

const MOST_PROPERTIES_APART = 16;

/** The checks with one search in place of some `parts`, and a table of each part's axiom by its `keys`. */
function replaced(
  checks: readonly Check[],
  parts: readonly Check[],
  { clashes, tables = [], fields }: Search,
  keys: readonly Column[],
  keysOf: (part: Check) => readonly Value[],
): Check[] {
  const rows = parts.flatMap((part): Value[][] => {
    const { statement } = part;
    return statement ? [[...keysOf(part), statement.text, statement.location.file, statement.location.line]] : [];
  });
  const table: Plan = { kind: 'values', columns: [...keys, ...STATEMENT_COLUMNS], rows };
  const [axiom, file, line] = STATEMENT_COLUMNS.map(column);
  const merged = { kind: parts[0].kind, clashes, tables: [table, ...tables], fields: { ...fields, axiom, file, line } };
  return [...checks.filter((check) => !parts.includes(check)), { ...merged, parts }];
}

/** Ontologies state that n classes are disjoint pair by pair. One search then does, with a table of the pairs. */
function withPairsMerged(checks: readonly Check[]): readonly Check[] {
  const pairs = checks.filter(({ classes }) => classes?.length === 2 && classes[0] !== classes[1]);
  const all = [...new Set(pairs.flatMap(({ classes = [] }) => classes))].sort();
  if (pairs.length <= all.length) return checks;
  const places = [I, J].map(({ name }) => ({ name, type: 'integer' }) as const);
  return replaced(checks, pairs, disjointClasses(all), places, ({ classes = [] }) =>
    classes.map((term) => all.indexOf(term)),
  );
}

/** Some declare most of their properties asymmetric and irreflexive, and an RDF stream may have any of them. */
function withLoopsMerged(checks: readonly Check[], kind: 'asymmetric' | 'irreflexive'): readonly Check[] {
  const parts = checks.filter((check) => check.kind === kind && check.properties);
  if (parts.length <= MOST_PROPERTIES_APART) return checks;
  const propertiesOf = ({ properties = [] }: Check): readonly Term[] => properties;
  return replaced(checks, parts, loops(kind, parts.flatMap(propertiesOf)), [P], propertiesOf);
}

export function mergedChecks(checks: readonly Check[]): readonly Check[] {
  return withLoopsMerged(withLoopsMerged(withPairsMerged(checks), 'asymmetric'), 'irreflexive');
}
