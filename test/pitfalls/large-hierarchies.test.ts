// Faults that neighbouring systems are known for under a hierarchy of Brick's size. This one is generated.

import { describe, expect, it } from 'vitest';
import { nodesOf } from '../../src/plan/walk.js';
import { compileChosen, compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { type Files, writeProject } from '../support/project.js';
import { answersOf } from '../support/readings.js';
import { map, project, template } from './support.js';

/** The number of classes of each kind in Brick 1.4.4. */
const LARGE = { Point: 938, Equipment: 355, Location: 109 };
const SMALL = { Point: 10, Equipment: 10, Location: 10 };
type Sizes = typeof LARGE;

const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);
const classOf = (root: string, index: number): string => (index === 0 ? root : `${root}${index}`);

/** A tree for each root, in which class i is below class (i - 1) / 3, and every tenth has a second name. */
function hierarchy(sizes: Sizes): string {
  const axioms = Object.entries(sizes).flatMap(([root, size]) =>
    upTo(size)
      .slice(1)
      .map((index) => {
        const alias = index % 10 === 0 ? `; owl:equivalentClass :Other${root}${index}` : '';
        return `:${classOf(root, index)} rdfs:subClassOf :${classOf(root, Math.floor((index - 1) / 3))} ${alias} .`;
      }),
  );
  return `${axioms.join('\n')} :hasPoint owl:inverseOf :isPointOf .`;
}

/** Every class has a member. Point i belongs to equipment i and that is in location i, counting round. */
function membersOf({ Point, Equipment, Location }: Sizes): [id: string, kind: string, of: string, at: string][] {
  return [
    ...upTo(Point).map((i) => [`p${i}`, classOf('Point', i), `e${i % Equipment}`, '']),
    ...upTo(Equipment).map((i) => [`e${i}`, classOf('Equipment', i), '', `l${i % Location}`]),
    ...upTo(Location).map((i) => [`l${i}`, classOf('Location', i), '', '']),
    ['notAPoint', 'Equipment1', 'e0', ''],
    ['strayPoint', 'Point1', 'strayPump', ''],
    ['strayPump', 'Equipment1', '', 'notALocation'],
  ];
}

const FORMS = {
  'static RDF': (sizes: Sizes, query: string): Files => {
    const facts = membersOf(sizes).map(
      ([id, kind, of, at]) => `:${id} a :${kind} ${of && `; :isPointOf :${of}`} ${at && `; :hasLocation :${at}`} .`,
    );
    return project({ ontology: hierarchy(sizes), data: facts.join('\n'), query });
  },
  'a table': (sizes: Sizes, query: string): Files =>
    project({
      tables: 'things: { from: things.csv, key: [id] }',
      mapping: map('things', '{id}', {
        'rdf:type': template('{kind}'),
        ':isPointOf': template('{of}'),
        ':hasLocation': template('{at}'),
      }),
      ontology: hierarchy(sizes),
      query,
      rows: { 'things.csv': ['id,kind,of,at', ...membersOf(sizes)].join('\n') },
    }),
};

async function planSize(files: Files): Promise<number> {
  const loaded = await loadProject(writeProject(files));
  return nodesOf(compileChosen(loaded, compilerFor(loaded))[0].program.plan).length;
}

describe.each(Object.entries(FORMS))('29: unions blow up, over %s', (_, files) => {
  const query = 'SELECT ?p ?e ?l { ?p a :Point ; :isPointOf ?e . ?e a :Equipment ; :hasLocation ?l . ?l a :Location }';

  it('has a plan no larger than for 30 classes', async () => {
    expect(await planSize(files(LARGE, query))).toBeLessThanOrEqual(await planSize(files(SMALL, query)));
  });

  it('gives each point once', async () => {
    const expected = upTo(938).map((i) => `e=:e${i % 355} l=:l${(i % 355) % 109} p=:p${i}`);
    expect(await answersOf(files(LARGE, query))).toEqual(expected.sort());
  });
});

describe.each(Object.entries(FORMS))('33: the usual Brick idiom needs paths over the ontology, over %s', (_, files) => {
  const query = (path: string): string => `SELECT DISTINCT ?x { ?x ${path} :Point13 }`;
  const IDIOM = 'a/rdfs:subClassOf*';

  it.each([IDIOM, 'a'])('finds the members of all subclasses by %s', async (path) => {
    const isBelow = (i: number): boolean => i === 13 || (i > 13 && isBelow(Math.floor((i - 1) / 3)));
    const expected = upTo(938)
      .filter(isBelow)
      .map((i) => `x=:p${i}`);
    expect(expected).toHaveLength(1 + 3 + 9 + 27);
    expect(await answersOf(files(LARGE, query(path)))).toEqual(expected.sort());
  });

  it('has a plan no larger than for 61 classes', async () => {
    const small = await planSize(files({ ...SMALL, Point: 41 }, query(IDIOM)));
    expect(await planSize(files(LARGE, query(IDIOM)))).toBeLessThanOrEqual(small);
  });
});
