// What the console makes of answers, apart from any page.

import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { featuresOf } from '../../src/console/answers/features.js';
import { csvOf, jsonOf } from '../../src/console/answers/files.js';
import { History, MOST_BYTES, type Instant } from '../../src/console/answers/history.js';
import { latestLines, logLines } from '../../src/console/answers/lines.js';
import { Marker } from '../../src/console/answers/marks.js';
import { givesEvents, groupKeys, statementOf } from '../../src/console/answers/query-text.js';
import { rolesOf, sampled } from '../../src/console/answers/roles.js';
import { MOST_POINTS, MOST_SERIES, recurringKeys, SeriesTable } from '../../src/console/answers/series.js';
import { drawingOf } from '../../src/console/answers/shapes.js';
import { afterOf } from '../../src/console/answers/start.js';
import { captionsOf, prefixedName, shortText, XSD, type Binding, type Term } from '../../src/console/ui/terms.js';

const literal = (value: string, type?: string): Term => ({
  type: 'literal',
  value,
  ...(type && { datatype: XSD + type }),
});
const termOf = (value: string | number): Term =>
  literal(String(value), typeof value === 'number' ? 'double' : undefined);
const row = (values: Record<string, string | number>): Binding =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, termOf(value)]));
const instant = (second: number, rows: Record<string, string | number>[], version = 1): Instant => ({
  time: new Date(second * 1000).toISOString(),
  version,
  rows: rows.map(row),
});

describe('the history', () => {
  it('gives as its log the rows of the newest instant first', () => {
    const counts = fc.array(fc.tuple(fc.nat(4), fc.nat(1)));
    const check = fc.property(counts, (sizes) => {
      const instants = sizes.map(([rows, lost], second) => ({
        ...instant(
          second,
          Array.from({ length: rows }, (_, n) => ({ n })),
        ),
        lost: Array.from({ length: lost }, () => row({ n: -1 })),
      }));
      const history = new History();
      for (const each of instants) history.add(each);
      const lines = logLines(history.entries);
      const found = Array.from({ length: lines.count }, (_, index) => lines.at(index));
      expect(found.map(({ time, row }) => [time, row])).toEqual(
        instants.toReversed().flatMap(({ time, rows, lost }) => [...lost, ...rows].map((row) => [time, row])),
      );
    });
    fc.assert(check, { seed: 1 });
  });

  it('drops the oldest instants, but never the latest', () => {
    const history = new History();
    const text = 'x'.repeat(MOST_BYTES / 10);
    for (let second = 0; second < 50; second++) history.add(instant(second, [{ second, text }]));
    const lines = logLines(history.entries);
    expect(lines.count).toBeLessThan(10);
    expect([0, lines.count - 1].map((index) => lines.at(index).row.second?.value)).toEqual([
      '49',
      `${50 - lines.count}`,
    ]);
    history.add(instant(50, Array(20).fill({ text })));
    expect(history.entries.map(({ rows }) => rows.length)).toEqual([20]);
  });

  it('keeps a stretch of empty answers as its last', () => {
    const history = new History();
    for (const each of [instant(1, [{ n: 1 }]), instant(2, []), instant(3, [])]) history.add(each);
    expect(history.entries.map(({ time }) => time)).toEqual([instant(1, []).time, instant(3, []).time]);
  });
});

describe('marks', () => {
  const rooms = (names: string, mean: number) => [...names].map((room) => ({ room, mean }));
  const roomsIn = (rows: Iterable<Binding> = []): string => [...rows].map(({ room }) => room?.value).join('');

  it('go on the rows that came and went, whatever their numbers do', () => {
    const marker = new Marker([instant(1, rooms('ab', 1))], ['room'], false);
    const first = marker.marked(instant(2, rooms('bc', 2), 2));
    expect([roomsIn(first.gained), roomsIn(first.lost)]).toEqual(['c', 'a']);
    const lines = latestLines({ ...first, number: 0, end: 3, bytes: 0 }, first.lost ?? []);
    expect([0, 1, 2].map((at) => `${lines.at(at).row.room?.value} ${lines.at(at).mark}`)).toEqual([
      'a lost',
      'c gained',
      'b undefined',
    ]);
    const next = marker.marked(instant(3, rooms('abc', 3), 2));
    expect([roomsIn(next.gained), roomsIn(next.lost)]).toEqual(['c', '']);
    expect(marker.change).toMatchObject({ version: 2, gained: 1, lost: [] });
  });

  it('ignore a column that is new at every instant', () => {
    const past = [1, 2, 3, 4, 5].map((second) => instant(second, [{ id: `o${second}`, room: 'a' }]));
    const rows = [
      { id: 'o6', room: 'a' },
      { id: 'o7', room: 'b' },
    ];
    const { gained, lost } = new Marker(past, ['id', 'room'], false).marked(instant(6, rows, 2));
    expect([roomsIn(gained), roomsIn(lost)]).toEqual(['b', '']);
  });

  it('call no event lost, and find a new kind that comes later', () => {
    const marker = new Marker([instant(1, rooms('a', 1))], ['room'], true);
    expect(marker.marked(instant(2, [], 2)).lost).toEqual([]);
    expect(roomsIn(marker.marked(instant(9, rooms('ab', 1), 2)).gained)).toBe('b');
  });
});

describe('downloads', () => {
  it('give back any text, and none that a spreadsheet would run', () => {
    const texts = fc.string({ unit: fc.constantFrom(...'=+-@",;\t\r\n a1') });
    const check = fc.property(texts, (text) => {
      const [, [, cell]] = parse(csvOf(['v'], [instant(0, [{ v: text }])]), { bom: true }) as string[][];
      if (/^[+-]1+$/.test(text)) expect(cell).toBe(text);
      else expect(cell).not.toMatch(/(^|[;\t\r\n])[\s"]*[=+\-@]/);
      expect(cell.replaceAll("'", '')).toBe(text);
    });
    fc.assert(check, { seed: 1, numRuns: 500 });
  });

  it('leave numbers alone, but not a formula that claims to be one', () => {
    const rows = [{ n: literal('-1.5E0', 'double') }, { n: literal('-1+A1', 'double') }, {}];
    expect(csvOf(['n', 'constructor'], [{ version: 1, rows }])).toBe(
      "\uFEFFn,constructor\r\n-1.5E0,\r\n'-1+A1,\r\n,\r\n",
    );
  });

  it('in JSON are results messages', () => {
    const { time, rows } = instant(1, [{ n: 1 }]);
    expect(JSON.parse(jsonOf('q', [instant(0, []), instant(1, [{ n: 1 }])]))).toEqual([
      { type: 'results', query: 'q', time, version: 1, bindings: rows },
    ]);
  });
});

describe('series', () => {
  it('have a point for each instant, a gap where a group has no number, and the mean of several', () => {
    const table = new SeriesTable({ value: 'v', by: ['k'] });
    table.add(instant(1, [{ k: 'a', v: 1 }]));
    table.add(
      instant(2, [
        { k: 'b', v: 2 },
        { k: 'a', v: NaN },
      ]),
    );
    expect(table.hasMeans).toBe(false);
    table.add(
      instant(3, [
        { k: 'a', v: 3 },
        { k: 'a', v: 5 },
      ]),
    );
    expect(table).toMatchObject({ times: [1, 2, 3], hasMeans: true });
    expect(table.series.map(({ values }) => values)).toEqual([
      [1, null, 4],
      [null, 2, null],
    ]);
  });

  it('take their times from a column in any order, in UTC', () => {
    const table = new SeriesTable({ value: 'v', by: [], time: 't' });
    table.add({
      version: 1,
      rows: [{ t: '1970-01-01T01:00:02+01:00', v: 2 }, { t: '1970-01-01T00:00:01', v: 1 }, { v: 9 }].map(row),
    });
    expect([table.times, table.series[0].values]).toEqual([
      [1, 2],
      [1, 2],
    ]);
  });

  it("are not by a row's own id, though one instant's groups are all different", () => {
    const groups = (second: number) => Array.from({ length: 20 }, (_, n) => ({ id: `${second}/${n}`, k: `k${n}` }));
    const instants = [1, 2].map((second) => instant(second, groups(second)));
    expect(recurringKeys(instants, ['id', 'k'])).toEqual(['k']);
    expect(recurringKeys(instants.slice(0, 1), ['k'])).toEqual(['k']);
  });

  it('are bounded in number and length, and say so', () => {
    const table = new SeriesTable({ value: 'v', by: ['k'] });
    for (let second = 0; second < MOST_POINTS + 5; second++)
      table.add(instant(second, [{ k: `k${second % 40}`, v: 1 }]));
    expect(table).toMatchObject({ isCrowded: true, isCut: true, series: { length: MOST_SERIES } });
    expect(table.times.length).toBeLessThan(MOST_POINTS);
    expect(table.series.every(({ values }) => values.length === table.times.length)).toBe(true);
  });
});

describe('shapes', () => {
  const EPSG = 'http://www.opengis.net/def/crs/EPSG/0';
  const point = (x: number, y: number) => ({ kind: 'point', point: [x, y] });
  const line = {
    kind: 'line',
    points: [
      [0, 0],
      [1, 1],
    ],
  };
  const ring = [
    [0, 0],
    [1, 0],
    [0, 1],
    [0, 0],
  ];

  it.each([
    ['POINT(8 -5e1)', [point(8, -50)], true],
    ['SRID=4326;point z (8 50 3)', [point(8, 50)], true],
    [`<${EPSG}/4326> POINT(50 8)`, [point(8, 50)], true],
    [`<${EPSG}/25832> POINT(8 50)`, [point(8, 50)], false],
    ['POINT(500 800)', [point(500, 800)], false],
    ['MULTIPOINT((1 2), EMPTY, (3 4))', [point(1, 2), point(3, 4)], true],
    ['MULTIPOINT(1 2, 3 4)', [point(1, 2), point(3, 4)], true],
    ['GEOMETRYCOLLECTION(POINT(1 2), GEOMETRYCOLLECTION(LINESTRING(0 0, 1 1)))', [point(1, 2), line], true],
    ['MULTIPOLYGON(((0 0,1 0,0 1,0 0),(0 0,1 0,0 1,0 0)))', [{ kind: 'polygon', rings: [ring, ring] }], true],
    ['{"type":"MultiLineString","coordinates":[[[0,0],[1,1]]]}', [line], true],
    ...['POINT EMPTY', 'POINT(1', 'POINT(1)', 'LINESTRING()', '{"type":1}', '{', 'b'].map((text) => [text, [], true]),
  ] as [string, object[], boolean][])('%s', (text, shapes, isOnEarth) => {
    expect(drawingOf(text)).toEqual({ shapes, isOnEarth });
  });

  it('of events are the newest of each thing', () => {
    const entries = [
      instant(1, [
        { id: 'a', lat: 1, lon: 2 },
        { id: 'b', lat: 3, lon: 4 },
      ]),
      instant(2, [
        { id: 'a', lat: 5, lon: 6 },
        { id: 'c', lat: 999, lon: 0 },
      ]),
    ];
    const roles = rolesOf(sampled(new Map(), ['id', 'lat', 'lon'], entries[0].rows), []);
    const shapesOf = (areEvents: boolean) =>
      featuresOf({ entries, roles, areEvents }).features.flatMap(({ shapes }) => shapes);
    expect(shapesOf(true)).toEqual([point(6, 5), point(4, 3)]);
    expect(shapesOf(false)).toEqual([point(6, 5)]);
  });
});

describe('a text', () => {
  const script = `CREATE VIEW a AS SELECT ISTREAM(k) FROM s;\n\nCREATE VIEW b AS\n  SELECT k, avg(v) AS v FROM s GROUP BY s.k;`;

  it('is read by the statement that defines the query', () => {
    expect([statementOf(script, 'a').line, statementOf(script, 'b').line, statementOf(script).line]).toEqual([1, 3, 3]);
    expect(['a', 'b'].map((name) => givesEvents(statementOf(script, name).text, 'sql'))).toEqual([true, false]);
    expect(givesEvents('# no ISTREAM\nSELECT * {}', 'sparql')).toBe(false);
  });

  it('makes a number that it groups by a key', () => {
    const grouped = groupKeys('SELECT ?id ?n {} GROUP BY ?id HAVING (?n > 1)', ['id', 'n']);
    expect(rolesOf(sampled(new Map(), ['id', 'n'], [row({ id: 1, n: 2 })]), grouped)).toMatchObject({
      keys: ['id'],
      numbers: ['n'],
    });
  });
});

it('a span is counted back from the stream that is furthest behind', () => {
  const watermarks = ['2026-03-01T10:05:00Z', null, '2026-03-01T10:02:00Z'];
  expect(afterOf('minute', watermarks)).toBe('2026-03-01T10:01:00.000Z');
  expect(afterOf('recent', watermarks, 3600)).toBe('2026-02-26T22:02:00.000Z');
  expect([afterOf('now', watermarks), afterOf('hour', [null]), afterOf('all', [])]).toEqual([
    undefined,
    undefined,
    'start',
  ]);
});

it('terms are shortened only where that is safe', () => {
  const prefixes = { '': 'http://e.org/', long: 'http://e.org/a/' };
  const names = ['x', 'a/x', 'b/x', 'x.'].map((rest) => prefixedName(`http://e.org/${rest}`, prefixes));
  expect(names).toEqual([':x', 'long:x', '<http://e.org/b/x>', '<http://e.org/x.>']);
  const numbers = [
    literal('5.8123456789E1', 'double'),
    literal('9007199254740993', 'integer'),
    literal('INF', 'double'),
  ];
  expect(numbers.map((term) => shortText(term, {}))).toEqual(['58.12346', '9007199254740993', 'INF']);
});

it('a legend leaves out namespaces, unless only they tell its series apart', () => {
  const captions = (...lists: string[][]) =>
    captionsOf(
      lists.map((iris) => iris.map((value) => ({ type: 'uri', value }))),
      { a: 'http://x/a/', b: 'http://x/b/' },
    );
  expect(captions(['http://x/a/1', 'http://x/b/t'], ['http://x/a/2', 'http://y/t'])).toEqual(['1 t', '2 t']);
  expect(captions(['http://x/a/Main%20Hall%C3'])).toEqual(['Main Hall%C3']);
  expect(captions(['http://x/a/1'], ['http://x/b/1'])).toEqual(['a:1', 'b:1']);
});
