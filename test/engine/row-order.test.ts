import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RunningQuery } from '../../src/engine/running-query.js';
import { batchOf, rowsOf } from '../../src/values/batch.js';
import { compile } from '../compiler/plant.js';

const reading = fc.record({ sensor: fc.constantFrom('s1', 's2', 's3'), value: fc.nat(9), cut: fc.boolean() });

function answers({ program }, readings, isCut) {
  const running = new RunningQuery(program);
  const given = [];
  let rows = [];
  readings.forEach((row, i) => {
    const isLast = i === readings.length - 1;
    rows.push([i * 4e6, row.sensor, row.value, 'a note']);
    if (!isLast && !isCut(row)) return;
    running.append('keyed', { ...batchOf(rows, 4), times: new Float64Array(rows.map(([time]) => time)) });
    running.advance('keyed', isLast ? Infinity : i * 4e6);
    for (let answer; (answer = running.next());) if (answer.rows.size > 0) given.push(rowsOf(answer.rows));
    rows = [];
  });
  return given;
}

test.each([
  'SELECT ?s ?v ON keyed { WINDOW :w { ?o :by ?s ; :reads ?v } }',
  'SELECT ?x ON keyed { WINDOW :w { { ?o :by ?x } UNION { ?o :reads ?x } } }',
  'SELECT ?o ?p ON keyed { WINDOW :w { ?o :reads ?v . ?p :reads ?v } }',
  'SELECT ?v (COUNT(*) AS ?n) ON keyed { WINDOW :w { { ?o :reads ?v } UNION { ?o :by ?v } } } GROUP BY ?v',
  'REGISTER DSTREAM :q AS CONSTRUCT { [] :saw ?x } ON keyed { WINDOW :w { { ?o :by ?x } UNION { ?o :reads ?x } } }',
])('batches change neither the order of rows nor the labels of blank nodes: %s', (text) => {
  const query = compile(text);
  const property = fc.property(fc.array(reading, { minLength: 20, maxLength: 30 }), (readings) => {
    const whole = answers(query, readings, () => false);
    expect(whole.length).toBeGreaterThan(0);
    expect(answers(query, readings, ({ cut }) => cut)).toEqual(whole);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});
