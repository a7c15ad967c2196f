import { describe, expect, it } from 'vitest';
import { nodesOf } from '../../src/plan/walk.js';
import { compileChosen, compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { EX, ONTIDE, PREFIXES, writeProject } from '../support/project.js';
import { answersOf, linesOf, projectOf, violationsOf } from './support.js';

const DISJOINT = ':A owl:disjointWith :B .';
const FUNCTIONAL = ':p a owl:FunctionalProperty .';

describe('each kind of constraint', () => {
  it.each([
    [DISJOINT, ['1 x a A', '2 x a B', '3 y a B'], ['2 disjoint classes: x a A . x a B .']],
    [`${DISJOINT} :B owl:disjointWith :A .`, ['1 x a B', '1 x a A'], ['1 disjoint classes: x a A . x a B .']],
    [
      `${DISJOINT} :C rdfs:subClassOf :A . :p rdfs:range :B .`,
      ['1 x a C', '2 y p x'],
      ['2 disjoint classes: x a A . x a B .'],
    ],
    [':A rdfs:subClassOf owl:Nothing .', ['1 x a A', '2 y a B'], ['1 disjoint classes: x a A .']],
    [
      ':p owl:propertyDisjointWith :q . :r owl:inverseOf :q .',
      ['1 x p y', '2 y q x', '3 y r x'],
      ['3 disjoint properties: x p y . x q y .'],
    ],
    [FUNCTIONAL, ['1 x p z', '2 x p z', '3 x p y', '4 w p y'], ['3 functional: x p y . x p z .']],
    [':p a owl:InverseFunctionalProperty .', ['1 x p z', '2 y p z'], ['2 inverse functional: x p z . y p z .']],
    [
      ':A rdfs:subClassOf [ owl:onProperty :p ; owl:maxCardinality 1 ] .',
      ['1 x p y', '2 x p z', '3 x a A'],
      ['3 functional: x a A . x p y . x p z .'],
    ],
    [
      ':p a owl:AsymmetricProperty .',
      ['1 y p x', '2 x p y', '3 z p z'],
      ['2 asymmetric: x p y . y p x .', '3 asymmetric: z p z .'],
    ],
    [':p a owl:IrreflexiveProperty .', ['1 x p y', '2 x p x'], ['2 irreflexive: x p x .']],
    [
      `${DISJOINT} :p rdfs:range :A . :D rdfs:subClassOf [ owl:onProperty :p ; owl:someValuesFrom :B ] .
      :C rdfs:subClassOf [ owl:onProperty [ owl:inverseOf :q ] ; owl:someValuesFrom :D ] .`,
      ['1 x a D', '2 y a C'],
      [
        '1 disjoint classes: x a D . x p _:implied1 . _:implied1 a A . _:implied1 a B .',
        '2 disjoint classes: y a C . _:implied1 q y . _:implied1 p _:implied2 . _:implied2 a A . _:implied2 a B .',
      ],
    ],
    [
      `:p owl:propertyDisjointWith :q . :r rdfs:subPropertyOf :p, :q .
      :C rdfs:subClassOf [ owl:onProperty [ owl:inverseOf :r ] ; owl:someValuesFrom owl:Thing ] .`,
      ['1 x a C'],
      ['1 disjoint properties: x a C . _:implied1 p x . _:implied1 q x .'],
    ],
    [
      ':p a owl:AsymmetricProperty, owl:SymmetricProperty . :C rdfs:subClassOf [ owl:onProperty :p ; owl:someValuesFrom :A ] .',
      ['1 x a C'],
      ['1 asymmetric: x a C . x p _:implied1 . _:implied1 p x .'],
    ],
    [`${FUNCTIONAL} :C rdfs:subClassOf [ owl:onProperty :p ; owl:someValuesFrom :A ] .`, ['1 x a C', '2 x p y'], []],
    [
      ':p a owl:TransitiveProperty, owl:IrreflexiveProperty .',
      ['1 x p y', '2 y p x'],
      ['2 irreflexive: x p x .', '2 irreflexive: y p y .'],
    ],
    [
      ':A rdfs:subClassOf [ owl:complementOf [ owl:onProperty :p ; owl:someValuesFrom owl:Thing ] ] .',
      ['1 x a A', '2 x p y'],
      [expect.stringMatching(/^2 disjoint classes: x a A \. x a \(p some.*\) \.$/)],
    ],
    [
      ':q owl:inverseOf :p ; a owl:FunctionalProperty .',
      ['1 x p z', '2 z q y', '3 x p y'],
      ['2 functional: z q x . z q y .'],
    ],
    ['', ['1 x a A', '1 x a B'], []],
  ])('%s', async (ontology, rows, expected) => {
    expect(await violationsOf({ ontology, rows })).toEqual(expected);
  });

  it('has the axiom, its place, and the terms that clash', async () => {
    const [{ bindings }] = await answersOf(projectOf({ ontology: FUNCTIONAL, rows: ['1 x p y', '1 x p z'] }), [
      'violations',
    ]);
    expect(Object.fromEntries(Object.entries(bindings[0]).map(([name, { value }]) => [name, value]))).toEqual({
      kind: 'functional',
      individual: `${EX}x`,
      property: `${EX}p`,
      first: `${EX}y`,
      second: `${EX}z`,
      facts: `<${EX}x> <${EX}p> <${EX}y> . <${EX}x> <${EX}p> <${EX}z> .`,
      axiom: expect.stringContaining('owl:FunctionalProperty') as string,
      file: expect.stringMatching(/ontology\.ttl$/) as string,
      line: '2',
    });
  });
});

describe('the graph that is checked', () => {
  it('has static data with the rows, and gives what static data breaks alone once, with no time', async () => {
    const data = ':x a :A . :y a :A, :B .';
    expect(await violationsOf({ ontology: DISJOINT, data, rows: ['1 y a B', '2 x a B'] })).toEqual([
      'static disjoint classes: y a A . y a B .',
      '2 disjoint classes: x a A . x a B .',
    ]);
  });

  it('needs no file for a stream that is pushed', async () => {
    expect(await violationsOf({ ontology: DISJOINT, data: ':y a :A, :B .' })).toHaveLength(1);
  });

  it.each([
    ['NOW', []],
    ['RANGE PT5S STEP PT5S', []],
    ['RANGE PT5S STEP PT1S CLOSED BOTH', [6]],
    ['FROM NOW-PT65S TO NOW-PT60S STEP PT1S', []],
    ['RANGE PT6S', [6]],
    ['ROWS 2', [6, 60]],
    ['UNBOUNDED', [6, 60, 60]],
  ])('holds two rows together as long as [%s] does', async (window, seconds) => {
    const lines = await violationsOf({ ontology: FUNCTIONAL, window, rows: ['1 x p a', '6 x p b', '60 x p c'] });
    expect(lines.map((line) => parseInt(line))).toEqual(seconds);
  });

  it('gives a violation again only after it has ceased', async () => {
    const rows = ['1 x a B', '5 x a B', '14 x a B', '30 x a B'];
    const lines = await violationsOf({ ontology: DISJOINT, data: ':x a :A .', rows });
    expect(lines.map((line) => parseInt(line))).toEqual([1, 30]);
  });

  it('takes literals by their values', async () => {
    const data = ':x :p 1, 1.0, 01, 1e0 . :y :p 1, "1" . :z :p 9, 10 .';
    expect(await violationsOf({ ontology: FUNCTIONAL, data })).toEqual([
      'static functional: y p 1 . y p "1" .',
      'static functional: z p 9 . z p 10 .',
    ]);
  });

  it('takes the names of one individual as one', async () => {
    const data = ':a owl:sameAs :b . :x owl:sameAs :y . :x :p :a, :b ; a :A, :B . :m owl:sameAs :n .';
    const rows = ['1 y p b', '2 y a B', '3 m a A', '4 n a B', '5 y p c'];
    expect(await violationsOf({ ontology: `${FUNCTIONAL} ${DISJOINT}`, data, rows })).toEqual([
      'static disjoint classes: x a A . x a B .',
      '4 disjoint classes: m a A . m a B .',
      '5 functional: x p a . x p c .',
    ]);
  });

  it('finds names that are both the same and different', async () => {
    const data = ':a owl:sameAs :b ; owl:differentFrom :b, :c .';
    expect(await violationsOf({ data })).toEqual([expect.stringMatching(/^static different individuals: a /)]);
  });
});

describe('as a stream', () => {
  const reader = `${PREFIXES} SELECT ?who ?kind FROM NAMED WINDOW :v ON <violations> [NOW]
    WHERE { WINDOW :v { ?v a <${ONTIDE}Violation> ; ontide:individual ?who ; ontide:kind ?kind } }`;
  const rows = ['1 x a A', '2 x a B'];

  it.each([
    [DISJOINT, [`${EX}x disjoint classes`]],
    ['', []],
  ])('is read by other queries under "%s"', async (ontology, expected) => {
    const answers = await answersOf(projectOf({ ontology, rows, files: { 'reader.rq': reader } }), ['reader']);
    const found = answers.flatMap(({ bindings }) => bindings.map(({ who, kind }) => `${who.value} ${kind.value}`));
    expect(found).toEqual(expected);
  });

  it('is among all queries only if a stream can break a constraint', async () => {
    const names = async (ontology: string): Promise<string[]> => [
      ...new Set((await answersOf(projectOf({ ontology, rows, data: ':y a <urn:A>, <urn:B> .' }))).map((a) => a.query)),
    ];
    expect(await names(DISJOINT)).toEqual(['q', 'violations']);
    expect(await names('<urn:A> owl:disjointWith <urn:B> .')).toEqual(['q']);
  });

  it("gives way to the project's own query", async () => {
    const files = { 'violations.rq': 'SELECT ?own { BIND(1 AS ?own) }' };
    const [{ bindings }] = await answersOf(projectOf({ ontology: DISJOINT, rows, files }), ['violations']);
    expect(bindings[0].own.value).toBe('1');
  });

  it('is answered once in a project with no stream', async () => {
    const folder = writeProject({
      'ontide.yaml': 'ontologies: [o.ttl]',
      'o.ttl': `${PREFIXES} ${DISJOINT} :x a :A, :B .`,
    });
    expect((await answersOf(folder)).flatMap(linesOf)).toEqual(['static disjoint classes: x a A . x a B .']);
  });
});

describe('its cost', () => {
  async function scansIn(folder: string): Promise<number> {
    const project = await loadProject(folder);
    const [{ program }] = compileChosen(project, compilerFor(project), ['violations']);
    return nodesOf(program.plan).filter(({ kind }) => kind === 'scan').length;
  }

  const allDisjoint = (count: number): string =>
    `[] a owl:AllDisjointClasses ; owl:members (${Array.from({ length: count }, (_, i) => `:C${i}`).join(' ')}) .`;

  it('is linear in a list of disjoint classes', async () => {
    expect(await scansIn(projectOf({ ontology: allDisjoint(100) }))).toBeLessThanOrEqual(200);
    expect(await violationsOf({ ontology: allDisjoint(100), data: ':x a :C70 .', rows: ['1 x a C3'] })).toEqual([
      '1 disjoint classes: x a C3 . x a C70 .',
    ]);
  });

  it('is linear in classes that are disjoint pair by pair, and names the axiom of each pair', async () => {
    const names = [...'ABCDEF'];
    const pairs = names.flatMap((a, i) => names.slice(i + 1).map((b) => `:${b} owl:disjointWith :${a} .`)).slice(1);
    const parts = { ontology: pairs.join('\n'), data: ':y a :A, :F .', rows: ['1 x a A', '1 x a B', '2 x a E'] };
    expect(await scansIn(projectOf({ ontology: parts.ontology }))).toBeLessThanOrEqual(2 * names.length);
    const answers = await answersOf(projectOf(parts), ['violations']);
    expect(answers.map(({ bindings }) => bindings.map(({ axiom }) => axiom.value))).toEqual([
      [':F owl:disjointWith :A'],
      [':E owl:disjointWith :A', ':E owl:disjointWith :B'],
    ]);
  });

  it('is linear in the values of a functional property', async () => {
    const data = `:x :p ${Array.from({ length: 1000 }, (_, i) => i).join(', ')} .`;
    const lines = await violationsOf({ ontology: FUNCTIONAL, data });
    expect(lines.length).toBeLessThan(16_000);
    expect(lines).toContain('static functional: x p 0 . x p 999 .');
  });

  it('is nothing where a key rules a violation out', async () => {
    const folder = (key: string): string =>
      writeProject({
        'ontide.yaml': `
          streams: { s: { columns: { t: timestamp, id: integer, v: double }, time: t ${key} } }
          mappings: [m.ttl]
          ontologies: [o.ttl]`,
        'o.ttl': PREFIXES + FUNCTIONAL,
        'm.ttl': `${PREFIXES} [] rr:logicalTable [ rr:tableName "s" ] ; rr:subjectMap [ rr:template "${EX}{id}/{t}" ] ;
          rr:predicateObjectMap [ rr:predicate :p ; rr:objectMap [ rr:column "v" ] ] .`,
      });
    expect(await scansIn(folder(', key: [id, t]'))).toBe(0);
    expect(await scansIn(folder(''))).toBeGreaterThan(0);
  });
});

describe('many asymmetric and irreflexive properties', () => {
  const declared = (count: number): string =>
    Array.from({ length: count }, (_, i) => `:p${i} a owl:AsymmetricProperty, owl:IrreflexiveProperty .\n`).join('');
  const parts = (count: number) => ({
    ontology: `:q owl:inverseOf :p1 . :r rdfs:subPropertyOf :p2 .\n${declared(count)}`,
    data: ':u :p0 :v . :v :p0 :u . :m :p2 :n . :n owl:sameAs :o .',
    rows: ['1 x p1 y', '2 x q y', '3 o r m', '4 z r z', '5 x p0 y', '6 v p0 u', '7 n p0 o', '8 k other k'],
  });

  it('give what a few do, with the same axioms', async () => {
    const [few, many] = await Promise.all([3, 40].map((count) => answersOf(projectOf(parts(count)), ['violations'])));
    const lines = (answers: typeof few): string[] =>
      answers.flatMap(({ bindings }) => bindings.map(({ line }) => line.value));
    expect(many.flatMap(linesOf)).toEqual(few.flatMap(linesOf));
    expect(lines(many)).toEqual(lines(few));
    expect(many.flatMap(linesOf)).toEqual([
      'static asymmetric: u p0 v . v p0 u .',
      '2 asymmetric: x p1 y . y p1 x .',
      '3 asymmetric: m p2 n . n p2 m .',
      '4 asymmetric: z p2 z .',
      '4 irreflexive: z p2 z .',
      '7 asymmetric: n p0 n .',
      '7 irreflexive: n p0 n .',
    ]);
  });

  it('do not make the plan grow', async () => {
    const sizeOf = async (count: number): Promise<number> => {
      const project = await loadProject(projectOf(parts(count)));
      return nodesOf(compileChosen(project, compilerFor(project), ['violations'])[0].program.plan).length;
    };
    expect(await sizeOf(60)).toBe(await sizeOf(30));
  });
});
