// Cayuga's operators in FROM: `NEXT { condition } WITHIN d` and `FOLD { group, done, aggregates } WITHIN d`.

import type { SourceText } from '../../values/errors.js';
import type { WrittenSpan } from '../../languages/sparql/clauses/duration.js';
import { parseDuration } from '../../values/time.js';
import type { ExpressionParser } from './expressions.js';
import type { Cursor } from './tokens.js';
import { isName, parseAliasName, seesSequence, unquoted } from './tokens.js';
import type { Sequence } from './tree.js';
import { parseLength } from './windows.js';

const OTHER_UNITS = /^(?:[dw]|(?:hr|day|week|month|year)s?)$/i;

/** A letter such as `s` may name a stream. It is a unit only if a whole operand follows it, with an alias. */
function seesUnit(cursor: Cursor): boolean {
  const { kind, text } = cursor.peek();
  const isUnit = kind === 'word' && (parseDuration(`1${text}`) !== undefined || OTHER_UNITS.test(text));
  const [first, second, third] = [1, 2, 3].map((ahead) => cursor.peek(ahead));
  const isAliased = isName(first) && (second.key === 'AS' || (isName(second) && third.key !== '{'));
  return isUnit && (text.length > 1 || first.key === '(' || isAliased);
}

function parseWithin(cursor: Cursor, source: SourceText): WrittenSpan {
  cursor.accept('INTERVAL');
  const token = cursor.peek();
  const isLength = ['number', 'string', 'length'].includes(token.kind) || /^PT?\d/.test(token.key);
  if (!isLength) throw cursor.expected('a length of time, such as 1 HOUR');
  cursor.next();
  const amount = token.kind === 'string' ? unquoted(token) : token.text;
  const unit = /^[\d.]+$/.test(amount) && seesUnit(cursor) ? cursor.next().text : '';
  return parseLength(source, `${amount} ${unit}`, token);
}

/** All between the two operands, if that comes next. */
export function parseSequence(
  cursor: Cursor,
  expressions: ExpressionParser,
  source: SourceText,
): Omit<Sequence, 'left' | 'right'> | undefined {
  if (!seesSequence(cursor)) return undefined;
  const { key, offset } = cursor.next();
  const operator = key === 'FOLD' ? 'FOLD' : 'NEXT';
  const form = operator === 'FOLD' ? 'FOLD { group, done, aggregates }' : 'NEXT { condition }';
  const usage = `Write a ${form} WITHIN 1 HOUR b.`;
  const refuse = (message: string): never => {
    throw cursor.fault('syntax', message, cursor.peek(), usage);
  };
  if (!cursor.accept('{') || cursor.sees('}')) refuse(`${operator} needs a condition in braces, if only TRUE`);
  const condition = expressions.parse();
  if (operator === 'FOLD' && !cursor.accept(',')) refuse('FOLD needs a second condition, which says when it is done');
  const done = operator === 'FOLD' ? expressions.parse() : undefined;
  const aggregates: Sequence['aggregates'][number][] = [];
  while (done && cursor.accept(',')) {
    const value = expressions.parse();
    aggregates.push({ value, name: parseAliasName(cursor) ?? refuse('an aggregate of FOLD needs a name, after AS') });
  }
  cursor.expect('}');
  if (!cursor.accept('WITHIN')) {
    const message = `nothing bounds how long this ${operator} may wait, so its state would grow for ever`;
    throw cursor.fault('invalid', message, { offset }, `Put WITHIN and a length of time after the braces. ${usage}`);
  }
  return { kind: 'sequence', operator, condition, done, aggregates, within: parseWithin(cursor, source), offset };
}
