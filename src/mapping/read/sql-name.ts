// Finds a table or column by its name as SQL has it.

import { OntideError } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import type { Reference } from './triples-map.js';

const QUOTED = /^(?:"((?:[^"]|"")*)"|`([^`]*)`|\[([^\]]*)\])$/;
const QUALIFIERS = /^(?:(?:"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]|[^."`[]+)\.)+/;

/** Without the schema in front of a table, or the table in front of a column. */
export function unqualified(name: string): string {
  return name.replace(QUALIFIERS, '');
}

export function unquote(name: string): string | undefined {
  const match = QUOTED.exec(name);
  return match ? (match.at(1)?.replaceAll('""', '"') ?? match.at(2) ?? match[3]) : undefined;
}

/** Equal for names that differ only in case and spacing. A sign at either end counts: `_id` is not `id`. */
export function foldName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .trim()
    .replace(/(?<=[^\s_-])[\s_-]+(?=[^\s_-])/g, '');
}

/** What to say of a name that is not among `names`. `label` goes in front of them. */
export function nameHint(label: string, name: string, names: readonly string[]): string {
  const padded = names.find((each) => each.trim() === name);
  if (padded === undefined) return choices(label, name, names);
  return `${label} ${JSON.stringify(padded)}, and the spaces are part of that name.`;
}

/** A quoted name must match exactly. One that is not may differ in case, or else in spacing, unless that makes it ambiguous. */
export function lookUp<Item>(
  items: readonly Item[],
  nameOf: (item: Item) => string,
  { name, location }: Reference,
): Item | undefined {
  const exact = [name, unquote(name)].flatMap((wanted) => items.filter((item) => nameOf(item) === wanted));
  if (exact.length > 0) return exact[0];
  const cased = items.filter((item) => nameOf(item).toLowerCase() === name.toLowerCase());
  const loose = cased.length > 0 ? cased : items.filter((item) => foldName(nameOf(item)) === foldName(name));
  if (loose.length > 1) {
    const hint = `Write it exactly: ${loose.map(nameOf).join(' or ')}.`;
    throw new OntideError('invalid', `the name ${name} is ambiguous`, location, hint);
  }
  return loose.at(0);
}
