import { describe, expect, it, onTestFinished } from 'vitest';
import { Ontide, replay } from '../../src/index.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { MessageDecoder } from '../../src/sources/brokers/messages.js';
import { LineGauge } from '../../src/sources/line-gauge.js';
import { USUAL_LIMITS } from '../../src/values/limits.js';
import { liveProject, readings, second, SUM } from '../runtime/live-project.js';
import { limited } from './project.js';
import { LONG_QUERIES } from './shapes.js';

const KIB_AND_ONE = ' '.repeat(1025);

describe('the limits of a project file', () => {
  it('are read in their units', async () => {
    const { limits } = await loadProject(limited(liveProject(SUM), 'body: 1.5 MB, time: 90s'));
    expect(limits).toMatchObject({ body: 1_500_000, time: 90_000, nesting: USUAL_LIMITS.nesting });
  });

  it.each([
    ['body: large', 'large is not a size'],
    ['body: 64', 'limits.body may be from 1KiB to 500MiB'],
    ['nesting: 1e9', '1e9 is not a whole number'],
    ['time: 2d', 'limits.time may be from 1ms to 24h'],
    ['bodies: 1MiB', 'bodies'],
  ])('cannot be %s', async (limits, message) => {
    await expect(loadProject(limited(liveProject(SUM), limits))).rejects.toMatchObject({
      message: expect.stringContaining(message),
      location: { line: expect.any(Number) },
    });
  });
});

describe('sizes', () => {
  it.each([
    ['query', 'q.rq', SUM],
    ['document', 'mapping.ttl', ''],
  ])("limits.%s holds the project's own %s", async (key, file, text) => {
    const folder = limited(liveProject(SUM, [], { [file]: text + KIB_AND_ONE }), `${key}: 1KiB`);
    await expect(loadProject(folder)).rejects.toThrow(`${file} is larger than limits.${key} (1KiB)`);
  });

  it('hold what the library is given', async () => {
    const ontide = await Ontide.open(limited(liveProject(SUM), 'query: 1KiB, document: 1KiB'));
    onTestFinished(() => ontide.close());
    const text = SUM + KIB_AND_ONE;
    for (const attempt of [
      () => ontide.register('r', text),
      () => ontide.subscribe({ text }),
      () => ontide.query(text),
    ])
      await expect(attempt()).rejects.toThrow('limits.query (1KiB)');
    await expect(ontide.putData('d', KIB_AND_ONE)).rejects.toThrow('limits.document (1KiB)');
  });

  it.each([
    ['a.csv', 'id,v,t\n1,1,1\n'],
    ['a.ndjson', '{"id":1,"v":1,"t":1}\n\n'],
  ])('limits.line holds the lines of %s', async (file, start) => {
    const folder = limited(liveProject(SUM, [`from: ${file}`], { [file]: `${start}${KIB_AND_ONE}\n` }), 'line: 1KiB');
    await expect(replay(folder).next()).rejects.toMatchObject({
      message: 'this line is larger than limits.line (1KiB)',
      location: { line: 3 },
    });
  });

  it.each(['\n', '\r', '\r\n'])('a line that ends in %j has the same length in any blocks', (end) => {
    const limits = { ...USUAL_LIMITS, line: 8 };
    const passes = (length: number, block: number): boolean => {
      const gauge = new LineGauge({ name: 'a', format: 'csv', limits });
      const bytes = Buffer.from(['ab', 'x'.repeat(8), 'x'.repeat(length), 'c', ''].join(end));
      try {
        for (let at = 0; at < bytes.length; at += block) gauge.pass(bytes.subarray(at, at + block));
        return true;
      } catch {
        return false;
      }
    };
    for (let block = 1; block < 32; block++) expect([passes(8, block), passes(9, block)]).toEqual([true, false]);
  });

  it("a broker's message that is too large or too deep costs only itself", async () => {
    const { streams } = await loadProject(limited(liveProject(SUM), 'message: 1KiB, nesting: 16'));
    const row = JSON.stringify(readings('1@1')[0]);
    const texts = [row + KIB_AND_ONE, `${'['.repeat(20)}${']'.repeat(20)}`, row];
    const decoder = new MessageDecoder(streams[0], { patterns: [], metadata: {} }, 'broker', () => 0);
    const chunk = await decoder.decode(
      texts.map((text, number) => ({ topic: 't', payload: Buffer.from(text), number })),
    );
    expect(chunk.rows.size).toBe(1);
    expect(chunk.rejected.map(({ message }) => /limits\.\w+/.exec(message)?.[0])).toEqual([
      'limits.message',
      'limits.nesting',
    ]);
    expect(chunk.rejected[1].message).toMatch(/^the row cannot be read: values are nested deeper/);
  });
});

describe('a list is no chain', () => {
  it.each(Object.entries(LONG_QUERIES))('so %s may be longer than limits.nesting', async (_, shape) => {
    const ontide = await Ontide.open(limited(liveProject(SUM), 'nesting: 16'));
    onTestFinished(() => ontide.close());
    const subscription = await ontide.subscribe({ text: shape(60) });
    await ontide.push('a', readings('7@1 99@2'), { watermark: second(11) });
    for await (const { bindings } of subscription) {
      expect(bindings.flatMap((binding) => Object.values(binding).map(({ value }) => value))).toEqual(['7']);
      break;
    }
  });
});
