// Small pieces of Flink SQL. Each can stand anywhere with no more brackets.

import type { ValueType } from '../../../values/value.js';
import type { Operand } from './held.js';
import { sqlTypeOf } from './held.js';
import { quoted } from './literals.js';

/** Writes a call whose arguments have the types of one overload. A bare text is of the type `returns`. */
export type Writer = (args: readonly Operand[], returns: ValueType) => Operand | string;

export type Writers = Readonly<Record<string, Writer>>;

export type Branch = readonly [when: string | readonly string[], then: string];

export function stringOf(text: string): Operand {
  return { text, type: 'string' };
}

export function cast(value: string, sqlType: string): string {
  return `CAST(${value} AS ${sqlType})`;
}

export function asText(value: string): string {
  return cast(value, 'STRING');
}

/** A branch with no condition is the last. */
export function cases(...branches: readonly Branch[]): string {
  const last = branches.findIndex(([when]) => when.length === 0);
  if (last === 0) return branches[0][1];
  const tested = (last < 0 ? branches : branches.slice(0, last)).map(
    ([when, then]) => `WHEN ${typeof when === 'string' ? when : [...new Set(when)].join(' AND ')} THEN ${then}`,
  );
  return `CASE ${tested.join(' ')}${last < 0 ? '' : ` ELSE ${branches[last][1]}`} END`;
}

export function otherwise(then: string): Branch {
  return [[], then];
}

/** The tests that none of the values is null. */
export function present(...values: readonly Operand[]): string[] {
  return values.flatMap(({ text, value, scaled }) =>
    value !== undefined && value !== null ? [] : (scaled?.needs ?? `${text} IS NOT NULL`),
  );
}

export function joined(...texts: readonly string[]): string {
  const parts = texts.filter((text) => text !== "''");
  return parts.length > 1 ? `(${parts.join(' || ')})` : (parts[0] ?? "''");
}

export function matches(text: string, pattern: string): string {
  return `REGEXP(${text}, ${quoted(pattern)})`;
}

/** Null if there is no match. */
export function extracted(text: string, pattern: string, group = 1): string {
  return `REGEXP_EXTRACT(${text}, ${quoted(pattern)}, ${group})`;
}

/** Flink takes the replacement as plain text. */
export function replaced(text: string, pattern: string, replacement = ''): string {
  return `REGEXP_REPLACE(${text}, ${quoted(pattern)}, ${quoted(replacement)})`;
}

export function complaint(reason: string): string {
  return quoted(`Ontide: ${reason}`);
}

/** Fails the job, unless the value is null. Flink SQL has no way to raise an error but a cast that cannot be done. */
export function failure(reason: string, value: string, type: ValueType): string {
  const failed = cast(`${complaint(`${reason}: `)} || ${asText(value)}`, 'INT');
  // The planner would answer IS NULL with no cast.
  return hidden(cast(failed, sqlTypeOf(type)), type);
}

/** The same value, but Flink's planner cannot see what it is, and so rewrites nothing around it. */
export function hidden(value: string, type: ValueType): string {
  return `IFNULL(${value}, ${cast('NULL', sqlTypeOf(type))})`;
}
