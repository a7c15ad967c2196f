import { describe, expect, it } from 'vitest';
import { outlineQuery, parseQuery } from '../../../src/languages/sparql/index.js';
import type { Window } from '../../../src/plan/window.js';
import { ago, NOW_WINDOW, THE_BEGINNING, THE_INSTANT, ticks } from '../../../src/plan/window.js';
import { showPlan } from '../support.js';
import { parse } from './support.js';

const seconds = (count: number) => ticks(count * 1e6);
const days = (count: number) => ({ months: 0, days: count, ticks: 0 });
const months = (count: number) => ({ months: count, days: 0, ticks: 0 });
const micros = (time: string) => Date.parse(time) * 1000;
const at = (time: string) => ({ kind: 'at', time: micros(time) }) as const;

const sliding = (range: number, step: number): Window => ({
  from: ago(seconds(range)),
  to: THE_INSTANT,
  step: seconds(step),
  closed: 'left',
});
const stepless = (range: number): Window => ({ from: ago(seconds(range)), to: THE_INSTANT, closed: 'right' });
const UNBOUNDED: Window = { from: THE_BEGINNING, to: THE_INSTANT, closed: 'both' };
const LAGGED: Window = { ...sliding(1200, 30), to: ago(seconds(120)) };
const BERLIN = 'Europe/Berlin';

const declare = (brackets: string) =>
  parse(`SELECT * FROM NAMED WINDOW :w ON <readings> ${brackets} { WINDOW :w { ?s ?p ?o } }`);
const windowOf = (brackets: string) => declare(brackets).query.windows[0].window;

describe('a window', () => {
  it.each<[string, Window]>([
    ['[RANGE PT1M STEP PT10S]', sliding(60, 10)],
    ['[range PT0.5S step pt0.25s closed right]', { ...sliding(0.5, 0.25), closed: 'right' }],
    ['[RANGE P1DT1H # a day and more\n STEP PT1H CLOSED BOTH]', { ...sliding(90_000, 3600), closed: 'both' }],
    ['[RANGE PT30S]', stepless(30)],
    ['[NOW]', NOW_WINDOW],
    ['[UNBOUNDED]', UNBOUNDED],
    ['[UNBOUNDED STEP PT1S]', { ...UNBOUNDED, step: seconds(1), closed: 'left' }],
    ['[ROWS 10]', { ...UNBOUNDED, rows: 10 }],
    ['[ROWS 2 RANGE PT5S]', { ...stepless(5), rows: 2 }],
    ['[FROM NOW-PT20M TO NOW-PT2M STEP PT30S]', LAGGED],
    ['[FROM "2026-03-01T00:00:00Z" TO NOW]', { ...UNBOUNDED, from: at('2026-03-01') }],
    [
      '[FROM "2026-03-01" TO "2026-03-02T00:00:00Z"^^xsd:dateTime]',
      { from: at('2026-03-01'), to: at('2026-03-02'), closed: 'left' },
    ],
    ['[RANGE P1W STEP P1D]', sliding(604_800, 86_400)],
    [`[RANGE P1W STEP P1D ZONE "${BERLIN}"]`, { ...sliding(0, 0), from: ago(days(7)), step: days(1), zone: BERLIN }],
    ['[RANGE P1Y STEP P3M]', { ...sliding(0, 0), from: ago(months(12)), step: months(3) }],
    ['[RANGE P1M STEP P1D]', { ...sliding(0, 0), from: ago(months(1)), step: days(1) }],
    [
      '[RANGE PT8H STEP PT8H ORIGIN "2026-01-01T06:00:00" ZONE "+01:00"]',
      { ...sliding(28_800, 28_800), origin: micros('2026-01-01T05:00:00Z') },
    ],
  ])('is read from %j', (brackets, window) => {
    expect(windowOf(brackets)).toEqual(window);
    expect(declare(brackets).warnings).toEqual([]);
  });

  it.each<[string, Window]>([
    ['[RANGE 10000 STEP 2000]', sliding(10, 2)],
    ['[TUMBLING 5000]', sliding(5, 5)],
    ['[SLIDING PT6S SLIDE 2000]', sliding(6, 2)],
    ['[ELEMENTS 3]', { ...UNBOUNDED, rows: 3 }],
    ['[RANGE 5m TUMBLING]', sliding(300, 300)],
    ['[RANGE 1d STEP 1h]', sliding(86_400, 3600)],
    ['[RANGE TRIPLES 3]', { ...UNBOUNDED, rows: 3 }],
    ['[ALL]', UNBOUNDED],
    ['[RANGE UNBOUNDED]', UNBOUNDED],
    ['[RANGE 5M STEP 1 M]', sliding(300, 60)],
    ['WINDOW RANGE 1 MINUTE FIXED', sliding(60, 60)],
    [`[RANGE P1D STEP PT1H ZONE "${BERLIN}"]`, sliding(86_400, 3600)],
    ['[RANGE 5s SLIDE 10 ms]', sliding(5, 0.01)],
    ['[NOW - 20 MINUTES TO NOW - 2 MINUTES SLIDE 30 S]', LAGGED],
    ['[NOW-20MIN TO NOW -2 MINUTE SLIDE 30SECONDS]', LAGGED],
    ['[NOW - 1 DAY SLIDE 2 HR]', sliding(86_400, 7200)],
    ['[NOW - 500 MS]', stepless(0.5)],
    ['WINDOW RANGE 10 MINUTE SLIDE 1 MINUTE', sliding(600, 60)],
    ['WINDOW ELEMS 3', { ...UNBOUNDED, rows: 3 }],
  ])("is read from another engine's %j", (brackets, window) => expect(windowOf(brackets)).toEqual(window));

  it('counts a bare number in ticks where the project sets them', () => {
    const source = { name: 'q.rq', text: 'SELECT * FROM STREAM <s> [RANGE 10 STEP 2] {}' };
    const { query } = parseQuery(source, {
      tick: 1000,
      tickIsSet: true,
      sources: [{ kind: 'stream', name: 's', columns: [] }],
    });
    expect(query.windows[0].window).toMatchObject({ from: ago(ticks(10)), step: ticks(2) });
  });

  it.each([
    ['[TRIPLES 5]', 'TRIPLES counts events here, not triples'],
    [`[RANGE PT1H STEP PT1H ZONE "${BERLIN}"]`, 'ZONE has no effect on this window'],
    [`[RANGE P1D STEP PT1H ZONE "${BERLIN}"]`, 'ZONE has no effect on this window'],
    [
      `[RANGE PT8H STEP PT8H ORIGIN "2026-01-01T06:00:00" ZONE "${BERLIN}"]`,
      `the step PT8H does not follow the clocks of "${BERLIN}"`,
    ],
  ])('has a warning for %s', (brackets, message) => expect(declare(brackets).warnings).toMatchObject([{ message }]));

  it('has a warning where COMPUTED EVERY does not fit its step', () => {
    const { warnings } = parse(
      'REGISTER QUERY q COMPUTED EVERY 3s AS ASK FROM STREAM <alarms> [RANGE 4s STEP 2s] { ?s :p 1 }',
    );
    expect(warnings).toMatchObject([{ message: 'COMPUTED EVERY 3s replaces the step of 2s' }]);
  });

  it('is read by GRAPH with any name of its stream', () => {
    const { query } = parse(
      'SELECT * FROM NAMED STREAM <readings> [RANGE 1s] { GRAPH <http://e/streams/r> { ?s :p 1 } }',
    );
    expect(showPlan(query.plan)).toContain('readings{?s :p 1}');
  });

  it('may be called :name where that prefix is not declared, as may the output', () => {
    const outline = (predicate: string) => {
      const text = `REGISTER STREAM :out AS SELECT ?s FROM NAMED WINDOW :w ON <s> [NOW] { WINDOW :w { ?s ${predicate} 1 } }`;
      return outlineQuery({ name: 'q.rq', text });
    };
    expect(outline('<p>')).toMatchObject({ alias: 'out', variables: ['s'] });
    expect(() => outline(':p')).toThrow('undefined prefix :');
  });

  it('selects events by its PARTITION BY and WHERE', () => {
    const { selection } = windowOf('[PARTITION BY :p, :q ROWS 1 WHERE { ?e a :C # why\n }]');
    expect(selection).toMatchObject({ partitionText: ':p, :q', whereText: '{ ?e a :C }' });
    expect(selection && showPlan(selection.plan)).toBe('join(readings{_:b1 :p ?.1 . _:b2 :q ?.2}, readings{?e a :C})');
    expect(selection?.partition.map(({ name }) => name)).toEqual(['?.1', '?.2']);
  });

  it('is the same as another that differs only in spelling', () => {
    const windows = ['[PARTITION BY :p ROWS 1]', '[partition by <http://e/p> rows 1]', '[PARTITION BY :q ROWS 1]'];
    const clauses = windows.map((brackets, i) => `FROM NAMED WINDOW :w${i} ON <readings> ${brackets}`);
    expect(parse(`SELECT * ${clauses.join(' ')} {}`).query.windows).toHaveLength(2);
  });
});
