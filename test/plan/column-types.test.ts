// Operators read a value by its column's type, so no pass may change the type under one that reads it.

import { expect, test } from 'vitest';
import { columnsOf } from '../../src/plan/columns.js';
import { columnsIn } from '../../src/plan/expr.js';
import { exprsOf, inputsOf, nodesOf } from '../../src/plan/walk.js';
import { compile } from '../compiler/plant.js';

const PROPERTIES = [':note', ':reads', ':by'];
const FORMS = [
  (a, b) => `OPTIONAL { ?o ${a} ?x } OPTIONAL { ?o ${b} ?x }`,
  (a, b) => `OPTIONAL { ?o ${a} ?y } OPTIONAL { ?o ${b} ?z FILTER (sameTerm(?y, ?z)) } BIND (COALESCE(?z, ?y) AS ?x)`,
  (a, b) => `?o ${a} ?y OPTIONAL { ?o ${b} ?y , ?z } BIND (IF(BOUND(?z), ?z, ?y) AS ?x)`,
];

function mistyped(exprs, inputs) {
  const types = new Map(inputs.flatMap(columnsOf).map(({ name, type }) => [name, type]));
  return columnsIn(...exprs).filter(({ name, type }) => types.get(name) !== type);
}

test.each(FORMS.flatMap((form) => PROPERTIES.flatMap((a) => PROPERTIES.map((b) => form(a, b)))))('%s', (where) => {
  for (const [head, tail] of [
    ['?x', ''],
    ['?x (COUNT(*) AS ?n)', 'GROUP BY ?x'],
  ]) {
    const { plan, outputs } = compile(`SELECT ${head} ON keyed { WINDOW :w { ?o :by ?s . ${where} } } ${tail}`).program;
    const terms = outputs.map(({ expr }) => expr);
    expect(mistyped(terms, [plan])).toEqual([]);
    expect(nodesOf(plan).flatMap((node) => mistyped(exprsOf(node), inputsOf(node)))).toEqual([]);
  }
});
