// `ontide why` as a user runs it, and the examples of its page.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serverOf } from '../server/client.js';
import { ROOT, runOntide } from '../support/command.js';
import { EX, writeProject } from '../support/project.js';
import { readings, second, siteFiles } from './site.js';

const PAGE = readFileSync(join(ROOT, 'docs/why.md'), 'utf8');
const blocks = (language) =>
  Array.from(PAGE.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm')), (match) => match[1]);

const cwd = writeProject(
  siteFiles('SELECT ?s ?v ON { WINDOW :w { ?o :by ?s ; :reads ?v } }', { files: { 'other.csv': readings('s2:31@3') } }),
);

test.each(blocks('console'))('%s', async (block) => {
  const [command, ...output] = block.split('\n');
  const { status, stdout } = await runOntide(command.split(' ').slice(2), { cwd: ROOT });
  expect([status, stdout]).toEqual([0, output.join('\n')]);
});

test("the page's request finds its answer", async () => {
  const url = await serverOf(join(ROOT, 'examples/plant'));
  const [head, body] = blocks('http')[0].split('\n\n');
  const reply = await fetch(url + head.split(/\s/)[1], { method: 'POST', body });
  expect(await reply.json()).toMatchObject({ holds: true, count: 1 });
});

test.each([
  [['s=:s2'], 3],
  [['.', 'q', '--time', second(10), '--answer', `s=<${EX}s2>`, '?v=31'], 3],
  [['--query', 'q', JSON.stringify({ s: { type: 'uri', value: `${EX}s2` } })], 3],
  [['q', second(10), 's=s2'], 3],
  [['--instant', second(10), 's=s2'], 3],
  [['--source', 'readings=other.csv'], 2],
])('it takes %j', async (args, line) => {
  const { status, stdout } = await runOntide(['why', ...args, '--format', 'json'], { cwd });
  expect([status, JSON.parse(stdout)]).toMatchObject([
    0,
    { time: second(10), count: 1, answers: [{ rows: [{ line }] }] },
  ]);
});

test.each([
  [['room=:hall'], 2, /no variable room/],
  [['--at', 'noon'], 2, /not a time/],
  [['--at', second(10), second(20)], 2, /takes one time/],
  [['--answer', 'hall'], 2, /VAR=TERM/],
  [[join(ROOT, 'examples/plant')], 2, /Choose one with --query/],
  [['--query', 'r'], 1, /unknown query r/],
])('it refuses %j', async (args, status, message) => {
  expect(await runOntide(['why', ...args], { cwd })).toEqual({
    status,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});
