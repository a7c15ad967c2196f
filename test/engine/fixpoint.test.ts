// The fixpoint operator, under random rules and changes, against applying the rules from scratch.

import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Fixpoint } from '../../src/engine/operators/fixpoint.js';
import { FactSet } from '../../src/engine/rules/fact-set.js';
import { termConstant, variable } from '../../src/plan/expr.js';
import type { TriplePattern } from '../../src/plan/plan.js';
import { batchOf, rowsOf } from '../../src/values/batch.js';
import type { Term } from '../../src/values/term.js';

/** Atoms and rows are words with spaces between: `?x` is a variable, `<a` an IRI and `"v` a literal. */
type Rule = readonly [body: readonly string[], heads: readonly string[]];

function patternOf(atom: string): TriplePattern {
  const slot = (word: string) => (word[0] === '?' ? variable(word) : termConstant(word as Term));
  const [subject, predicate, object] = atom.split(' ').map(slot);
  return { subject, predicate, object };
}

/** Rows are a triple and its partition. */
function running(rules: readonly Rule[]) {
  const output = new Set<string>();
  const faults: string[] = [];
  const planned = rules.map(([body, heads]) => ({ body: body.map(patternOf), heads: heads.map(patternOf) }));
  const operator = new Fixpoint([0, 1, 2, 3], planned, (change) => {
    for (const row of rowsOf(change).map((cells) => cells.join(' '))) {
      if (output.has(row) === change.sign > 0) faults.push(`${change.sign} ${row}`);
      output[change.sign > 0 ? 'add' : 'delete'](row);
    }
  });
  const push = (sign: 1 | -1, rows: readonly string[]): void => {
    const cells = rows.map((row) => row.split(' '));
    operator.push({ ...batchOf(cells, 4), sign });
  };
  const close = (): string[] => {
    operator.close();
    expect(faults, 'it adds only what is new, and retracts only what it gave').toEqual([]);
    return [...output].sort();
  };
  return { push, close };
}

function naive(rules: readonly Rule[], stated: readonly string[]): string[] {
  const facts = new Set(stated);
  for (let before = -1; facts.size > before;) {
    before = facts.size;
    const rows = [...facts].map((row) => row.split(' '));
    for (const [body, heads] of rules) {
      let matches: Record<string, string>[] = [{}];
      for (const words of body.map((atom) => `${atom} ?graph`.split(' '))) {
        matches = matches.flatMap((match) =>
          rows.flatMap((row) => {
            const next = { ...match };
            return words.every((word, i) => (word[0] === '?' ? (next[word] ??= row[i]) : word) === row[i])
              ? [next]
              : [];
          }),
        );
      }
      const given = matches.flatMap((match) =>
        heads.map((head) => `${head} ?graph`.replace(/\?\w+/g, (v) => match[v])),
      );
      for (const row of given) if (row[0] !== '"') facts.add(row);
    }
  }
  return [...facts].sort();
}

const words = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((each) => each.join(' '));
const predicate = fc.constantFrom('<p', '<p', '<q', '<r');
const slot = fc.constantFrom('?x', '?x', '?y', '?y', '?z', '?z', '<a', '<b', '"v');
const atoms = (maxLength: number) => fc.array(words(slot, predicate, slot), { minLength: 1, maxLength });
const anyRule = fc
  .tuple(atoms(4), atoms(2))
  .map(([body, heads]): Rule => [
    body,
    heads.map((h) => h.replace(/\?\w/g, (v) => (body.join().includes(v) ? v : '<a'))),
  ]);
const usualRule = fc.tuple(predicate, predicate, fc.nat(4)).map(([p, q, kind]): Rule => {
  const rules: Rule[] = [
    [[`?x ${p} ?y`, `?y ${p} ?z`], [`?x ${p} ?z`]],
    [
      [`?y ${p} ?z`, `?x ${p} ?y`],
      [`?x ${p} ?z`, `?z ${q} ?x`],
    ],
    [[`?x ${p} ?y`], [`?y ${q} ?x`]],
    [[`?x ${p} ?y`], [`?x ${q} ?y`]],
    [[`?x ${p} ?y`, `?y ${q} ?z`], [`?x ${p} ?z`]],
  ];
  return rules[kind];
});
const NODES = ['<a', '<b', '<c', '<d', '<e'];
const row = words(
  fc.constantFrom(...NODES),
  predicate,
  fc.constantFrom(...NODES, '"v'),
  fc.constantFrom('1', '1', '1', '2'),
);
/** A row to add, or the place of one to retract. */
const instants = fc.array(
  fc.array(fc.oneof({ arbitrary: row, weight: 3 }, { arbitrary: fc.nat(), weight: 2 }), { maxLength: 6 }),
  { minLength: 4, maxLength: 14 },
);

test('the facts are those that the rules give from scratch', () => {
  const rules = fc.array(fc.oneof(anyRule, usualRule), { minLength: 1, maxLength: 4 });
  const property = fc.property(rules, instants, (given, script) => {
    const { push, close } = running(given);
    const bag: string[] = [];
    for (const changes of script) {
      for (const change of changes) {
        if (typeof change === 'number') push(-1, bag.splice(change % (bag.length || 1), 1));
        else push(1, bag.slice(bag.push(change) - 1));
      }
      expect(close()).toEqual(naive(given, bag));
    }
    push(-1, bag);
    expect(close()).toEqual([]);
  });
  fc.assert(property, { seed: Number(process.env.LAW_SEED ?? 1), numRuns: Number(process.env.LAW_RUNS ?? 400) });
}, 120_000);

test('facts in a circle do not hold each other up', () => {
  const { push, close } = running([[['?x <type <C', '?x <next ?y'], ['?y <type <C']]]);
  push(1, ['<a <next <b 1', '<b <next <a 1', '<a <type <C 1']);
  expect(close()).toContain('<b <type <C 1');
  push(-1, ['<a <type <C 1']);
  expect(close()).toEqual(['<a <next <b 1', '<b <next <a 1']);
});

const transitive = (p: string): Rule => [[`?x ${p} ?y`, `?y ${p} ?z`], [`?x ${p} ?z`]];
const inverse = (p: string, q: string): Rule => [[`?x ${p} ?y`], [`?y ${q} ?x`]];

test.each<[string, Rule[]]>([
  ['alone', [transitive('<p')]],
  ['with an inverse', [transitive('<p'), inverse('<p', '<q'), inverse('<q', '<p')]],
  ['with a transitive inverse', [transitive('<p'), transitive('<q'), inverse('<p', '<q'), inverse('<q', '<p')]],
  ['and symmetric', [transitive('<p'), inverse('<p', '<p')]],
])('on a chain, a property that is transitive %s costs a few look-ups for each fact', (_, rules) => {
  const { push, close } = running(rules);
  const chain = Array.from({ length: 80 }, (_, i) => `<${i} <p <${i + 1} 1`);
  const find = vi.spyOn(FactSet.prototype, 'find');
  push(1, chain);
  const facts = close().length;
  const lookups = find.mock.calls.length;
  find.mockRestore();
  expect(facts).toBeGreaterThanOrEqual((80 * 81) / 2);
  expect(lookups).toBeLessThan(10 * facts);
});
