// The header of CSV, and the columns that its cells stand for.

import { foldName, nameHint } from '../../mapping/read/sql-name.js';
import { OntideError } from '../../values/errors.js';
import type { Location } from '../../values/errors.js';
import type { Cutting } from '../dialect.js';

export interface Header extends Cutting {
  /** Of each cell, as the source spells it. A column with an empty name is never read. */
  readonly names: readonly string[];
  readonly location: Location;
  /** It has a space after each separator, so spaces around a cell are no part of it. */
  readonly isPadded?: boolean;
  /** The line on which the rows may begin. */
  readonly nextLine: number;
  /** Why it may not have the columns that are wanted. */
  readonly hint?: string;
}

/** RTLola's cell for a stream that has no event. */
export const NO_EVENT = '#';

/** The cells that are missing values in any column but one of strings. */
export function noValueIn(kind: 'stream' | 'table'): string[] {
  return kind === 'stream' ? ['', NO_EVENT] : [''];
}

/** The one that RTLola takes. */
export function timeColumnIn(names: Iterable<string>): string | undefined {
  return [...names].find((name) => /^(time|ts|timestamp)$/i.test(name));
}

export function separatorSetting(separator: string): string {
  return `separator: ${separator === '\t' ? 'tab' : `"${separator}"`}`;
}

export function notAmong(names: readonly string[], others: readonly string[]): string[] {
  const present = new Set(others);
  return names.filter((name) => !present.has(name));
}

/** A cell stands for the column of its very name, or else for the only one that differs in case and spacing alone. */
export function columnsIn(cells: readonly string[], known: readonly string[]): string[] {
  const [written, wanted] = [new Set(cells), new Set(known)];
  const absent = known.filter((name) => !written.has(name));
  const folded = absent.length > 0 ? cells.map((cell) => (wanted.has(cell) ? undefined : foldName(cell))) : [];
  const meant = new Map<number, string>();
  for (const name of absent) {
    const place = folded.indexOf(foldName(name));
    if (place >= 0 && place === folded.lastIndexOf(folded[place]) && !meant.has(place)) meant.set(place, name);
  }
  return cells.map((cell, place) => {
    const trimmed = cell.trim();
    const keepsSpaces = trimmed === cell || wanted.has(cell) || (trimmed !== '' && written.has(trimmed));
    return meant.get(place) ?? (keepsSpaces || wanted.has(trimmed) ? cell : trimmed);
  });
}

export function refuseRepeats({ names, location }: Header): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) throw new OntideError('invalid', `the header names column ${name} twice`, location);
    if (name !== '') seen.add(name);
  }
}

/** What to do about a column that a header does not have. */
export function headerHint(column: string, { names, hint }: Pick<Header, 'names' | 'hint'>): string {
  const alike = names.filter((name) => foldName(name) === foldName(column)).map((name) => JSON.stringify(name));
  if (alike.length > 1) return `It could be ${alike.join(' or ')}. Spell one of them as the column is spelled.`;
  return hint ?? nameHint('The header has', column, names);
}
