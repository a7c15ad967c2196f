import { join, relative } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { loadProject } from '../../src/runtime/project/project.js';
import type { Project } from '../../src/runtime/project/project.js';
import { rowsOf } from '../../src/values/batch.js';
import { formatDiagnostic, OntideError } from '../../src/values/errors.js';
import { folderWith } from '../sources/support.js';

const ROWS = { 'rows.csv': 't,id,v\n1,a,2.5\n' };

function load(yaml: string, files: Record<string, string> = ROWS): Promise<Project> {
  return loadProject(folderWith({ 'ontide.yaml': yaml, ...files }));
}

async function faultOf(yaml: string, files?: Record<string, string>): Promise<string> {
  const error = await load(yaml, files).catch((thrown: unknown) => thrown);
  if (!(error instanceof OntideError)) throw new Error('expected an OntideError', { cause: error });
  return formatDiagnostic(error).replace(/^.*?ontide\.yaml:/, '');
}

const stream = (settings: string): string => `streams:\n  s:\n    from: rows.csv\n    ${settings}\n`;

describe('a project file', () => {
  it('may be empty', async () => {
    expect(await load('')).toMatchObject({ streams: [], queries: [], catalog: { tick: 1000 } });
  });

  it('defines a stream, with durations in ticks and the time column in its key', async () => {
    const settings = 'time: { column: t, unit: ms }\n    key: id\n    lateness: PT5S\n    retain: 1h';
    expect((await load(`\uFEFFtick: 1ms\r\n${stream(settings)}`)).streams).toMatchObject([
      { source: { key: ['id', 't'], time: 't' }, timeUnit: 1e6, lateness: 5000, future: 300_000, retain: 3_600_000 },
    ]);
  });

  it('keys a stream that is stamped on arrival by _time, and keeps any column name in its place', async () => {
    const { streams } = await load('streams: { s: { columns: { __proto__: string, 1: double }, key: [1] } }');
    expect(streams[0].source).toMatchObject({ columns: [{ name: '__proto__' }, { name: '1' }], key: ['1', '_time'] });
  });

  it('lets a table have a name with a space, and no stream', async () => {
    expect((await load('tables: { Country Info: rows.csv }')).tables.get('Country Info')?.size).toBe(1);
    expect(await faultOf('streams: { Country Info: rows.csv }')).toMatch(/cannot be a name/);
  });

  it('reads the environment, also between braces', async () => {
    vi.stubEnv('ONTIDE_TEST_FILE', 'rows');
    onTestFinished(() => void vi.unstubAllEnvs());
    expect((await load('tables: { t: { from: ${ONTIDE_TEST_FILE}.csv } }')).tables.get('t')?.size).toBe(1);
  });

  it('expands patterns in sorted order, and only warns of one that finds no query', async () => {
    const files = { 'q/b.rq': '', 'q/a.rq': '', 'q/deep/c1.rq': '', 'q/.hidden.rq': '' };
    const project = await load('queries: [q/*.rq, "**/c?.rq", q/a.rq, none/*.rq]', files);
    expect(project.queries.map(({ name }) => name)).toEqual(['a', 'b', 'c1']);
    expect(project.warnings).toMatchObject([{ message: 'no file matches none/*.rq' }]);
  });

  it('takes another file for a source, even a pushed one', async () => {
    const folder = folderWith({ 'ontide.yaml': 'streams: { s: { columns: { v: double } } }', 'x.ndjson': '{"v":1}' });
    const name = relative(process.cwd(), join(folder, 'x.ndjson'));
    const { streams } = await loadProject(folder, { sources: new Map([['s', name]]) });
    expect(streams[0].files).toMatchObject([{ name, format: 'ndjson' }]);
    await expect(loadProject(folder, { sources: new Map([['z', name]]) })).rejects.toThrow('unknown stream or table z');
  });

  it('holds static data and the facts of ontologies as one set', async () => {
    const triple = '<http://e/a> <http://e/p> <http://e/b> .';
    const files = { 'a.ttl': triple, 'b.ttl': triple, 'o.ttl': `${triple} <http://e/a> a <http://e/C> .` };
    expect((await load('data: [a.ttl, { from: b.ttl }]\nontologies: o.ttl', files)).tables.get('_data')?.size).toBe(2);
  });

  it.each([
    ['stream: {}', /^1:1: unknown key stream.*Did you mean streams\?/s],
    [stream('latenes: PT1S'), /^4:5: unknown key latenes.*Did you mean lateness\?/s],
    [stream('columns: { v: doubel }'), /^4:19: unknown type doubel.*Did you mean double\?/s],
    [stream('columns: { v: float }'), /Did you mean double\?/],
    [stream('columns: { idd: string }'), /^4:16: the header of .*rows.csv has no column idd.*Did you mean id\?/s],
    [stream('columns: [a]'), /^4:14: columns takes keys with values, but has a list/],
    [stream('key: [id, vv]'), /^4:15: unknown column vv.*Did you mean v\?/s],
    [stream('columns: { id: string, v: }'), /^4:\d+: v takes a single value, but has nothing/],
    ['data: [{}]', /^1:8: from is missing here/],
    [stream('time: ts'), /^4:11: unknown column ts/],
    [stream('time: t'), /^4:11: the time column t holds numbers, so it needs a unit/],
    [stream('time: { column: t, unit: m }'), /^4:30: unknown unit m/],
    [stream('zone: Europe/Berln'), /^4:11: unknown zone.*Did you mean Europe\/Berlin\?/s],
    [stream('format: cvs'), /^4:13: unknown format cvs.*Did you mean csv\?/s],
    [stream('lateness: 5'), /^4:15: 5 is not a duration/],
    [stream('header: false'), /^2:3: stream s has no header, so it must declare its columns/],
    [stream('format: tracer'), /^4:13: unknown format tracer/],
    [`${stream('')}tables: { s: rows.csv }`, /^5:11: a stream is named s too/],
    ['streams:\n  s:', /^2:3: stream s has no file, so it must declare its columns/],
    ['tables: { t: { from: row.csv } }', /^1:22: there is no file .*row.csv.*Did you mean .*rows.csv\?/s],
    ['mappings: ["*.ttl"]', /^1:12: no file matches/],
    ['mappings: [${ONTIDE_TEST_UNSET}]', /^1:12: the environment variable ONTIDE_TEST_UNSET is not set/],
    ['queries: [*.rq]', /^1:11: not valid YAML.*needs quotes/s],
    ['data: [{ from: a.ttl, graph: g }]', /^1:30: g is not an absolute IRI/],
    ['tick: 1s\ntick: 2s', /^2:1: not valid YAML/],
    ['- a', /^1:1: a project file takes keys with values, but has a list/],
  ])('says where and what is wrong in %j', async (yaml, expected) => {
    expect(await faultOf(yaml)).toMatch(expected);
  });

  it('refuses a URL without showing its credentials', async () => {
    const fault = await faultOf('streams: { s: { from: "amqp://user:secret@broker.invalid/topic" } }');
    expect(fault).toMatch(/^1:23: a stream from amqp:\/\/ is not supported/);
    expect(fault).not.toContain('secret');
  });

  it('refuses two queries of one name', async () => {
    expect(await faultOf('queries: ["*/q.rq"]', { 'a/q.rq': '', 'b/q.rq': '' })).toMatch(/two queries are named q/);
  });
});

describe('a file in another form than the project expects', () => {
  it.each([
    ['f.csv', '1,a,b\nt,id,v\n2,a,b\n', 'this looks like a row, but the header is on line 2'],
    ['f.ndjson', '[\n  {\n    "id": 1\n  }\n]\n', 'For an array of objects, the format is json'],
  ])('is refused with the cause (%s, %j)', async (name, content, cause) => {
    expect(await faultOf(`tables: { f: { from: ${name}, key: id } }`, { [name]: content })).toContain(cause);
  });

  it.each([
    ['f.csv', 'at,id\n2026-03-01T10:00:00Z,a\n', 'add "time: at"'],
    ['f.json', '{ "@id": "e:g", "@graph": [{ "e:p": 1 }] }', 'format: jsonld'],
  ])('gives a warning where a stream can still be read (%s)', async (name, content, hint) => {
    const { warnings } = await load(`streams: { s: ${name} }`, { [name]: content });
    expect(warnings).toMatchObject([{ hint: expect.stringContaining(hint) }]);
  });
});

describe('a table', () => {
  it('keeps the first row of a key, and reports the others', async () => {
    const files = { 'a.csv': 'id,n,v\na,1,1\na,2,2\n,3,3\n', 'b.csv': 'n,id\n1,a\n1,b\n' };
    const { tables, tableReports } = await load('tables: { t: { from: "*.csv", key: [id, n] } }', files);
    expect(rowsOf(tables.get('t')!).map(String)).toEqual(['a,1,1', 'a,2,2', 'b,1,']);
    expect(tableReports).toMatchObject([
      {
        rejected: [{ line: 4 }],
        duplicates: [{ line: 2, message: 'an earlier row has the same key (id = a, n = 1)' }],
      },
    ]);
  });
});

describe('an undeclared column', () => {
  const many = (value: string): string[] => Array<string>(20).fill(value);
  const typeOf = async (name: string, text: string, settings = ''): Promise<string> =>
    (await load(`tables: { t: { from: ${name}, ${settings} } }`, { [name]: text })).catalog.sources[0].columns[0].type;

  it.each([
    ['integer', ['1', '-2', '', '9007199254740993']],
    ['double', ['1', '2.5', '1e3', 'NaN']],
    ['double', [...Array<string>(100_000).fill('1'), '0.5']],
    ['boolean', ['true', 'FALSE']],
    ['timestamp', ['2026-01-01T00:00:00Z', '2026-01-01 10:00', '2026-01-02']],
    ['date', ['2026-01-01']],
    ['string', [...many('1'), '007']],
    ['string', ['+4930123']],
    ['string', ['1', '2', 'a']],
    ['string', ['']],
    ['integer', [...many('1'), 'n/a', '1x']],
    ['string', [...many('1'), '6B', '70-74']],
  ])('of CSV is %s in case %#', async (type, cells) => {
    expect(await typeOf('t.csv', `v,w\n${cells.map((cell) => `${cell},x\n`).join('')}`)).toBe(type);
  });

  it.each([
    ['integer', ['10', 'null']],
    ['double', ['20.0']],
    ['string', ['"10"']],
    ['timestamp', ['"2026-01-01T00:00:00Z"']],
    ['string', [...many('"2026-01-01"'), '"soon"']],
  ])('of JSON is %s in case %#', async (type, values) => {
    expect(await typeOf('t.ndjson', values.map((value) => `{"v":${value}}\n`).join(''))).toBe(type);
  });

  it('loses no row to strays when it is a key', async () => {
    expect(await typeOf('t.csv', `v\n${many('1').join('\n')}\n1a`, 'key: v')).toBe('string');
  });

  it('is warned of when it is strings though mostly numbers', async () => {
    const { warnings } = await load('tables: { t: t.csv }', { 't.csv': 'v\n1\n2\nhigh\n' });
    expect(warnings).toMatchObject([
      { message: 'column v of t is read as strings: only 2 of its 3 values are numbers' },
    ]);
  });
});
