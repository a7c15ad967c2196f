// The stream against a check from scratch at every second, on random ontologies, data and rows.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { violationsOf } from './support.js';

type Fact = readonly [string, string, string];

const RANGE = 3;
const thing = fc.constantFrom('x', 'y', 'z');
const someClass = fc.constantFrom('A', 'B', 'C');
const property = fc.constantFrom('p', 'q');
const fact: fc.Arbitrary<Fact> = fc.oneof(
  fc.tuple(thing, fc.constant('a'), someClass),
  fc.tuple(thing, property, thing),
);

const axiom: fc.Arbitrary<Fact> = fc.oneof(
  fc.tuple(someClass, fc.constant('rdfs:subClassOf'), someClass),
  fc.tuple(property, fc.constantFrom('rdfs:domain', 'rdfs:range'), someClass),
  fc.tuple(property, fc.constantFrom('rdfs:subPropertyOf', 'owl:inverseOf'), property),
);

const CONSTRAINTS: Readonly<
  Record<string, (has: (...fact: Fact) => boolean, x: string, y: string, z: string) => string | false>
> = {
  '[] a owl:AllDisjointClasses ; owl:members (:A :B :C) .': (has, x, y, z) => {
    const [first, second] = [y, z].map((name) => 'ABC'['xyz'.indexOf(name)]);
    const isBroken = y < z && has(x, 'a', first) && has(x, 'a', second);
    return isBroken && `disjoint classes: ${x} a ${first} . ${x} a ${second} .`;
  },
  ':p owl:propertyDisjointWith :q .': (has, x, y) =>
    has(x, 'p', y) && has(x, 'q', y) && `disjoint properties: ${x} p ${y} . ${x} q ${y} .`,
  ':p a owl:FunctionalProperty .': (has, x, y, z) =>
    y < z && has(x, 'p', y) && has(x, 'p', z) && `functional: ${x} p ${y} . ${x} p ${z} .`,
  ':q a owl:InverseFunctionalProperty .': (has, x, y, z) =>
    y < z && has(y, 'q', x) && has(z, 'q', x) && `inverse functional: ${y} q ${x} . ${z} q ${x} .`,
  ':p a owl:AsymmetricProperty .': (has, x, y) =>
    x <= y && has(x, 'p', y) && has(y, 'p', x) && `asymmetric: ${x} p ${y} .${x === y ? '' : ` ${y} p ${x} .`}`,
  ':q a owl:IrreflexiveProperty .': (has, x) => has(x, 'q', x) && `irreflexive: ${x} q ${x} .`,
};

function consequences([x, p, y]: Fact, [sub, how, sup]: Fact): Fact[] {
  if (how === 'rdfs:subClassOf') return p === 'a' && y === sub ? [[x, 'a', sup]] : [];
  if (how === 'owl:inverseOf') return p === sub ? [[y, sup, x]] : p === sup ? [[y, sub, x]] : [];
  if (p !== sub) return [];
  return [how === 'rdfs:subPropertyOf' ? [x, sup, y] : [how === 'rdfs:domain' ? x : y, 'a', sup]];
}

function broken(facts: readonly Fact[], axioms: readonly Fact[], constraints: readonly string[]): Set<string> {
  const graph = new Map(facts.map((each) => [each.join(), each]));
  for (const known of graph.values()) {
    for (const found of axioms.flatMap((each) => consequences(known, each))) graph.set(found.join(), found);
  }
  const has = (...wanted: Fact): boolean => graph.has(wanted.join());
  const triples = [...'xyz'].flatMap((x) => [...'xyz'].flatMap((y) => [...'xyz'].map((z) => [x, y, z] as const)));
  return new Set(constraints.flatMap((text) => triples.flatMap((names) => CONSTRAINTS[text](has, ...names) || [])));
}

function turtle(facts: readonly Fact[]): string {
  const spell = (name: string): string => (name === 'a' || name.includes(':') ? name : `:${name}`);
  return facts.map((each) => `${each.map(spell).join(' ')} .`).join('\n');
}

test('each violation comes when it arises', async () => {
  const scenario = fc.record({
    axioms: fc.array(axiom, { maxLength: 3 }),
    constraints: fc.subarray(Object.keys(CONSTRAINTS), { minLength: 1 }),
    data: fc.array(fact, { maxLength: 4 }),
    rows: fc.array(fc.tuple(fc.integer({ min: 1, max: 12 }), fact), { minLength: 1, maxLength: 12, size: 'max' }),
  });
  const agrees = fc.asyncProperty(scenario, async ({ axioms, constraints, data, rows }) => {
    let before = broken(data, axioms, constraints);
    const expected = [...before].map((line) => `static ${line}`);
    for (let now = 1; now <= 12; now++) {
      const held = rows.filter(([time]) => time > now - RANGE && time <= now).map(([, each]) => each);
      const after = broken([...data, ...held], axioms, constraints);
      for (const line of after) if (!before.has(line)) expected.push(`${now} ${line}`);
      before = after;
    }
    const lines = await violationsOf({
      ontology: [turtle(axioms), ...constraints].join('\n'),
      data: turtle(data),
      rows: rows.map((row) => row.flat().join(' ')),
      window: `RANGE PT${RANGE}S STEP PT1S`,
    });
    expect(lines.sort()).toEqual(expected.sort());
  });
  await fc.assert(agrees, { seed: 4, numRuns: 60 });
});
