// Files and bodies as people save them give the clean file's rows, or a message that names the ambiguity.

import { execFileSync } from 'node:child_process';
import { constants, openSync, writeFileSync, writeSync, closeSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { push } from '../../src/cli/push/push.js';
import { replay } from '../../src/index.js';
import { foldName } from '../../src/mapping/read/sql-name.js';
import { sourcesFor } from '../../src/runtime/cluster/sources.js';
import { Service } from '../../src/runtime/live/service.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { listen } from '../../src/server/server.js';
import { MessageDecoder } from '../../src/sources/brokers/messages.js';
import { createDecoder, decodeBody } from '../../src/sources/decode.js';
import { followStream, replayStream } from '../../src/sources/files/stream-files.js';
import { rowsOf } from '../../src/values/batch.js';
import { formatDiagnostic } from '../../src/values/errors.js';
import { Client } from '../server/client.js';
import { PREFIXES, writeProject } from '../support/project.js';
import {
  COLUMNS,
  DATES,
  DECLARED,
  ENCODINGS,
  MARKERS,
  NAMES,
  NUMBERS,
  objectsOf,
  ROWS,
  saved,
  TITLES,
} from './saved.js';
import { clock, decode, gathered, shapeOf } from './support.js';

const each = (key, values, label = (value) => value) =>
  (Array.isArray(values) ? values : Object.keys(values).slice(1)).map((value) => [label(value), { [key]: value }]);

const OF_ANY = [
  ['a clean file', {}],
  ...each('encoding', ENCODINGS),
  ...each('end', ['\r\n', '\r'], (end) => `lines that end with ${JSON.stringify(end)}`),
  ['no last line end', { isOpenEnded: true }],
  ['blank rows', { blank: true }],
  ['columns in another order', { isReversed: true }],
  ...each('names', NAMES, (names) => `names ${names}`),
  ...each('numbers', NUMBERS, (numbers) => `numbers as ${numbers}`),
  ...each('dates', DATES, (dates) => `times as ${dates}`),
  ...each('marker', MARKERS, (marker) => `${marker} among numbers`),
];
const OF_CSV = [
  ...each('separator', [';', '\t', '|'], (separator) => `${JSON.stringify(separator)} between cells`),
  ...each('title', Object.keys(TITLES)),
  ['quotes around every cell', { quotesAll: true }],
  ['a space after each separator', { isPadded: true }],
  ['a German export', { separator: ';', numbers: '12.345,5', title: 'a sep= line', encoding: 'Windows-1252' }],
  ["Excel's Unicode text", { separator: '\t', numbers: '12345,5', encoding: 'UTF-16', end: '\r\n' }],
];
const KINDS = [
  ...[...OF_ANY, ...OF_CSV].map(([label, how]) => ['csv', label, how]),
  ...['json', 'ndjson'].flatMap((format) => OF_ANY.map(([label, how]) => [format, label, how])),
];

const SHAPE = shapeOf(COLUMNS, { time: 'ts' });
const TYPES = { csv: 'text/csv', json: 'application/json', ndjson: 'application/x-ndjson' };
const GERMAN = { separator: ';', decimal: ',', dates: 'dmy', skip: '2', encoding: 'windows-1252' };

function load(settings, files = {}, options = {}) {
  return loadProject(writeProject({ ...files, 'ontide.yaml': JSON.stringify(settings) }), options);
}

async function all(chunks) {
  const list = [];
  for await (const chunk of chunks) list.push(chunk);
  return list;
}

function goodRows(chunks) {
  const { rows, rejected } = gathered(chunks);
  expect(rejected).toEqual([]);
  return rows;
}

/** Whatever the columns' order and spelling. */
function inOrder({ columns }, rows) {
  const places = Object.keys(COLUMNS).map((name) =>
    columns.findIndex((column) => foldName(column.name) === foldName(name)),
  );
  return rows.map((row) => places.map((place) => row[place]));
}

async function streamOf(format, bytes, settings = DECLARED) {
  return (await load({ streams: { s: { from: `s.${format}`, ...settings } } }, { [`s.${format}`]: bytes })).streams[0];
}

async function streamed(format, bytes, settings = DECLARED) {
  const stream = await streamOf(format, bytes, settings);
  return inOrder(stream.source, goodRows(await all(replayStream(stream, { clock }))));
}

let server, service;
const [decoded, faults] = [[], []];

beforeAll(async () => {
  service = await Service.open(await load({ streams: { s: DECLARED, german: { ...DECLARED, ...GERMAN } } }), {});
  const take = service.push.bind(service);
  const keep = async (chunk) => decoded[decoded.push(await chunk) - 1];
  service.push = (name, read, ...rest) => take(name, (shape, now) => keep(read(shape, now)), ...rest);
  server = await listen(service, { port: 0, host: '127.0.0.1', onFault: (fault) => faults.push(fault) });
  await service.start();
});

afterAll(async () => {
  await service.close();
  await server.close();
  expect(faults).toEqual([]);
});

async function posted(format, body, path = 's', type = TYPES[format]) {
  const reply = await fetch(`${server.url}/streams/${path}`, {
    method: 'POST',
    body,
    headers: { 'Content-Type': type },
  });
  const { detail, hint } = await reply.json();
  if (!reply.ok) throw new Error(`${reply.status} ${detail} ${hint}`);
  return goodRows(decoded.splice(0));
}

async function pushedByCommand(format, bytes, stream = 's') {
  const quiet = [process.stderr, process.stdout].map((out) => vi.spyOn(out, 'write').mockReturnValue(true));
  try {
    await push(stream, join(writeProject({ [`s.${format}`]: bytes }), `s.${format}`), { url: server.url });
  } finally {
    for (const spy of quiet) spy.mockRestore();
  }
  return goodRows(decoded.splice(0));
}

describe.each(KINDS)('%s with %s', (format, _, how) => {
  const [bytes, name] = [saved(format, how), `s.${format}`];

  it('is read as a stream, a history and a table', async () => {
    // A string of JSON is a number only if its column is declared so.
    const inferred = format !== 'csv' && how.numbers ? { columns: COLUMNS } : {};
    const streams = { s: { ...DECLARED, from: name, history: name }, t: { ...inferred, from: name, time: 'ts' } };
    const project = await load({ streams, tables: { u: { ...inferred, from: name } } }, { [name]: bytes });
    for (const stream of project.streams) {
      expect(inOrder(stream.source, goodRows(await all(replayStream(stream, { clock }))))).toEqual(ROWS);
    }
    expect(inOrder(project.catalog.sources[2], rowsOf(project.tables.get('u')))).toEqual(ROWS);
    const history = await project.streams[0].history(({ rejected }) => expect(rejected).toEqual([]));
    expect((await all(history.rows({ from: 0, to: Infinity }))).flatMap(rowsOf)).toEqual(ROWS);
    await history.close();
  });

  it('is read when it is pushed', async () => {
    expect(await posted(format, bytes)).toEqual(ROWS);
    expect(await pushedByCommand(format, bytes)).toEqual(ROWS);
  });
});

it('reads objects of every kind on a WebSocket', async () => {
  const client = await Client.connect(server.url);
  for (const [, how] of OF_ANY) {
    const reply = await client.ask({ type: 'push', id: 'p', stream: 's', rows: objectsOf(ROWS, how) });
    expect([reply.type, goodRows(decoded.splice(0))]).toEqual(['ack', ROWS]);
  }
  const rows = [{ ts: '01/02/2024' }];
  expect(await client.ask({ type: 'push', id: 'p', stream: 's', rows })).toMatchObject({
    type: 'error',
    code: 'invalid',
  });
});

describe('any mix of these', () => {
  const among = (values) => fc.constantFrom(...(Array.isArray(values) ? values : Object.keys(values)));
  const ways = fc.record(
    {
      encoding: among(ENCODINGS),
      end: among(['\n', '\r\n', '\r']),
      separator: among([',', ';', '\t', '|']),
      title: among(TITLES),
      names: among(NAMES),
      numbers: among(NUMBERS),
      dates: among(DATES),
      marker: among(MARKERS),
      ...Object.fromEntries(['blank', 'isReversed', 'isOpenEnded', 'quotesAll'].map((key) => [key, fc.boolean()])),
    },
    { requiredKeys: [] },
  );
  const row = fc.tuple(
    fc.nat(2e7).map((seconds) => (1.7e9 + seconds) * 1e6),
    among(['a', 'NA', 'b c']),
    among(['x', 'Büro', '1,5', 'a\tb|c', '"']),
    fc.option(fc.integer({ min: -1e7, max: 1e7 }).map((number) => number / 1000 + 0)),
    fc.nat(1e6),
  );
  const formats = among(Object.keys(TYPES));
  const runs = Number(process.env.SAVED_RUNS ?? 100);

  it('gives the same rows wherever it is cut, and after a restart there', async () => {
    const property = fc.asyncProperty(formats, ways, fc.array(row), fc.nat(), async (format, how, some, at) => {
      const rows = [...some, ...ROWS];
      const bytes = saved(format, how, rows);
      const stream = await streamOf(format, bytes);
      const [first, second, third] = [0, 1, 2].map(() => createDecoder(stream, stream.files[0]));
      const [cut, step] = [at % bytes.length, 1 + (at % 7)];
      const pieces = Array.from({ length: bytes.length / step + 1 }, (_, i) =>
        bytes.subarray(i * step, (i + 1) * step),
      );
      const whole = [...pieces.map((piece) => first.push(piece)), first.end()];
      expect(goodRows(whole)).toEqual(rows);

      const before = second.push(bytes.subarray(0, cut));
      const mark = JSON.parse(JSON.stringify(second.mark));
      third.resume(mark);
      expect(gathered([before, third.end(bytes.subarray(cut - mark.held))])).toEqual(gathered(whole));
      expect(gathered([decodeBody(SHAPE, format, bytes, clock)])).toEqual(gathered(whole));
    });
    await fc.assert(property, { seed: 1, numRuns: runs });
  }, 600_000);

  it('is read rightly or refused, where no row need tell how', async () => {
    const property = fc.asyncProperty(
      formats,
      ways,
      fc.array(row, { minLength: 1, maxLength: 2 }),
      async (format, how, rows) => {
        // Where it has no comma, 1.234 is plain unless semicolons say otherwise.
        fc.pre(how.numbers !== '12.345,5' || (format === 'csv' && how.separator === ';'));
        const bytes = saved(format, how, rows);
        const read = [() => streamed(format, bytes), async () => goodRows([decodeBody(SHAPE, format, bytes, clock)])];
        for (const outcome of await Promise.allSettled(read.map((way) => way()))) {
          if (outcome.status === 'fulfilled') expect(outcome.value).toEqual(rows);
          else expect(formatDiagnostic(outcome.reason)).toMatch(/could be .* or [^]*Set (dates|decimal): /);
        }
      },
    );
    await fc.assert(property, { seed: 2, numRuns: runs });
  }, 600_000);
});

describe('a value that could mean two things', () => {
  const [DAY, NUMBER] = [[[...ROWS[0].slice(0, 3), 1, 1]], [[...ROWS[0].slice(0, 3), 1, 1234]]];
  const CASES = Object.keys(TYPES).flatMap((format) => [
    [
      format,
      { dates: '13/03/2024 15:30:00' },
      DAY,
      /could be 2024-03-01 or 2024-01-03[^]*dates: dmy or dates: mdy/,
      { dates: 'dmy' },
    ],
    [format, { dates: '3/13/2024 3:30:00 PM' }, DAY, /could be 2024-01-03 or 2024-03-01/, { dates: 'mdy' }],
    [
      format,
      { numbers: '12,345.5' },
      NUMBER,
      /"1,234" in column count could be 1234 or 1.234[^]*decimal: "."/,
      { decimal: '.' },
    ],
  ]);
  CASES.push(['csv', { numbers: '12.345,5', separator: ';' }, NUMBER, /could be 1.234 or 1234/, { decimal: ',' }]);

  const unicodeText = { numbers: '12.345,5', separator: '\t', dates: '13.03.2024 15:30:00', encoding: 'UTF-16' };
  CASES.push(['csv', unicodeText, NUMBER, /could be 1.234 or 1234/, { decimal: ',' }]);

  it.each(CASES)('is refused until a key settles it: %s %j', async (format, how, rows, message, key) => {
    const bytes = saved(format, how, rows);
    expect(await streamed(format, bytes).catch(formatDiagnostic)).toMatch(message);
    expect(await pushedByCommand(format, bytes).catch(formatDiagnostic)).toMatch(message);
    await expect(posted(format, bytes)).rejects.toThrow(message);
    expect(await streamed(format, bytes, { ...DECLARED, ...key })).toEqual(rows);
    expect(await posted(format, bytes, `s?${new URLSearchParams(key)}`)).toEqual(rows);
  });

  it('is settled by a row far below it, or by another file of the source', async () => {
    const how = { dates: '3/13/2024 3:30:00 PM' };
    const rows = [...Array(5000).fill(DAY[0]), ROWS[2]];
    expect((await streamed('csv', saved('csv', how, rows)))[0]).toEqual(DAY[0]);
    const files = { 'a.csv': saved('csv', how, DAY), 'b.csv': saved('csv', how) };
    const { streams } = await load({ streams: { s: { from: '*.csv', ...DECLARED } } }, files);
    expect(goodRows(await all(replayStream(streams[0], { clock })))).toEqual([...DAY, ...ROWS]);
  });

  it.each([
    ['csv', { numbers: '12,345.5' }, 20],
    ['csv', { numbers: '12345,5' }, 20],
    ['csv', { numbers: '12.345,5', separator: '\t' }, 1200],
    ['ndjson', { numbers: '12,345.5' }, 20],
  ])('is settled after many rows that look plain: %s %j', async (format, how, number) => {
    const rows = [...Array(2000).fill([...DAY[0].slice(0, 2), 'x', number, 1]), ROWS[2]];
    const bytes = saved(format, how, rows);
    expect((await streamed(format, bytes)).slice(-2)).toEqual(rows.slice(-2));
    expect(goodRows([decodeBody(SHAPE, format, bytes, clock)]).slice(-2)).toEqual(rows.slice(-2));
  });

  it('is refused where other rows prove both orders', async () => {
    const text = 'ts\n01/02/2024\n13/02/2024\n02/14/2024\n';
    expect(await streamed('csv', text, { time: 'ts' }).catch(formatDiagnostic)).toMatch(
      /s.csv:2:1: .*\nThe input has both 13\/02\/2024 on line 3 and 02\/14\/2024 on line 4/,
    );
  });

  it('stays text, with a warning, in a column that is not declared', async () => {
    const { warnings, tables } = await load({ tables: { t: 't.csv' } }, { 't.csv': 'a,b\n01/02/2024,"1,234"\n' });
    expect(rowsOf(tables.get('t'))).toEqual([['01/02/2024', '1,234']]);
    expect(warnings.map(({ hint }) => /Set (\w+)/.exec(hint)[1]).sort()).toEqual(['dates', 'decimal']);
  });

  it('keeps what a growing file has shown, across restarts', async () => {
    const how = { separator: ';', dates: '13/03/2024 15:30:00', numbers: '12.345,5', encoding: 'UTF-16' };
    const written = (count) => saved('csv', how, [ROWS[2], ...NUMBER, ...NUMBER].slice(0, count));
    const { files, ...settings } = await streamOf('csv', written(1).subarray(0, 100));
    const [rows, path] = [[], files[0].bytes.path];
    let offset;
    for (const count of [1, 2, 3]) {
      writeFileSync(path, written(count));
      for await (const event of followStream({ ...settings, files }, { clock, offset })) {
        if (event.kind !== 'chunk') break;
        rows.push(...goodRows([event.chunk]));
        offset = event.offset;
      }
    }
    expect(rows).toEqual([ROWS[2], ...NUMBER, ...NUMBER]);
  });
});

describe('a key of the project', () => {
  it('wins over what the file suggests', async () => {
    const read = async (text, keys) => gathered(await all(replayStream(await streamOf('csv', text, keys), { clock })));
    const columns = { v: 'double' };
    expect((await read('v\n1.234\n', { columns, decimal: ',' })).rows).toEqual([[1234]]);
    expect((await read('v\nNA\n', { columns, nulls: ['-'] })).rejected).toHaveLength(1);
    expect((await read('v\n13/01/2024\n', { columns: { v: 'date' }, dates: 'mdy' })).rejected).toHaveLength(1);
    expect((await read('v\nü\n', { encoding: 'latin1' })).rows).toEqual([['Ã¼']]);
    expect(await streamed('csv', saved('csv', {}), { ...DECLARED, separator: ';' }).catch(formatDiagnostic)).toMatch(
      /"," between its cells, but separator: ";" is set/,
    );
  });

  it("does not keep a plain body from a stream whose files are another program's", async () => {
    const own = { separator: ';', numbers: '12.345,5', dates: '13/03/2024 15:30:00', title: 'a title' };
    for (const bytes of [saved('csv', {}), saved('csv', own), saved('csv', { ...own, title: undefined })]) {
      expect(await posted('csv', bytes, 'german')).toEqual(ROWS);
      expect(await pushedByCommand('csv', bytes, 'german')).toEqual(ROWS);
    }
    await expect(posted('csv', saved('csv', {}, [ROWS[0]]), 'german')).rejects.toThrow(/could be 1.234 or 1234/);
    await expect(posted('csv', 'a,b\n1,2\n', 'german')).rejects.toThrow(/the header has no column ts/);
  });
});

describe('the keys of JSON', () => {
  const shape = shapeOf({ id: 'string', p: 'double', 'meta.room_name': 'string' });

  it.each([
    ['{"ID":"a","Meta":{"Room Name":"b"}}', ['a', null, 'b']],
    ['{"ID":"x","id":"a"}', ['a', null, null]],
    ['{"_id":"x","P":1}', [null, null, null]],
  ])('match columns in %s', (line, row) => {
    expect(decode(shape, 'ndjson', `${line}\n`.repeat(200)).rows).toEqual(Array(200).fill(row));
  });
});

describe('a row with no header', () => {
  const shape = shapeOf({ id: 'string', v: 'double' }, { header: false });
  const message = async (payload) => {
    const decoder = new MessageDecoder(shape, { patterns: [], metadata: {} }, 'broker', clock);
    const { rows, rejected } = gathered([await decoder.decode([{ topic: 't', payload, number: 1 }])]);
    return rows[0] ?? rejected[0];
  };

  it.each([
    ['ü;1,5', ['ü', 1.5]],
    ['ü\t1.5', ['ü', 1.5]],
    ['a;b,1', ['a;b', 1]],
    ['ü,NA', ['ü', null]],
  ])('is cut to fit its columns, in a file and in a message: %j', async (text, row) => {
    for (const encode of [ENCODINGS['UTF-16'], ENCODINGS['UTF-8 with a byte order mark']]) {
      expect(decodeBody(shape, 'csv', encode(text), clock).rows.vectors.map(([cell]) => cell)).toEqual(row);
      expect(await message(encode(`a${text}`))).toEqual([`a${row[0]}`, row[1]]);
    }
  });

  it.each(['a;1.234', 'a;1,234', '{"v":"1,234"}'])('is rejected in a message if it is in doubt: %s', async (text) => {
    expect(await message(Buffer.from(text))).toMatch(/could be .* Set decimal/);
  });
});

describe('a FIFO', () => {
  function fifoProject(stream, files = {}) {
    const folder = writeProject({
      ...files,
      'ontide.yaml': JSON.stringify({ streams: { s: { from: 'in', ...stream } }, mappings: Object.keys(files) }),
    });
    execFileSync('mkfifo', [join(folder, 'in')]);
    const writer = openSync(join(folder, 'in'), constants.O_RDWR);
    const send = (bytes) => {
      writeSync(writer, bytes);
      closeSync(writer);
    };
    return { folder, send };
  }

  it('is waited for only if a mapping needs a column that it has yet to show', async () => {
    const mapping = `${PREFIXES}[] rr:logicalTable [ rr:tableName "s" ] ; rr:subjectMap [ rr:template "e:{room}" ; rr:class :Room ] .`;
    const bytes = saved('csv', { separator: ';', numbers: '12345,5', encoding: 'UTF-16' });
    const stream = { columns: { ts: 'timestamp' }, time: 'ts' };
    for (const [files, width] of [
      [{}, 1],
      [{ 'mapping.ttl': mapping }, 5],
    ]) {
      const { folder, send } = fifoProject(stream, files);
      const sent = new Promise((resolve) => setTimeout(() => resolve(send(bytes)), 700));
      const { streams } = await loadProject(folder, { following: 'required' });
      await sent;
      expect(goodRows(await all(replayStream(streams[0], { clock })))).toEqual(ROWS.map((row) => row.slice(0, width)));
    }
  });
});

it.each([
  ['1200.0', 1200],
  ['1200,00', 1200],
  ['1.000', undefined],
  ['1.5', undefined],
  ['1.2E+3', undefined],
])('takes %s for the integer %s', (cell, value) => {
  const body = Buffer.from(`n\tx\n${cell}\tx\n`);
  expect(gathered([decodeBody(shapeOf({ n: 'integer' }), 'tsv', body, clock)]).rows.flat()[0]).toBe(value);
});

it.each([
  ['name\nbob\none,too many\n', 'bob', [3]],
  ['name\nbob\none;too many\n', 'bob,one;too many', []],
  ['name\na,b\nbob\nc,d\nann\n', 'bob,ann', [2, 4]],
])('takes no row of one column for a header: %j', async (text, names, bad) => {
  const { tables, tableReports } = await load({ tables: { t: 't.csv' } }, { 't.csv': text });
  expect([rowsOf(tables.get('t')).join(), tableReports[0].rejected.map(({ line }) => line)]).toEqual([names, bad]);
});

describe('a short file with no declared columns', () => {
  const [T, AT] = ['2024-03-13 10:00', Date.parse('2024-03-13T10:00Z') * 1000];
  const namesAndRows = ({ columns }, rows) => [columns.map(({ name }) => name), ...rows];
  const TOA5 = 'TOA5,Roof,CR1000,12\nts,v\nTS,Deg C\n,Avg\n';

  it.each([
    ['details as wide as the header', 'Device,Logger\nSerial,12345\n\nts,v\n', ',', 0],
    ['a single detail', 'Serial,12345\n\nts,v\n', ',', 0],
    ['details and units', 'Device;A\nSerial;12\n\nts;v\n[-];°C\n', ';', 1],
    ['units that stand apart', 'Logger\nts,v\n\n[-],°C\n', ',', 1],
    ['details that name a column', 'ts;UTC\nSite;North\n\nts;v\n', ';', 0],
    ['a title that is wider than the header', 'Plant,North,2\nts,v\n', ',', 0],
    ['units', 'ts\tv\n[-]\t[°C]\n', '\t', 1],
    ['a title, units, and how values were taken', TOA5, ',', 2],
  ])('is read below %s', async (_, start, separator, bad) => {
    const files = { 't.csv': `${start}${T}${separator}${separator === ',' ? 1.5 : '1,5'}\n` };
    const project = await load({ streams: { s: { from: 't.csv', time: 'ts' } }, tables: { t: 't.csv' } }, files);
    const { rows, rejected } = gathered(await all(replayStream(project.streams[0], { clock })));
    expect([namesAndRows(project.streams[0].source, rows).join(' '), rejected.length]).toEqual([`ts,v ${AT},1.5`, bad]);
    expect(namesAndRows(project.catalog.sources[1], rowsOf(project.tables.get('t'))).join(' ')).toBe(`ts,v ${AT},1.5`);
  });

  it.each([
    ['tags\na;b\nc;d\n', 'tags a;b c;d'],
    ['the id,path\n1,a|b\n2,c|d\n3,e|f,x\n', 'the id,path 1,a|b 2,c|d'],
    ['id,v\n\na,1\n\nb,x\nc,2\n', 'id,v a,1 b,x c,2'],
    ['id,grade\nx,A\ny,1\n', 'id,grade x,A y,1'],
    ['rooms\nid;v\na;1,5\n', 'id,v a,1.5'],
    ['a;b\nWAHR;VRAI\nFALSCH;FAUX\n', 'a,b true,true false,false'],
    ['a;b\n13 févr. 2024;3/13/2024 10:00\u202FAM\n', `a,b 2024-02-13,${AT}`],
  ])('has its header and rows: %j', async (text, expected) => {
    const { catalog, tables } = await load({ tables: { t: 't.csv' } }, { 't.csv': text });
    expect(namesAndRows(catalog.sources[0], rowsOf(tables.get('t'))).join(' ')).toBe(expected);
  });

  it.each([
    ['a;b\n1,5;48.1\n', /"48.1" in column b has a decimal point, but other numbers have a comma/],
    ['a\tb\n13.03.2024\t1.234\n', /could be 1.234 or 1234, and is read as the first/],
    [`a\n${'1\n'.repeat(20)}${'#DIV/0!\n'.repeat(10)}`, /only 20 of its 30 values are numbers/],
  ])('is warned of: %j', async (text, warning) => {
    const { warnings } = await load({ tables: { t: 't.csv' } }, { 't.csv': text });
    expect(warnings.map(({ message }) => message)).toEqual([expect.stringMatching(warning)]);
  });
});

it('asks whether the commas in a single column are decimal marks', async () => {
  const [text, shape] = ['v\n21,5\n22\n', shapeOf({ v: 'double' })];
  const pushed = (stated) => gathered([decodeBody(shape, 'csv', Buffer.from(text), clock, stated)]);
  expect(pushed().rejected).toEqual([expect.stringMatching(/set decimal: ","/)]);
  expect(pushed({ decimal: ',' }).rows).toEqual([[21.5], [22]]);
  const { tables } = await load({ tables: { t: { from: 't.csv', decimal: ',' } } }, { 't.csv': text });
  expect(rowsOf(tables.get('t'))).toEqual([[21.5], [22]]);
});

describe('what was found', () => {
  it("includes that a table's last row looks like totals", async () => {
    const { tableReports } = await load({ tables: { t: 't.csv' } }, { 't.csv': 'id,n\na,1\nb,2\nTotal,3\n' });
    expect(tableReports[0].notes).toMatchObject([{ notes: [{ what: '"Total" on line 4 as a row like any other' }] }]);
  });

  it("includes that a table's first row looks like units", async () => {
    const { tableReports } = await load({ tables: { t: 't.csv' } }, { 't.csv': 'id,room\n[-],[-]\na,x\n' });
    expect(tableReports[0].notes).toMatchObject([{ notes: [{ what: 'the units on line 2 as a row like any other' }] }]);
  });

  it('is said once, with the keys that state it', async () => {
    const bytes = saved('csv', { separator: ';', numbers: '12345,5', encoding: 'Windows-1252', title: 'a title' });
    const settings = { streams: { s: { from: 's.csv', ...DECLARED } }, queries: 'q.sql' };
    const files = {
      'ontide.yaml': JSON.stringify(settings),
      's.csv': bytes,
      'q.sql': 'CREATE VIEW v AS SELECT room FROM s',
    };
    const hints = [];
    await all(replay(writeProject(files), { onWarning: ({ hint }) => hints.push(hint) }));
    expect(hints).toEqual([expect.stringMatching(/encoding: windows-1252, decimal: ",", separator: ";", skip: 2/)]);
  });

  it.each([
    ['csv', { separator: ';', names: 'as words', title: 'a title', blank: true }, undefined],
    ['csv', { encoding: 'Windows-1252' }, /windows-1252/],
    ['csv', { encoding: 'UTF-16' }, /utf-16/],
    ['csv', { numbers: '12345,5' }, /decimal commas/],
    ['csv', { numbers: '12,345.5' }, /Set decimal: "."/],
    ['csv', { dates: '13.03.2024 15:30:00' }, /Set dates: dmy/],
    ['csv', { marker: 'NA' }, /under "nulls"/],
    ['ndjson', { names: 'in capitals' }, /TS|writes its/],
    ['ndjson', { encoding: 'UTF-16' }, /utf-16/],
    ['ndjson', { marker: 'NA' }, /"NA" as a missing value/],
  ])('is followed by a job on Flink, or refused by name: %s %j', async (format, how, refusal) => {
    const rows = ROWS.map((row) => row.with(2, 'Küche'));
    const project = await load(
      { streams: { s: { from: `s.${format}`, ...DECLARED } } },
      { [`s.${format}`]: saved(format, how, rows) },
    );
    const outcome = await sourcesFor(project)('s').then(({ summary }) => summary, formatDiagnostic);
    expect(outcome).toEqual(
      refusal ? expect.stringMatching(refusal) : expect.objectContaining({ accepted: 3, rejected: 0 }),
    );
  });
});
