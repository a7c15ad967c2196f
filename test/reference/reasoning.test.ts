// The reference's reasoning is itself checked against answers worked out from the rules.

import { describe, expect, it } from 'vitest';
import { datasetOf } from './dataset.js';
import { select } from './plain-sparql.js';
import type { Axiom, ClassExpression, Pattern, Select, Triple, World } from './scenario.js';
import { LITERAL, SAME_AS, THING, TYPE } from './terms.js';

const WORDS: Record<string, string> = { a: TYPE, Thing: THING, Literal: LITERAL, sameAs: SAME_AS };
const full = (text: string): string => WORDS[text] ?? text.replace(/(?<![?:\w])[a-zA-Z]\w*/g, '<urn:$&>');

/** Like `x p y, y a A`. */
const triplesOf = (text: string): Triple[] => text.split(', ').map((triple) => triple.split(' ').map(full) as never);
const bgp = (text: string): Pattern => ({ kind: 'triples', triples: triplesOf(text) });

const classOf = (it: ClassExpression): ClassExpression => (typeof it === 'string' ? full(it) : it);
const sub = (left: ClassExpression, right: ClassExpression): Axiom => ({
  kind: 'subClassOf',
  left: classOf(left),
  right: classOf(right),
});
const some = (role: string, filler: ClassExpression = 'Thing'): ClassExpression => ({
  kind: 'some',
  role: full(role),
  filler: classOf(filler),
});
const and = (...parts: ClassExpression[]): ClassExpression => ({ kind: 'and', parts: parts.map(classOf) });
const value = (role: string, term: string): ClassExpression => ({ kind: 'value', role: full(role), value: full(term) });
const is = (kind: 'Symmetric' | 'Transitive' | 'Reflexive'): Axiom => ({ kind, property: full('p') });

function query(variables: string, ...where: (Pattern | string)[]): Select {
  const columns = variables
    .split(' ')
    .map((it) => (it.startsWith('?') ? { variable: it } : { variable: '?n', expression: it.replace('-', ' ') }));
  const patterns = where.map((it) => (typeof it === 'string' ? bgp(it) : it));
  return { kind: 'select', columns, where: patterns, groupBy: variables.startsWith('?') ? undefined : [] };
}

function answer(axioms: Axiom[], data: string, form: Select, more: Partial<World> = {}): string {
  const world = { sources: [], maps: [], graphs: [], axioms, data: triplesOf(data), ...more };
  const solutions = select(datasetOf(world, { operator: 'RSTREAM', windows: [] }, 0, []), form);
  const rows = solutions.map((row) => form.columns.map(({ variable }) => row[variable] ?? '-').join('/'));
  return rows
    .sort()
    .join(' ')
    .replace(/\^\^<[^>]*>|<urn:|[>"]/g, '');
}

describe('the reference, where each A has a p that is a B', () => {
  const axioms = [sub('A', some('p', 'B'))];
  const union = (...arms: string[]): Pattern => ({ kind: 'union', branches: arms.map((arm) => [bgp(arm)]) });
  const unless = (text: string): Pattern => ({ kind: 'exists', sparql: 'FILTER NOT EXISTS {}', where: [bgp(text)] });

  it.each<[string, Select, string]>([
    ['keeps named matches, and counts an implied one once', query('?s', '?s p ?o'), 'x y y'],
    ['takes a blank node as an unused variable', query('?s', '?s p _:o, _:o a B'), 'x y'],
    ['shows no implied individual', query('?s ?o', '?s p ?o'), 'y/u y/w'],
    ['lets a filter use a variable', query('?s', '?s p ?o', { kind: 'filter', condition: 'BOUND(?o)' }), 'y y'],
    ['lets no filter end a pattern', query('?s', '?s p ?o', { kind: 'filter', condition: 'true' }, '?o a B'), 'x y'],
    ['joins two patterns on named things only', query('?s', '?s p ?o', union('?o a B')), ''],
    ['keeps the arms of a union apart', query('?s', union('?s p ?o, ?o a B', '?s q ?o')), 'x y'],
    ['keeps a subquery apart', query('?s', '?s p ?o, ?o a B', query('?s', '?s a ?o')), 'x y'],
    ['negates over implied matches', query('?s', '?s a A', unless('?s p ?o')), ''],
    ['closes a fork on one parent', query('?s ?t', '?s p ?o, ?t p ?o, ?o a B'), 'x/x y/y'],
    ['gives the classes of an implied individual', query('?c', 'x p ?o, ?o a ?c'), 'B'],
    ['uses no variable for COUNT(*)', query('COUNT(*)', '?s p ?o, ?o a B'), '1'],
    ['uses all for COUNT(DISTINCT *)', query('COUNT(DISTINCT-*)', '?s p ?o, ?o a B'), '0'],
    ['takes a sequence as triples', query('?s', '?s p/^p x'), 'x'],
    ['takes each alternative by itself', query('?s', '?s p|p ?o'), 'x x y y y y'],
    ['ends a repeat at named things', query('?s', '?s p+ ?o'), 'y y'],
  ])('%s', (_, form, expected) => {
    expect(answer(axioms, 'x a A, y a A, y p u, y p w', form)).toBe(expected);
  });
});

describe('the reference', () => {
  const ladder = ['AB', 'BC', 'CD', 'DE'].map(([from, to]) => sub(from, some('p', to)));

  it.each<[string, Axiom[], string, Select, string]>([
    ['follows an endless chase', [sub('A', some('p', 'A'))], 'x a A', query('?s', '?s p/p/p/p/p ?o, ?o a A'), 'x'],
    ['closes no cycle in it', [sub('A', some('p', 'A'))], 'x a A', query('COUNT(*)', '?s p/p ?s'), '0'],
    ['matches deep in the implied part', ladder, 'x a A', query('?s', '?s a A, ?o a E'), 'x'],
    [
      'gives an implied literal no class',
      [sub('A', some('v', 'Literal')), sub(some('^v'), 'B')],
      'x a A',
      query('COUNT(*)', '?s a B'),
      '0',
    ],
    ['finds the things of a graph', [], 'x a A, y p u, w v "1"', query('?s', '?s a Thing'), 'u w x y'],
    ['does not list owl:Thing', [sub('Thing', 'B')], 'x a A', query('?c', 'x a ?c'), 'A B'],
    [
      'makes implied individuals reflexive',
      [is('Reflexive'), sub('A', some('q'))],
      'x a A',
      query('?s', '?s q ?o, ?o p ?o'),
      'x',
    ],
    ['recurses', [sub(some('p', 'A'), 'A')], 'x p y, y p u, u a A', query('?s', '?s a A'), 'u x y'],
    ['joins', [sub(and('A', value('p', 'u')), value('q', 'w'))], 'x a A, x p u, y p u', query('?s', '?s q w'), 'x'],
    ['chains through implied individuals', [...ladder, is('Transitive')], 'x a A', query('?s', '?s p ?o, ?o a E'), 'x'],
    ['holds a fact under each name', [], 'x sameAs y, u sameAs y, x a A', query('?s', '?s a A'), 'u x y'],
    ['shows no name as its own', [], 'x sameAs y', query('?s ?o', '?s sameAs ?o'), 'x/y y/x'],
  ])('%s', (_, axioms, data, form, expected) => {
    expect(answer(axioms, data, form)).toBe(expected);
  });

  it('can keep inference among named individuals', () => {
    const axioms = [sub('A', some('p', 'B')), sub(some('p', 'B'), 'C')];
    const members = (infersAmongNamed: boolean): string =>
      answer(axioms, 'x a A, y p u, u a B', query('?s', '?s a C'), { infersAmongNamed });
    expect([members(true), members(false)]).toEqual(['y', 'x y']);
  });
});
