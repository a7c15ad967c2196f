import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readSink } from '../../../src/flink/answers/access.js';
import { Assembler } from '../../../src/flink/answers/assembler.js';
import { lookInFolder } from '../../../src/flink/answers/folder.js';
import { gather, type Stretch } from '../../../src/flink/answers/gather.js';
import { ALL, commitsOf, expected, FINISHED, folderOf, forSeeds, given, randomInstants } from './support.js';
import { randomWanted, recordsOf, shuffled, stepwise, type Written } from './support.js';

function placed(record: Written) {
  const place = { origin: { name: 'sink' }, at: 0 };
  return 'cells' in record ? { ...record, ...place } : { ...record, ...place, previous: record.previous ?? -Infinity };
}

describe('the assembler', () => {
  it('gives an instant just when it and all before it have all their records, and then holds nothing of it', () =>
    forSeeds(200, async (dice) => {
      const instants = randomInstants(dice);
      const left = shuffled(dice, recordsOf(instants));
      const assembler = new Assembler(ALL);
      const all: string[] = [];
      while (left.length > 0) {
        assembler.add(placed(left.pop()!));
        const whole = instants.filter(({ instant }) => left.every((record) => record.instant > instant));
        expect(await given(assembler.complete() as never, all)).toEqual(expected(whole, ALL));
      }
      expect(assembler.weight).toBe(0);
    }));

  it('names a record that is lost or repeated, and gives no wrong instant for a lost one', () =>
    forSeeds(100, async (dice) => {
      const instants = [...randomInstants(dice), { instant: 100, rows: [] }];
      const records = recordsOf(instants);
      const odd = dice.pick(records.slice(0, -1));
      const read = (some: Written[], all: string[]) => {
        const found = [{ lane: '', stretch: async () => ({ records: shuffled(dice, some).map(placed) }) }];
        return given(
          gather(async () => found.splice(0), ALL, FINISHED),
          all,
        );
      };
      const all: string[] = [];
      await expect(
        read(
          records.filter((record) => record !== odd),
          all,
        ),
      ).rejects.toThrow(/is missing|has only/);
      expect(all).toEqual(
        expected(
          instants.filter(({ instant }) => instant < odd.instant),
          ALL,
        ),
      );
      await expect(read([...records, odd], [])).rejects.toThrow(/two marks|more rows than/);
    }));

  it('reads lanes that are in order abreast and once, however long they are', async () => {
    let [reads, count] = [0, 0];
    const lane =
      (isMarks: boolean, instant: number): Stretch =>
      async () => {
        reads++;
        const record = isMarks
          ? { instant, size: 2, previous: instant ? instant - 1 : null }
          : { instant, cells: ['a', 'b'] };
        return { records: [placed(record)], rest: lane(isMarks, instant + 1) };
      };
    const found = [false, false, true].map((isMarks, i) => ({ lane: `${i}`, stretch: lane(isMarks, 0) }));
    for await (const { instant } of gather(async () => found.splice(0), { ...ALL, last: 1999 }, FINISHED)) {
      expect([instant, reads]).toEqual([count++, 3 * count]);
    }
    expect(count).toBe(2000);
  });
});

describe('a folder of answers', () => {
  it('gives the wanted instants, whatever the order of records and commits, the blocks and the memory', () =>
    forSeeds(40, async (dice) => {
      const [instants, wanted, sink] = [randomInstants(dice), randomWanted(dice), folderOf()];
      const records = dice.chance(0.5) ? shuffled(dice, recordsOf(instants)) : recordsOf(instants);
      const commits = shuffled(dice, commitsOf(dice, sink, records));
      for (const commit of commits.splice(0, dice.between(0, 2 * commits.length))) commit();
      const following = { ...stepwise(commits), limits: { pauseMs: 0, bytes: dice.pick([1, 600, 1e6]) } };
      const look = lookInFolder(sink, wanted.after, dice.pick([7, 50, 1000]));
      expect(await given(gather(look, wanted, following))).toEqual(expected(instants, wanted));
    }));

  it('is followed without a list of its files, and its past is not read', async () => {
    const marks = Array.from({ length: 200 }, (_, i) => [
      `marks/part-u-0-${i}`,
      i < 50 ? 'damaged' : `${i},0,${i - 1}\n`,
    ]);
    const sink = folderOf(Object.fromEntries(marks));
    expect(await given(readSink(sink, { ...ALL, after: 197, last: 199 }, {}))).toEqual(['198: ', '199: ']);
    const look = lookInFolder(sink, 197);
    expect((await look(true)).map(({ isOld }) => isOld)).toEqual([true, undefined]);
    for (const number of [200, 205]) writeFileSync(join(sink.path, `marks/part-u-0-${number}`), `${number},0,*\n`);
    const instantsIn = async (isThorough: boolean) =>
      Promise.all((await look(isThorough)).map(async ({ stretch }) => (await stretch()).records[0].instant));
    expect([await instantsIn(false), await instantsIn(true), await instantsIn(true)]).toEqual([[200], [205], []]);
  });

  it.each([
    ['1,a,b\n1,"a\nb",c\n1,a\n', 4, /has 1 cells/],
    ['1,a,b\n1,"a', 2, /has no end/],
    ['1,a"b",c\n', 1, /stray quote/],
    ['1,a,b\nx,a,b\n', 2, /no instant/],
    [Buffer.from('1,a,b\n1,\xff,b\n', 'latin1'), 2, /not UTF-8/],
  ])('names the line of a damaged record: %j', async (text, line, message) => {
    const sink = folderOf({ 'rows/part-u-0-0': text });
    const location = { file: join(sink.path, 'rows/part-u-0-0'), line };
    const fault = { message: expect.stringMatching(message), location };
    await expect(given(readSink(sink, ALL, FINISHED))).rejects.toMatchObject(fault);
  });

  it('waits only so long for rows that a mark has promised, and stops when told', async () => {
    const sink = folderOf({ 'marks/part-u-0-0': '1,1,*\n' });
    const limits = { pauseMs: 1, patienceMs: 0 };
    await expect(given(readSink(sink, ALL, { limits }))).rejects.toThrow(/only 0 of its 1 rows/);
    const stop = new AbortController();
    const isFinished = () => (stop.abort(new Error('enough')), false);
    await expect(given(readSink(sink, ALL, { signal: stop.signal, isFinished }))).rejects.toThrow('enough');
  });
});
