// Linear Road's validator, on cases that are small enough to work out on paper.

import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readSeconds } from '../../bench/linear-road/validator/csv.js';
import { checkMessage } from '../../bench/linear-road/validator/messages.js';
import { Rules } from '../../bench/linear-road/validator/rules.js';
import { QUERIES, Validator } from '../../bench/linear-road/validator/validator.js';
import { faultsOf } from '../../bench/linear-road/verdict.js';
import { ROOT, startProgram } from '../support/command.js';
import { writeProject } from '../support/project.js';

type Row = number[];
type Where = Partial<Record<'speed' | 'xway' | 'lane' | 'dir' | 'feet', number>>;

function report(time: number, vid: number, seg: number, where: Where = {}): Row {
  const { speed = 30, xway = 0, lane = 1, dir = 0, feet = time } = where;
  return [0, time, vid, speed, xway, lane, dir, seg, 5280 * seg + feet, -1, -1, -1, -1, -1, -1];
}

function request(type: number, time: number, vid: number, qid: number, xway = -1, day = -1): Row {
  return [type, time, vid, -1, xway, -1, -1, -1, -1, qid, -1, -1, -1, -1, day];
}

/** Vehicles from 100 up, which report once from segment 10. */
const crowd = (time: number, cars: number, speed: number): Row[] =>
  Array.from({ length: cars }, (_, car) => report(time, 100 + car, 10, { speed }));

/** A vehicle that reports so many times from one place. */
const halt = (from: number, vid: number, reports: number, where: Where = {}): Row[] =>
  Array.from({ length: reports }, (_, i) => report(from + 30 * i, vid, 12, { speed: 0, feet: 7, ...where }));

function secondsOf(rows: Row[]): Int32Array[] {
  const times = [...new Set(rows.map((row) => row[1]))].sort((a, b) => a - b);
  return times.map((time) => Int32Array.from(rows.filter((row) => row[1] === time).flat()));
}

/** The answers that are due to vehicle 1, and all balances. Readings that are equally right are joined by "or". */
function due(...rows: Row[]): Record<'tolls' | 'accidents' | 'balances', string[]> {
  const rules = new Rules();
  const seconds = secondsOf(rows).map((second) => rules.apply(second));
  const text = (readings: number[][]): string => readings.map((values) => values.join(' ')).join(' or ');
  return {
    tolls: seconds.flatMap(({ time, tolls }) => (tolls.has(1) ? `${time}: ${text(tolls.get(1))}` : [])),
    accidents: seconds.flatMap(({ time, accidents }) =>
      [...accidents.keys()].filter((key) => Math.floor(key / 100) === 1).map((key) => `${time}: ${key % 100}`),
    ),
    balances: seconds.flatMap(({ balances }) => [...balances.values()].map(text)),
  };
}

describe('tolls', () => {
  it('are quoted on entering: not within a segment or on the exit, but after a silence', () => {
    const rows = [report(0, 1, 1, { lane: 0 }), report(30, 1, 1), report(60, 1, 2), report(90, 1, 3, { lane: 4 })];
    const { tolls } = due(...rows, report(600, 1, 3), report(660, 1, 3, { speed: 0 }));
    expect(tolls).toEqual(['0: -1 0', '60: -1 0', '600: -1 0', '660: 29 0 or 30 0']);
  });

  it('average by vehicle, then by minute, over those of the last five minutes that had traffic', () => {
    const { tolls } = due(
      report(59, 2, 10, { speed: 100 }),
      // Minute 1 has ((10 + 21) / 2 + 40) / 2 = 27.75, and minute 5 has 51. Their mean is 39.375.
      report(60, 3, 10, { speed: 10 }),
      report(90, 3, 10, { speed: 21 }),
      report(70, 4, 10, { speed: 40 }),
      report(359, 5, 10, { speed: 51, lane: 4 }),
      report(300, 6, 10, { speed: 1, dir: 1 }),
      report(300, 7, 10, { speed: 1, xway: 1 }),
      report(360, 8, 10, { speed: 1 }),
      report(419, 1, 10),
    );
    expect(tolls).toEqual(['419: 39 0']);
  });

  it.each([
    ['50 cars', crowd(0, 50, 20), '19 0 or 20 0'],
    ['53 cars', crowd(0, 53, 20), '19 18 or 20 18'],
    ['53 cars that report twice', [...crowd(0, 53, 20), ...crowd(30, 53, 21)], '20 18'],
    ['a Lav of just 40', crowd(0, 53, 40), '39 18 or 40 0'],
    ['a Lav above 40', [...crowd(0, 53, 40), ...crowd(30, 53, 41)], '40 0'],
    ['a standstill', crowd(0, 51, 0), '0 2'],
  ])('follow from %s in the minute before', (_, rows, quote) => {
    expect(due(...rows, report(60, 1, 10)).tolls).toEqual([`60: ${quote}`]);
  });

  it('count no cars from two minutes before', () => {
    expect(due(...crowd(0, 60, 0), report(120, 1, 10)).tolls).toEqual(['120: 0 0']);
  });
});

describe('accidents', () => {
  const crash = [...halt(0, 2, 4), ...halt(10, 3, 4)];

  it.each([
    [0, [8, 9, 10, 11, 12]],
    [1, [12, 13, 14, 15, 16]],
  ])('in direction %i apply to the segments %j', (dir, segments) => {
    const rows = [...halt(0, 2, 4, { dir }), ...halt(10, 3, 4, { dir })];
    const isWarned = (seg: number): boolean => due(...rows, report(120, 1, seg, { dir })).accidents[0] === '120: 12';
    expect([...Array(20).keys()].filter(isWarned)).toEqual(segments);
  });

  it.each([
    ['seconds 100 to 119', crash, [2]],
    ['seconds 100 to 120', [...halt(1, 2, 4), ...halt(10, 3, 4)], [2, 3]],
    ['second 119', [...halt(0, 2, 4), ...halt(29, 3, 4)], [2]],
    ['seconds 100 to 249', [...halt(0, 2, 20), ...halt(10, 3, 8), report(250, 3, 12)], [2, 3, 4, 5]],
    ['no second, as one stops when the other has gone', [...halt(0, 2, 4), ...halt(30, 3, 4)], []],
    ['no second, with three reports', [...halt(0, 2, 9), ...halt(10, 3, 3)], []],
    ['no second, with a gap', [...halt(0, 2, 9), ...halt(10, 3, 2), ...halt(100, 3, 3)], []],
    ['no second, alone', halt(0, 2, 9), []],
    ['no second, in two lanes', [...halt(0, 2, 9), ...halt(10, 3, 9, { lane: 2 })], []],
    ['no second, a foot apart', [...halt(0, 2, 9), ...halt(10, 3, 9, { feet: 8 })], []],
    ['no second, on the entrance', [...halt(0, 2, 9, { lane: 0 }), ...halt(10, 3, 9, { lane: 0 })], []],
  ])('that hold in %s', (_, rows, minutes) => {
    const isWarned = (minute: number): boolean => due(...rows, report(60 * minute, 1, 10)).accidents.length > 0;
    expect([...Array(8).keys()].filter(isWarned)).toEqual(minutes);
  });

  it('waive the toll', () => {
    expect(due(...crash, ...crowd(60, 53, 0), report(120, 1, 10)).tolls).toEqual(['120: 0 0']);
  });
});

describe('balances', () => {
  const quoted = [...crowd(0, 53, 20), report(60, 1, 10)];

  it.each([
    ['drives on', [report(90, 1, 10), report(120, 1, 11)], '18'],
    ['exits in the next segment', [report(90, 1, 11, { lane: 4 })], '18'],
    ['exits in the segment', [report(90, 1, 10, { lane: 4 }), report(120, 1, 11, { lane: 0 })], '0'],
    ['falls silent, and begins another trip', [report(150, 1, 11), report(180, 1, 12)], '0'],
  ])('of a vehicle that %s', (_, rows, balance) => {
    expect(due(...quoted, ...rows, request(2, 300, 1, 0)).balances).toEqual([balance]);
  });

  it('may be up to a minute old', () => {
    const requests = [89, 90, 149, 150].map((time) => request(2, time, 1, time));
    expect(due(...requests, ...quoted, report(90, 1, 11)).balances).toEqual(['0', '0 or 18', '0 or 18', '18']);
  });

  it('may lack the last two charges, but not just the first of them', () => {
    const next = Array.from({ length: 52 }, (_, car) => report(0, 200 + car, 11));
    const rows = [...quoted, ...next, report(90, 1, 11), report(120, 1, 12)];
    expect(due(...rows, request(2, 149, 1, 0), request(2, 150, 1, 1)).balances).toEqual(['0 or 18 or 26', '18 or 26']);
  });

  it('add up over trips, with either toll where the Lav may be rounded either way', () => {
    const later = [...crowd(600, 52, 40), report(660, 1, 10), report(690, 1, 11), request(2, 800, 1, 0)];
    expect(due(...quoted, report(90, 1, 11, { lane: 4 }), ...later).balances).toEqual(['26 or 18']);
  });
});

describe('the comparison', () => {
  const requests = [request(2, 125, 1, 7), request(3, 125, 1, 8, 0, 5), request(3, 125, 1, 9, 1, 5)];
  const past = [...halt(0, 2, 4), ...halt(10, 3, 4)];
  const events = [report(125, 1, 10), ...requests, request(4, 125, 1, 10)];
  const history = [Int32Array.of(1, 4, 0, 11, 1, 5, 0, 22, 2, 5, 1, 33)];
  const right: Record<string, Row[]> = {
    tolls: [[125, 1, -1, 0]],
    accidents: [[125, 1, 12]],
    balances: [[7, 0]],
    expenditures: [
      [8, 22],
      [9, 0],
    ],
  };

  function validatorAfterCrash(): Validator {
    const validator = new Validator(secondsOf(events));
    for (const second of secondsOf(past)) validator.warm(second);
    return validator;
  }

  function faults(answers: Record<string, Row[]>, instant = 125): string[] {
    const validator = validatorAfterCrash();
    validator.advance(instant);
    for (const query of QUERIES) for (const answer of answers[query]) validator.check(query, answer);
    return faultsOf(validator.finish(history));
  }

  it('accepts the right answers', () => expect(faults(right)).toEqual([]));

  it.each(QUERIES)('catches an answer of %s that is missing or repeated, or has any value changed', (query) => {
    const [first, ...rest] = right[query];
    expect(faults({ ...right, [query]: rest })).toEqual([`${query} has 0 wrong, 1 missing, 0 extra`]);
    expect(faults({ ...right, [query]: [first, first, ...rest] })).toEqual([
      `${query} has 0 wrong, 0 missing, 1 extra`,
    ]);
    const keys = { tolls: 2, accidents: 3, balances: 1, expenditures: 1 }[query] as number;
    for (const column of first.keys()) {
      const counts = column < keys ? '0 wrong, 1 missing, 1 extra' : '1 wrong, 0 missing, 0 extra';
      const changed = first.with(column, first[column] + 100);
      expect(faults({ ...right, [query]: [changed, ...rest] })).toEqual([`${query} has ${counts}`]);
    }
  });

  it('does not wait more than a minute', () => {
    expect([faults(right, 185).length, faults(right, 186).length]).toEqual([0, 4]);
  });

  it('reads bindings in any order, and finds an unbound variable wrong', () => {
    const term = (value: number): object => ({ type: 'literal', value: `${value}` });
    const validator = validatorAfterCrash();
    const bindings = [{ amount: term(22), qid: term(8) }, { qid: term(9) }];
    const message = { type: 'results', query: 'expenditures', time: '1970-01-01T00:02:05Z', bindings };
    expect(checkMessage(validator, Buffer.from(JSON.stringify(message)), QUERIES)).toEqual([125, 125]);
    expect(validator.finish(history).expenditures).toMatchObject({ right: 1, wrong: 1 });
  });

  it('refuses events that the rules do not cover', () => {
    expect(() => due(report(0, 1, 1), report(29, 1, 1))).toThrow('Vehicle 1 reports twice');
    const file = join(writeProject({ 'events.csv': `${report(0, 1, 1)}\n0,1,2\n` }), 'events.csv');
    expect(() => [...readSeconds(file)]).toThrow('events.csv:2: expected 15 whole numbers');
  });

  it('is a command, which names what is missing', async () => {
    const cwd = writeProject({ 'events.csv': events.join('\r\n'), 'history.csv': '' });
    const args = [join(ROOT, 'bench/linear-road/validate.js'), 'events.csv', 'history.csv', '-', '--query=tolls'];
    expect(await startProgram(process.execPath, args, { cwd }).ended).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('tolls: missing: time 125, vid 1'),
    });
  });
});
