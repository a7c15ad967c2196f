// Which variables something outside a pattern uses. It goes by SPARQL's scopes, and not by names alone.

import { isFilter } from './basic-patterns.js';
import type { Pattern, Select } from './scenario.js';

const variablesIn = (...texts: readonly (string | undefined)[]): string[] => texts.join(' ').match(/\?\w+/g) ?? [];
const assignedBy = (sparql: string): string[] => variablesIn(sparql).slice(sparql.startsWith('BIND') ? -1 : 0);

/** The variables in scope after the patterns. */
export function boundBy(where: readonly Pattern[]): string[] {
  const variables = where.flatMap((pattern): string[] => {
    switch (pattern.kind) {
      case 'triples':
        return variablesIn(...pattern.triples.flat());
      case 'text':
        return assignedBy(pattern.text);
      case 'exists':
        return isFilter(pattern) ? [] : assignedBy(pattern.sparql);
      case 'filter':
      case 'MINUS':
        return [];
      case 'OPTIONAL':
      case 'HOLDS':
        return boundBy(pattern.where);
      case 'union':
        return pattern.branches.flatMap(boundBy);
      case 'select':
        return pattern.columns.map(({ variable }) => variable);
      default:
        return [...variablesIn(pattern.name), ...boundBy(pattern.where)];
    }
  });
  return [...new Set(variables)];
}

/** EXISTS puts the outer values in at any depth, short of a subquery. */
function mentionedIn(where: readonly Pattern[]): string[] {
  return where.flatMap((pattern) => {
    const inner = pattern.kind === 'union' ? pattern.branches.flat() : 'where' in pattern ? pattern.where : [];
    return [...boundBy([pattern]), ...readBy(pattern), ...(pattern.kind === 'select' ? [] : mentionedIn(inner))];
  });
}

/** The variables of its own group that the pattern looks at. */
function readBy(pattern: Pattern): string[] {
  switch (pattern.kind) {
    case 'text':
      return variablesIn(pattern.text);
    case 'filter':
      return variablesIn(pattern.condition);
    case 'exists':
      return [...variablesIn(pattern.sparql), ...mentionedIn(pattern.where)];
    case 'MINUS':
      return boundBy(pattern.where);
    case 'OPTIONAL':
      return pattern.where.filter(isFilter).flatMap(readBy);
    default:
      return [];
  }
}

export interface Scope {
  /** What is used outside the group. */
  readonly used: readonly string[];
  /** What an enclosing EXISTS puts in. */
  readonly given: readonly string[];
  /** In an OPTIONAL, what its filters see of its left side. */
  readonly left?: readonly string[];
  /** Whether COUNT(*) counts the group's solutions. */
  readonly isCounted?: boolean;
}

/** The scope inside the pattern at `at`. */
export function scopeWithin(
  where: readonly Pattern[],
  at: number,
  { used, given, left = [], isCounted }: Scope,
): Scope {
  const pattern = where[at];
  const before = boundBy(where.slice(0, at));
  if (pattern.kind === 'MINUS') return { used: [...given, ...before], given };
  if (pattern.kind === 'exists') {
    const seen = [...given, ...(isFilter(pattern) ? [...left, ...boundBy(where)] : before)];
    return { used: seen, given: seen };
  }
  const readers = where.filter((other, index) => index > at || isFilter(other));
  const around = [...used, ...boundBy(where.toSpliced(at, 1)), ...readers.flatMap(readBy)];
  if (pattern.kind === 'OPTIONAL') return { used: around, given, left: before, isCounted };
  return { used: 'name' in pattern ? [...around, pattern.name] : around, given, isCounted };
}

export const countsDistinctRows = ({ columns, having }: Select): boolean =>
  [having, ...columns.map(({ expression }) => expression)].some((text) => text?.includes('DISTINCT *'));

export function scopeOf(query: Select): Scope {
  const { columns, groupBy = [], having, orderBy = [], where } = query;
  const texts = [...columns.map((it) => it.expression ?? it.variable), ...orderBy.map((it) => it.variable), having];
  const used = countsDistinctRows(query) ? boundBy(where) : [...groupBy, ...variablesIn(...texts)];
  return { used, given: [], isCounted: texts.some((text) => text?.includes('COUNT(*)')) };
}
