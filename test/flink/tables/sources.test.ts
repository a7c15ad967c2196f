import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { printScript, submittedSql } from '../../../src/flink/script.js';
import { jdbcOptions } from '../../../src/flink/tables/connections.js';
import { sourcesFor } from '../../../src/runtime/cluster/sources.js';
import { loadProject } from '../../../src/runtime/project/project.js';
import { parseAddress } from '../../../src/sources/address.js';
import { writeProject, type Files } from '../../support/project.js';

const STREAM = { columns: { t: 'integer', id: 'string', n: 'integer' }, time: { column: 't', unit: 's' } };
const TOPIC = { from: 'kafka://127.0.0.1:1/plant', format: 'json' };

async function open(settings: object, files: Files = {}) {
  const streams = { s: { from: Object.keys(files)[0], ...STREAM, ...settings } };
  const folder = writeProject({ ...files, 'ontide.yaml': JSON.stringify({ streams }, null, 1) });
  const project = await loadProject(folder);
  const found = await sourcesFor(project)('s');
  const statements = found.write({ name: 's', columns: found.source.columns.map(({ name }) => name) });
  return { ...found, folder, project, script: { settings: {}, statements } };
}

const csv = (rows: string) => ({ 's.csv': `t,id,n\n${rows}` });
const json = (row: string) => ({ 's.ndjson': `{"t": 1, "id": "a"}\n${row}\n` });

describe('the survey of files', () => {
  it('counts what is set aside, and warns of it', async () => {
    const rows = csv('5,a,1\n5,a,2\n9,a,x\n9,b,1\n1,a,1\n');
    const { summary, warnings, whyNotAgain } = await open({ key: ['id'], lateness: 'PT1S' }, rows);
    expect(summary).toEqual({ first: 5e6, last: 9e6, accepted: 2, late: 1, duplicates: 1, rejected: 1 });
    expect(warnings[0].message).toMatch(/1 late row, 1 duplicate row, 1 rejected row/);
    expect(whyNotAgain).toBeUndefined();
  });

  it('leaves clean files with no checks', async () => {
    const { script, warnings } = await open({ key: ['id'], lateness: 'PT0S' }, csv('1,a,1\n2,a,2\n'));
    expect(printScript(script)).not.toMatch(/REGEXP|ROW_NUMBER|OVER/);
    expect(warnings.map(({ message }) => message)).toEqual([expect.stringMatching(/none that is added later/)]);
  });

  it('says which columns have no NaN, and whether a file has quotes', async () => {
    const columns = { t: 'integer', a: 'double', b: 'double' };
    const [plain, odd] = await Promise.all(['2', '"NaN"'].map((b) => open({ columns }, { 's.csv': `t,a,b\n1,,${b}` })));
    expect([plain.withoutNaN, odd.withoutNaN]).toEqual([['a', 'b'], ['a']]);
    expect(printScript(plain.script)).toContain('disable-quote-character');
    expect(printScript(odd.script)).not.toContain('disable-quote-character');
  });

  it('is made again when a file has changed', async () => {
    const { folder, project } = await open({}, csv('1,a,1\n'));
    appendFileSync(join(folder, 's.csv'), '2,a,1\n');
    expect((await sourcesFor(project)('s')).summary?.accepted).toBe(2);
  });

  it.each<[string, Files, number]>([
    ['beyond 64 bits', csv('1,a,1\n2,a,9223372036854775808\n'), 3],
    ['a cell of several lines', csv('1,a\n2,"a\nb",1\n'), 3],
    ['a doubled quote', csv('1,a\n2,a""b,1\n'), 3],
    ['CR alone', csv('1,a\n2,a,1\r3,a,1\n'), 3],
    ['one key twice', json('{"t": 2, "n": 1, "n": 2}'), 2],
    ['an array on a line', json('[{"t": 2}]'), 2],
    ['nearly a JSON object', json('{"t": 2} x'), 2],
    ['writes its n', json('{"t": 2, "n": 1e3}'), 2],
  ])('refuses at its line: %s', async (words, files, line) => {
    const refusal = { code: 'unsupported', message: expect.stringContaining(words), location: { line } };
    await expect(open({}, files)).rejects.toMatchObject(refusal);
  });
});

describe('a source that Flink cannot read', () => {
  it.each<[string, object, Files?]>([
    ['the pushed stream s', {}],
    ['MQTT', { from: 'mqtt://127.0.0.1:1/plant' }],
    ['NATS', { from: 'nats://127.0.0.1:1/plant' }],
    ['stamped on arrival', { ...TOPIC, time: undefined }],
    ['told by their looks', { ...TOPIC, format: undefined }],
    ['a header in each message', { ...TOPIC, format: 'csv', header: true }],
    ['the zone Europe/Berlin', { ...TOPIC, columns: { t: 'timestamp' }, time: 't', zone: 'Europe/Berlin' }],
    ['a history', { ...TOPIC, history: 's.csv' }, csv('')],
    ['the format json', {}, { 's.json': '[]' }],
    ['the name of', {}, { '_s.csv': 't,id,n\n' }],
    ['the geometry column g', { columns: { t: 'integer', g: 'geometry' } }, { 's.csv': 't,g\n1,POINT(1 2)\n' }],
  ])('is refused in the project file: %s', async (words, settings, files) => {
    const location = { file: expect.stringContaining('ontide.yaml') };
    const refusal = { code: 'unsupported', message: expect.stringContaining(words), location };
    await expect(open(settings, files)).rejects.toMatchObject(refusal);
  });
});

describe("a connector's options", () => {
  it('name the topics and the login, and print no password', async () => {
    const login = { user: 'ann', password: `it's "secret"`, sasl: 'scram-sha-256', tls: true };
    const settings = { ...TOPIC, ...login, from: 'kafka://127.0.0.1:1', topic: ['a', 'b'], idle: 'PT5S' };
    const { script, whyNotAgain, summary } = await open(settings);
    const printed = printScript(script);
    for (const option of [
      `'connector' = 'kafka'`,
      `'topic' = 'a;b'`,
      `'properties.bootstrap.servers' = '127.0.0.1:1'`,
      `'properties.security.protocol' = 'SASL_SSL'`,
      `'properties.sasl.mechanism' = 'SCRAM-SHA-256'`,
      `'scan.startup.mode' = 'earliest-offset'`,
      `'scan.watermark.idle-timeout' = '5000 ms'`,
      'ScramLoginModule required username="ann" password="${S_PASSWORD}";',
    ]) {
      expect(printed).toContain(option);
    }
    expect(printed).not.toContain('secret');
    expect(submittedSql(script)[0]).toContain(String.raw`password="it''s \"secret\"";`);
    expect([whyNotAgain, summary]).toEqual([undefined, undefined]);
  });

  it('say why a topic that is read from its end cannot be read again', async () => {
    const { script, whyNotAgain } = await open({ ...TOPIC, start: 'latest' });
    expect(printScript(script)).toContain(`'scan.startup.mode' = 'latest-offset'`);
    expect(whyNotAgain).toMatch(/starts at the latest message/);
  });

  it.each([
    ['postgres://ann:pw@db:5433/plant?sslmode=require', 'jdbc:postgresql://db:5433/plant?sslmode=require'],
    [
      'mysql://ann:pw@db/plant?sslmode=disable',
      'jdbc:mysql://db:3306/plant?sslMode=DISABLED&zeroDateTimeBehavior=CONVERT_TO_NULL',
    ],
  ])('give %s as a JDBC URL', (given, url) => {
    const password = { shown: '${T_PASSWORD}', real: 'pw' };
    expect(jdbcOptions(parseAddress(given)!, '.', 't')).toEqual({ connector: 'jdbc', url, username: 'ann', password });
  });
});
