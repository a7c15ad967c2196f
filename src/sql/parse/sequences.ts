// Cayuga's operators in FROM: `NEXT { condition } WITHIN d` and `FOLD { group, done, aggregates } WITHIN d`.

import type { SourceText } from '../../values/errors.js';
import type { WrittenSpan } from '../../languages/sparql/clauses/duration.js';
import { parseDuration } from '../../values/time.js';
import type { ExpressionParser } from './expressions.js';
import type { Cursor } from './tokens.js';
import { isName, parseAliasName, seesSequence, unquoted } from './tokens.js';
import type { Sequence } from './tree.js';
import { parseLength } from './windows.js';

/** A unit may have the name of a stream, as `s` does. It is then the unit only if a stream and its alias follow. */
function seesUnit(cursor: Cursor): boolean {
  const { kind, text } = cursor.peek();
  if (kind !== 'word' || !(parseDuration(`1${text}`) ?? /^(?:hrs?|(?:day|week|month|year)s?|[dw])$/i.test(text)))
    return false;
  const [first, second] = [cursor.peek(1), cursor.peek(2)];
  return (
    text.length > 1 ||
    first.key === '(' ||
    (isName(first) && (second.key === 'AS' || (isName(second) && cursor.peek(3).key !== '{')))
  );
}

function parseWithin(cursor: Cursor, source: SourceText): WrittenSpan {
  cursor.accept('INTERVAL');
  const token = cursor.peek();
  const isAmount = token.kind === 'number' || token.kind === 'string';
  if (!isAmount && token.kind !== 'length' && !/^PT?\d/.test(token.key))
    throw cursor.expected('a length of time, such as 1 HOUR');
  cursor.next();
  const amount = token.kind === 'string' ? unquoted(token) : token.text;
  return parseLength(
    source,
    /^[\d.]+$/.test(amount) && seesUnit(cursor) ? `${amount} ${cursor.next().text}` : amount,
    token,
  );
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
