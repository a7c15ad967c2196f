// Finds what a name stands for. A quoted name must match exactly, and one that is not may differ in case.

import type { Source } from '../../plan/catalog.js';
import { STATIC_TRIPLES } from '../../plan/catalog.js';
import type { OntideError } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import type { ColumnName, Name } from '../parse/tree.js';
import type { Context, Field, Named, Scope, ScopeTable } from './context.js';
import { fault } from './context.js';

export function named({ text, quoted }: Name): Named {
  return { name: text, quoted };
}

/** The exact matches, if there are any. */
export function matching<Item extends Named>(items: readonly Item[], { text, quoted }: Name): Item[] {
  const exact = items.filter(({ name }) => name === text);
  if (exact.length > 0) return exact;
  return items.filter((item) => !(quoted && item.quoted) && item.name.toLowerCase() === text.toLowerCase());
}

export function isSameName(a: Named, b: Named): boolean {
  return a.name === b.name || (!a.quoted && !b.quoted && a.name.toLowerCase() === b.name.toLowerCase());
}

export function checkDistinctNames(context: Context, fields: readonly Field[]): void {
  const [exact, folded] = [new Set<string>(), new Set<string>()];
  const twice = fields.find(({ name, quoted }) => {
    if (exact.has(name) || (!quoted && folded.has(name.toLowerCase()))) return true;
    exact.add(name);
    if (!quoted) folded.add(name.toLowerCase());
    return false;
  });
  if (!twice) return;
  const hint = 'Rename one with AS, or leave it out.';
  throw fault(context, 'invalid', `the result has two columns called ${twice.name}`, twice, hint);
}

function known(intro: string, name: Name, items: readonly Named[]): string {
  return choices(intro, name.text, [...new Set(items.map((item) => item.name))]);
}

function only<Item extends Named>(context: Context, items: readonly Item[], name: Name): Item | undefined {
  const found = matching(items, name);
  if (found.length <= 1) return found.at(0);
  const spellings = [...new Set(found.map((item) => item.name))];
  const hint =
    spellings.length > 1 ? `Write it exactly: ${spellings.join(' or ')}.` : 'Give each its own name with AS.';
  throw fault(context, 'invalid', `the name ${name.text} is ambiguous`, name, hint);
}

/** A schema in front of the name is left out, unless the project has a source with the whole name. */
export function findSource(context: Context, path: readonly Name[]): Source {
  const items = context.catalog.sources
    .filter(({ name }) => name !== STATIC_TRIPLES.name)
    .map((source) => ({ name: source.name, quoted: true, source }));
  const name = path[path.length - 1];
  const whole = { ...name, text: path.map(({ text }) => text).join('.') };
  const aliases = items.flatMap((item) =>
    item.source.derived ? (item.source.aliases ?? []).map((alias) => ({ ...item, name: alias })) : [],
  );
  const found = only(context, items, whole) ?? only(context, items, name) ?? only(context, aliases, name);
  if (found) return found.source;
  const hint = known('This project has', name, [...items.filter((item) => !item.name.includes('#')), ...context.views]);
  throw fault(context, 'unknown', `unknown stream or table "${name.text}"`, name, hint);
}

export function findTable(context: Context, name: Name): ScopeTable {
  for (const { tables } of context.scopes) {
    const table = only(context, tables, name);
    if (table) return table;
  }
  const tables = context.scopes.flatMap((scope) => scope.tables);
  throw fault(context, 'unknown', `no table is called "${name.text}" here`, name, known('FROM has', name, tables));
}

function unknownColumn(context: Context, name: Name, fields: readonly Field[], owner?: string): OntideError {
  const message = owner ? `${owner} has no column "${name.text}"` : `unknown column "${name.text}"`;
  return fault(context, 'unknown', message, name, known(owner ? 'It has' : 'FROM has', name, fields));
}

/** `owner` is how a message calls what has these fields. */
export function findField(context: Context, fields: readonly Field[], name: Name, owner: string): Field {
  const field = only(context, fields, name);
  if (!field) throw unknownColumn(context, name, fields, owner);
  return field;
}

function findInScope(context: Context, { tables, fields }: Scope, name: Name): Field | undefined {
  const found = matching(fields, name);
  const owners = found.length > 1 ? tables.filter((table) => table.fields.some((field) => found.includes(field))) : [];
  if (owners.length < 2) return only(context, fields, name);
  const hint = `Write ${owners.map((table) => `${table.name}.${name.text}`).join(' or ')}.`;
  throw fault(context, 'invalid', `the column ${name.text} is ambiguous`, name, hint);
}

export function findColumn(context: Context, { table, name }: ColumnName): Field {
  if (table) return findField(context, findTable(context, table).fields, name, table.text);
  for (const scope of context.scopes) {
    const field = findInScope(context, scope, name);
    if (field) return field;
  }
  const fields = context.scopes.flatMap((scope) => scope.fields);
  throw unknownColumn(context, name, fields);
}
