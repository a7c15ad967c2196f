// A window in a view. After PARTITION BY, which names columns here, it has the clauses of RSP-QL and shares their reader.

import type { WrittenSpan } from '../../languages/sparql/clauses/duration.js';
import { readSpan } from '../../languages/sparql/clauses/duration.js';
import { readWindow } from '../../languages/sparql/clauses/window-clause.js';
import { Cursor as ClauseCursor } from '../../languages/sparql/syntax/cursor.js';
import type { Token as ClauseToken } from '../../languages/sparql/syntax/scanner.js';
import { tokenAt } from '../../languages/sparql/syntax/scanner.js';
import type { Token } from '../../languages/syntax/scanner.js';
import type { SourceText } from '../../values/errors.js';
import { parseDuration } from '../../values/time.js';
import type { Cursor, Kind } from './tokens.js';
import { parsePath, unquoted } from './tokens.js';
import type { Placed, WindowClause } from './tree.js';

const BEFORE_LENGTH = ['RANGE', 'SLIDE', 'STEP', 'INTERVAL', '-'];
const CLOCK = /^(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))?$/;

/** PostgreSQL's `1 hour 30 minutes` and `01:30:00`, as one amount. Any other text is left as it is. */
function asOneAmount(text: string): string {
  const clock = CLOCK.exec(text) as (string | undefined)[] | null;
  if (clock) return `PT${clock[1]}H${clock[2]}M${clock[3] ?? 0}S`;
  const parts = text.split(/(?<=\p{L})\s+/u).map(parseDuration);
  if (parts.length < 2 || !parts.every((part) => part !== undefined)) return text;
  return `${parts.reduce((sum, part) => sum + part)} nanoseconds`;
}

function lengthToken(text: string, at: Placed): ClauseToken {
  return tokenAt('word', asOneAmount(text.trim().replace(/\s+/g, ' ')), at);
}

function cursorOver(source: SourceText, tokens: readonly ClauseToken[]): ClauseCursor {
  return new ClauseCursor(source, [...tokens, tokenAt('end', '', { offset: source.text.trimEnd().length })]);
}

/** The length of time in the text of an interval, such as `5 minutes`. */
export function parseLength(source: SourceText, text: string, at: Placed): WrittenSpan {
  return readSpan(cursorOver(source, [lengthToken(text, at)]));
}

function asClauseTokens(tokens: readonly Token<Kind>[]): ClauseToken[] {
  return tokens.flatMap((token, i): ClauseToken | [] => {
    const { kind, key, text } = token;
    if (key === 'INTERVAL' || key === 'PRECEDING' || (key === 'ROWS' && tokens.at(i + 1)?.key === 'UNBOUNDED'))
      return [];
    if (kind === 'string' && BEFORE_LENGTH.includes(tokens[i - 1].key)) return lengthToken(unquoted(token), token);
    return tokenAt(kind === 'quoted' ? 'string' : kind === 'length' ? 'word' : kind, text, token);
  });
}

export function parseWindow(cursor: Cursor, source: SourceText): WindowClause {
  const tokens = [cursor.next()];
  const isPartitioned = cursor.accept('PARTITION');
  if (isPartitioned) cursor.expect('BY');
  const partition = isPartitioned ? cursor.list(() => parsePath(cursor).slice(-1)).flat() : [];
  if (isPartitioned && !cursor.sees('ROWS')) {
    const hint = cursor.sees('RANGE')
      ? 'A range is the same for each partition, so GROUP BY is enough. For both limits, write ROWS first.'
      : 'PARTITION BY takes columns. Compute any other key in a subquery, and put the window after that.';
    throw cursor.fault('syntax', cursor.expected('ROWS').message, cursor.peek(), hint);
  }
  while (tokens[tokens.length - 1].key !== ']' && cursor.peek().kind !== 'end') {
    if (cursor.sees('WHERE')) {
      const hint = 'Put the window after a query, as in (SELECT * FROM s WHERE x > 0) [ROWS 10].';
      throw cursor.unsupported('WHERE in a window', cursor.peek(), hint);
    }
    tokens.push(cursor.next());
  }
  const clauses = new ClauseCursor(source, [...asClauseTokens(tokens), tokenAt('end', '', cursor.peek())]);
  return { written: readWindow(clauses), partition, offset: tokens[0].offset };
}
