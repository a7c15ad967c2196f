// What a query reads: its windows, and the graphs after FROM and FROM NAMED.

import type { Catalog, Source } from '../../../plan/catalog.js';
import type { Scope } from '../../../plan/scope.js';
import type { StreamWindow } from '../../../plan/window.js';
import type { SourceText } from '../../../values/errors.js';
import { resolveIri } from '../../../values/iri.js';
import { listSome } from '../../../values/phrases.js';
import { nearest } from '../../../values/suggest.js';
import type { Term } from '../../../values/term.js';
import { iri } from '../../../values/term.js';
import type { WindowClause } from '../clauses/stream-clauses.js';
import { fault } from '../syntax/cursor.js';
import type { Names } from '../syntax/names.js';
import type { Token } from '../syntax/scanner.js';

export interface DeclaredWindow extends Pick<WindowClause, 'kind' | 'name'> {
  /** Of its name. */
  readonly iri: string;
  /** Equal windows are the same object. */
  readonly window: StreamWindow;
  /** Patterns outside any block see it. */
  readonly isDefault: boolean;
}

export interface Dataset {
  readonly windows: readonly DeclaredWindow[];
  /** The query declares none, and `windows` are those that its sequence pattern needs. */
  readonly isWindowless?: boolean;
  /** Both are absent unless the query names a graph. */
  readonly defaultGraphs?: readonly Term[];
  readonly namedGraphs?: readonly Term[];
  /** Absent while a query is only outlined. */
  readonly catalog?: Catalog;
}

export function windowScope(windows: readonly DeclaredWindow[]): Scope {
  return { windows: [...new Set(windows.map(({ window }) => window))], data: false };
}

export function defaultScope({ windows, defaultGraphs }: Dataset): Scope {
  return { ...windowScope(windows.filter(({ isDefault }) => isDefault)), data: true, graphs: defaultGraphs };
}

export function streamsOf({ sources }: Catalog): Source[] {
  return sources.filter(({ kind }) => kind === 'stream');
}

function writtenIri(token: Token, names: Names): string {
  return token.kind === 'iri' ? names.written(token) : names.iri(token);
}

export function findStream(token: Token, names: Names, catalog: Catalog): Source | undefined {
  const resolved = names.iri(token);
  const written = writtenIri(token, names);
  const streams = streamsOf(catalog);
  const { base } = names;
  return (
    streams.find(({ name }) => name === written) ??
    streams.find((each) => each.aliases?.some((alias) => alias === resolved || alias === written)) ??
    streams.find(({ name }) => base !== undefined && resolveIri(name, base) === resolved)
  );
}

/** Whether GRAPH with this name reads the window. One that has no name of its own goes by any name of its stream. */
export function isNameOf(
  token: Token,
  { kind, name }: Pick<WindowClause, 'kind' | 'name'>,
  names: Names,
  catalog?: Catalog,
): boolean {
  if (names.iri(token) === names.iri(name)) return true;
  if (kind === 'window' || !catalog || catalog.graphs?.includes(iri(names.iri(token)))) return false;
  return findStream(token, names, catalog)?.name === findStream(name, names, catalog)?.name;
}

export function streamNamed(token: Token, source: SourceText, names: Names, catalog: Catalog): string {
  const stream = findStream(token, names, catalog);
  if (stream) return stream.name;

  const written = writtenIri(token, names);
  if (catalog.sources.some(({ name }) => name === written)) {
    const hint = 'Patterns outside any WINDOW see the tables.';
    throw fault(source, token, 'invalid', `${token.text} is a table, and a window needs a stream`, hint);
  }
  const streams = streamsOf(catalog);
  const known = streams.map(({ name }) => name);
  const local = written.split(/[/#:]/).at(-1) ?? written;
  const near =
    nearest(written, [...known, ...streams.flatMap((each) => each.aliases ?? [])]) ??
    (known.includes(local) ? local : nearest(local, known));
  const list = known.length === 0 ? 'This project has no streams.' : `This project has: ${listSome(known)}.`;
  const hint = near === undefined ? list : `${list} Did you mean <${near}>?`;
  throw fault(source, token, 'unknown', `unknown stream ${token.text}`, hint);
}
