// Faults of time and windows that neighbouring systems are known for.

import { describe, expect, it } from 'vitest';
import { runOntide } from '../support/command.js';
import { type Files, ONTIDE, PREFIXES, writeProject } from '../support/project.js';
import { answersOf, readingsProject } from '../support/readings.js';
import { column, liveAnswersOf, map, project, select, TUMBLING, warningsOf } from './support.js';

describe('5: the wall clock leaks into event time', () => {
  const MAY = Date.parse('2019-05-01T00:00:00Z') / 1000;
  const query = select('(SUM(?v) AS ?sum)');

  it('prints the same bytes in any zone and locale', async () => {
    const folder = writeProject(readingsProject(`3@${MAY + 4} 4@${MAY + 12}`, query));
    const places = [
      { TZ: 'UTC', LC_ALL: 'C' },
      { TZ: 'Asia/Kathmandu', LC_ALL: 'de_DE.UTF-8' },
    ];
    const [here, there] = await Promise.all(
      places.map((env) => runOntide(['run', folder, '--format', 'csv'], { env })),
    );
    expect(here.stdout.trim().split(/\r?\n/)).toEqual([
      '_time,sum',
      '2019-05-01T00:00:10Z,3',
      '2019-05-01T00:00:20Z,4',
    ]);
    expect(there.stdout).toBe(here.stdout);
  });

  it.each([0, 150])('gives the same answers with %i ms between rows', async (pause) => {
    const mapping = map('s', 'o/{t}', { ':v': column('v') });
    const files = project({ stream: 'columns: { t: integer, v: integer }', mapping, query });
    const rows = [
      { t: MAY + 4, v: 3 },
      { t: MAY + 12, v: 4 },
    ];
    expect(await liveAnswersOf(files, rows, '2019-05-01T00:00:20Z', pause)).toEqual([
      `${MAY + 10}: sum=3`,
      `${MAY + 20}: sum=4`,
    ]);
  });
});

describe('6: window edges disagree', () => {
  const files = (edges: string): Files =>
    readingsProject('1@0 2@10 4@20', select('(SUM(?v) AS ?sum)', { window: `${TUMBLING} ${edges}` }));

  it.each([
    ['', ['10: sum=1', '20: sum=2', '30: sum=4']],
    ['CLOSED LEFT', ['10: sum=1', '20: sum=2', '30: sum=4']],
    ['CLOSED RIGHT', ['0: sum=1', '10: sum=2', '20: sum=4']],
  ])('puts each event in exactly one window with "%s"', async (edges, expected) => {
    expect(await answersOf(files(edges))).toEqual(expected);
  });

  it.each([
    ['', /\[[^[\]()\n]+, [^[\]()\n]+\)/],
    ['CLOSED RIGHT', /\([^[\]()\n]+, [^[\]()\n]+\]/],
  ])('explains the edges of a window with "%s"', async (edges, interval) => {
    expect((await runOntide(['explain', writeProject(files(edges))])).stdout).toMatch(interval);
  });
});

describe('7: empty windows give nothing', () => {
  it('counts 0 in an empty window', async () => {
    const files = readingsProject('1@3 1@25', select('(COUNT(*) AS ?n)'));
    expect(await answersOf(files)).toEqual(['10: n=1', '20: n=0', '30: n=1']);
  });
});

describe('8: aggregates over nothing are wrong', () => {
  const ALL = '(COUNT(*) AS ?n) (SUM(?v) AS ?sum) (AVG(?v) AS ?avg) (MIN(?v) AS ?min) (MAX(?v) AS ?max)';
  const frost = (condition: string): Files =>
    readingsProject('9@3 9@25', select('(COUNT(*) AS ?n)', { rest: `HAVING (${condition})` }));

  it('gives one row without GROUP BY, with MIN and MAX unbound', async () => {
    expect(await answersOf(readingsProject('9@3 9@25', select(ALL)))).toContain('20: avg=0 n=0 sum=0');
  });

  it('gives no row with GROUP BY', async () => {
    const files = readingsProject('9@3 9@25', select('?v (COUNT(*) AS ?n)', { rest: 'GROUP BY ?v' }));
    expect(await answersOf(files)).toEqual(['10: n=1 v=9', '30: n=1 v=9']);
  });

  it('keeps the standard result of a HAVING that holds of an empty window, and warns', async () => {
    expect(await answersOf(frost('AVG(?v) < 5'))).toEqual(['20: n=0']);
    expect(await warningsOf(frost('AVG(?v) < 5'))).toMatch(/empty/);
  });

  it.each(['AVG(?v) > 5', 'AVG(?v) < 5 && COUNT(*) > 0'])('does not warn of HAVING (%s)', async (condition) => {
    expect(await warningsOf(frost(condition))).toBe('');
  });
});

describe('9: a day is always a UTC day', () => {
  const at = (time: string): number => Date.parse(time) / 1000;
  const daily = (from: string, zone: string): Promise<string[]> => {
    const rows = Array.from({ length: 48 }, (_, hour) => `1@${at(from) + hour * 3600 + 1800}`);
    const columns = `(SUM(?v) AS ?kWh) (<${ONTIDE}windowStart>(:w) AS ?since)`;
    return answersOf(readingsProject(rows.join(' '), select(columns, { window: `RANGE P1D STEP P1D ${zone}` })));
  };

  it.each([
    [23, '2026-03-28T23:00:00Z', '2026-03-29T22:00:00Z'],
    [25, '2026-10-24T22:00:00Z', '2026-10-25T23:00:00Z'],
  ])('has %i hours in Berlin when the clocks change', async (hours, start, end) => {
    expect((await daily(start, 'ZONE "Europe/Berlin"'))[0]).toBe(`${at(end)}: kWh=${hours} since=${start}`);
  });

  it('has 24 hours from midnight UTC where no zone is stated', async () => {
    const [, second] = await daily('2026-03-28T23:00:00Z', '');
    expect(second).toBe(`${at('2026-03-30T00:00:00Z')}: kWh=24 since=2026-03-29T00:00:00Z`);
  });
});

describe('10: invalid or ambiguous dateTimes', () => {
  async function printed(row: string, zone = '', hostZone = 'UTC'): Promise<string> {
    const folder = writeProject({
      'ontide.yaml': `
streams: { s: { from: s.csv, columns: { ts: timestamp, ok: boolean }, time: ts, ${zone} } }
mappings: [mapping.ttl]
queries: [q.rq]`,
      's.csv': `ts,ok\n${row}\n`,
      'mapping.ttl': PREFIXES + map('s', 'o/{ts}', { ':at': column('ts'), ':ok': column('ok') }),
      'q.rq': PREFIXES + select('?at ?ok', { window: 'NOW', pattern: '?o :at ?at ; :ok ?ok' }),
    });
    const { stdout } = await runOntide(['run', folder, '--format', 'csv'], { env: { TZ: hostZone } });
    return stdout.trim().split(/\r?\n/).slice(1).join('\n');
  }

  it("reads SQL's spellings as valid XSD", async () => {
    expect(await printed('2026-06-01 08:00:00+02,t')).toBe('2026-06-01T06:00:00Z,2026-06-01T06:00:00Z,true');
  });

  it.each([
    ['the earlier of a time that occurs twice', '2026-10-25 02:30', '2026-10-25T00:30:00Z'],
    ['a time that is skipped by the offset before the change', '2026-03-29 02:30', '2026-03-29T01:30:00Z'],
  ])("takes %s in the stream's zone", async (_, local, utc) => {
    expect(await printed(`${local},f`, 'zone: Europe/Berlin', 'America/New_York')).toBe(`${utc},${utc},false`);
  });

  it("reads a time with no zone as UTC, whatever the host's zone", async () => {
    expect(await printed('2026-10-25 02:30,f', '', 'Europe/Berlin')).toBe(
      '2026-10-25T02:30:00Z,2026-10-25T02:30:00Z,false',
    );
  });
});

describe('11: sliding sums drift', () => {
  const lastTwo = (rows: string, type: string, columns = '(SUM(?v) AS ?sum)'): Promise<string[]> =>
    answersOf(readingsProject(rows, select(columns, { window: 'RANGE PT2S STEP PT1S' }), type));

  it.each(['1e17', 'NaN', 'INF'])('is exactly 2 once %s has left', async (value) => {
    expect((await lastTwo(`${value}@0 1@1 1@2`, 'double')).at(-1)).toBe('3: sum=2');
  });

  it('adds decimals exactly', async () => {
    expect((await lastTwo('0.1@0 0.2@1', 'decimal', '((SUM(?v) = 0.3) AS ?exact)')).at(-1)).toBe('2: exact=true');
  });

  it('adds integers exactly at any size', async () => {
    expect(await lastTwo('9007199254740991@0 2@1 1@2', 'integer')).toEqual([
      '1: sum=9007199254740991',
      '2: sum=9007199254740993',
      '3: sum=3',
    ]);
  });

  it.each(['1e17', 'NaN', '0.1'])('finds no deviation in 7, 7, 7 once %s has left', async (value) => {
    const query = select(`(<${ONTIDE}stddev>(?v) AS ?deviation)`, { window: 'ROWS 3' });
    expect((await answersOf(readingsProject(`${value}@0 7@1 7@2 7@3`, query, 'double'))).at(-1)).toBe('3: deviation=0');
  });

  it('finds no variance in equal values after a large one', async () => {
    const variance = '((AVG(?v * ?v) - AVG(?v) * AVG(?v)) AS ?variance)';
    expect((await lastTwo('1e17@0 7@1 7@2', 'double', variance)).at(-1)).toBe('3: variance=0');
  });
});

describe('13: window differences and static data interfere', () => {
  const files = (operator: string, where: string): Files =>
    project({
      stream: 'from: s.csv',
      mapping: map('s', '{id}', { ':state': column('state') }),
      data: ':door :state "open" .',
      query: `REGISTER ${operator} :out AS SELECT ?x FROM NAMED WINDOW :w ON <s> [RANGE PT10S STEP PT5S] { ${where} }`,
      rows: { 's.csv': 't,id,state\n1,door,open\n7,door,open\n22,door,shut\n' },
    });
  const IN_WINDOW = 'WINDOW :w { ?x :state "open" }';

  it('adds a triple with its first row and removes it with its last', async () => {
    expect(await answersOf(files('ISTREAM', IN_WINDOW))).toEqual(['5: x=:door']);
    expect(await answersOf(files('DSTREAM', IN_WINDOW))).toEqual(['20: x=:door']);
  });

  it('keeps an equal static triple when the rows expire', async () => {
    const answers = await answersOf(files('RSTREAM', `{ ${IN_WINDOW} } UNION { ?x :state "open" }`));
    expect(answers).toEqual([5, 5, 10, 10, 15, 15, 20, 25].map((time) => `${time}: x=:door`));
  });
});

describe('14: count windows and blank nodes mishandled', () => {
  const message = (n: number): string =>
    `:g${n} { _:o :sensor :s ; :value ${n} } :g${n} <http://www.w3.org/ns/prov#generatedAtTime> "1970-01-01T00:00:0${n}Z"^^xsd:dateTime .\n`;
  const lastTwo = (columns: string): Promise<string[]> =>
    answersOf({
      'ontide.yaml': 'streams: { s: { from: s.trig } }\nqueries: [q.rq]',
      's.trig': PREFIXES + [1, 2, 3].map(message).join(''),
      'q.rq': PREFIXES + select(columns, { window: 'ROWS 2', pattern: '?o :sensor :s ; :value ?v' }),
    });

  it('counts whole events, not triples', async () => {
    expect(await lastTwo('?v')).toEqual(['1: v=1', '2: v=1', '2: v=2', '3: v=2', '3: v=3']);
  });

  it('gives each event its own blank nodes', async () => {
    expect(await lastTwo('(COUNT(DISTINCT ?o) AS ?n)')).toEqual(['1: n=1', '2: n=2', '3: n=2']);
  });
});

describe('a gap of two centuries under a step of 1 ms', () => {
  const LATER = 200 * 365 * 86_400;
  const window = 'RANGE PT0.001S STEP PT0.001S';

  it.each([
    ['a plain query', select('?v', { window })],
    ['groups', select('?v', { window, rest: 'GROUP BY ?v' })],
    ['a HAVING that is false of nothing', select('(SUM(?v) AS ?sum)', { window, rest: 'HAVING (COUNT(*) > 0)' })],
  ])('is skipped by %s', async (_, query) => {
    const answers = await answersOf(readingsProject(`1@0 2@${LATER}`, query));
    expect(answers.map((line) => line.replace(/\w+=/, ''))).toEqual(['0.001: 1', `${LATER}.001: 2`]);
  });

  it('is skipped by the ISTREAM of a count', async () => {
    const query = `REGISTER ISTREAM :out AS ${select('(COUNT(*) AS ?n)', { window })}`;
    expect(await answersOf(readingsProject(`1@0 2@${LATER}`, query))).toEqual([
      '0.001: n=1',
      '0.002: n=0',
      `${LATER}.001: n=1`,
    ]);
  });
});
