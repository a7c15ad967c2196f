// Each function that Flink is given, with each kind of argument.

import type { Expr } from '../../../src/plan/expr.js';
import { call, constant, fill, member, termConstant, unfill } from '../../../src/plan/expr.js';
import { PRECEDES } from '../../../src/values/functions/reporting.js';
import { LATER, MICROSECONDS, STRETCH_START } from '../../../src/values/functions/time-axis.js';
import { headFor } from '../../../src/values/lexical.js';
import type { Template } from '../../../src/values/template.js';
import { BLANK_HEAD, iri, IRI_HEAD, languageLiteral, literal, STRING_HEAD } from '../../../src/values/term.js';
import { XSD } from '../../../src/values/vocabulary.js';
import * as V from './values.js';

const text = (value: string) => constant('string', value);
const integer = (value: number) => constant('integer', value);
const decimal = (value: number) => constant('decimal', value);
const double = (value: number) => constant('double', value);
const term = (name: string, value: string) => termConstant(V.typed(name, value)[0]);

/** Each of the functions on each list of arguments. */
function each(names: string, ...lists: (readonly Expr[])[]): Expr[] {
  return names.split(' ').flatMap((name) => lists.map((args) => call(name.replace('xsd:', XSD), ...args)));
}

const [[s, s2], [n, n2], [i], [c], [d, d2], [b, b2], [t, t2], [day]] = [
  V.TEXT,
  V.SMALL,
  V.INTEGER,
  V.DECIMAL,
  V.DOUBLE,
  V.BOOLEAN,
  V.TIME,
  V.DATE,
];
const [[number], [words], [moment], [any]] = [V.NUMBER_TERM, V.TEXT_TERM, V.TIME_TERM, V.TERM];
const TYPED = [V.TEXT, V.INTEGER, V.DECIMAL, V.DOUBLE, V.BOOLEAN, V.TIME, V.DATE];
const HOUR = 3_600_000_000;
const ORDER = '= != < <= > >=';

function templates(): Expr[] {
  const template = (head, texts: string[], args: Expr[], escaped = head === IRI_HEAD): Template => ({
    head,
    texts,
    types: args.map(({ type }) => type),
    escaped,
  });
  const both = template(IRI_HEAD, ['http://e/', '/', ''], [i, s]);
  return [
    ...TYPED.flatMap(([arg]) => {
      const made = template(IRI_HEAD, ["http://e/'$1\\", '#.'], [arg]);
      return [
        fill(made, [arg]),
        unfill(made, 0, arg === t ? any : fill(made, [arg])),
        fill(template(STRING_HEAD, ['', '!'], [arg]), [arg]),
      ];
    }),
    fill(both, [i, s]),
    unfill(both, 0, any),
    unfill(both, 1, any),
    fill(template(BLANK_HEAD, ['b', ''], [n]), [n]),
    ...(['integer', 'decimal', 'double', 'boolean', 'timestamp', 'date'] as const).flatMap((type) => [
      fill(template(headFor(type), ['', ''], [s]), [s]),
      unfill({ head: headFor(type), texts: ['', ''], types: [type], escaped: false }, 0, any),
    ]),
    call('>', fill(template(headFor('double'), ['', ''], [s]), [s]), integer(1)),
  ];
}

const REGEXES = [
  ['a'],
  ['^a.?b$'],
  ['^b$', 'm'],
  ['a.b', 's'],
  ['k|ß|i', 'i'],
  ['[^a-z]', 'i'],
  ['\\w\\s?\\d'],
  ['\\p{Lu}'],
  ['[a-z-[b]]{2}'],
  ['$1', 'q'],
  ['('],
  ['a b', 'x'],
];

export const CALLS: Readonly<Record<string, readonly Expr[]>> = {
  comparisons: [
    ...each(ORDER, ...TYPED, [i, c], [i, d], [c, d], [d, d], [d, double(0)], [s, text('a')], [c, decimal(0.3)]),
    ...each('= <', [s, text('a ')], [s, text('\u{FF5E}')], [d, double(NaN)], [s, i], [call('/', n, n2), decimal(0.5)]),
    ...each('sameTerm coalesce sql:greatest sql:least', ...TYPED),
    ...each('sameTerm', [i, c], [call('*', d, double(-1)), d2], [any, d]),
    ...each('ebv bound term', ...TYPED.map(([arg]) => [arg])),
    ...each('&& ||', [b, b2], [call('<', d, double(1)), call('>=', d, double(1))]),
    ...each('!', [call('<', d, double(1))], [call('<', d, d2)], [call('=', d, d2)], [d]),
    ...each('if', [b, i, n], [call('<', d, d2), s, d], [b, text('a'), text('abc')], [b, b2, constant('term', null)]),
    ...[...TYPED, V.TERM].map(([pool]) =>
      member(
        pool,
        pool.values.filter((_, at) => at % 2 === 0),
      ),
    ),
    member(s, ['a ', 'abab']),
    member(s, []),
  ],
  numbers: [
    ...each(
      '+ - * / sql:divide',
      V.SMALL,
      V.INTEGER,
      V.DECIMAL,
      V.DOUBLE,
      [i, c],
      [c, d],
      [n, decimal(0.3)],
      [c, integer(8)],
      [i, integer(-1)],
    ),
    ...each('sql:remainder', V.INTEGER, V.DECIMAL, [i, integer(7)], [i, integer(0)]),
    ...each(
      '- abs floor ceil round sql:round sql:trunc xsd:integer xsd:decimal xsd:double xsd:boolean str',
      [i],
      [c],
      [d],
    ),
    ...each('sql:round', [c, integer(2)], [d, integer(2)]),
    ...each('sql:trunc', [c, integer(2)]),
    ...each('sql:sign sql:sqrt', [d]),
    ...each('sql:power', [d, double(2)]),
    ...each('/', [double(1), call('*', d, double(0))], [double(1), call('ceil', d)]),
    ...each('xsd:integer xsd:decimal xsd:double xsd:boolean xsd:byte', [s], [b]),
  ],
  texts: [
    ...each('strlen ucase lcase encode_for_uri md5 sha1 sha256 sha384 sha512 sql:reverse iri', [s]),
    ...each(
      'strstarts strends contains strbefore strafter concat sql:position',
      V.TEXT,
      [s, text('')],
      [s, text('b')],
      [s, call('concat', s2, text('b'))],
    ),
    ...each('substr sql:left sql:right sql:repeat', [s, n], [s, i], [s, integer(2)], [s, integer(-1)], [s, integer(0)]),
    ...each('substr', [s, n, n2], [s, integer(0), integer(3)]),
    ...each('langmatches', [s, text('EN')], [s, text('*')]),
    ...each('sql:ltrim sql:rtrim', [s, text('a 😀')]),
    ...each('sql:lpad sql:rpad', [s, n, s2]),
    ...each('sql:replace sql:translate', [s, s2, text('$x')], [s, text('ab😀a'), s2]),
    ...each('sql:split_part', [s, text(','), integer(4)], [s, text('ab'), integer(1)], [s, text(','), integer(3)]),
    ...each('sql:like', ...['a%', '_', '%\\%_', 'a_b%'].map((pattern) => [s, text(pattern), text('\\')])),
    ...each('regex', ...REGEXES.map((args) => [s, ...args.map(text)])),
    ...each(
      'replace',
      ...[
        ['a', '\\$\\\\'],
        ['^(a)(x)?', '$2[$1]'],
        ['.', '-'],
        ['a*', 'x'],
      ].map((args) => [s, ...args.map(text)]),
    ),
    call('sql:regexp_replace', s, text('(a)b'), text(''), text('\\1\\&$'), constant('boolean', false)),
    call('concat', s, text("'; -- \\ \n ${x} `\u2028\0"), s2),
  ],
  times: [
    ...each('year month day hours minutes seconds tz timezone str xsd:dateTime xsd:date', [t], [day]),
    ...each('sql:micros sql:to_date sql:timestamp_text sql:weekday sql:week', [t]),
    ...each('xsd:dateTime xsd:date', [s]),
    ...each('-', V.TIME, V.DATE),
    ...each(
      '+ -',
      [t, term('dayTimeDuration', 'PT1.5S')],
      [day, term('dayTimeDuration', 'PT36H')],
      [t, term('duration', 'P1D')],
    ),
    ...each(
      '<',
      [call('-', t, t2), term('dayTimeDuration', 'PT10S')],
      [t, term('dateTime', '2024-02-29T01:00:00+01:00')],
    ),
    ...each('sql:add_micros sql:add_months', [t, n]),
    ...each('sql:trunc_micros', [t, integer(168 * HOUR)]),
    ...each('sql:trunc_months', [t, integer(3)]),
    call('sql:date_bin', integer(HOUR), t, t2),
    call('sql:to_timestamp', day),
    call('sql:make_date', integer(2024), n, n2),
    call(MICROSECONDS, t),
    call(LATER, t, n),
    call(STRETCH_START, t, integer(HOUR), t2),
  ],
  templates: templates(),
  terms: [
    ...each(
      'isiri isblank isliteral isnumeric str lang datatype ebv bound iri - abs round strlen ucase year hours tz timezone',
      [any],
    ),
    ...each('xsd:integer xsd:decimal xsd:double xsd:boolean xsd:string xsd:dateTime xsd:date', [any]),
    ...each('= < +', [any, integer(1)], [any, d], [any, term('dateTime', '2024-02-29T23:30:00Z')]),
    ...each(
      '= !=',
      [any, termConstant(iri('http://e/a'))],
      [any, termConstant(languageLiteral('a', 'en'))],
      [any, text('a')],
    ),
    ...each('strdt', [any, termConstant(iri(`${XSD}double`))], [s, termConstant(iri(`${XSD}integer`))]),
    ...each('strlang', [any, termConstant(literal('EN'))]),
    ...each('coalesce', [any, d], [number, words]),
  ],
  'pairs of terms': [
    ...each('= < +', V.NUMBER_TERM),
    call('/', number, integer(4)),
    ...each('= < strstarts strbefore strafter concat', V.TEXT_TERM),
    ...each('= <', V.TIME_TERM),
    ...each('+ -', [moment, term('dayTimeDuration', 'PT36H')]),
    call('-', moment, t),
    call('=', any, words),
    call('substr', words, n),
    call('regex', words, text('^a')),
    call('isnumeric', number),
    ...each('xsd:string', [moment]),
    call(PRECEDES, ...V.TERM),
    ...TYPED.map((pair) => call(PRECEDES, ...pair)),
  ],
};
