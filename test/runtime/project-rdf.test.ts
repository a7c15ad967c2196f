import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { DEFAULT_GRAPH, GRAPH_COLUMNS, STATIC_TRIPLES } from '../../src/plan/catalog.js';
import { loadProject } from '../../src/runtime/project/project.js';
import type { Project } from '../../src/runtime/project/project.js';
import type { Chunk } from '../../src/sources/chunk.js';
import { followStream, replayStream } from '../../src/sources/files/stream-files.js';
import type { SourceEvent } from '../../src/sources/connector.js';
import { rowsOf } from '../../src/values/batch.js';
import { iri } from '../../src/values/term.js';
import { clock, folderWith, gathered } from '../sources/support.js';

function load(yaml: string, files: Record<string, string> = {}): Promise<Project> {
  return loadProject(folderWith({ 'ontide.yaml': yaml, ...files }));
}

describe('static data', () => {
  it('gives a warning if it has a hierarchy and the project says nothing of ontologies', async () => {
    const files = { 'd.ttl': '<e:A> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <e:B> .' };
    expect((await load('data: d.ttl', files)).warnings).toMatchObject([
      { message: expect.stringContaining('rdfs:subClassOf') },
    ]);
    expect((await load('data: d.ttl\nontologies: []', files)).warnings).toEqual([]);
  });

  it('goes into the graph that its entry names, which is also its base, and keeps its own named graphs', async () => {
    const { tables, catalog } = await load(
      'data: [a.trig, { from: a.trig, graph: "http://e/g" }, { from: b.ttl, graph: "http://e/empty" }]',
      { 'a.trig': '<s> <e:p> <e:o> . <e:h> { <e:s> <e:p> <e:o> }', 'b.ttl': '' },
    );
    const rows = rowsOf(tables.get(STATIC_TRIPLES.name) ?? { size: 0, vectors: [] });
    expect(rows.map(([subject, , , graph]) => [subject, graph])).toEqual([
      [iri('s'), DEFAULT_GRAPH],
      [iri('e:s'), iri('e:h')],
      [iri('http://e/s'), iri('http://e/g')],
    ]);
    expect(catalog.graphs).toEqual(['e:h', 'http://e/g', 'http://e/empty'].map(iri));
  });

  it('may come from an ontology in JSON-LD, beside its axioms', async () => {
    const nodes = [
      { '@id': 'e:A', 'http://www.w3.org/2000/01/rdf-schema#subClassOf': { '@id': 'e:B' } },
      { '@id': 'e:a', '@type': 'e:A' },
    ];
    const { ontology, tables } = await load('ontologies: o.jsonld', { 'o.jsonld': JSON.stringify(nodes) });
    expect([ontology.axioms.length, tables.get(STATIC_TRIPLES.name)?.size]).toEqual([1, 1]);
  });
});

describe('the output of a query', () => {
  it('is a stream of the catalog, unless the query is broken or its name is taken', async () => {
    const { catalog, warnings } = await load('streams: { s: { format: trig } }\nqueries: "*.rq"', {
      'a.rq': 'REGISTER RSTREAM <http://e/first> AS SELECT ?x ?y { ?x ?p ?y }',
      'b.rq': 'CONSTRUCT WHERE { ?s ?p ?o }',
      'c.rq': 'REGISTER RSTREAM <s> AS ASK {}',
      'd.rq': 'SELECT {',
      's.rq': 'ASK {}',
    });
    expect(catalog.sources.filter(({ derived, builtIn }) => derived && !builtIn)).toMatchObject([
      { name: 'a', aliases: ['first', 'http://e/first'], columns: [{ name: 'x', type: 'term' }, { name: 'y' }] },
      { name: 'b', rdf: true, columns: GRAPH_COLUMNS },
      { name: 'c', aliases: [], columns: [{ name: 'boolean', type: 'term' }] },
    ]);
    expect(warnings).toMatchObject([{ message: expect.stringMatching(/name s of c .* the stream s/) as string }]);
  });
});

describe('an RDF stream', () => {
  const YAML = 'streams: { s: { from: s.trig, time: { property: "e:at", unit: us } } }';
  const event = (time: number): string => `<e:g> { [] <e:p> 1 } <e:g> <e:at> ${time} .\n`;

  it.each(['s.trig', '{ format: nquads }', '{ time: { property: "e:at" } }'])('is declared by %s', async (settings) => {
    const { streams } = await load(`streams: { s: ${settings} }`, { 's.trig': '' });
    expect(streams[0].source).toMatchObject({ rdf: true, columns: GRAPH_COLUMNS });
  });

  it.each([
    ['streams: { s: { format: trig, columns: { a: string } } }', 'cannot have "columns"'],
    ['streams: { s: { format: trig, key: a } }', 'cannot have "key"'],
    ['streams: { s: { format: trig, time: ts } }', 'its time is not in a column'],
    ['streams: { s: { format: csv, time: { property: "e:at" } } }', 'cannot be read from csv'],
    ['streams: { s: { time: { property: at } } }', 'at is not an absolute IRI'],
    ['tables: { t: s.trig }', 'is RDF, and a table has rows'],
  ])('is refused in %s', async (yaml, message) => {
    await expect(load(yaml, { 's.trig': '' })).rejects.toThrow(message);
  });

  it('is replayed alike each time, and fails at a syntax error only after the events before it', async () => {
    const { streams } = await load(YAML, { 's.trig': `${event(2)}${event(1)}oops\n${event(3)}` });
    const replay = async (): Promise<Chunk[]> => {
      const chunks: Chunk[] = [];
      const reading = async (): Promise<void> => {
        for await (const chunk of replayStream(streams[0], { clock })) chunks.push(chunk);
      };
      await expect(reading()).rejects.toMatchObject({ location: { line: 3, column: 1 } });
      return chunks;
    };
    const first = await replay();
    expect(first).toMatchObject([{ rows: { times: Float64Array.of(2, 1) }, watermark: 2 }]);
    expect(gathered(await replay())).toEqual(gathered(first));
  });

  it('is followed as its file grows, past a half-written event', async () => {
    const folder = folderWith({ 'ontide.yaml': YAML, 's.trig': event(1) + event(2).slice(0, 12) });
    const events = followStream((await loadProject(folder)).streams[0], { clock });
    onTestFinished(async () => void (await events.return(undefined)));
    const next = async (): Promise<unknown> => {
      const news = (await events.next()).value as SourceEvent;
      return news.kind === 'chunk' ? [...news.chunk.rows.times] : news.kind;
    };
    expect([await next(), await next()]).toEqual([[1], 'caught-up']);
    appendFileSync(join(folder, 's.trig'), `${event(2).slice(12)}oops\n`);
    expect([await next(), await next()]).toEqual([[2], 'warning']);
  });
});

it('nested JSON gives inferred columns under their paths', async () => {
  const rows = `{"at":{"ts":"2026-03-01T10:00:00Z"},"p":{"t":1.5},"v":[1,"a"]}\n{"at":{"ts":"2026-03-02T10:00:00Z"},"p":null}`;
  const { streams, warnings } = await load('streams: { s: { from: s.ndjson, time: at.ts } }', { 's.ndjson': rows });
  expect(streams[0].source.columns.map(({ name, type }) => `${name} ${type}`)).toEqual([
    'at.ts timestamp',
    'p.t double',
    'v[0] integer',
    'v[1] string',
  ]);
  expect(warnings).toEqual([]);
});

it('pitfall 10: timestamps and booleans are read as SQL writes them, and a time with no zone in the declared one', async () => {
  const { streams } = await load(
    'streams: { s: { from: s.csv, time: ts, zone: Europe/Berlin, columns: { on: boolean } } }',
    {
      's.csv': 'ts,on\n2026-06-01 08:00:00+02,t\n2026-10-25 02:30,f\n',
    },
  );
  const chunks: Chunk[] = [];
  for await (const chunk of replayStream(streams[0], { clock })) chunks.push(chunk);
  // Of the two times that the clocks show 02:30, the earlier counts.
  expect(gathered(chunks).rows).toEqual([
    [true, Date.parse('2026-06-01T06:00:00Z') * 1000],
    [false, Date.parse('2026-10-25T00:30:00Z') * 1000],
  ]);
});
