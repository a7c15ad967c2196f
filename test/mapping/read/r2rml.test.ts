import { describe, expect, it } from 'vitest';
import { readMappings } from '../../../src/mapping/read/read.js';
import { makeRules } from '../../../src/mapping/read/rules.js';
import type { Catalog } from '../../../src/plan/catalog.js';
import type { Column, ValueType } from '../../../src/values/value.js';
import { faultOf, showExpr, showPlan, unmark } from '../../languages/support.js';

const columns = (types: Record<string, ValueType>): Column[] =>
  Object.entries(types).map(([name, type]) => ({ name, type }));

const CATALOG: Catalog = {
  tick: 1000,
  sources: [
    {
      kind: 'stream',
      name: 'r',
      columns: columns({ ts: 'timestamp', sensor: 'string', v: 'integer' }),
      key: ['sensor', 'ts'],
      time: 'ts',
    },
    {
      kind: 'table',
      name: 'Sensors',
      columns: columns({ id: 'string', n: 'integer', 'Room No': 'string', ab: 'string', AB: 'string' }),
    },
  ],
};

const PREFIXES =
  '@prefix rr: <http://www.w3.org/ns/r2rml#> . @prefix : <http://e/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .\n';
const read = (...texts: string[]) => {
  const { maps, warnings } = readMappings(texts.map((text, i) => ({ name: `m${i}.ttl`, text: PREFIXES + text })));
  const made = makeRules(maps, CATALOG);
  return { ...made, warnings: [...warnings, ...made.warnings] };
};
const rules = (...texts: string[]) =>
  read(...texts).rules.map(
    ({ body, subject, predicate, object }) =>
      `${showPlan(body)}: ${[subject, predicate, object].map(showExpr).join(' ')}`,
  );

const map = (name: string, table: string, rest: string) =>
  `<#${name}> rr:logicalTable [ rr:tableName ${table} ] ; ${rest} .\n`;
const withObject = (objectMap: string, table = '"r"') =>
  map('M', table, `rr:subject :s ; rr:predicateObjectMap [ rr:predicate :p ; rr:objectMap [ ${objectMap} ] ]`);
const objectOf = (text: string) => showExpr(read(text).rules[0].object);

describe('triples maps', () => {
  it('give a rule for each class, and for each predicate with each object', () => {
    const text = map(
      'M',
      '"r"',
      `rr:subjectMap [ rr:template "http://e/{sensor}" ; rr:class :A, :B ] ;
      rr:predicateObjectMap [ rr:predicate :p ; rr:predicateMap [ rr:template "http://e/{v}" ] ; rr:object 1 ; rr:objectMap [ rr:column "v" ] ]`,
    );
    expect(rules(text).map((rule) => rule.replace('r: fill(<http://e/%>, r.sensor) ', ''))).toEqual([
      'a :A',
      'a :B',
      ':p 1',
      'fill(<http://e/%>, r.v) 1',
      ':p r.v',
      'fill(<http://e/%>, r.v) r.v',
    ]);
  });

  it('share one body for a source, across files', () => {
    const [first, second] = read(withObject('rr:column "v"'), withObject('rr:column "ts"', '"R"')).rules;
    expect(first.body).toBe(second.body);
  });

  it.each([
    ['"sensors"', '"ID"', 'Sensors.id'],
    [`'"Sensors"'`, `'"Room No"'`, 'Sensors.Room No'],
    ['"`Sensors`"', '"AB"', 'Sensors.AB'],
    ['"r"', '"_time"', 'r._time'],
  ])('find %s and its column %s', (table, name, found) =>
    expect(objectOf(withObject(`rr:column ${name}`, table))).toBe(found),
  );

  it('warn of a property in the wrong place, and of a map that makes nothing', () => {
    const { warnings } = read(map('M', '"r"', 'rr:subject :s ; rr:class :A'));
    expect(warnings.map(({ message }) => message)).toEqual([
      'rr:class has no effect on this triples map',
      'this triples map makes no triples',
    ]);
  });
});

describe('term maps', () => {
  it.each([
    ['rr:constant "x"@en', '"x"@en'],
    ['rr:constant "5" ; rr:datatype xsd:integer', '5'],
    ['rr:column "v" ; rr:datatype xsd:integer', 'r.v'],
    ['rr:column "v" ; rr:datatype xsd:double', 'xsd:double(r.v)'],
    ['rr:column "v" ; rr:datatype xsd:string', 'fill("$", r.v)'],
    ['rr:column "sensor" ; rr:datatype xsd:double', 'fill("$"^^xsd:double, r.sensor)'],
    ['rr:column "sensor" ; rr:language "de-CH"', 'fill("$"@de-ch, r.sensor)'],
    ['rr:column "sensor" ; rr:termType rr:BlankNode', 'fill(_:$, r.sensor)'],
    ['rr:column "sensor" ; rr:termType rr:IRI', 'iri(r.sensor)'],
    ['rr:template "http://e/{sensor}/{v}"', 'fill(<http://e/%/%>, r.sensor, r.v)'],
    ['rr:template "http://e/fixed"', ':fixed'],
    ['rr:template "{sensor}://x"', 'iri(fill("%://x", r.sensor))'],
    [String.raw`rr:template "\\{{v}\\} a" ; rr:termType rr:Literal`, 'fill("{$} a", r.v)'],
    ['rr:template "{v} °C" ; rr:language "en"', 'fill("$ °C"@en, r.v)'],
  ])('read %s', (objectMap, expr) => expect(objectOf(withObject(objectMap))).toBe(expr));

  it.each([
    ['rr:template "s/{v}"', 'fill(<http://b/xs/%>, r.v)'],
    ['rr:column "sensor" ; rr:termType rr:IRI', 'coalesce(iri(r.sensor), iri(concat("http://b/x", r.sensor)))'],
  ])('put the base in front for %s', (objectMap, expr) =>
    expect(objectOf(`@base <http://b/x> . ${withObject(objectMap)}`)).toBe(expr),
  );
});

describe('parent maps', () => {
  const joined = (child: string, parent: string, subject: string, ...pairs: [string, string][]) => {
    const conditions = pairs.map(([a, b]) => `; rr:joinCondition [ rr:child "${a}" ; rr:parent "${b}" ]`);
    return (
      withObject(`rr:parentTriplesMap <#P> ${conditions.join(' ')}`, `"${child}"`) +
      map('P', `"${parent}"`, `rr:subjectMap [ rr:template "http://e/{${subject}}" ]`)
    );
  };

  it.each([
    [joined('r', 'r', 'v'), 'r', 'r.v'],
    [joined('r', 'Sensors', 'n', ['sensor', 'id']), 'join(r, Sensors) on =(r.sensor, Sensors.id)', 'Sensors.n'],
    [joined('r', 'Sensors', 'n', ['v', 'id']), 'join(r, Sensors) on =(str(r.v), Sensors.id)', 'Sensors.n'],
    [
      joined('Sensors', 'Sensors', 'n', ['ab', 'id']),
      'join(Sensors, Sensors) on =(Sensors.ab, parent Sensors.id)',
      'parent Sensors.n',
    ],
    [joined('r', 'r', 'v', ['v', 'v']), 'r | filter bound(r.v)', 'r.v'],
    [joined('r', 'r', 'v', ['ts', 'ts'], ['sensor', 'sensor']), 'r | filter &&(bound(r.ts), bound(r.sensor))', 'r.v'],
  ])('join (%#)', (text, body, argument) => {
    expect(rules(text)).toEqual([`${body}: :s :p fill(<http://e/%>, ${argument})`]);
    expect(read(text).warnings).toEqual([]);
  });

  it('may be in another file', () => {
    expect(rules(withObject('rr:parentTriplesMap <#P>'), map('P', '"r"', 'rr:subject :parent'))).toEqual([
      'r: :s :p :parent',
    ]);
  });

  it.each([
    [joined('r', 'r', 'v', ['sensor', 'sensor']), 'unsupported', 'a join to the stream r as parent'],
    [joined('Sensors', 'r', 'v', ['id', 'sensor']), 'unsupported', 'a join to the stream r as parent'],
    [joined('r', 'Sensors', 'id'), 'invalid', 'needs an rr:joinCondition'],
    [joined('r', 'Sensors', 'id', ['ts', 'n']), 'invalid', 'can never equal'],
  ])('are refused (%#)', (text, code, words) => {
    expect(faultOf(() => read(text))).toMatchObject({ code, line: 2, text: expect.stringContaining(words) });
  });
});

describe('a faulty mapping', () => {
  it.each([
    [map('M', '§"Sensor"', 'rr:subject :s'), 'unknown', 'This project has: r, Sensors. Did you mean Sensors?'],
    [map('M', `§'"sensors"'`, 'rr:subject :s'), 'unknown', 'Did you mean Sensors?'],
    [
      withObject('rr:column §"senor"'),
      'unknown',
      'Did you mean sensor? A pushed stream has only the columns declared under `columns`',
    ],
    [withObject('rr:column §"Ab"', '"Sensors"'), 'invalid', 'ambiguous'],
    [withObject('§rr:colum "v"'), 'unknown', 'Did you mean rr:column?'],
    [withObject('rr:column "v" ; rr:termType §rr:Iri'), 'unknown', 'Did you mean rr:IRI?'],
    [withObject('rr:parentTriplesMap §<#N>'), 'unknown', 'Did you mean <#M>?'],
    [withObject('rr:column "v" ; rr:template §"{v}"'), 'invalid', 'only one rr:constant or rr:column or rr:template'],
    [
      withObject('rr:column "v" ; rr:datatype xsd:int ; rr:language §"en"'),
      'invalid',
      'only one rr:datatype or rr:language',
    ],
    [withObject('rr:column "v" ; rr:termType rr:IRI ; rr:language §"en"'), 'invalid', 'only a literal'],
    [withObject('rr:column "v" ; rr:language §"english"'), 'invalid', 'not a language tag'],
    [withObject('rr:column §:v'), 'invalid', 'needs a string'],
    [withObject('rr:column §"v" ; rr:termType rr:IRI'), 'invalid', 'cannot hold an absolute IRI'],
    [withObject('rr:template §"http://e/{v"'), 'syntax', 'not closed'],
    [withObject('rr:template §"http://e/a b/{v}"'), 'invalid', 'a space'],
    [withObject('rr:template §"s/{v}"'), 'invalid', 'no @base'],
    [map('M', '"r"', 'rr:subjectMap [ rr:column "v" ; rr:termType §rr:Literal ]'), 'invalid', 'a subject map cannot'],
    [map('M', '"r"', 'rr:subject §"s"'), 'invalid', 'needs an IRI'],
    [
      map('M', '"r"', 'rr:subject :s ; rr:predicateObjectMap §[ rr:predicate :p ]'),
      'invalid',
      'needs rr:object or rr:objectMap',
    ],
    [
      map('M', '"r"', 'rr:subject :s ; rr:predicateObjectMap [ rr:predicate :p ; rr:object §[ rr:column "v" ] ]'),
      'invalid',
      'Did you mean rr:objectMap?',
    ],
    [map('M', '"r"', 'rr:subjectMap §:s'), 'invalid', 'For a constant, write rr:subject.'],
    ['§<#M> a rr:TriplesMap ; rr:subject :s .', 'invalid', 'needs rr:logicalTable'],
  ])('is reported (%#)', (marked, code, words) => {
    const { text, at } = unmark(marked);
    expect(faultOf(() => read(text))).toMatchObject({ code, at, text: expect.stringContaining(words) });
  });

  it('may be one with no triples map', () =>
    expect(faultOf(() => read(':a :b :c .')).text).toContain('no triples map'));
});
