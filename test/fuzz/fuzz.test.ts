// A short run of the fuzzer over its own seeds, which gives the same inputs each time. `npm run fuzz` goes on for longer.

import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { writeProject } from '../support/project.js';
import { Campaign, describeFailure, shrink } from './campaign.js';
import { inputOf, ownSeeds, TARGET_NAMES } from './corpus.js';
import { Sandbox } from './sandbox.js';

const RUNS = 12;

const sandbox = new Sandbox(10);
afterAll(() => sandbox.close());

describe.each(TARGET_NAMES)('%s', (target) => {
  it('gives a result or an error with its place, however a seed is changed', async () => {
    const seeds = ownSeeds(target);
    // Or else nothing behind the parser would be tried.
    expect(await sandbox.run({ ...seeds[0], target })).toMatchObject({ isRefused: false });
    const campaign = new Campaign(target, seeds, 'short', false);
    while (campaign.runs < RUNS) {
      const { input, failure } = await campaign.step(sandbox);
      if (failure) expect.fail(describeFailure(await shrink(sandbox, input, failure, 20)));
    }
  });
});

it('refuses a replication message that ends too soon, wherever that is', async () => {
  // The others end with fields that are not read.
  for (const seed of ownSeeds('pgoutput').filter(({ text }) => text[0] === 'k' || 'RIT'.includes(text[25]))) {
    for (let length = 0; length < seed.text.length; length++) {
      const outcome = await sandbox.run({ ...seed, target: 'pgoutput', text: seed.text.slice(0, length) });
      expect([outcome.failure, outcome.isRefused]).toEqual([undefined, true]);
    }
  }
});

// A pattern that tried every start in the run would take minutes.
describe('a long run of one character, at each §, is read at once', () => {
  it.each([
    ['value', '§!', ' '],
    ['value', '§!', '1'],
    ['value', '§!', '['],
    ['address', 'mqtt://h/§', 'a'],
    ['address', 'mqtt://h/§', '/'],
    ['csv', 't,k,v\n1,a,1\n2,b,§x\n', ' '],
    ['trace', '§x!: k = "a"\n', '1'],
    ['nquads', '<http://e/e> <http://e/at> "1" .§', '\n'],
    ['sql', "SELECT INTERVAL '§ days'", '1'],
    ['tessla', 'in x: Events[Int]\nout x§+ 1 as y', ' '],
    ['tessla', 'in x: Events[Int]\nout f"${x}%§s" as y', '0'],
  ])('%s %j %j', async (target, text, character) => {
    const { failure } = await sandbox.run(inputOf(target, text.replace('§', character.repeat(200_000))));
    expect(failure).toBeUndefined();
  });
});

const nest = (open: string, inner: string, close: string, depth = 40) =>
  open.repeat(depth) + inner + close.repeat(depth);

it.each([
  ['a product of long decimals', 'sql', `SELECT ${'9'.repeat(50_000)} * 1.${'9'.repeat(50_000)}`, false],
  ['a quotient of long decimals', 'sql', `SELECT 1.${'3'.repeat(50_000)} / 7.${'1'.repeat(50_000)}`, false],
  ['a pattern of many subtractions', 'regex', `${'[\\w-[a]]'.repeat(10_000)}\ti`, true],
  ['a pattern of many categories', 'regex', `${'\\w'.repeat(30_000)}\ti`, true],
  ['a nest of NULLIF', 'sql', `SELECT ${nest('NULLIF(', 'id', ', 1)')} FROM Emp`, true],
  ['a nest of BETWEEN', 'sql', `SELECT ${nest('(', 'id', ' BETWEEN 1 AND 2)::int')} FROM Emp`, true],
  ['a nest of GREATEST', 'sql', `SELECT ${nest('GREATEST(', 'id', ', dept)')} FROM Emp`, true],
  ['a nest of CASE', 'sql', `SELECT ${nest('CASE ', 'id', ' WHEN 1 THEN 2 WHEN 2 THEN 3 END')} FROM Emp`, true],
  [
    'a deep answer to explain',
    'http',
    `POST /queries/classes/why\nContent-Type: application/json\n\n{"answer":"${nest('[', '', ']', 20_000)}"}`,
    true,
  ],
  [
    'a chain of joins',
    'sql',
    `SELECT DISTINCT e.id FROM Emp e ${Array.from({ length: 40 }, (_, i) => `LEFT JOIN depts d${i} ON d${i}.dept = e.dept`).join(' ')}`,
    false,
  ],
  ['a backup with one file twice', 'archive', ownSeeds('archive')[0].text.replace('b\0\0\0\0\0', 'a.json'), true],
  ['an object as a type', 'json-ld', '{"@type":[{"v":[]}]}', true],
  ['a glob of many wildcards', 'project', `queries: ["${'*'.padEnd(90_000, '?')}", "${'*?'.repeat(50)}"]`, false],
  ['a header of many cells', 'csv', `t,k,${Array.from({ length: 50_000 }, (_, i) => i)}\n`, true],
  ['a path with a zero', 'project', 'streams: { s: { from: "mqtt://127.0.0.1:1/a", tls: { ca: "\\0" } } }', true],
])('takes or refuses %s at once', async (_, target, text, isRefused) => {
  const outcome = await sandbox.run(inputOf(target, text));
  expect([outcome.failure, outcome.isRefused]).toEqual([undefined, isRefused]);
});

describe('the sandbox', () => {
  it('reads no file outside its folder', async () => {
    const outside = join(writeProject({ 'a.csv': 'k\na\n' }), 'a.csv');
    const run = (path: string) => sandbox.run(inputOf('project', `tables: { a: ${JSON.stringify(path)} }`));
    expect(await run('names.csv')).toMatchObject({ isRefused: false });
    expect(await run(outside)).toMatchObject({ isRefused: true });
  });

  it('opens no connection', async () => {
    let connections = 0;
    const server = createServer((socket) => (connections++, socket.destroy()));
    onTestFinished(() => void server.close());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `postgres://u@127.0.0.1:${(server.address() as AddressInfo).port}/d`;
    const { way } = await sandbox.run(inputOf('project', `tables: { a: "${url}" }`));
    expect([way, connections]).toEqual([expect.stringContaining('cannot reach'), 0]);
  });
});
