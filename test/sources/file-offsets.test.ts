import { appendFileSync, copyFileSync, cpSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Chunk } from '../../src/sources/chunk.js';
import { afresh } from '../../src/sources/definition.js';
import type { Format, RowShape, StreamDefinition } from '../../src/sources/definition.js';
import { expandGlob } from '../../src/sources/files/glob.js';
import { followStream } from '../../src/sources/files/stream-files.js';
import { clock, folderWith, gathered, rdfShape, shapeOf } from './support.js';

const ROWS = shapeOf({ t: 'integer', v: 'string' }, { time: 't' });

/** Each run starts from the offset of the last chunk of the one before, as after a crash. */
class Runs {
  folder: string;
  offset: string | undefined;
  readonly chunks: Chunk[] = [];
  readonly warnings: string[] = [];
  readonly #settings: { pattern: string; format: Format; shape: RowShape };

  constructor(files: Record<string, string>, pattern = 'a.csv', format: Format = 'csv', shape = ROWS) {
    this.folder = folderWith(files);
    this.#settings = { pattern, format, shape };
  }

  get stream(): StreamDefinition {
    const { pattern, format, shape } = this.#settings;
    const files = expandGlob(this.folder, pattern).map(
      (path) => ({ name: path.slice(this.folder.length + 1), format, bytes: { kind: 'file', path } }) as const,
    );
    return { ...afresh(shape), files, future: 0 };
  }

  path(name = 'a.csv'): string {
    return join(this.folder, name);
  }

  /** Gives the times that it read. */
  async run(mostChunks = Infinity): Promise<number[]> {
    const before = this.chunks.length;
    for await (const event of followStream(this.stream, { clock, offset: this.offset })) {
      if (event.kind === 'warning')
        this.warnings.push(`${event.warning.location?.line ?? ''} ${event.warning.message}`);
      else if (event.kind !== 'chunk') break;
      else {
        this.offset = event.offset;
        if (this.chunks.push(event.chunk) - before === mostChunks) break;
      }
    }
    return gathered(this.chunks.slice(before)).times;
  }
}

const some = (item: (i: number) => string, between = ''): string => [1, 2, 3, 4, 5].map(item).join(between);
const jsonLd = (i: number): string => `{"@id":"e:g${i}","e:at":${i},"@graph":{"@id":"e:s","v":"é${i}"}}`;

const TEXTS: [string, Format, string][] = [
  ['CSV', 'csv', `\uFEFFv,t\r\n${some((i) => `"é\r\n""${i}",${i}\r\n\r\nx,bad\n`)}`],
  ['NDJSON', 'ndjson', some((i) => `{"t":${i},"v":"é"}\n{oops\n`)],
  ['JSON', 'json', `[\n${some((i) => `{"t":${i},\n"v":"]é"}`, ',\n')}]\n`],
  [
    'TriG',
    'trig',
    `@base <http://b/> .\nPREFIX e: <e:>\n${some(
      (i) => `@prefix p: <p${i}/> .\n:g${i} {\n p:s e:v """a .\n}""" .\n [] e:v <r> }\n:g${i} e:at ${i} .\n`,
    ).replaceAll(':g', 'e:g')}`,
  ],
  [
    'N-Quads',
    'nquads',
    `${some((i) => `<e:g${i}> <e:at> "${i}" .\n_:a <e:v> "1" <e:g${i}> .\n_:a <e:v> "2" <e:g${i}> .\n`)}<e:h> <e:at> "9" .\n`,
  ],
  ['JSON-LD', 'jsonld', `{"@context":{"v":"e:v"},"@graph":[\n${some(jsonLd, ',\n')}\n]}\n`],
];

describe('a file that is resumed', () => {
  it.each(TEXTS)('gives each row of %s once, wherever it was cut', async (_, format, text) => {
    const bytes = Buffer.from(text);
    const shape = /csv|json$/.test(format) ? ROWS : rdfShape();
    const read = async (cuts: number[]): Promise<unknown> => {
      const runs = new Runs({}, 'a', format, shape);
      for (const [i, cut] of [...cuts, bytes.length].entries()) {
        appendFileSync(runs.path('a'), bytes.subarray(cuts[i - 1] ?? 0, cut));
        await runs.run();
      }
      expect(runs.warnings).toEqual([]);
      expect(gathered(runs.chunks).times).toEqual([1, 2, 3, 4, 5]);
      // The store keeps the count in the labels of blank nodes.
      return JSON.stringify(gathered(runs.chunks)).replace(/E\d+N/g, 'N');
    };
    const whole = await read([]);
    const cuts = fc.array(fc.nat(bytes.length), { minLength: 1, maxLength: 6 });
    const law = fc.asyncProperty(cuts, async (at) => void expect(await read(at.sort((a, b) => a - b))).toBe(whole));
    await fc.assert(law, { seed: 5, numRuns: 25 });
  });

  it.each([
    ['csv', ROWS, 't,v\n', (i: number) => `${i},${'x'.repeat(200)}\n`],
    ['trig', rdfShape(), 'PREFIX e: <e:>\n', (i: number) => `e:g e:at ${i} . e:g {\ne:s e:v "${'x'.repeat(200)}"\n}\n`],
  ] as const)('does not read again what lies far behind, in %s', async (format, shape, head, row) => {
    const text = head + Array.from({ length: 4000 }, (_, i) => row(i)).join('') + row(4000).slice(0, -9);
    const runs = new Runs({ a: text }, 'a', format, shape);
    await runs.run();
    writeFileSync(runs.path('a'), '"{'.repeat(100_000), { flag: 'r+' });
    appendFileSync(runs.path('a'), row(4000).slice(-9));
    expect([await runs.run(), runs.warnings]).toEqual([[4000], []]);
  });

  it('goes on with a first reading in time order, and makes no row late', async () => {
    const times = (from: number): number[] => Array.from({ length: 6000 }, (_, i) => from + i + ((i * 7919) % 500));
    const rows = (from: number): string => `t,v\n${times(from).join(`,${'x'.repeat(100)}\n`)},x\n`;
    const runs = new Runs({ 'a.csv': rows(0), 'b.csv': rows(4000) }, '*.csv');
    while ((await runs.run(1)).length > 0);
    expect(runs.chunks.length).toBeGreaterThan(4);
    expect(gathered(runs.chunks).times).toEqual([...times(0), ...times(4000)]);
    let watermark = -Infinity;
    for (const chunk of runs.chunks) {
      expect(Math.min(...chunk.rows.times)).toBeGreaterThanOrEqual(watermark);
      watermark = Math.max(watermark, chunk.watermark ?? NaN);
    }
    expect(watermark).toBeGreaterThan(9000);
  });

  it('keeps a half-written line waiting, however long the service was down', async () => {
    const runs = new Runs({ 'a.csv': 'v,t\nx,1\nx,2' });
    await runs.run();
    utimesSync(runs.path(), 0, 0);
    expect(await runs.run()).toEqual([]);
    appendFileSync(runs.path(), '5\n');
    expect(await runs.run()).toEqual([25]);
  });

  it('takes the unended last line of an old file once', async () => {
    const runs = new Runs({ 'a.csv': 'v,t\nx,1\nx,2' });
    utimesSync(runs.path(), 0, 0);
    expect([await runs.run(), await runs.run()]).toEqual([[1, 2], []]);
    appendFileSync(runs.path(), '\nx,3\n');
    expect(await runs.run()).toEqual([3]);
  });

  const ROTATIONS = [
    ['renamed', renameSync, 'a.csv.1', 'a.csv'],
    ['copied and truncated', copyFileSync, 'a.csv.1', 'a.csv'],
    ['renamed within the glob', renameSync, 'a-1.csv', '*.csv'],
    ['copied within the glob', copyFileSync, 'a-1.csv', '*.csv'],
  ] as const;

  it.each(ROTATIONS)('reads the rest of one that was %s meanwhile, then the new one', async (_, move, name, glob) => {
    const runs = new Runs({ 'a.csv': 't,v\n1,x\n' }, glob);
    await runs.run();
    appendFileSync(runs.path(), '2,x\n');
    move(runs.path(), runs.path(name));
    writeFileSync(runs.path(), 'v,t\ny,3\n');
    expect([await runs.run(), await runs.run()]).toEqual([[2, 3], []]);
    expect(runs.warnings).toEqual([` a.csv was rotated to ${name}, and the new file is read from its start`]);
  });

  it.each(ROTATIONS)('loses nothing when it is %s between two looks', async (_, move, name, glob) => {
    const runs = new Runs({ 'a.csv': 't,v\n1,x\n' }, glob);
    const times = [];
    for await (const event of followStream(runs.stream, { clock })) {
      if (event.kind === 'caught-up') {
        appendFileSync(runs.path(), '2,x\n');
        move(runs.path(), runs.path(name));
        writeFileSync(runs.path(), 'v,t\ny,3\n');
      } else if (event.kind === 'chunk') {
        runs.offset = event.offset;
        if (times.push(...event.chunk.rows.times) === 3) break;
      }
    }
    expect([times, await runs.run()]).toEqual([[1, 2, 3], []]);
  });

  it.each(['t,v\n7,y\n', 't,v\n7,y\n\n\n\n\n\n'])('starts anew when it has become %j', async (text) => {
    const runs = new Runs({ 'a.csv': 't,v\n1,x\n2,x\n' });
    await runs.run();
    writeFileSync(runs.path(), text);
    expect([await runs.run(), await runs.run()]).toEqual([[7], []]);
    expect(runs.warnings).toEqual([expect.stringMatching(/a.csv was (truncated|rewritten)/)]);
  });

  it('knows its files in a copy of the folder, and takes up and drops others', async () => {
    const runs = new Runs({ 'a.csv': 't,v\n1,x\n', 'b.csv': 't,v\n2,x\n' }, '*.csv');
    await runs.run();
    const copy = folderWith({ '0.csv': 't,v\n3,x\n' });
    cpSync(runs.folder, copy, { recursive: true });
    runs.folder = copy;
    rmSync(runs.path('b.csv'));
    appendFileSync(runs.path(), '4,x\n');
    expect([await runs.run(), runs.warnings]).toEqual([[3, 4], []]);
  });

  it('warns of a fault that came meanwhile, on its true line, and starts all the same', async () => {
    const runs = new Runs({ a: 'PREFIX e: <e:>\n\n\ne:g e:at 1 . e:g { e:s e:v 1 }\n' }, 'a', 'trig', rdfShape());
    await runs.run();
    appendFileSync(runs.path('a'), 'e:g e:at 2 . e:g { e:s e:v 1 }\noops\n');
    expect([await runs.run(), await runs.run()]).toEqual([[2], []]);
    expect(runs.warnings).toEqual([expect.stringMatching(/^6 /), expect.stringMatching(/^6 /)]);
  });

  it('takes the offset of another kind of source for none', async () => {
    const runs = new Runs({ 'a.csv': 't,v\n1,x\n' });
    runs.offset = '0/16B3748';
    expect(await runs.run()).toEqual([1]);
  });
});
