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

/** A pattern with SPARQL's flags for PostgreSQL's, and whether those include `g`. */
function patternOf({ context, name, args }: Invocation, flagsAt: number, more = ''): [Expr, Expr, boolean] {
  const pattern = coerce(context, args[1], 'string', name);
  const given = args.at(flagsAt);
  const letters = given?.expr.kind === 'constant' ? String(given.expr.value) : given ? '?' : more;
  const known = name === 'REGEXP_REPLACE' ? 'gicnx' : 'icnx';
  if (given && !Array.from(letters).every((letter) => known.includes(letter))) {
    const message = `the flags of ${name} must be in quotes, and among ${Array.from(known).join(', ')}`;
    throw fault(context, 'invalid', message, given);
  }
  const flags =
    (letters.includes('n') ? 'm' : 's') + (/i[^c]*$/.test(letters) ? 'i' : '') + (letters.includes('x') ? 'x' : '');
  const wrong = pattern.kind === 'constant' && regexFault(String(pattern.value), flags);
  if (wrong) throw fault(context, 'invalid', `this regular expression cannot be used: ${wrong}`, args[1]);
  return [pattern, constant('string', flags), letters.includes('g')];
}

function searching(target: string, invocation: Invocation, flags = ''): Expr {
  const { context, name, args } = invocation;
  const [pattern, modes] = patternOf(invocation, 2, flags);
  return call(target, coerce(context, args[0], 'string', name), pattern, modes);
}

function regex(flags: string, negated = false): SqlFunction {
  return {
    arity: [2, 3],
    lower: (invocation) =>
      negated ? call('!', searching('regex', invocation, flags)) : searching('regex', invocation, flags),
  };
}

function regexReplace(invocation: Invocation): Expr {
  const [text, , replacement] = texts(invocation);
  const [pattern, flags, all] = patternOf(invocation, 3);
  return call('sql:regexp_replace', text, pattern, flags, replacement, constant('boolean', all));
}

const BY_POSITION = typed(['text', 'integer', 'integer'], 'substr', 1);

/** With a text in place of a position, it gives the first group of that pattern's match. */
function substring(invocation: Invocation): Expr {
  const { name, args } = invocation;
  if (name !== 'SUBSTRING' || args.length > 2 || args[1].expr.type !== 'string') return BY_POSITION.lower(invocation);
  return call('sql:element', searching('sql:regexp_match', invocation), constant('integer', 1));
}

export const REGEXP_SPLIT: SqlFunction = {
  arity: [2, 3],
  lower: (invocation) => searching('sql:regexp_split', invocation),
};

/** With a null separator, it gives each character. */
export const STRING_TO_ARRAY = typed(
  ['string', 'string', 'string'],
  (text, separator, forNull?: Expr) => {
    const split = call('sql:string_to_array', text, separator);
    const parts =
      separator.kind === 'constant' && !isNull(separator) ? split : coalesce(split, call('sql:characters', text));
    return forNull ? coalesce(call('sql:array_nullif', parts, forNull), parts) : parts;
  },
  1,
);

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
  CONCAT: {
    arity: [1, Infinity],
    lower: (invocation) => call('concat', ...texts(invocation).map((text) => coalesce(text, EMPTY))),
  },
  CONCAT_WS: { arity: [2, Infinity], lower: concatWithSeparator },
  LIKE: like((text) => text),
  ILIKE: like((text) => call('lcase', text)),
  '~, REGEXP_LIKE': regex(''),
  '~*': regex('i'),
  '!~': regex('', true),
  '!~*': regex('i', true),
  REGEXP_MATCH: { arity: [2, 3], lower: (invocation) => searching('sql:regexp_match', invocation) },
  REGEXP_REPLACE: { arity: [3, 4], lower: regexReplace },
  REGEXP_SPLIT_TO_ARRAY: REGEXP_SPLIT,
  STRING_TO_ARRAY,
  'UPPER, UCASE': typed(['text'], 'ucase'),
  'LOWER, LCASE': typed(['text'], 'lcase'),
  'LENGTH, CHAR_LENGTH, CHARACTER_LENGTH': typed(['text'], 'strlen'),
  LEN: typed(['text'], (text) => call('strlen', call('sql:rtrim', text, SPACE))),
  'SUBSTRING, SUBSTR': { arity: [2, 3], lower: substring },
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
  ENDS_WITH: typed(['text', 'text'], 'strends'),
  TRANSLATE: typed(['text', 'string', 'string'], 'sql:translate'),
  REPEAT: typed(['text', 'integer'], 'sql:repeat'),
  INITCAP: typed(['text'], 'sql:initcap'),
  ASCII: typed(['text'], 'sql:ascii'),
  CHR: typed(['integer'], 'sql:chr'),
  MD5: typed(['text'], 'md5'),
};
