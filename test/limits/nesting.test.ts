import { describe, expect, it, onTestFinished } from 'vitest';
import { Ontide } from '../../src/index.js';
import { parseJson } from '../../src/languages/json.js';
import { liveProject, SUM } from '../runtime/live-project.js';
import { writeProject } from '../support/project.js';
import { limited } from './project.js';
import { DEEP_DOCUMENTS, DEEP_QUERIES, optionsFor } from './shapes.js';

async function open(limits: string): Promise<Ontide> {
  const ontide = await Ontide.open(limited(liveProject(SUM), limits));
  onTestFinished(() => ontide.close());
  return ontide;
}

const REFUSAL = {
  code: 'limit',
  message: expect.stringContaining('limits.nesting (32)'),
  location: { line: expect.any(Number), column: expect.any(Number) },
};

describe('limits.nesting', () => {
  it.each(Object.entries(DEEP_QUERIES))('holds %s', async (name, shape) => {
    const ontide = await open('nesting: 32');
    await ontide.register('within', shape(10), optionsFor(name));
    await expect(ontide.register('past', shape(40), optionsFor(name))).rejects.toMatchObject(REFUSAL);
    await expect(ontide.subscribe({ text: shape(40), ...optionsFor(name) })).rejects.toMatchObject(REFUSAL);
  });

  it.each(Object.entries(DEEP_DOCUMENTS))('holds %s', async (_, shape) => {
    const ontide = await open('nesting: 32');
    await ontide.putData('within', shape(30));
    await expect(ontide.putData('past', shape(40))).rejects.toMatchObject(REFUSAL);
    await expect(ontide.putOntology('past', shape(40))).rejects.toMatchObject(REFUSAL);
  });

  it.each([
    ['q.rq', DEEP_QUERIES['SPARQL groups']],
    ['mapping.ttl', DEEP_DOCUMENTS.Turtle],
  ])("holds the project's own %s", async (file, shape) => {
    const folder = limited(liveProject(SUM, [], { [file]: shape(40) }), 'nesting: 32');
    await expect(Ontide.open(folder)).rejects.toMatchObject(REFUSAL);
  });

  it('can be raised', async () => {
    const text = DEEP_QUERIES['a SPARQL path'](600);
    await expect((await open('')).register('deep', text)).rejects.toThrow('limits.nesting (500)');
    expect(await (await open('nesting: 700')).register('deep', text)).toMatchObject({ vars: ['v'] });
  });

  it.each([`streams: ${'['.repeat(50_000)}`, `queries:\n  ${'- '.repeat(50_000)}x`])(
    'holds the project file itself to the usual depth (%#)',
    async (text) => {
      await expect(Ontide.open(writeProject({ 'ontide.yaml': text }))).rejects.toThrow('limits.nesting (500)');
    },
  );

  it('counts no bracket of JSON that is in a string', () => {
    const text = JSON.stringify([`"${'['.repeat(2000)}\\`, '{'.repeat(2000)]);
    expect(parseJson({ name: 'a', text })).toEqual(JSON.parse(text));
    expect(() => parseJson({ name: 'a', text: `${'["]",'.repeat(501)}1${']'.repeat(501)}` })).toThrow('limits.nesting');
  });
});
