import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { Ontide } from '../../src/index.js';
import { pack, unpack } from '../../src/runtime/durable/archive.js';
import { liveProject, readings, second, windowed } from '../runtime/live-project.js';
import { post } from '../server/client.js';
import { runOntide, startOntide, startProgram } from '../support/command.js';
import { writeProject } from '../support/project.js';

const TOTAL = windowed('(COUNT(*) AS ?n)', 'RANGE P1D STEP P1D');

async function serve(folder: string, ...args: string[]) {
  const server = startOntide(['serve', folder, '--port', '0', ...args]);
  onTestFinished(() => server.stop('SIGKILL').then(() => undefined));
  return { server, url: (await server.printed(/http:\S+(?=\n)/))[0] };
}

async function rowsIn(folder: string, dataDir: string): Promise<number> {
  const ontide = await Ontide.open(folder, { dataDir });
  try {
    await ontide.watermark('a', second(86_400));
    for await (const { bindings } of await ontide.subscribe({ query: 'q', after: second(0) }))
      return Number(bindings[0].n.value);
    return NaN;
  } finally {
    await ontide.close();
  }
}

test('a backup under load has every push that was answered before it, each whole', async () => {
  const folder = liveProject(TOTAL);
  const at = (name: string): string => join(folder, name);
  const { server, url } = await serve(folder, '--data-dir', at('data'));
  let [pushes, isOver] = [0, false];
  const push = async (): Promise<void> => {
    const rows = readings(Array.from({ length: 100 }, () => `1@${pushes + 1}`).join(' '));
    expect(await (await post(`${url}/streams/a`, 'application/json', JSON.stringify(rows))).json()).toMatchObject({
      accepted: 100,
    });
    pushes++;
  };
  while (pushes < 5) await push();
  const load = (async () => {
    while (!isOver) await push();
  })();
  expect(await runOntide(['backup', at('copies/one'), '--url', url])).toMatchObject({ status: 0 });
  const before = pushes;
  writeFileSync(at('two.tar'), Buffer.from(await (await fetch(`${url}/backup`)).arrayBuffer()));
  isOver = true;
  await load;
  mkdirSync(at('two'));
  expect(await startProgram('tar', ['-xf', at('two.tar'), '-C', at('two')]).ended).toMatchObject({
    status: 0,
    stderr: '',
  });
  expect(await runOntide(['backup', at('two'), '--url', url])).toMatchObject({ status: 1, stderr: /not empty/ });
  expect(await server.stop('SIGINT')).toMatchObject({ status: 0, stderr: expect.not.stringMatching(/warn|error/) });

  const [one, two, all] = await Promise.all(['copies/one', 'two', 'data'].map((name) => rowsIn(folder, at(name))));
  expect([one % 100, two % 100, all]).toEqual([0, 0, pushes * 100]);
  expect(one).toBeGreaterThanOrEqual(500);
  expect(two).toBeGreaterThanOrEqual(before * 100);
});

test('a server with no data folder says so once, and has no backup', async () => {
  const folder = liveProject(TOTAL);
  const { server, url } = await serve(folder);
  const { status, stderr } = await runOntide(['backup', join(folder, 'copy'), '--url', url]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/nothing is stored.*--data-dir/s)]);
  expect(readdirSync(folder).filter((name) => name.startsWith('copy'))).toEqual([]);
  expect((await server.stop()).stderr.match(/Nothing is stored/g)).toHaveLength(1);
});

test('an archive is read in pieces of any size, and refused if it is cut short or names a path', async () => {
  const archive = await buffer(pack(writeProject({ a: 'x'.repeat(512), b: '', cccc: 'y'.repeat(700) })));
  const inPieces = (bytes: Buffer, size: number): Readable =>
    Readable.from(
      Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) => bytes.subarray(at * size, (at + 1) * size)),
    );
  for (const size of [7, 512, 10_000]) expect(await unpack(inPieces(archive, size), writeProject({}))).toBe(1212);
  await expect(unpack(inPieces(archive.subarray(0, 2500), 100), writeProject({}))).rejects.toThrow('broke off');

  const folder = writeProject({ 'inner/keep': '' });
  archive.write('../c', archive.indexOf('cccc'));
  await expect(unpack(inPieces(archive, 100), join(folder, 'inner'))).rejects.toThrow('not a backup');
  expect(existsSync(join(folder, 'c'))).toBe(false);
});
