// Finds a table or column by its name as SQL has it.

import { OntideError } from '../../values/errors.js';
import type { Reference } from './triples-map.js';

const QUOTED = /^(?:"((?:[^"]|"")*)"|`([^`]*)`|\[([^\]]*)\])$/;

export function unquote(name: string): string | undefined {
  const match = QUOTED.exec(name);
  return match ? (match.at(1)?.replaceAll('""', '"') ?? match.at(2) ?? match[3]) : undefined;
}

/** A quoted name must match exactly. One that is not may differ in case, unless that makes it ambiguous. */
export function lookUp<Item>(
  items: readonly Item[],
  nameOf: (item: Item) => string,
  { name, location }: Reference,
): Item | undefined {
  const exact = [name, unquote(name)].flatMap((wanted) => items.filter((item) => nameOf(item) === wanted));
  if (exact.length > 0) return exact[0];
  const loose = items.filter((item) => nameOf(item).toLowerCase() === name.toLowerCase());
  if (loose.length > 1) {
    const hint = `Write it exactly: ${loose.map(nameOf).join(' or ')}.`;
    throw new OntideError('invalid', `the name ${name} is ambiguous`, location, hint);
  }
  return loose.at(0);
}
