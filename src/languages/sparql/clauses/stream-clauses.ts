// Takes the prologue and the stream syntax of every dialect out of a query's tokens. What is left is plain SPARQL
// for the grammar, but for the blocks that it reads as GRAPH.

import type { StreamOperator } from '../../../plan/plan.js';
import type { Cursor } from '../syntax/cursor.js';
import type { Names } from '../syntax/names.js';
import { refuseUnsupported } from '../syntax/refusals.js';
import type { Token } from '../syntax/scanner.js';
import { isIri, nesting, tokenAt } from '../syntax/scanner.js';
import type { Registration } from './registration.js';
import { acceptOperator, readRegistration } from './registration.js';
import type { WrittenWindow } from './window-clause.js';
import { readWindow } from './window-clause.js';

export interface WindowClause {
  /** FROM NAMED WINDOW, FROM STREAM, FROM NAMED STREAM, or CQELS-QL's STREAM block. */
  readonly kind: 'window' | 'stream' | 'namedStream' | 'block';
  /** The stream, for all but a named window. */
  readonly name: Token;
  readonly stream: Token;
  readonly written: WrittenWindow;
}

interface GraphClause {
  readonly kind: 'graph' | 'namedGraph';
  readonly name: Token;
}

/** FROM STREAM with no window, which only a sequence pattern can read. */
interface BareStream {
  readonly kind: 'bare';
  readonly name: Token;
  /** Where the window would stand. */
  readonly next: Token;
}

export interface StreamClauses extends Registration {
  readonly operator: StreamOperator;
  readonly windows: readonly WindowClause[];
  readonly streams: readonly BareStream[];
  readonly graphs: readonly GraphClause[];
  /** The first GRAPH of a CONSTRUCT template. */
  readonly templateGraph?: Token;
  readonly rest: readonly Token[];
}

const FORMS = ['SELECT', 'CONSTRUCT', 'ASK', 'DESCRIBE'];
const DECLARATION = 'A window is declared like FROM NAMED WINDOW :w ON <stream> [RANGE PT1M STEP PT10S].';
const A_STREAM = "a stream's name between < and >";
const A_WINDOW = "the window's name, such as :w or <w>,";

function streamClause(cursor: Cursor, kind: WindowClause['kind']): WindowClause {
  const stream = cursor.expectIri(A_STREAM);
  return { kind, name: stream, stream, written: readWindow(cursor) };
}

/** From just after FROM NAMED WINDOW. The name comes first, or last with AS. */
function namedWindow(cursor: Cursor): WindowClause {
  const name = cursor.sees('ON') ? undefined : cursor.expectIri(A_WINDOW);
  cursor.expect('ON');
  cursor.accept('STREAM');
  const clause = streamClause(cursor, 'window');
  if (name) return { ...clause, name };
  cursor.expect('AS');
  return { ...clause, name: cursor.expectIri(A_WINDOW) };
}

/** From just after FROM. */
function fromClause(cursor: Cursor): WindowClause | GraphClause | BareStream {
  const named = cursor.accept('NAMED');
  if (named && cursor.accept('WINDOW')) return namedWindow(cursor);
  if (!named && cursor.sees('STREAM') && ['FROM', 'WHERE', '{'].includes(cursor.peek(2).key)) {
    cursor.next();
    return { kind: 'bare', name: cursor.expectIri(A_STREAM), next: cursor.peek() };
  }
  if (cursor.accept('STREAM')) return streamClause(cursor, named ? 'namedStream' : 'stream');
  if (!cursor.accept('GRAPH') && !isIri(cursor.peek())) {
    const keywords = [named ? 'WINDOW' : 'NAMED', 'STREAM'];
    throw cursor.expected(`${named ? '' : 'NAMED '}WINDOW, STREAM or a graph's name`, keywords, DECLARATION);
  }
  const name = cursor.expectIri("a graph's name");
  if (!cursor.sees('[') && !cursor.sees('ON')) return { kind: named ? 'namedGraph' : 'graph', name };
  throw cursor.fault('syntax', `${name.text} stands for a graph here, which has no window`, name, DECLARATION);
}

/** Copies a CONSTRUCT template without the GRAPH blocks around its triples, and gives the first such keyword. */
function copyTemplate(cursor: Cursor, rest: Token[]): Token | undefined {
  const endTriple = (place: Token): void => {
    if (!['{', '.'].includes(rest[rest.length - 1].text)) rest.push(tokenAt('symbol', '.', place));
  };
  let first: Token | undefined;
  let inGraph = false;
  let depth = 0;
  do {
    refuseUnsupported(cursor);
    const token = cursor.peek();
    const isName = isIri(cursor.peek(1)) || ['variable', 'blank'].includes(cursor.peek(1).kind);
    if (!inGraph && cursor.sees('GRAPH') && isName && cursor.peek(2).text === '{') {
      first ??= cursor.peek();
      for (let skipped = 0; skipped < 3; skipped++) cursor.next();
      endTriple(token);
      inGraph = true;
    } else if (inGraph && cursor.accept('}')) {
      cursor.accept('.');
      endTriple(token);
      inGraph = false;
    } else {
      depth += nesting(token);
      rest.push(cursor.next());
    }
  } while (depth > 0 && cursor.peek().kind !== 'end');
  return first;
}

function expectForm(cursor: Cursor): Token {
  refuseUnsupported(cursor);
  if (FORMS.some((form) => cursor.sees(form))) return cursor.next();
  const isTurtle = /^@(prefix|base)$/i.test(cursor.peek().text) || cursor.sees('.');
  const hint = isTurtle ? 'A query declares a prefix as PREFIX name: <iri>, with no @ and no dot.' : undefined;
  throw cursor.expected('SELECT, CONSTRUCT, ASK or DESCRIBE', ['PREFIX', 'BASE', 'REGISTER', ...FORMS], hint);
}

export function readStreamClauses(cursor: Cursor, names: Names): StreamClauses {
  const registration = readRegistration(cursor, names);
  const form = expectForm(cursor);
  const afterForm = cursor.peek();
  const stated = acceptOperator(cursor) ?? registration.operator;
  if (stated !== (registration.operator ?? stated)) {
    throw cursor.fault('invalid', `${afterForm.text} contradicts the operator after REGISTER`, afterForm);
  }

  const rest = [form];
  const templateGraph = form.key === 'CONSTRUCT' && cursor.sees('{') ? copyTemplate(cursor, rest) : undefined;
  const windows: WindowClause[] = [];
  const streams: BareStream[] = [];
  const graphs: GraphClause[] = [];
  while (cursor.peek().kind !== 'end') {
    refuseUnsupported(cursor);
    const token = cursor.next();
    const keyword = token.key;
    rest.push(token);
    if (keyword !== 'FROM' && keyword !== 'STREAM') continue;
    if (keyword === 'STREAM' && cursor.peek().kind === 'variable') {
      throw cursor.unsupported('STREAM with a variable', cursor.peek(), 'Name the stream.');
    }
    const clause = keyword === 'FROM' ? fromClause(cursor) : streamClause(cursor, 'block');
    if (clause.kind === 'window') names.allowAsLabel(clause.name);
    if ('stream' in clause) windows.push(clause);
    else if (clause.kind === 'bare') streams.push(clause);
    else graphs.push(clause);
    // The keyword and the name stay, so that the grammar checks where they stand.
    rest.push(clause.name);
  }

  // CQELS-QL gives new rows only.
  const operator = stated ?? (windows.some(({ kind }) => kind === 'block') ? 'istream' : 'rstream');
  return { ...registration, operator, windows, streams, graphs, templateGraph, rest: [...rest, cursor.peek()] };
}
