// Faults that neighbouring systems are known for. `5@1` is the value 5 at second 1, and `10: n=2` an answer at 10.

import { describe, expect, it } from 'vitest';
import { Ontide, replay } from '../src/index.js';
import { formatDiagnostic } from '../src/values/errors.js';
import { runOntide } from './support/command.js';
import { EX, type Files, ONTIDE, PREFIXES, writeProject } from './support/project.js';
import { answersOf, linesOf, readingsProject } from './support/readings.js';

const TUMBLING = 'RANGE PT10S STEP PT10S';

function select(columns: string, { window = TUMBLING, pattern = '?o :v ?v', rest = '' } = {}): string {
  return `SELECT ${columns} FROM NAMED WINDOW :w ON <s> [${window}] WHERE { WINDOW :w { ${pattern} } } ${rest}`;
}

/** A triples map whose objects are given by predicate, each as the inside of its term map. */
function map(source: string, subject: string, objects: Record<string, string>): string {
  const pairs = Object.entries(objects).map(
    ([predicate, object]) => `rr:predicateObjectMap [ rr:predicate ${predicate} ; rr:objectMap [ ${object} ] ]`,
  );
  const head = `:${source}Map rr:logicalTable [ rr:tableName "${source}" ] ; rr:subjectMap [ ${template(subject)} ]`;
  return `${[head, ...pairs].join(' ;\n')} .\n`;
}

const template = (path: string): string => `rr:template "${EX}${path}"`;
const column = (name: string): string => `rr:column "${name}"`;

interface Parts {
  /** The settings of the stream <s>, whose time is `t` in seconds. */
  readonly stream: string;
  readonly tables?: string;
  readonly mapping: string;
  readonly ontology?: string;
  readonly data?: string;
  readonly query: string;
  readonly rows?: Files;
}

function project({ stream, tables = '', mapping, ontology = '', data = '', query, rows }: Parts): Files {
  return {
    'ontide.yaml': `
streams: { s: { ${stream}, time: { column: t, unit: s } } }
tables: { ${tables} }
mappings: [mapping.ttl]
ontologies: [ontology.ttl]
data: [data.ttl]
queries: [q.rq]`,
    'mapping.ttl': PREFIXES + mapping,
    'ontology.ttl': PREFIXES + ontology,
    'data.ttl': PREFIXES + data,
    'q.rq': PREFIXES + query,
    ...rows,
  };
}

async function warningsOf(files: Files): Promise<string> {
  const warnings: string[] = [];
  const ontide = await Ontide.open(writeProject(files), {
    onWarning: (warning) => warnings.push(formatDiagnostic({ ...warning, location: undefined })),
  });
  await ontide.close();
  return warnings.join('\n');
}

/** Pushes the rows one at a time, then a watermark. */
async function liveAnswersOf(files: Files, rows: object[], watermark: string, pause = 0): Promise<string[]> {
  const ontide = await Ontide.open(writeProject(files));
  const subscription = await ontide.subscribe({ query: 'q' });
  for (const row of rows) {
    await ontide.push('s', [row]);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
  await ontide.watermark('s', watermark);
  await ontide.settled();
  await ontide.close();
  const lines: string[] = [];
  for await (const answer of subscription) lines.push(...linesOf(answer));
  return lines;
}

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

describe('15: empty cells become terms or abort the run', () => {
  const files = (stream: string, rows: Files): Files =>
    project({
      stream,
      mapping: map('s', 's/{id}', { ':in': template('room/{room}'), ':v': column('v') }),
      query: select('?s ?p ?o', { pattern: '?s ?p ?o' }),
      rows,
    });
  const csv = files('from: s.csv', { 's.csv': 't,id,room,v\n1,s1,,0\n2,,r2,5\n' });

  it('makes no term of an empty cell, and keeps the other triples of its row', async () => {
    expect(await answersOf(csv)).toEqual(['10: o=0 p=:v s=:s/s1']);
  });

  it('counts a row that gives no triple', async () => {
    expect((await runOntide(['run', writeProject(csv)])).stderr).toContain('1 gave no triple');
  });

  it('takes null markers for each source', async () => {
    const marked = files('from: s.csv, nulls: [NA]', { 's.csv': 't,id,room,v\n1,s1,NA,0\n' });
    expect(await answersOf(marked)).toEqual(['10: o=0 p=:v s=:s/s1']);
  });

  it('keeps an empty string where the format tells it from null', async () => {
    const json = files('from: s.ndjson, columns: { room: string }', {
      's.ndjson': '{"t":1,"id":"s1","room":null,"v":""}',
    });
    expect(await answersOf(json)).toEqual(['10: o= p=:v s=:s/s1']);
  });
});

describe('16: a missing JSON key loses other triples', () => {
  it('gives every value that is there', async () => {
    const files = project({
      stream: 'from: s.ndjson',
      mapping: map('s', '{id}', { ':temp': column('temp'), ':rh': column('rh') }),
      query: select('?s ?p ?v', { pattern: '?s ?p ?v' }),
      rows: { 's.ndjson': '{"t":1,"id":"a","temp":20}\n{"t":2,"id":"b","temp":21,"rh":40}\n' },
    });
    expect(await answersOf(files)).toEqual(['10: p=:rh s=:b v=40', '10: p=:temp s=:a v=20', '10: p=:temp s=:b v=21']);
  });
});

describe('17: IRI escaping', () => {
  const answers = (columns: string, pattern: string): Promise<string[]> =>
    answersOf(
      project({
        stream: 'from: s.csv',
        mapping: map('s', 'room/{name}', { ':label': 'rr:template "Room {name}" ; rr:termType rr:Literal' }),
        query: select(columns, { pattern }),
        rows: { 's.csv': 't,name\n1,Kühl (A)/1\n' },
      }),
    );

  it('escapes a value in an IRI, and not in a literal', async () => {
    expect(await answers('?s ?label', '?s :label ?label')).toEqual([
      '10: label=Room Kühl (A)/1 s=:room/Kühl%20%28A%29%2F1',
    ]);
  });

  it('finds the row by that IRI, and by no other spelling', async () => {
    const by = (name: string): Promise<string[]> => answers('?label', `<${EX}room/${name}> :label ?label`);
    expect(await by('Kühl%20%28A%29%2F1')).toEqual(['10: label=Room Kühl (A)/1']);
    for (const other of ['K%C3%BChl%20%28A%29%2F1', 'Kühl%20(A)%2F1', 'Kühl%20%28A%29%2f1']) {
      expect(await by(other), other).toEqual([]);
    }
  });
});

describe('18: datatypes lost', () => {
  const files = (stream: string): Files =>
    project({
      stream,
      mapping: map('s', 'o/{t}', { ':v': column('level') }),
      query: select('?v', { pattern: '?o :v ?v FILTER (?v > 9)' }),
      rows: { 's.ndjson': '{"t":1,"level":10}\n', 's.csv': 't,level\n1,10\n' },
    });

  it.each(['s.ndjson', 's.csv'])('infers an integer from %s', async (file) => {
    const datatypes: string[] = [];
    for await (const { bindings } of replay(writeProject(files(`from: ${file}`)))) {
      for (const { v } of bindings) datatypes.push(v.termType === 'Literal' ? v.datatype.value : v.termType);
    }
    expect(datatypes).toEqual(['http://www.w3.org/2001/XMLSchema#integer']);
  });

  it('does not compare a declared string with a number, and names the column in a warning', async () => {
    const strings = files('from: s.csv, columns: { level: string }');
    expect(await answersOf(strings)).toEqual([]);
    expect(await warningsOf(strings)).toContain('level');
  });
});

describe('19: JSON numbers above 2^53 change', () => {
  it('keeps two neighbouring ids apart', async () => {
    const files = project({
      stream: 'from: s.ndjson, key: [id, t]',
      mapping: map('s', 'sensor/{id}', { ':id': column('id') }),
      query: select('?s ?id', { pattern: '?s :id ?id' }),
      rows: { 's.ndjson': '{"t":1,"id":9007199254740992}\n{"t":1,"id":9007199254740993}\n' },
    });
    expect(await answersOf(files)).toEqual([
      '10: id=9007199254740992 s=:sensor/9007199254740992',
      '10: id=9007199254740993 s=:sensor/9007199254740993',
    ]);
  });

  it('keeps a time one nanosecond before an edge in the earlier window', async () => {
    const files = project({
      stream: 'from: s.ndjson',
      mapping: map('s', 'o/{v}', { ':v': column('v') }),
      query: select('?v'),
      rows: { 's.ndjson': '{"t":1700000009999999999,"v":1}\n{"t":1700000010000000000,"v":2}\n' },
    });
    const inNanoseconds = String(files['ontide.yaml']).replace('unit: s', 'unit: ns');
    expect(await answersOf({ ...files, 'ontide.yaml': inNanoseconds })).toEqual(['1700000010: v=1', '1700000020: v=2']);
  });
});

describe('20: one fact, several derivations, duplicate rows', () => {
  const twoReadings = (subject: string): Files =>
    project({
      stream: 'from: s.csv, key: [id, t]',
      mapping: map('s', subject, { ':v': column('v') }),
      query: select('(SUM(?v) AS ?sum)'),
      rows: { 's.csv': 't,id,v\n1,s1,20\n2,s1,20\n' },
    });

  it('counts a room once, however often it follows', async () => {
    const files = project({
      stream: 'from: s.csv',
      tables: 'rooms: { from: rooms.csv }, sensors: { from: sensors.csv }',
      mapping:
        map('rooms', '{id}', { 'rdf:type': 'rr:constant :Room' }) +
        map('sensors', '{id}', { ':in': template('{room}') }),
      ontology: ':in rdfs:range :Room .',
      query: 'SELECT (COUNT(*) AS ?n) { ?room a :Room }',
      rows: { 's.csv': 't\n1\n', 'rooms.csv': 'id\nr1\n', 'sensors.csv': 'id,room\ns1,r1\ns2,r1\n' },
    });
    expect(await answersOf(files)).toEqual(['n=1']);
  });

  it('sums two observations that read the same', async () => {
    expect(await answersOf(twoReadings('o/{id}/{t}'))).toEqual(['10: sum=40']);
    expect(await warningsOf(twoReadings('o/{id}/{t}'))).toBe('');
  });

  it('warns when the subject template merges them', async () => {
    expect(await answersOf(twoReadings('o/{id}'))).toEqual(['10: sum=20']);
    expect(await warningsOf(twoReadings('o/{id}'))).toMatch(/subject/);
  });
});

describe('21: joins work on files but not on streams', () => {
  const joinTo = (parent: string, key: string): string =>
    `rr:parentTriplesMap :${parent}Map ; rr:joinCondition [ rr:child "sensor" ; rr:parent "${key}" ]`;
  const files = (from: string, join: string): Files =>
    project({
      stream: `${from} columns: { t: integer, sensor: string, v: integer }`,
      tables: 'sensors: { from: sensors.csv }',
      mapping:
        map('s', 'o/{t}', { ':v': column('v'), ':in': join }) + map('sensors', '{room}', { ':has': column('id') }),
      query: select('?room ?v', { pattern: '?o :in ?room ; :v ?v' }),
      rows: { 's.csv': 't,sensor,v\n1,s1,20\n', 'sensors.csv': 'id,room\ns1,r1\ns2,r2\n' },
    });

  it('gives the same triples from a file and from pushes', async () => {
    const join = joinTo('sensors', 'id');
    const pushed = await liveAnswersOf(files('', join), [{ t: 1, sensor: 's1', v: 20 }], '1970-01-01T00:00:10Z');
    expect(pushed).toEqual(['10: room=:r1 v=20']);
    expect(await answersOf(files('from: s.csv,', join))).toEqual(pushed);
  });

  it('refuses a join of a stream with a stream at load', async () => {
    await expect(Ontide.open(writeProject(files('', joinTo('s', 'sensor'))))).rejects.toMatchObject({
      code: 'unsupported',
      location: { file: expect.stringContaining('mapping.ttl') },
    });
  });
});

describe('31: OPTIONAL breaks under rewriting', () => {
  const files = (query: string): Files =>
    project({
      stream: 'from: s.csv',
      mapping: map('s', '{id}', { ':tag': column('tag') }),
      ontology: ':tag rdfs:subPropertyOf :name .',
      data: ':s1 a :Sensor ; :tag "x" . :s2 a :Sensor .',
      query,
      rows: { 's.csv': 't,id,tag\n1,s1,x\n12,s2,y\n' },
    });
  const streamed = (operator: string): Files =>
    files(`REGISTER ${operator} :out AS SELECT ?s ?n FROM NAMED WINDOW :w ON <s> [RANGE PT1M STEP PT10S]
      { ?s a :Sensor OPTIONAL { WINDOW :w { ?s :name ?n } } }`);

  it('gives no unbound row beside a name that follows from an axiom', async () => {
    expect(await answersOf(files('SELECT ?s ?n { ?s a :Sensor OPTIONAL { ?s :name ?n } }'))).toEqual([
      'n=x s=:s1',
      's=:s2',
    ]);
  });

  it('removes the unbound row and adds the bound one at the same instant', async () => {
    expect(await answersOf(streamed('ISTREAM'))).toEqual(['10: n=x s=:s1', '10: s=:s2', '20: n=y s=:s2']);
    expect(await answersOf(streamed('DSTREAM'))).toEqual(['20: s=:s2']);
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
