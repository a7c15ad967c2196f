import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BadRowReporter } from '../../../src/runtime/intake/bad-rows.js';
import { Intake } from '../../../src/runtime/intake/intake.js';
import type { Chunk } from '../../../src/sources/chunk.js';
import { batchOf, rowsOf } from '../../../src/values/batch.js';
import { UTC } from '../../../src/values/time.js';
import type { Value } from '../../../src/values/value.js';

/** A time in seconds, the rest of the key, and a number that tells the row from every other. */
type Row = readonly [time: number, key: Value, serial: number];

interface Settings {
  readonly lateness?: number;
  readonly keyed?: boolean;
  readonly stamped?: boolean;
  readonly clock?: () => number;
}

const FUTURE = 300;

function intakeWith({ lateness, keyed, stamped, clock = () => 0 }: Settings): Intake {
  const columns = [
    { name: 't', type: 'integer' },
    { name: 'k', type: 'string' },
    { name: 'n', type: 'integer' },
  ] as const;
  const source = { kind: 'stream', name: 's', columns, time: stamped ? undefined : 't' } as const;
  const shape = {
    source: { ...source, key: keyed ? ['k', stamped ? '_time' : 't'] : undefined },
    tick: 1e9,
    zone: UTC,
    header: true,
    nulls: [],
  };
  return new Intake({ ...shape, files: [], lateness, future: FUTURE }, clock, {
    countUnmapped: () => 0,
    findInvalid: () => [],
  });
}

function chunkOf(rows: readonly Row[], typed = false, watermark?: number): Chunk {
  const vectors = batchOf(rows, 3).vectors.map((vector) =>
    typed && vector.every((value) => typeof value === 'number') ? Float64Array.from(vector as number[]) : vector,
  );
  const times = Float64Array.from(rows, ([time]) => time);
  return { rows: { size: rows.length, vectors, times }, lines: times.map((_, at) => at + 1), rejected: [], watermark };
}

function released(intake: Intake): number[] {
  return intake.release().flatMap((batch) => rowsOf(batch).map((row) => row[2] as number));
}

function at(...times: number[]): Row[] {
  return times.map((time, serial) => [time, 'a', serial]);
}

/** Remembers every row, and sorts them all whenever it is asked. */
class NaiveIntake {
  watermark = -Infinity;
  readonly #accepted: Row[] = [];
  constructor(readonly settings: Settings) {}

  judge(row: Row): 'accepted' | 'late' | 'duplicate' | 'rejected' {
    const [time, key] = row;
    if (time > FUTURE) return 'rejected';
    if (time < this.watermark) return 'late';
    if (this.settings.keyed && this.#accepted.some(([t, k]) => t === time && [k].includes(key))) return 'duplicate';
    this.#accepted.push(row);
    this.watermark = Math.max(this.watermark, time - (this.settings.lateness ?? 0));
    return 'accepted';
  }

  get released(): number[] {
    const reached = this.#accepted.filter(([time]) => time <= this.watermark);
    return reached.sort((a, b) => a[0] - b[0]).map((row) => row[2]);
  }
}

describe("a stream's intake", () => {
  it('judges and releases rows as a naive model does, however they are batched', () => {
    const key = fc.constantFrom<Value>('a', 'b', '', 0, -0, 1, 0.5, NaN, 2 ** 40, 2n ** 60n, true);
    const row = fc.tuple(fc.oneof({ weight: 30, arbitrary: fc.integer({ min: -6, max: 3 }) }, fc.constant(999)), key);
    const push = fc.record({ rows: fc.array(row, { maxLength: 12 }), typed: fc.boolean(), announces: fc.nat(9) });
    const settings = fc.record({ lateness: fc.nat(12), keyed: fc.boolean() });
    fc.assert(
      fc.property(settings, fc.array(push, { maxLength: 30, size: 'max' }), (settings, pushes) => {
        const [intake, model] = [intakeWith(settings), new NaiveIntake(settings)];
        const given: number[] = [];
        let serial = 0;
        pushes.forEach((push, now) => {
          // A rejected row is spelled by its column's type.
          const rows = push.rows.map(([offset, key]): Row => [now + offset, offset > FUTURE ? 'a' : key, serial++]);
          const verdicts = rows.map((row) => model.judge(row));
          const places = (kind: string): number[] => verdicts.flatMap((verdict, i) => (verdict === kind ? [i] : []));
          const admission = intake.admit(chunkOf(rows, push.typed), 'live');
          expect(admission.late).toEqual(places('late'));
          expect(admission.duplicates).toEqual(places('duplicate'));
          expect(admission.rejected.map(({ line }) => line - 1)).toEqual(places('rejected'));
          if (push.announces === 0) {
            intake.raise(now - 2);
            model.watermark = Math.max(model.watermark, now - 2);
          }
          given.push(...released(intake));
          expect(intake.watermark).toBe(model.watermark);
          expect(given).toEqual(model.released);
        });
        const { read, accepted, late, duplicates, rejected } = intake.counts;
        expect([read, accepted + late + duplicates + rejected]).toEqual([serial, serial]);
      }),
      { seed: 7, numRuns: 300 },
    );
  });

  it.each([1, 700, 50_000])(
    'finds every duplicate while its table of keys grows and forgets, in batches of %i',
    (size) => {
      const intake = intakeWith({ keyed: true, lateness: 5 });
      const original = (i: number): Row => [Math.floor(i / 1000), `k${i % 1000}`, i];
      const rows = Array.from({ length: 20_000 }, (_, i) => [original(i), original(Math.max(0, i - 3999))]).flat();
      for (let i = 0; i < rows.length; i += size) intake.admit(chunkOf(rows.slice(i, i + size)), 'recorded');
      expect(intake.counts).toMatchObject({ accepted: 20_000, duplicates: 20_000, late: 0 });
    },
  );

  it('hands on a batch that is in order without copying it', () => {
    const intake = intakeWith({ keyed: true });
    const chunk = chunkOf(at(1, 2, 3));
    intake.admit(chunk, 'live');
    expect(intake.release()[0]).toBe(chunk.rows);
  });

  it('sorts a long reversed stream that comes a row at a time', () => {
    const intake = intakeWith({ lateness: 1e6 });
    const serials = Array.from({ length: 20_000 }, (_, i) => i);
    const early = serials.flatMap((serial) => {
      intake.admit(chunkOf([[-serial, 'a', serial]]), 'live');
      return released(intake);
    });
    intake.raise(Infinity);
    expect(early).toEqual([]);
    expect(released(intake)).toEqual(serials.toReversed());
  });

  it("goes by a chunk's own watermark, so that no row of a file in any order is late", () => {
    const intake = intakeWith({});
    intake.admit(chunkOf(at(9, 1, 5), false, 4), 'recorded');
    expect(released(intake)).toEqual([1]);
    intake.admit(chunkOf([[4, 'a', 3]], false, 9), 'recorded');
    expect(released(intake)).toEqual([3, 2, 0]);
  });

  it("lets a file's first reading be dated ahead of the clock", () => {
    expect(intakeWith({}).admit(chunkOf(at(1e6)), 'recorded').accepted.size).toBe(1);
  });

  it('names the stamp in the key of a duplicate', () => {
    const intake = intakeWith({ stamped: true, keyed: true });
    const messages: string[] = [];
    const admission = intake.admit(
      chunkOf([
        [0, 'a', 1],
        [0, 'a', 2],
      ]),
      'live',
    );
    new BadRowReporter(({ message }) => messages.push(message)).stream(intake.definition, admission);
    expect(messages).toEqual(['an earlier row has the key k = a, _time = 1970-01-01T00:00:00Z']);
  });

  it('never stamps a row earlier than the last, though the clock is set back', () => {
    let now = 50_000;
    const intake = intakeWith({ stamped: true, clock: () => now });
    const stamps = [50_000, 20_000, 60_000].map((time) => {
      now = time;
      return intake.admit(chunkOf(at(0)), 'live').accepted.times[0];
    });
    expect(stamps).toEqual([50, 50, 60]);
  });
});
