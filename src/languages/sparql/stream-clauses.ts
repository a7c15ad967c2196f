// Takes the prologue and the stream syntax out of a query's tokens. What is left is plain SPARQL for the grammar.

import type { Catalog } from '../../plan/catalog.js';
import type { StreamOperator } from '../../plan/plan.js';
import type { StreamWindow } from '../../plan/window.js';
import { resolveIri } from '../../values/iri.js';
import { listSome, nearest } from '../../values/suggest.js';
import type { Cursor } from './cursor.js';
import { fault, unsupported } from './cursor.js';
import { refuseUnsupported } from './keywords.js';
import type { Names } from './names.js';
import type { Token } from './scanner.js';
import { parseWindow } from './window-clause.js';

export interface DeclaredWindow {
  readonly name: Token;
  readonly window: StreamWindow;
}

interface Registration {
  readonly operator: StreamOperator;
  readonly alias?: string;
}

export interface StreamClauses extends Registration {
  /** By IRI. */
  readonly windows: ReadonlyMap<string, DeclaredWindow>;
  readonly rest: readonly Token[];
}

const OPERATORS = { RSTREAM: 'rstream', ISTREAM: 'istream', DSTREAM: 'dstream' } as const;
const DECLARATION = 'A window is declared like FROM NAMED WINDOW :w ON <stream> [RANGE PT1M STEP PT10S].';

function registration(cursor: Cursor, names: Names): Registration {
  const register = cursor.peek();
  if (!cursor.accept('REGISTER')) return { operator: 'rstream' };
  if (cursor.at('QUERY') || cursor.at('STREAM')) {
    const feature = cursor.at('QUERY') ? "C-SPARQL's REGISTER QUERY" : 'REGISTER STREAM';
    throw unsupported(cursor.source, register, feature, 'Write REGISTER RSTREAM, ISTREAM or DSTREAM.');
  }
  const operator = OPERATORS[cursor.expect('RSTREAM', 'ISTREAM', 'DSTREAM')];
  if (!cursor.atIri()) throw cursor.unexpected("an IRI for the query's output, such as <alarms>,");
  const name = cursor.next();
  cursor.expect('AS');

  // The name may use a prefix that is declared after it.
  names.declare(cursor);
  const iri = names.iri(name);
  const local = name.kind === 'prefixed' ? name.text.slice(name.text.indexOf(':') + 1).replaceAll('\\', '') : '';
  return { operator, alias: local || iri.split(/[/#:]/).findLast((part) => part !== '') };
}

function streamName(cursor: Cursor, names: Names, catalog: Catalog): string {
  if (!cursor.atIri()) throw cursor.unexpected("a stream's name between < and >", ['STREAM']);
  const token = cursor.next();
  const iri = names.iri(token);
  const written = token.kind === 'iri' ? names.written(token) : iri;
  const streams = catalog.sources.filter(({ kind }) => kind === 'stream');
  const { base } = names;
  const stream =
    streams.find(({ name }) => name === written) ??
    streams.find((each) => each.aliases?.includes(iri) || each.aliases?.includes(written)) ??
    streams.find(({ name }) => base !== undefined && resolveIri(name, base) === iri);
  if (stream) return stream.name;

  if (catalog.sources.some(({ name }) => name === written)) {
    const hint = 'Patterns outside any WINDOW see the tables.';
    throw fault(cursor.source, token, 'invalid', `${token.text} is a table, and a window needs a stream`, hint);
  }
  const known = streams.map(({ name }) => name);
  const local = iri.split(/[/#:]/).at(-1) ?? iri;
  const near =
    nearest(written, [...known, ...streams.flatMap((each) => each.aliases ?? [])]) ??
    (known.includes(local) ? local : nearest(local, known));
  const list = known.length === 0 ? 'This project has no streams.' : `This project has: ${listSome(known)}.`;
  const hint = near === undefined ? list : `${list} Did you mean <${near}>?`;
  throw fault(cursor.source, token, 'unknown', `unknown stream ${token.text}`, hint);
}

/** From just after FROM. */
function windowDeclaration(cursor: Cursor, from: Token, names: Names, catalog: Catalog): DeclaredWindow {
  const { source } = cursor;
  const named = cursor.accept('NAMED');
  const clause = named ? 'FROM NAMED' : 'FROM';
  if (cursor.at('STREAM')) throw unsupported(source, from, `${clause} STREAM (C-SPARQL, SPARQLStream)`, DECLARATION);
  if (cursor.atIri()) {
    const hint = `Patterns outside any WINDOW see all of the project's static data. ${DECLARATION}`;
    throw unsupported(source, from, `${clause} with a graph`, hint);
  }
  if (!named) throw cursor.unexpected('NAMED WINDOW', ['NAMED'], DECLARATION);
  if (!cursor.accept('WINDOW')) throw cursor.unexpected('WINDOW', ['WINDOW'], DECLARATION);
  if (cursor.at('ON')) throw unsupported(source, from, 'naming a window after its brackets, with AS,', DECLARATION);
  if (!cursor.atIri()) throw cursor.unexpected("the window's name, such as :w or <w>,");
  const name = cursor.next();
  cursor.expect('ON');
  cursor.accept('STREAM');
  const stream = streamName(cursor, names, catalog);
  return { name, window: { stream, window: parseWindow(cursor, catalog.tick) } };
}

export function readStreamClauses(cursor: Cursor, names: Names, catalog: Catalog): StreamClauses {
  names.declare(cursor);
  const registered = registration(cursor, names);
  refuseUnsupported(cursor);
  if (!cursor.at('SELECT') && !cursor.at('CONSTRUCT')) {
    const isTurtle = /^@(prefix|base)$/i.test(cursor.peek().text) || cursor.at('.');
    const hint = isTurtle ? 'A query declares a prefix as PREFIX name: <iri>, with no @ and no dot.' : undefined;
    throw cursor.unexpected('SELECT or CONSTRUCT', ['PREFIX', 'BASE', 'REGISTER', 'SELECT', 'CONSTRUCT'], hint);
  }

  const windows = new Map<string, DeclaredWindow>();
  const rest: Token[] = [];
  while (cursor.peek().kind !== 'end') {
    refuseUnsupported(cursor);
    const token = cursor.peek();
    if (!cursor.accept('FROM')) {
      rest.push(cursor.next());
      continue;
    }
    const declared = windowDeclaration(cursor, token, names, catalog);
    const iri = names.iri(declared.name);
    if (windows.has(iri)) {
      throw fault(cursor.source, declared.name, 'invalid', `the window ${declared.name.text} is declared twice`);
    }
    windows.set(iri, declared);
    // It stays as a plain FROM clause, so that the grammar checks where it stands.
    rest.push(token, declared.name);
  }
  return { ...registered, windows, rest: [...rest, cursor.peek()] };
}
