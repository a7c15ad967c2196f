import { describe, expect, it } from 'vitest';
import { regexFault } from '../../../src/values/functions/regex.js';
import { resolveFunction } from '../../../src/values/functions/registry.js';
import { iri, literal } from '../../../src/values/term.js';
import { XSD } from '../../../src/values/vocabulary.js';
import { evaluate, readTerms } from './evaluate.js';

/** Each line is `name arguments => result`, with terms as in Turtle. */
function cases(title: string, table: string): void {
  const lines = table.trim().split(/\n\s*/);
  describe(title, () => {
    it.each(lines)('%s', (line) => {
      const [, name, args, result] = /^(\S+) (.*) => (.*)$/.exec(line)!;
      const expected = result === 'error' ? null : readTerms(result)[0];
      expect(evaluate(name.replace('xsd:', XSD), readTerms(args))).toBe(expected);
    });
  });
}

cases(
  'equality and order',
  `
  = 01, 1.0e0 => true
  = "NaN"^^xsd:double, "NaN"^^xsd:double => false
  = 0.1, "0.1"^^xsd:float => true
  = 0.1e0, "0.1"^^xsd:float => false
  = 1, "1" => false
  = "a"^^<urn:type>, "a"^^<urn:type> => true
  != "a"^^<urn:type>, "b"^^<urn:type> => error
  != "a"^^xsd:integer, "a" => error
  != "a"^^xsd:integer, "a"@en => true
  = "300"^^xsd:byte, 300 => error
  < "a"@en, "b"@en => error
  < 9007199254740992, 9007199254740993 => true
  = "2026-03-01T12:00:00"^^xsd:dateTime, "2026-03-01T14:00:00+02:00"^^xsd:dateTime => true
  = "2026-03-01"^^xsd:date, "2026-03-01Z"^^xsd:date => error
  < "2026-03-01"^^xsd:date, "2026-03-02Z"^^xsd:date => true
  = "P1Y"^^xsd:duration, "P12M"^^xsd:yearMonthDuration => true
  < "P1M"^^xsd:duration, "P32D"^^xsd:duration => true
  < "P1M"^^xsd:duration, "P30D"^^xsd:duration => error
  ebv "a"^^xsd:integer => false
  ebv "a"@en => true
  ebv <urn:a> => error
`,
);

cases(
  'numbers',
  `
  + 0.1, 0.2 => 0.3
  + "1"^^xsd:short, "1"^^xsd:byte => 2
  + "0.1"^^xsd:float, 0.2 => "0.3"^^xsd:float
  / 6, 3 => "2"^^xsd:decimal
  / 1, 3 => 0.333333333333333333333333
  / 1, 0 => error
  / -1, 0e0 => "-INF"^^xsd:double
  round -2.5 => "-2"^^xsd:decimal
  round 12345678901234567890.5 => "12345678901234567891"^^xsd:decimal
  floor -0.00000000000000000001234567890123456789 => "-1"^^xsd:decimal
`,
);

cases(
  'dates and durations',
  `
  - "2026-03-02T00:00:00.25Z"^^xsd:dateTime, "2026-03-01T00:00:00+01:00"^^xsd:dateTime => "P1DT1H0.25S"^^xsd:dayTimeDuration
  + "2024-01-31T10:00:00-05:00"^^xsd:dateTime, "P1M"^^xsd:yearMonthDuration => "2024-02-29T10:00:00-05:00"^^xsd:dateTime
  - "2026-03-01T00:00:00"^^xsd:dateTime, "PT0.000000001S"^^xsd:duration => "2026-02-28T23:59:59.999999999"^^xsd:dateTime
  + "1969-12-31"^^xsd:date, "P1M"^^xsd:yearMonthDuration => "1970-01-31"^^xsd:date
  - "2040-06-01"^^xsd:date, "P6M"^^xsd:yearMonthDuration => "2039-12-01"^^xsd:date
  - "2026-03-01"^^xsd:date, "PT1H"^^xsd:dayTimeDuration => "2026-02-28"^^xsd:date
  + "PT2H"^^xsd:dayTimeDuration, "23:00:00"^^xsd:time => "01:00:00"^^xsd:time
  - "P1M"^^xsd:duration, "P1D"^^xsd:duration => error
  * 1.5, "PT1M"^^xsd:dayTimeDuration => "PT1M30S"^^xsd:dayTimeDuration
  / "P1Y"^^xsd:yearMonthDuration, 8 => "P2M"^^xsd:yearMonthDuration
  / "PT90S"^^xsd:dayTimeDuration, "PT1M"^^xsd:dayTimeDuration => 1.5
  / "PT90S"^^xsd:dayTimeDuration, 0 => error
  hours "2026-03-01T15:38:02-08:00"^^xsd:dateTime => 15
  day "2026-02-28T24:00:00"^^xsd:dateTime => 1
  timezone "2026-03-01T15:38:02-08:00"^^xsd:dateTime => "-PT8H"^^xsd:dayTimeDuration
  timezone "2026-03-01T15:38:02"^^xsd:dateTime => error
  tz "2026-03-01T15:38:02"^^xsd:dateTime => ""
`,
);

cases(
  'strings and terms',
  `
  strlen "a😀"@en => 2
  substr "a😀bc"@en, 2, 2 => "😀b"@en
  substr "abc", 0, 2 => "a"
  strbefore "abc"@en, "x" => ""
  strafter "abc"@en, "" => "abc"@en
  contains "abc", "b"@en => error
  concat "a"@en, "b"@de => "ab"
  encode_for_uri "ü (a)~" => "%C3%BC%20%28a%29~"
  langmatches "en-GB", "EN" => true
  langmatches "eng", "en" => false
  strlang "a", "no tag" => error
  iri "fan" => error
  iri "urn:a b" => error
`,
);

cases(
  'casts',
  `
  xsd:integer " 12 " => 12
  xsd:integer "1.5" => error
  xsd:integer -1.9e0 => -1
  xsd:decimal "1e0" => error
  xsd:decimal "0.1"^^xsd:float => 0.1
  xsd:boolean "t" => error
  xsd:string 1.50 => "1.5"
  xsd:byte 128 => error
  xsd:unsignedByte "128" => "128"^^xsd:unsignedByte
  xsd:date "2026-03-01T23:00:00-05:00"^^xsd:dateTime => "2026-03-01-05:00"^^xsd:date
  xsd:dateTime "10:00:00"^^xsd:time => error
  xsd:dayTimeDuration "P1Y36H"^^xsd:duration => error
  xsd:dayTimeDuration "P1YT36H"^^xsd:duration => "P1DT12H"^^xsd:dayTimeDuration
`,
);

cases(
  'replace',
  String.raw`
  replace "a😀b"@en, "(a)|(b)", "[$2|$1]" => "[|a]😀[b|]"@en
  replace "ab", "(a)", "$10$7\\$" => "a0$b"
  replace "a.b", ".", "$", "q" => "a$b"
  replace "ab", "a", "$" => error
  replace "ab", "x*", "-" => error
`,
);

describe('regular expressions', () => {
  it.each([
    ['^[a-z-[aeiou]]+$', '', 'xyz', 'xaz'],
    ['^[\\p{Lu}-[A-Y-[B]]]+$', '', 'ÄBZ', 'C'],
    ['^[^a-[b]]$', '', 'c', 'b'],
    ['b|[a-[a]]', '', 'b', 'a'],
    ['^\\i\\c*$', '', '_a-1', '1a'],
    ['^\\w\\d$', '', 'ü٣', '_3'],
    ['^[\\W\\S]\\s[+-]$', '', 'a -', 'a\f-'],
    ['a.c', '', 'a😀c', 'a\rc'],
    ['a.c', 's', 'a\nc', 'ac'],
    ['^b$', 'm', 'a\nb\nc', 'ab'],
    [' a\n[ ]b{1, 2} ', 'x', 'a b', 'ab'],
    ['a.(', 'iq', 'A.(', 'ab('],
    ['^(a+)+$', '', 'aaa', `${'a'.repeat(100)}!`],
  ])('%j with flags %j matches %j', (pattern, flags, hit, miss) => {
    const results = [hit, miss].map((text) =>
      evaluate(
        'regex',
        [text, pattern, flags].map((arg) => literal(arg)),
      ),
    );
    expect(results).toEqual(readTerms('true, false'));
  });

  it.each([
    ['(a)\\1', '', 'backreferences'],
    ['a(?=b)', '', 'lookahead'],
    ['\\p{IsGreek}', '', 'Unicode blocks'],
    ['(a', '', 'missing closing )'],
    ['[a', '', 'ends where ]'],
    ['[z-a]', '', 'range'],
    ['a', 'g', 'not a flag'],
  ])('%j with flags %j is refused', (pattern, flags, reason) => {
    expect(regexFault(pattern, flags)).toContain(reason);
    expect(evaluate('regex', [literal('a'), literal(pattern), literal(flags)])).toBeNull();
  });
});

describe('hidden arguments', () => {
  it('resolve an IRI against the base', () => {
    const { apply } = resolveFunction('iri', ['term', 'string'])!;
    expect(apply(...([literal('../fan'), 'http://plant.example/a/b'] as never[]))).toBe(
      iri('http://plant.example/fan'),
    );
  });

  it('make a blank node depend on its label and its salt alone', () => {
    const [first, again, ...others] = ['"a", 1', '"a", 1', '"b", 1', '"a", 2'].map((args) =>
      evaluate('bnode', readTerms(args)),
    );
    expect(again).toBe(first);
    expect(others).not.toContain(first);
  });
});
