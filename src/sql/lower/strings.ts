// The functions and operators on strings.

import type { Expr } from '../../plan/expr.js';
import { call, constant, isNull } from '../../plan/expr.js';
import { regexFault } from '../../values/functions/regex.js';
import { cast, coerce } from './coercion.js';
import { fault } from './context.js';
import { coalesce } from './logic.js';
import type { Invocation, SqlFunction, SqlFunctions } from './signature.js';
import { typed } from './signature.js';

const EMPTY = constant('string', '');
const SPACE = constant('string', ' ');

function texts({ context, args }: Invocation): Expr[] {
  return args.map((arg) => cast(context, arg, 'string'));
}

/** Each text that is there gets the separator in front, and the first separator is then cut off. */
function concatWithSeparator(invocation: Invocation): Expr {
  const [separator, ...parts] = texts(invocation);
  const joined = call('concat', ...parts.map((part) => coalesce(call('concat', separator, part), EMPTY)));
  return call('substr', joined, call('+', call('strlen', separator), constant('integer', 1)));
}

function like(fold: (text: Expr) => Expr): SqlFunction {
  return {
    arity: [3, 3],
    lower(invocation) {
      const [text, pattern, escape] = texts(invocation);
      if (escape.kind !== 'constant' || (!isNull(escape) && Array.from(String(escape.value)).length > 1)) {
        throw fault(invocation.context, 'invalid', 'ESCAPE needs one character in quotes', invocation.args[2]);
      }
      return call('sql:like', fold(text), fold(pattern), fold(escape));
    },
  };
}

function regex(flags: string, negated = false): SqlFunction {
  return {
    arity: [2, 2],
    lower({ context, name, args }) {
      const [text, pattern] = args.map((arg) => coerce(context, arg, 'string', name));
      const wrong = pattern.kind === 'constant' && regexFault(String(pattern.value), flags);
      if (wrong) throw fault(context, 'invalid', `this regular expression cannot be used: ${wrong}`, args[1]);
      const matches = call('regex', text, pattern, constant('string', flags));
      return negated ? call('!', matches) : matches;
    },
  };
}

function trim(...sides: string[]): SqlFunction {
  const build = (text: Expr, characters: Expr = SPACE): Expr =>
    sides.reduce((rest, side) => call(side, rest, characters), text);
  return typed(['text', 'string'], build, 1);
}

function pad(name: string): SqlFunction {
  return typed(
    ['text', 'integer', 'text'],
    (text, length, filler: Expr = SPACE) => call(name, text, length, filler),
    1,
  );
}

export const STRING_FUNCTIONS: SqlFunctions = {
  '||': typed(['text', 'text'], 'concat'),
  CONCAT: {
    arity: [1, Infinity],
    lower: (invocation) => call('concat', ...texts(invocation).map((text) => coalesce(text, EMPTY))),
  },
  CONCAT_WS: { arity: [2, Infinity], lower: concatWithSeparator },
  LIKE: like((text) => text),
  ILIKE: like((text) => call('lcase', text)),
  '~, REGEXP_LIKE': regex('s'),
  '~*': regex('si'),
  '!~': regex('s', true),
  '!~*': regex('si', true),
  'UPPER, UCASE': typed(['text'], 'ucase'),
  'LOWER, LCASE': typed(['text'], 'lcase'),
  'LENGTH, CHAR_LENGTH, CHARACTER_LENGTH': typed(['text'], 'strlen'),
  LEN: typed(['text'], (text) => call('strlen', call('sql:rtrim', text, SPACE))),
  'SUBSTRING, SUBSTR': typed(['text', 'integer', 'integer'], 'substr', 1),
  LEFT: typed(['text', 'integer'], 'sql:left'),
  RIGHT: typed(['text', 'integer'], 'sql:right'),
  'TRIM, BTRIM': trim('sql:ltrim', 'sql:rtrim'),
  LTRIM: trim('sql:ltrim'),
  RTRIM: trim('sql:rtrim'),
  LPAD: pad('sql:lpad'),
  RPAD: pad('sql:rpad'),
  REPLACE: typed(['text', 'text', 'text'], 'sql:replace'),
  REVERSE: typed(['text'], 'sql:reverse'),
  SPLIT_PART: typed(['text', 'string', 'integer'], 'sql:split_part'),
  'STRPOS, INSTR': typed(['text', 'text'], 'sql:position'),
  'LOCATE, CHARINDEX': typed(['text', 'text'], (sought, text) => call('sql:position', text, sought)),
  STARTS_WITH: typed(['text', 'text'], 'strstarts'),
  MD5: typed(['text'], 'md5'),
};
