// A store under crashes, a full disk, rivals and time.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openStore } from '../../src/store/open.js';
import type { Store, Write } from '../../src/store/store.js';
import { startProgram } from '../support/command.js';
import type { Started } from '../support/command.js';
import { lacks } from '../support/servers.js';
import { newFolder, streamOf } from '../support/store.js';

const WRITER = join(import.meta.dirname, 'writer.mjs');

function startWriter(folder: string, size: number, depth: number, wrapper: string[] = []): Started {
  const [program, ...args] = [...wrapper, process.execPath, WRITER, folder, String(size), String(depth)];
  return startProgram(program, args);
}

const lastMade = (output: string): number => Number([...output.matchAll(/made (\d+)\n/g)].at(-1)?.[1] ?? 0);

/** How many of the writer's commits a folder holds. Each must be there whole, with none missing. */
async function commitsIn(folder: string, size: number): Promise<number> {
  const store = await openStore(folder);
  const count = Number(Buffer.from((await store.records('n')).get('n') ?? '0').toString());
  let [rows, answers, misplaced] = [0, 0, 0];
  for await (const { times } of store.rows('s', { from: -Infinity, to: Infinity })) {
    for (const time of times) if (time !== Math.floor(rows++ / size)) misplaced++;
  }
  for await (const { time } of store.answers('q', -Infinity)) if (time !== answers++) misplaced++;
  await store.close();
  expect({ rows, answers, misplaced }).toEqual({ rows: count * size, answers: count, misplaced: 0 });
  return count;
}

function sizeOf(folder: string): number {
  return readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
}

function commitAt(store: Store, time: number, size: number, ...more: Write[]): Promise<void> {
  const rows = { size, times: new Float64Array(size).fill(time), vectors: [new Float64Array(size).map(Math.random)] };
  return store.commit([
    { kind: 'rows', stream: 's', rows, isLate: false },
    { kind: 'answer', query: 'q', answer: { time, version: 1, body: new Uint8Array(3) } },
    { kind: 'record', key: 'n', value: Buffer.from(String(time + 1)) },
    ...more,
  ]);
}

async function newStore(folder: string): Promise<Store> {
  const store = await openStore(folder);
  await store.declare(streamOf('s', { v: 'double' }));
  return store;
}

describe('a commit', () => {
  it('outlasts SIGKILL once it is acknowledged, and is never half made', async () => {
    const folder = newFolder();
    let count = 0;
    for (const more of [1, 7, 34, 12]) {
      const writer = startWriter(folder, 20_000, 3);
      await writer.printed(new RegExp(`made ${count + more}\n`));
      const { stdout } = await writer.stop('SIGKILL');
      count = await commitsIn(folder, 20_000);
      expect(count).toBeGreaterThanOrEqual(lastMade(stdout));
    }
  });

  it.skipIf(lacks('prlimit'))('is refused on a full disk, and made again once there is room', async () => {
    // The first limit stops the log, and the second only a checkpoint at first.
    for (const [limit, before] of [
      [3e6, 0],
      [18e6, 130],
    ]) {
      const folder = newFolder();
      const store = await newStore(folder);
      for (let time = 0; time < before; time++) await commitAt(store, time, 20_000);
      await store.close();
      const writer = startWriter(folder, 20_000, 2, ['prlimit', `--fsize=${limit}:unlimited`]);
      const [, at, stored] = await writer.printed(
        /refused at (\d+), with (\d+) stored: StoreFullError: .*the disk is full/,
      );
      expect(stored).toBe(at);
      const pid = /process (\d+)/.exec(await openStore(folder).then(String, String))?.[1];
      execFileSync('prlimit', ['--pid', String(pid), '--fsize=unlimited']);
      const { index } = await writer.printed(new RegExp(`made ${Number(at) + 10}\n`));
      const { stdout } = await writer.stop(before > 0 ? 'SIGTERM' : 'SIGKILL');
      expect(stdout.slice(index)).not.toContain('refused');
      expect(await commitsIn(folder, 20_000)).toBeGreaterThanOrEqual(lastMade(stdout));
    }
  });
});

describe('a backup', () => {
  it('has all that was committed before it, while writes go on', async () => {
    const [folder, copy] = [newFolder(), newFolder()];
    const store = await newStore(folder);
    let time = 0;
    while (time < 50) await commitAt(store, time++, 20_000);
    void commitAt(store, time++, 20_000);
    let isDone = false;
    const backup = store.backup(copy).finally(() => (isDone = true));
    while (!isDone) await commitAt(store, time++, 20_000);
    await backup;
    await expect(store.backup(copy)).rejects.toThrow(/is not empty/);
    expect((await startWriter(folder, 1, 1).ended).stderr).toMatch(/in use by another server/);
    await store.close();
    expect(await commitsIn(copy, 20_000)).toBeGreaterThanOrEqual(51);
    const restored = await openStore(copy);
    expect(restored.identity).toBe(store.identity);
    await restored.close();
  });
});

describe('space', () => {
  it('is used again once rows are dropped', async () => {
    const folder = newFolder();
    const sizes: number[] = [];
    for (let round = 0, time = 0; round < 4; round++) {
      const store = await newStore(folder);
      for (let i = 0; i < 50; i++, time++)
        await commitAt(store, time, 20_000, { kind: 'dropRows', stream: 's', before: time - 5 });
      await store.close();
      sizes.push(sizeOf(folder));
    }
    // Each round writes 8 MB that cannot be compressed.
    expect(Math.max(...sizes)).toBeLessThan(8e6);
  });

  it('is not taken up by records that were overwritten', async () => {
    const folder = newFolder();
    const store = await newStore(folder);
    for (let time = 0; time < 300; time++) {
      const value = new Uint8Array(new Float64Array(12_500).map(Math.random).buffer);
      await commitAt(store, time, 1, { kind: 'record', key: 'state', value });
    }
    expect(sizeOf(folder)).toBeLessThan(8e6);
    await store.close();
  });
});

describe('a folder is refused', () => {
  const contents = (folder: string) =>
    readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'base64')]);

  it('while this process or another has it open', async () => {
    const folder = newFolder();
    const store = await openStore(folder);
    await expect(openStore(`${folder}/../data`)).rejects.toThrow(/in use by another server/);
    await store.close();
    await expect(store.commit([])).rejects.toThrow('the store is closed');
    const writer = startWriter(folder, 1, 1);
    await writer.printed(/made/);
    await expect(openStore(folder)).rejects.toThrow(/in use by another server \(process \d+\)/);
    expect(lastMade((await writer.stop()).stdout)).toBe(await commitsIn(folder, 1));
  });

  it('untouched, if it has another tick, a newer format, or no database', async () => {
    const folder = newFolder();
    await (await openStore(folder)).close();
    await (await openStore(folder, { tick: 1e9 })).close();
    await expect(openStore(folder, { tick: 1e6 })).rejects.toMatchObject({
      hint: expect.stringContaining('tick: PT1S'),
    });
    rmSync(join(folder, 'store.duckdb'));
    await expect(openStore(folder)).rejects.toThrow(/has lost store.duckdb/);
    writeFileSync(join(folder, 'store.duckdb'), 'something else');
    await expect(openStore(folder)).rejects.toThrow(/cannot open the store/);
    writeFileSync(join(folder, 'ontide-store.json'), '{ "format": 2 }');
    const before = contents(folder);
    await expect(openStore(folder)).rejects.toThrow(/newer format 2, and this Ontide reads format 1/);
    expect(contents(folder)).toEqual(before);
  });

  it('if it holds something else, or is a file', async () => {
    const folder = newFolder();
    mkdirSync(folder);
    writeFileSync(join(folder, 'notes.txt'), '');
    await expect(openStore(folder)).rejects.toThrow(/is not an Ontide store: it holds notes.txt/);
    await expect(openStore(join(folder, 'notes.txt'))).rejects.toThrow(/is not a folder/);
    expect(readdirSync(folder)).toEqual(['notes.txt']);
  });

  // Permissions do not bind root.
  it.skipIf(process.getuid?.() === 0)('if it is not writable', async () => {
    const folder = newFolder();
    mkdirSync(folder, { mode: 0o555 });
    await expect(openStore(folder)).rejects.toThrow(/is not writable/);
  });
});
