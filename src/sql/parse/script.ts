// Parses a script of views and declared streams. Each statement is read by itself, so a fault in one spares the others.

import { withoutByteOrderMark } from '../../languages/syntax/lexemes.js';
import type { Token } from '../../languages/syntax/scanner.js';
import { TokenCursor } from '../../languages/syntax/token-cursor.js';
import type { SourceText } from '../../values/errors.js';
import { locate, OntideError } from '../../values/errors.js';
import { GEOGRAPHY, referenceOfSrid } from '../../values/geometry/reference.js';
import { withinStack } from '../../values/nesting.js';
import { shortened } from '../../values/phrases.js';
import type { ColumnType } from '../../values/value.js';
import { COLUMN_TYPES } from '../../values/value.js';
import { sidesIn, withoutBrackets } from './changes.js';
import { refuseForeignClause, refuseForeignStatement } from './foreign.js';
import type { Options } from './options.js';
import { parseOptions } from './options.js';
import type { Part } from './parts.js';
import { Parts } from './parts.js';
import { parseViewQuery } from './queries.js';
import type { Cursor, Kind } from './tokens.js';
import { isName, parseLabel, parseNames, parsePath, refuse, scanScript } from './tokens.js';
import type { Name } from './tree.js';
import { parseType } from './types.js';

export interface ViewBody extends Omit<Part, 'name'>, Options {
  readonly columns: readonly Name[];
}

export interface ViewStatement {
  /** Empty for a bare query, which its file or its registration names. */
  readonly name: Name;
  readonly body: ViewBody | OntideError;
  /** Another view has made it for its own use. */
  readonly isPart?: boolean;
}

export interface StreamStatement {
  readonly name: Name;
  /** A `reference` is the IRI of the system of `geography` or `geometry(Point, 27700)`. */
  readonly columns: readonly { readonly name: Name; readonly type: ColumnType; readonly reference?: string }[];
}

export interface Script {
  readonly source: SourceText;
  readonly views: readonly ViewStatement[];
  readonly streams: readonly StreamStatement[];
  /** The first that lies in no view. */
  readonly fault?: OntideError;
}

const MOST_VIEWS = 1000;

/** A semicolon may be left out before CREATE and before `name:`. Each statement has its own end. */
function statementsIn(tokens: readonly Token<Kind>[]): Token<Kind>[][] {
  const statements: Token<Kind>[][] = [];
  let current: Token<Kind>[] = [];
  let depth = 0;
  tokens.forEach((token, i) => {
    const isEnd = token.key === ';' || token.kind === 'end';
    const isLabel = isName(token) && tokens[i + 1].key === ':';
    const isStart = depth === 0 && (isLabel || (token.key === 'CREATE' && !/^(AS|\.)$/.test(tokens[i - 1]?.key)));
    const last = current.at(-1);
    if (last && (isEnd || isStart)) {
      statements.push([...current, { kind: 'end', text: '', key: '', offset: last.offset + last.text.length }]);
      [current, depth] = [[], 0];
    }
    if (!isEnd) current.push(token);
    depth += Number(/^[([{]$/.test(token.key)) - Number(/^[)\]}]$/.test(token.key));
  });
  return statements;
}

function finish(cursor: Cursor): void {
  if (cursor.peek().kind !== 'end') throw cursor.expected('the end of the statement');
}

/** A schema in front of the name is left out. */
function parseNewName(cursor: Cursor): Name {
  cursor.accept('IF', 'NOT', 'EXISTS');
  const [name] = parsePath(cursor).slice(-1);
  if (/^[^\p{Cc}/\\#]{1,180}$/u.test(name.text)) return name;
  const hint = 'A name has from 1 to 180 characters, and no slash, # or control character.';
  throw cursor.fault('invalid', `${JSON.stringify(shortened(name.text))} cannot be a name`, name, hint);
}

function parseStream(cursor: Cursor, isForeign: boolean): StreamStatement {
  const name = parseNewName(cursor);
  if (cursor.sees('AS')) throw cursor.unsupported('CREATE STREAM … AS in SQL', cursor.peek(), 'Write CREATE VIEW.');
  const seen = new Set<string>();
  const column = (): StreamStatement['columns'][number] => {
    const label = parseLabel(cursor);
    if (seen.has(label.text.toLowerCase()) || label.text === '_time') {
      throw cursor.fault('invalid', `the stream has a column ${label.text} already`, label);
    }
    seen.add(label.text.toLowerCase());
    const start = cursor.peek();
    const { type, size, isGeography } = parseType(cursor);
    if (!isColumnType(type) || cursor.sees('[')) throw cursor.unsupported('an array as a column of a stream', start);
    refuse(cursor, 'NOT NULL', 'DEFAULT', 'PRIMARY KEY', 'UNIQUE', 'CHECK', 'REFERENCES');
    if (type !== 'geometry' || (!isGeography && !size)) return { name: label, type };
    return { name: label, type, reference: (isGeography ? GEOGRAPHY : referenceOfSrid(size ?? 0)).iri };
  };
  const columns = cursor.bracketed(() => cursor.list(column));
  if (isForeign) {
    cursor.expect('SERVER');
    const server = parseLabel(cursor);
    if (server.text.toLowerCase() !== 'pipelinedb') {
      const hint = 'SERVER pipelinedb declares a stream. List a table under "tables" in the project file.';
      throw cursor.unsupported(`the foreign server ${server.text}`, server, hint);
    }
  }
  refuse(cursor, 'OPTIONS', 'WITH');
  finish(cursor);
  return { name, columns };
}

function isColumnType(type: string): type is ColumnType {
  return (COLUMN_TYPES as readonly string[]).includes(type);
}

class ScriptParser {
  readonly views: ViewStatement[] = [];
  readonly streams: StreamStatement[] = [];
  readonly #source: SourceText;
  readonly #taken = new Set<string>();
  /** The words of `(old).x` and the like, in the statement at hand. */
  #sides: readonly Token<Kind>[] = [];

  constructor(source: SourceText) {
    this.#source = source;
  }

  statement(tokens: readonly Token<Kind>[]): void {
    const sides = sidesIn(tokens);
    const cursor = new TokenCursor(
      withoutBrackets(tokens, sides),
      (offset) => locate(this.#source, offset),
      this.#source,
    );
    this.#sides = sides.map((place) => tokens[place]);
    const { offset } = cursor.peek();
    if (cursor.peek(1).key === ':') {
      const name = parseNewName(cursor);
      cursor.next();
      return this.#view(cursor, name, () => ({ columns: [] }));
    }
    refuseForeignStatement(cursor);
    if (cursor.accept('CREATE') || cursor.accept('REGISTER')) return this.#create(cursor);
    if (!/^(SELECT|WITH|VALUES|\(|[RID]STREAM)$/.test(cursor.peek().key))
      throw cursor.expected('CREATE VIEW or SELECT');
    this.#view(cursor, { text: '', quoted: true, offset }, () => ({ columns: [] }));
  }

  #create(cursor: Cursor): void {
    cursor.accept('OR', 'REPLACE');
    const isForeign = cursor.accept('FOREIGN', 'TABLE');
    if (isForeign || cursor.accept('STREAM')) {
      const stream = parseStream(cursor, isForeign);
      this.#claim(cursor, stream.name);
      return void this.streams.push(stream);
    }
    cursor.acceptAny('CONTINUOUS', 'MATERIALIZED');
    const word = cursor.acceptAny('VIEW', 'TRANSFORM', 'QUERY');
    if (!word) throw cursor.expected('VIEW, FOREIGN TABLE or STREAM');
    this.#view(cursor, parseNewName(cursor), () => {
      const columns = parseNames(cursor);
      const options = parseOptions(cursor, this.#source, word === 'TRANSFORM');
      cursor.expect('AS');
      return { columns, ...options };
    });
  }

  #claim(cursor: Cursor, name: Name): void {
    if (this.#taken.has(name.text.toLowerCase())) {
      if (name.text !== '') throw cursor.fault('invalid', `this script defines ${name.text} twice`, name);
      const hint = 'Name each with CREATE VIEW name AS.';
      throw cursor.fault('invalid', 'this script has two queries without a name', name, hint);
    }
    this.#taken.add(name.text.toLowerCase());
  }

  #view(cursor: Cursor, name: Name, head: () => Omit<ViewBody, 'query' | 'operator'>): void {
    this.#claim(cursor, name);
    const parts = new Parts(this.#source, name.text || 'select', this.#sides.length > 0);
    try {
      const delta = this.#sides.find(({ key }) => key === 'DELTA');
      if (delta)
        throw cursor.unsupported('(delta)', delta, 'For a count or a sum, write (new).x - coalesce((old).x, 0).');
      const body = { ...head(), ...parts.takeBack(parseViewQuery(cursor, parts)) };
      refuseForeignClause(cursor);
      finish(cursor);
      for (const { name: own, query, operator } of parts.all) {
        this.views.push({ name: own, body: { query, operator, columns: [] }, isPart: true });
      }
      this.views.push({ name, body });
    } catch (error) {
      if (!(error instanceof OntideError)) throw error;
      this.views.push({ name, body: error });
    }
  }
}

function parse(source: SourceText): Script {
  const parser = new ScriptParser(source);
  const { tokens, fault: unreadable } = scanScript(source.text, (offset) => locate(source, offset));
  let fault = unreadable;
  for (const statement of statementsIn(tokens)) {
    try {
      withinStack(
        source,
        () => parser.statement(statement),
        () => locate(source, statement[0].offset),
      );
    } catch (error) {
      if (!(error instanceof OntideError)) throw error;
      fault ??= error;
    }
    if (parser.views.length > MOST_VIEWS) {
      const [message, hint] = [`this script has over ${MOST_VIEWS} views`, 'Split it into several scripts.'];
      fault ??= new OntideError('limit', message, locate(source, statement[0].offset), hint);
      break;
    }
  }
  return { source, views: parser.views, streams: parser.streams, fault };
}

const scripts = new WeakMap<SourceText, Script>();

/** It throws nothing. */
export function parseScript(source: SourceText): Script {
  if (!scripts.has(source)) scripts.set(source, parse(withoutByteOrderMark(source)));
  return scripts.get(source) as Script;
}
