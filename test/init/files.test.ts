// `init` on a file, and then a replay with no edits.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { initProject } from '../../src/runtime/init/init.js';
import { writeParquet } from '../support/parquet.js';
import { writeProject } from '../support/project.js';
import { initialised, replayed } from './support.js';

const lines = (...rows) => `${rows.join('\n')}\n`;
const T = '2024-03-13T10:00';
const AT = '2024-03-13T10:01:00Z';
const GERMAN =
  'Anlage 3;;;;\r\n;;;;\r\nDatum;Uhrzeit;Gerät;Temperatur [°C];Zähler (kWh)\r\n13.03.2024;10:00;Kühler 1;21,5;1.234,5\r\n13.03.2024;10:00;Ofen;-0,5;k.A.\r\n;;;;\r\n';
const GERMAN_ANSWERS = [
  `${AT} Kühler 1 temperatur 21.5 21.5 21.5 1`,
  `${AT} Kühler 1 zaehler 1234.5 1234.5 1234.5 1`,
  `${AT} Ofen temperatur -0.5 -0.5 -0.5 1`,
];
const ONE = [`${AT} a v 2 2 2 1`];

describe('init', () => {
  it.each([
    ['a German export in Windows-1252', 'a.csv', Buffer.from(GERMAN, 'latin1'), GERMAN_ANSWERS],
    ['one with a byte order mark', 'a.csv', `\uFEFF${GERMAN}`, GERMAN_ANSWERS],
    [
      'one in UTF-16 with tabs',
      'a.txt',
      Buffer.from(`\uFEFF${GERMAN.replaceAll(';', '\t')}`, 'utf16le'),
      GERMAN_ANSWERS,
    ],
    [
      'a long table',
      'a.stream',
      lines('ts,device,metric,value', '1710324000,7,temp,1', '1710324000,7,hum,2'),
      [`${AT} 7 hum 2 2 2 1`, `${AT} 7 temp 1 1 1 1`],
    ],
    [
      'ids, codes and coordinates',
      'a.csv',
      lines('id,time,sensor,lat,lon,zip,heading,v', `5,${T},a,50.1,8.2,12345,90,2`),
      ONE,
    ],
    [
      'an amount that is no sensor',
      'a.csv',
      lines('time,cost,v', ...['$1.5', '$1.5', '$2', '$2'].map((cost, i) => `${T}:0${i % 2},${cost},${i}`)),
      [`${T}:01Z v 1 0 2 2`, `${T}:02Z v 2 1 3 2`],
    ],
    ['a line of units', 'a.csv', lines('time,sensor,v', ',,°C', `${T},a,2`), ONE],
    [
      'two lines of units',
      'a.dat',
      lines('TOA5,Roof', 'time,sensor,v', 'TS,RN,Deg C', ',,Avg', ...[...'abc'].map((id) => `${T},${id},2`)),
      [...'abc'].map((id) => `${AT} ${id} v 2 2 2 1`),
    ],
    ['details above the header', 'a.csv', lines('Site,A', 'Serial,12', '', 'time,v', `${T},2`), [`${AT} v 2 2 2 1`]],
    ['one column with decimal commas', 'a.csv', lines('v', '1,5', '2,5', '2'), ['once v 2 1.5 2.5 3']],
    [
      'lists in a column',
      'a.csv',
      lines('v,tags', ...Array.from({ length: 20 }, (_, i) => `${i}.5,a|b|c`)),
      ['once v 10 0.5 19.5 20'],
    ],
    ['thousands marks alone', 'a.csv', lines('id;v', 'a;1.234.567'), ['once a v 1234567 1234567 1234567 1']],
    ['a marker among padded numbers', 'a.csv', lines('time;sensor;v;w', `${T};a;   2.0;  -999`), ONE],
    ['a column named _time', 'a.csv', lines('_start,_time,sensor,v', `2020-01-01,${T},a,2`), ONE],
    ['no header', 'a.log', lines(`${T}|2`), [`${AT} column2 2 2 2 1`]],
    ['no measurement', 'a.csv', lines('time,user,action', `${T},ada,in`, `${T},bo,in`), [`${AT} ada 1`, `${AT} bo 1`]],
    ['no time', 'a.csv', lines('name,height', 'a,1', 'b,1'), ['once height 1 1 1 2']],
    ['nested JSON with texts', 'a.json', '[{"m":{"at":"13.03.2024 10:00","deviceId":"a"},"v":"2,0","${X}":1}]', ONE],
    ['NDJSON', 'a.dat', lines('{"ts":1710324000000,"sensor":"a","v":2}', '{"ts":1710324000000,"sensor":"b"}'), ONE],
    ['a trace', 'a.trace', lines('$timeunit = "ms"', '1710324000000: v = 2'), [`${AT} v 2 2 2 1`]],
  ])('gives answers for %s', async (_, name, content, answers) => {
    const { folder } = await initialised(name, { [name]: content });
    expect(await replayed(folder)).toEqual(answers);
  });

  it('gives answers for Parquet', async () => {
    const path = join(writeProject({}), 'a.parquet');
    await writeParquet(path, `SELECT TIMESTAMP '${T}:00' AS ts, 'a' AS sensor, 2 AS v`);
    expect(await replayed((await initialised(path)).folder)).toEqual(ONE);
  });

  it('maps columns of any names', async () => {
    const name = fc.string({
      unit: fc.constantFrom(...'xY7ü°µ温 "\'{}[]()\\#:;,$%-.\n', '${X}', '--', ']]'),
      maxLength: 5,
    });
    const property = fc.asyncProperty(fc.array(name, { minLength: 4, maxLength: 4 }), async (names) => {
      const header = ['time', ...names, names[0]].map(
        (each, i) => `"${i % 2 ? 'q' : ''}${each.replaceAll('"', '""')}${i ? 'q' : ''}"`,
      );
      const { folder } = await initialised('a.csv', { 'a.csv': lines(header.join(), `${T},1,2,3,4,5`) });
      expect((await replayed(folder)).map((row) => row.split(' ')[2]).sort()).toEqual(['1', '2', '3', '4', '5']);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it.each([
    ['dates', lines('day,v', '01/02/2024 10:00Z,1', '02/02/2024 10:00Z,1')],
    ['decimal', lines('time;v', `${T}Z;1.234`)],
    ['time', lines('sent,received,v', `${T}Z,${T}Z,1`)],
    ['time', lines('t,v', '0.5,1')],
    ['header', lines('v,w', '1,5,7', '2,6,8')],
    ['separator', lines('Title', '', 'v', '1,5', '2,5')],
    ['dates', lines('day,v', '24-03-11 10:00Z,1', '24-03-12 10:00Z,1')],
    ['zone', lines('time,v', `${T},1`)],
    ['key', lines('time,v', `${T}Z,1`, `${T}Z,2`)],
    ['nulls', lines('time,v,w', `${T}Z,-9999,1`)],
  ])('says that %s is ambiguous, also in the file', async (key, text) => {
    const { folder, doubts } = await initialised('a.csv', { 'a.csv': text });
    expect(doubts).toEqual([key]);
    expect(readFileSync(join(folder, 'ontide.yaml'), 'utf8')).toContain('# Ambiguous: ');
  });

  it('declares no key that a row beyond the sample repeats, and gives few answers across a gap', async () => {
    const rows = Array.from({ length: 21_000 }, (_, i) => `${1_710_324_000 + i},1`);
    const { folder, values } = await initialised('a.csv', {
      'a.csv': lines('ts,v', '400000000,1', ...rows, '1710324000,2'),
    });
    const answers = await replayed(folder);
    expect([values.key, values.window, answers.length]).toEqual([undefined, 'PT5M', 71]);
    expect(answers.reduce((sum, row) => sum + Number(row.split(' ').at(-1)), 0)).toBe(21_002);
  });

  it('takes the time and the sensor that it is told', async () => {
    const files = { 'a.csv': lines('time,made,sensor,who,v', `2020-01-01,${T},x,a,2`) };
    expect(await replayed((await initialised('a.csv', files, { time: 'made', sensor: 'who' })).folder)).toEqual(ONE);
    await expect(initialised('a.csv', files, { time: 'who' })).rejects.toThrow('column who holds no times');
  });

  it('writes a map of where sensors last were', async () => {
    const rows = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => `2024-03-13T10:0${i >> 1}:${i % 2 ? 30 : '00'}Z,bus,5${i},8`);
    const { folder } = await initialised('a.csv', { 'a.csv': lines('time,vehicle,latitude,longitude', ...rows) });
    expect((await replayed(folder, {}, 'map')).slice(0, 2)).toEqual([
      `${AT} bus POINT(8 51)`,
      '2024-03-13T10:02:00Z bus POINT(8 53)',
    ]);
  });

  it.each(['ontide.yaml', 'ontology.ttl', 'queries', 'queries/map.rq'])(
    'writes nothing if %s is in the way',
    async (path) => {
      const folder = writeProject({ 'a.csv': lines('time,lat,lon', `${T},1,1`, `${T},2,2`), [path]: 'mine' });
      const before = readdirSync(folder, { recursive: true });
      await expect(initProject('a.csv', folder, {})).rejects.toThrow(`${path} is in the way, so nothing was written`);
      expect([readdirSync(folder, { recursive: true }), readFileSync(join(folder, path), 'utf8')]).toEqual([
        before,
        'mine',
      ]);
    },
  );

  it.each([
    ['empty.csv', 'has no rows'],
    ['header.csv', 'has no rows'],
    ['a.bin', 'is not text'],
    ['a.xlsx', '.xlsx files are not supported'],
    ['a.trig', 'init from RDF is not supported'],
    ['absent.csv', 'there is no file'],
    ['-', 'init from a pipe is not supported'],
    ['mysql://127.0.0.1:1/a', 'init from mysql:// is not supported'],
  ])('refuses %s', async (source, message) => {
    const files = { 'empty.csv': '', 'header.csv': 'a,b\n', 'a.bin': 'PK\x03\x04\0\0', 'a.xlsx': '', 'a.trig': '' };
    await expect(initialised(source, files)).rejects.toThrow(message);
  });
});
