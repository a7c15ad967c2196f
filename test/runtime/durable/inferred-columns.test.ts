// Columns that were inferred from a followed file keep their types across restarts.

import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Ontide } from '../../../src/index.js';
import { loadWithStore } from '../../../src/runtime/durable/stored-project.js';
import { writeProject } from '../../support/project.js';

function projectOf(file: string, text: string): string {
  return writeProject({
    'ontide.yaml': `streams:\n  a:\n    from: ${file}\n    time: { column: t, unit: s }\n`,
    [file]: text,
  });
}

async function run(folder: string): Promise<string[]> {
  const bad: string[] = [];
  const onBadRow = ({ kind, line }: { kind: string; line?: number }): number => bad.push(`${kind} ${line}`);
  await (await Ontide.open(folder, { dataDir: join(folder, 'store'), onBadRow })).close();
  return bad;
}

async function columnsAtRestart(folder: string): Promise<string[]> {
  const { project, store } = await loadWithStore(folder, join(folder, 'store'));
  await store?.close();
  return project.streams[0].source.columns.map(({ name, type }) => `${name} ${type}`);
}

describe('inferred columns under a data folder', () => {
  it.each([
    ['a.csv', 't,v\n1,1\n2,2\n', '3,2.5\n4,4\n', 'rejected 4'],
    ['a.ndjson', '{"t":1,"v":1}\n{"t":2,"v":2}\n', '{"t":3,"v":2.5}\n{"t":4,"v":4}\n', 'rejected 3'],
  ])('keep their types when the values in %s drift', async (file, first, more, report) => {
    const folder = projectOf(file, first);
    expect(await run(folder)).toEqual([]);
    appendFileSync(join(folder, file), more);
    expect(await run(folder)).toEqual([report]);
    expect(await columnsAtRestart(folder)).toEqual(['t integer', 'v integer']);
  });

  it('cost no pass over the file, and stay though they first occur far into it', async () => {
    const filler = `{"t":1,"o":null,"pad":"${'x'.repeat(100_000)}"}\n`.repeat(20);
    const folder = projectOf('a.ndjson', `${filler}{"t":2,"o":{"v":1.5}}\n`);
    await run(folder);
    // Only a pass would find this key.
    appendFileSync(join(folder, 'a.ndjson'), '{"t":3,"unseen":1}\n');
    expect(await columnsAtRestart(folder)).toEqual(['t integer', 'pad string', 'o.v double']);
  });

  it('follow a header that gains one column and loses another', async () => {
    const folder = projectOf('a.csv', 't,v,gone\n1,1.5,x\n');
    await run(folder);
    writeFileSync(join(folder, 'a.csv'), 't,v,added\n2,2,true\n');
    expect(await columnsAtRestart(folder)).toEqual(['t integer', 'v double', 'added boolean']);
  });

  it('do not hide a declared type that differs, and leave the store free after a refusal', async () => {
    const folder = projectOf('a.csv', 't,v\n1,1\n');
    const file = join(folder, 'ontide.yaml');
    const settings = readFileSync(file, 'utf8');
    await run(folder);
    writeFileSync(file, `${settings}    columns: { v: string }\n`);
    await expect(run(folder)).rejects.toThrow('column v is stored as integer, and its type is now string');
    writeFileSync(file, `${settings}    columns: { v: nonsense }\n`);
    await expect(run(folder)).rejects.toThrow('unknown type');
    writeFileSync(file, settings);
    expect(await run(folder)).toEqual([]);
  });
});
