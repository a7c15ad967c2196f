// What stands between a window's square brackets, in any dialect's spelling. It is read here, and given meaning later.

import type { Window } from '../../../plan/window.js';
import type { Cursor } from '../syntax/cursor.js';
import { unsupported } from '../syntax/cursor.js';
import { refuseUnsupported } from '../syntax/refusals.js';
import type { Token } from '../syntax/scanner.js';
import { nesting } from '../syntax/scanner.js';
import type { WrittenSpan } from './duration.js';
import { readSpan } from './duration.js';
import { startsSequence } from './sequence-clauses.js';

/** NOW, less a span if there is one; or a time, as a string. */
export type WrittenEdge =
  { readonly kind: 'ago'; readonly span?: WrittenSpan } | { readonly kind: 'at'; readonly time: Token };

interface Stretch {
  /** None for all rows so far. */
  readonly from?: WrittenEdge;
  readonly to: WrittenEdge;
  readonly step?: WrittenSpan;
}

interface Count {
  readonly keyword: Token;
  readonly count: number;
}

export interface WrittenWindow extends Stretch {
  /** The first token inside the brackets. */
  readonly start: Token;
  readonly partition: readonly Token[];
  readonly rows?: Count;
  readonly closed?: Window['closed'];
  readonly origin?: Token;
  readonly zone?: Token;
  /** A group, with its braces. */
  readonly where?: readonly Token[];
}

const FORM = 'A window is written like [RANGE PT1M STEP PT10S].';
const CLAUSES = ['PARTITION', 'ROWS', 'RANGE', 'FROM', 'NOW', 'UNBOUNDED', 'STEP', 'CLOSED', 'ORIGIN', 'ZONE', 'WHERE'];
const ORDER = 'The clauses come in this order: PARTITION BY, ROWS, RANGE or FROM, STEP, CLOSED, ORIGIN, ZONE, WHERE.';
const COUNTS = ['ROWS', 'ELEMENTS', 'ELEMS', 'TRIPLES'];
const EDGES = { LEFT: 'left', RIGHT: 'right', BOTH: 'both' } as const;
const NOW: WrittenEdge = { kind: 'ago' };

function readPartition(cursor: Cursor): Token[] {
  if (!cursor.accept('PARTITION')) return [];
  cursor.expect('BY');
  return cursor.list(() => (cursor.peek().text === 'a' ? cursor.next() : cursor.expectIri('a property')));
}

function readCount(cursor: Cursor): Count | undefined {
  if (cursor.sees('RANGE', 'TRIPLES')) cursor.next();
  if (!COUNTS.some((word) => cursor.sees(word))) return undefined;
  const keyword = cursor.next();
  if (!/^\d+$/.test(cursor.peek().text)) throw cursor.expected('a whole number');
  const token = cursor.next();
  const count = Number(token.text);
  if (count === 0) throw cursor.fault('invalid', 'a window must hold at least one event', token);
  if (!Number.isSafeInteger(count)) throw cursor.fault('limit', `${token.text} events are too many`, token);
  return { keyword, count };
}

function readString(cursor: Cursor, expected: string): Token {
  if (cursor.peek().kind !== 'string') throw cursor.expected(expected);
  const token = cursor.next();
  if (cursor.accept('^^')) cursor.expectIri('a datatype');
  return token;
}

function readEdge(cursor: Cursor): WrittenEdge {
  if (!cursor.accept('NOW')) return { kind: 'at', time: readString(cursor, 'NOW or a time in quotes') };
  if (cursor.accept('-')) return { kind: 'ago', span: readSpan(cursor) };
  return cursor.peek().text.startsWith('-') ? { kind: 'ago', span: readSpan(cursor, true) } : NOW;
}

function readStretch(cursor: Cursor): Stretch | undefined {
  if (cursor.sees('RANGE', 'UNBOUNDED')) cursor.next();
  if (cursor.accept('UNBOUNDED') || cursor.accept('ALL')) return { to: NOW };
  if (cursor.sees('NOW')) return { from: readEdge(cursor), to: cursor.accept('TO') ? readEdge(cursor) : NOW };
  if (cursor.accept('FROM')) {
    const from = readEdge(cursor);
    cursor.expect('TO');
    return { from, to: readEdge(cursor) };
  }
  const tumbles = cursor.accept('TUMBLING');
  if (!tumbles && !cursor.accept('RANGE') && !cursor.accept('SLIDING')) return undefined;
  const span = readSpan(cursor);
  const stepsByRange = tumbles || cursor.accept('TUMBLING') || cursor.accept('FIXED');
  return { from: { kind: 'ago', span }, to: NOW, step: stepsByRange ? span : undefined };
}

function readGroup(cursor: Cursor): Token[] {
  if (!cursor.sees('{')) throw cursor.expected("'{'");
  const tokens: Token[] = [];
  let depth = 0;
  do {
    if (cursor.peek().kind === 'end') throw cursor.expected("'}'");
    refuseUnsupported(cursor);
    if (startsSequence(cursor)) {
      throw cursor.unsupported("a sequence in a window's WHERE", cursor.peek(), 'It sees one event alone.');
    }
    depth += nesting(cursor.peek());
    tokens.push(cursor.next());
  } while (depth > 0);
  return tokens;
}

/** Up to the step, which is all that Streaming SPARQL has. */
function readExtent(cursor: Cursor): WrittenWindow {
  const { source } = cursor;
  const start = cursor.peek();
  const partition = readPartition(cursor);
  const rows = readCount(cursor);
  if (partition.length > 0 && !rows) throw cursor.expected('ROWS', ['ROWS']);
  const stretch = readStretch(cursor) ?? (rows && { to: NOW });
  if (!stretch) throw cursor.expected('RANGE, FROM, NOW, UNBOUNDED, ROWS or PARTITION BY', CLAUSES, FORM);

  const step = stretch.step ?? (cursor.accept('STEP') || cursor.accept('SLIDE') ? readSpan(cursor) : undefined);
  const byCount = rows && !stretch.from && (step ? step.bare : cursor.sees('TUMBLING'));
  if (byCount) {
    const hint = 'A step is a length of time, such as PT10S. Without one, the window moves with every event.';
    throw unsupported(source, step?.token ?? cursor.peek(), 'a window that steps by a count of events', hint);
  }
  return { ...stretch, start, partition, rows, step };
}

export function readWindow(cursor: Cursor): WrittenWindow {
  if (cursor.accept('WINDOW')) return readExtent(cursor);
  if (!cursor.accept('[')) throw cursor.expected("'['", [], FORM);
  const extent = readExtent(cursor);
  const closed = cursor.accept('CLOSED') ? EDGES[cursor.expectAny('LEFT', 'RIGHT', 'BOTH')] : undefined;
  const origin = cursor.accept('ORIGIN') ? readString(cursor, 'a time in quotes') : undefined;
  const zone = cursor.accept('ZONE') ? readString(cursor, 'a zone in quotes, such as "Europe/Berlin",') : undefined;
  const where = cursor.accept('WHERE') ? readGroup(cursor) : undefined;

  const keyword = cursor.peek().key;
  if (keyword === 'REPORT' || keyword === 'TICK') {
    const hint = 'A window with a step reports at each step, and one without whenever its content changes.';
    throw cursor.unsupported(`a window's ${keyword} policy`, cursor.peek(), hint);
  }
  if (cursor.accept(']')) return { ...extent, closed, origin, zone, where };
  throw CLAUSES.includes(keyword) ? cursor.expected("']'", [], ORDER) : cursor.expected("']'", CLAUSES);
}
