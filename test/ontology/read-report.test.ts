// What users are told about axioms that are not used in full, and about imports.

import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { formatReport } from '../../src/cli/ontology-report.js';
import { reportOn } from '../../src/ontology/report.js';
import { compileEach, compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { formatDiagnostic } from '../../src/values/errors.js';
import { serverOf } from '../server/client.js';
import type { Files } from '../support/project.js';
import { EX, PREFIXES, writeProject } from '../support/project.js';

const SH = 'PREFIX sh: <http://www.w3.org/ns/shacl#> PREFIX swrl: <http://www.w3.org/2003/11/swrl#> ';
const only = (sub: string, filler: string) =>
  `${sub} rdfs:subClassOf [ owl:onProperty :p ; owl:allValuesFrom ${filler} ] .`;

function projectOf(ontology: string, patterns: Record<string, string>): string {
  const queries = Object.entries(patterns).map(([name, pattern]) => [
    `${name}.rq`,
    `${PREFIXES}SELECT ?x { ${pattern} }`,
  ]);
  return writeProject({
    'ontide.yaml': "{ ontologies: [o.ttl], queries: ['*.rq'] }",
    'o.ttl': SH + PREFIXES + ontology,
    ...(Object.fromEntries(queries) as Files),
  });
}

async function compiled(ontology: string, patterns: Record<string, string>) {
  const project = await loadProject(projectOf(ontology, patterns));
  const compiler = compilerFor(project);
  const { queries, faults } = compileEach(project, compiler);
  expect(faults).toEqual([]);
  return { queries, report: reportOn(compiler.usages, queries) };
}

async function incompleteness(ontology: string, pattern: string): Promise<string[]> {
  const { queries } = await compiled(ontology, { q: pattern });
  return queries[0].warnings.map((warning) => formatDiagnostic(warning)).filter((text) => text.includes('incomplete'));
}

const SOME_ROOM = ':A rdfs:subClassOf [ owl:onProperty :p ; owl:someValuesFrom :Room ] .';

describe('a query', () => {
  it.each([
    [only(':A', ':B'), '?x a :B'],
    [`${only(':A', ':B')} :B rdfs:subClassOf :C .`, '?x a :C'],
    [only(':A', ':B'), '?x a ?class'],
    [only(':A', ':B'), '?x :q 1 FILTER NOT EXISTS { ?x a :B }'],
    [':A owl:equivalentClass [ owl:intersectionOf (:B [ owl:onProperty :p ; owl:minCardinality 2 ]) ] .', '?x a :A'],
    [':A rdfs:subClassOf [ owl:onProperty :p ; owl:hasSelf true ] .', '?x :p+ ?y'],
    [':A sh:rule [ sh:subject sh:this ; sh:predicate :tag ; sh:object :t ] .', '?x :tag :t'],
    ['[] a swrl:Imp ; swrl:head ([ swrl:classPredicate :B ]) .', '?x a :B'],
    [`${SOME_ROOM} :Room rdfs:subClassOf [ owl:onProperty :q ; owl:hasValue 1 ] .`, '?x :p [ :q 1 ]'],
    [`${SOME_ROOM} :p a owl:TransitiveProperty .`, '?x :p/^:p ?y'],
    [`${SOME_ROOM} :q owl:propertyChainAxiom (:p [ owl:inverseOf :p ]) .`, '?x :q ?y'],
  ])('under %s is warned if it asks %s', async (ontology, pattern) => {
    expect(await incompleteness(ontology, pattern)).toEqual([expect.stringContaining('o.ttl:2: ')]);
  });

  it.each([
    [only(':A', ':B'), '?x a :A ; :p ?y'],
    [`${only(':A', ':B')} :C rdfs:subClassOf :B .`, '?x a :C'],
    [only(':A', 'xsd:double'), '?x ?p ?o'],
    [':A owl:disjointWith :B . :p a owl:FunctionalProperty .', '?x a :A ; :p ?y'],
    [':A rdfs:subClassOf [ owl:onProperty :p ; owl:cardinality 2 ] .', '?x a :A ; :p []'],
    [':A owl:equivalentClass [ owl:intersectionOf (:B [ owl:onProperty :p ; owl:someValuesFrom :C ]) ] .', '?x a :A'],
    [':A sh:rule [ sh:subject sh:this ; sh:predicate :tag ; sh:object :t ] .', '?x a :A'],
    [`${SOME_ROOM} :p a owl:TransitiveProperty .`, '?x :p :site'],
  ])('under %s is not warned if it asks %s', async (ontology, pattern) => {
    expect(await incompleteness(ontology, pattern)).toEqual([]);
  });

  it('has one warning for many axioms, which names the nearest and counts the rest', async () => {
    const far = [1, 2, 3, 4].map((i) => only(`:A${i}`, ':B'));
    const ontology = [...far, only(':Near', ':C'), ':B rdfs:subClassOf :C .'].join('\n');
    expect(await incompleteness(ontology, '?x a :C')).toEqual([
      expect.stringMatching(/q\.rq:2:18: .* 5 axioms [^]*o\.ttl:6: :Near .*\n +not used: a universal[^]*and 2 more/),
    ]);
  });
});

describe('the report', () => {
  const ONTOLOGY = [
    ':A rdfs:subClassOf :B .',
    only(':A', ':Unread'),
    only(':A', ':C'),
    ':D owl:equivalentClass [ owl:unionOf (:E :F) ] .',
    ':A sh:rule [ sh:predicate :tag ] .',
  ].join('\n');
  const QUERIES = { b: '?x a :B', c: '?x a :C', e: '?x a :E ; :tag []' };

  it('is served, with the axioms that touch a query first', async () => {
    const url = await serverOf(projectOf(ONTOLOGY, QUERIES));
    expect(await (await fetch(`${url}/ontology`)).json()).toMatchObject({
      version: expect.anything() as unknown,
      documents: [{ name: 'o' }],
      axioms: 5,
      counts: { used: 1, partlyUsed: 1, unused: 3 },
      kinds: [
        { kind: 'subclass', used: 1, partlyUsed: 0, unused: 2, queries: ['b', 'c'] },
        { kind: 'equivalent classes', partlyUsed: 1, queries: ['e'] },
        { kind: 'SHACL rule', unused: 1, queries: ['e'] },
      ],
      partlyUsed: [{ line: 5, leftOut: 'a union (owl:unionOf) as a superclass', queries: ['e'] }],
      unused: [
        { line: 4, axiom: only(':A', ':C').slice(0, -2), queries: ['c'] },
        { line: 3, queries: [] },
      ],
    });
  });

  it("follows a live change, as does a query's warning", async () => {
    const url = await serverOf(projectOf(':c a :C .', { c: '?x a :C' }));
    const told = async () =>
      Promise.all([
        fetch(`${url}/ontology`).then(async (reply) => ((await reply.json()) as { unused: unknown[] }).unused.length),
        fetch(`${url}/queries/c`).then(async (reply) => (await reply.text()).includes('incomplete')),
      ]);
    const headers = { 'content-type': 'text/turtle' };
    await fetch(`${url}/ontology/more`, { method: 'PUT', headers, body: PREFIXES + only(':A', ':C') });
    expect(await told()).toEqual([1, true]);
    await fetch(`${url}/ontology/more`, { method: 'DELETE' });
    expect(await told()).toEqual([0, false]);
  });

  it('is printed short, unless all is asked for', async () => {
    const { report } = await compiled(Array.from({ length: 8 }, (_, i) => only(':A', `:B${i}`)).join('\n'), {
      q: '?x a :B7',
    });
    const listed = (text: string) => text.match(/:B\d/g)?.join('');
    expect(listed(formatReport(report, ['o.ttl']))).toBe(':B7:B0:B1:B2:B3');
    expect(formatReport(report, ['o.ttl'])).toContain('and 3 more');
    expect(listed(formatReport(report, ['o.ttl'], true))).toBe(':B7:B0:B1:B2:B3:B4:B5:B6');
  });
});

describe('an import', () => {
  const header = (name: string, ...imports: string[]) =>
    `${PREFIXES}:${name} a owl:Ontology ${imports.map((each) => `; owl:imports ${each}`).join('')} .`;
  async function load(folder: string) {
    const { ontology } = await loadProject(folder);
    return {
      files: ontology.documents.map(({ name }) => basename(name)),
      missing: ontology.warnings.map(({ message }) => /<(.*)>/.exec(message)?.[1]),
    };
  }
  const project = (files: Files) => writeProject({ 'ontide.yaml': 'ontologies: [a.ttl]', ...files });

  it.each<[string, Files, string[]]>([
    ['its ontology IRI', { 'a.ttl': header('a', ':b'), 'lib/x.ttl': header('b'), 'c.ttl': header('c') }, ['x.ttl']],
    ['its version IRI', { 'a.ttl': header('a', ':v2'), 'b.owl': `${header('b')} :b owl:versionIRI :v2 .` }, ['b.owl']],
    [
      'its path',
      { 'a.ttl': header('a', '<lib/b%20b.ttl>'), 'lib/b b.ttl': header('b', '<../c.ttl>'), 'c.ttl': '' },
      ['b b.ttl', 'c.ttl'],
    ],
    ['its path under a base', { 'a.ttl': `BASE <${EX}o/a> ${header('a', '<b.ttl>')}`, 'b.ttl': '' }, ['b.ttl']],
    [
      'a path in RDF/XML',
      {
        'a.ttl': `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://www.w3.org/2002/07/owl#">
          <Ontology rdf:about="${EX}a"><imports rdf:resource="b.ttl"/></Ontology></rdf:RDF>`,
        'b.ttl': '',
      },
      ['b.ttl'],
    ],
    ['both, in a cycle', { 'a.ttl': header('a', '<b.ttl>', ':b'), 'b.ttl': header('b', '<a.ttl>', ':a') }, ['b.ttl']],
    [
      'its IRI, past a broken file',
      { 'a.ttl': header('a', ':b'), 'aa.ttl': `${header('b')} [`, 'b.ttl': header('b') },
      ['b.ttl'],
    ],
  ])('finds an unlisted file by %s', async (_, files, found) => {
    expect(await load(project(files))).toEqual({ files: ['a.ttl', ...found], missing: [] });
  });

  it('gives one warning if nothing meets it', async () => {
    const folder = project({ 'a.ttl': header('a', ':b', ':dead'), 'b.ttl': header('b', ':a', ':dead') });
    expect(await load(folder)).toEqual({ files: ['a.ttl', 'b.ttl'], missing: [`${EX}dead`] });
  });

  it('does not leave the project, by a path or a link', async () => {
    const folder = writeProject({
      'in/ontide.yaml': 'ontologies: [a.ttl]',
      'in/a.ttl': header('a', '<../out.ttl>', '<link.ttl>', ':out'),
      'out.ttl': header('out'),
    });
    symlinkSync(join(folder, 'out.ttl'), join(folder, 'in/link.ttl'));
    expect(await load(join(folder, 'in'))).toEqual({
      files: ['a.ttl'],
      missing: ['../out.ttl', 'link.ttl', `${EX}out`],
    });
  });

  it('reports a fault in a file that it names', async () => {
    await expect(load(project({ 'a.ttl': header('a', '<b.ttl>'), 'b.ttl': '<a> <b>' }))).rejects.toMatchObject({
      code: 'syntax',
    });
  });
});
