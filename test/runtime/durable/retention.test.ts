import { expect, it, vi } from 'vitest';
import { Retention } from '../../../src/runtime/durable/retention.js';

it('remembers what it dropped of a query only while that is registered', async () => {
  const entry = { query: { name: 'q' }, shared: { ledger: { standing: { progress: 1000 } } } };
  const queries = { registered: [entry], dropAnswersBefore: vi.fn() };
  const graph = { sourcesOf: () => [{ definition: { retain: 100 } }], readersOf: () => [] };
  const context = { intakes: [], queries, network: { graph }, log: { neededFrom: () => Infinity } };
  const retention = new Retention(context as never);
  const drops = [];
  for (queries.registered of [[entry], [entry], [], [entry]]) {
    await retention.sweep();
    drops.push(queries.dropAnswersBefore.mock.calls.length);
  }
  expect(drops).toEqual([1, 1, 1, 2]);
});
