// Random `lasting` nodes over the streams a and b, whose rows have a key and a value, and what the contract makes of
// them when it is read tick by tick.

import { feedingOf } from '../../src/compiler/lasting.js';
import type { Program } from '../../src/engine/program.js';
import { distinct, filter, join, keep, project, scan, union } from '../../src/plan/build.js';
import type { Source } from '../../src/plan/catalog.js';
import { columnsOf } from '../../src/plan/columns.js';
import { call, column, constant, TRUE } from '../../src/plan/expr.js';
import { makeRunnable, optimise } from '../../src/plan/optimise.js';
import type { Plan, StreamOperator } from '../../src/plan/plan.js';
import type { Lasting } from '../../src/plan/temporal.js';
import { ago, NOW_WINDOW, THE_BEGINNING, THE_INSTANT, ticks, type Window } from '../../src/plan/window.js';
import { USUAL_LIMITS } from '../../src/values/limits.js';
import { DEFAULT_TICK } from '../../src/values/time.js';
import type { Dice } from '../laws/generate/dice.js';

export const STREAMS = ['a', 'b'];
export const LAST_TICK = 45;
const KEYS = [0, 1, 2];

export interface Event {
  readonly stream: string;
  readonly time: number;
  readonly key: number;
  readonly value: number;
}

/** Each stands for a set of keys. */
type Input =
  | { readonly kind: 'events'; readonly stream: string; readonly values: 'low' | 'high' }
  | { readonly kind: 'static'; readonly keys: readonly number[] }
  | { readonly kind: 'or' | 'and' | 'unless'; readonly inputs: readonly Input[] }
  | Rule;

interface Rule {
  readonly kind: 'lasting';
  readonly start: Input;
  readonly end?: Input;
  /** Which keys of the second input end a fact. */
  readonly by: 'sameTerm' | '<' | 'any';
  readonly delay?: number;
  readonly expiry?: number;
}

export interface Case {
  readonly rule: Rule;
  /** On stream a. */
  readonly window: Window;
  readonly hasTimes: boolean;
  readonly operator: StreamOperator;
  readonly isOptimised: boolean;
  readonly events: readonly Event[];
}

function inputOf(dice: Dice, depth: number): Input {
  const inputs = (): Input[] => dice.list(2, 2, () => inputOf(dice, depth - 1));
  return dice.weighted<Input>(
    [5, () => ({ kind: 'events', stream: dice.pick(STREAMS), values: dice.pick(['low', 'high']) })],
    [0.7, () => ({ kind: 'static', keys: dice.some(1, 2, KEYS) })],
    [depth > 0 ? 3 : 0, () => ({ kind: dice.pick(['or', 'and', 'unless']), inputs: inputs() })],
    [depth > 0 ? 3 : 0, () => ruleOf(dice, depth - 1)],
  );
}

function ruleOf(dice: Dice, depth: number): Rule {
  const start = inputOf(dice, depth);
  const end = dice.chance(0.1) ? start : dice.chance(0.6) ? inputOf(dice, depth) : undefined;
  const delay = dice.chance(0.25) ? dice.between(0, 4) : undefined;
  const expiry = dice.chance(0.6) ? dice.between(1, 6) : undefined;
  return { kind: 'lasting', start, end, by: dice.pick(['sameTerm', 'sameTerm', '<', 'any']), delay, expiry };
}

function windowOf(dice: Dice): Window {
  if (dice.chance(0.25)) return NOW_WINDOW;
  const step = dice.chance(0.5) ? ticks(dice.between(1, 5)) : undefined;
  const closed = dice.pick(['left', 'right', 'both']);
  const lag = dice.pick([0, 0, 3]);
  const fixed = { kind: 'at', time: dice.between(5, 20) } as const;
  return dice.weighted<Window>(
    [5, () => ({ from: ago(ticks(lag + dice.between(1, 7))), to: ago(ticks(lag)), closed, step })],
    [1, () => ({ from: THE_BEGINNING, to: THE_INSTANT, closed, step })],
    [1, () => ({ from: fixed, to: THE_INSTANT, closed, step })],
    [1, () => ({ from: fixed, to: { kind: 'at', time: fixed.time + 6 }, closed, step })],
    [1, () => ({ from: THE_BEGINNING, to: THE_INSTANT, closed, step, rows: 2 })],
  );
}

export function caseOf(dice: Dice): Case {
  const events = dice.list(3, 30, (i) => ({
    stream: i === 0 ? 'a' : dice.pick(STREAMS),
    time: i === 0 ? 1 : dice.between(1, 30),
    key: dice.pick(KEYS),
    value: dice.between(0, 1),
  }));
  return {
    rule: ruleOf(dice, 2),
    window: windowOf(dice),
    hasTimes: dice.chance(0.4),
    operator: dice.pick(['rstream', 'rstream', 'istream', 'dstream']),
    isOptimised: dice.chance(0.7),
    events: events.sort((a, b) => a.time - b.time),
  };
}

export function programOf({ rule, window, hasTimes, operator, isOptimised }: Case): Program {
  let count = 0;
  const keyOf = (plan: Plan) => column(columnsOf(plan)[0]);
  const named = (plan: Plan, name: string): Plan => project(plan, [{ name, expr: keyOf(plan) }]);
  const columns = ['key', 'value'].map((name) => ({ name, type: 'integer' as const }));
  function lastingOf({ start, end, by, delay, expiry }: Rule, shown: Window): Lasting {
    const inputs = (end ? [start, end] : [start]).map(planOf);
    const condition = end && by !== 'any' ? call(by, ...inputs.map(keyOf)) : TRUE;
    const fact = [keyOf(inputs[0])];
    return { kind: 'lasting', inputs, fact, condition, delay, expiry, window: { stream: 'a', window: shown } };
  }
  function planOf(input: Input): Plan {
    const name = `n${count++}`;
    if (input.kind === 'lasting') return lastingOf(input, NOW_WINDOW);
    if (input.kind === 'static') {
      return { kind: 'values', columns: [{ name, type: 'integer' }], rows: input.keys.map((key) => [key]) };
    }
    if (input.kind === 'events') {
      const source: Source = { kind: 'stream', name: input.stream, columns };
      const rows = { ...scan(source, name), window: { stream: input.stream, window: NOW_WINDOW } };
      const test = call('=', column(rows.columns[1]), constant('integer', input.values === 'low' ? 0 : 1));
      return named(filter(rows, test), name);
    }
    const inputs = input.inputs.map(planOf);
    if (input.kind === 'or') return distinct(union(inputs.map((each) => named(each, name))));
    const condition = call('sameTerm', ...inputs.map(keyOf));
    if (input.kind === 'and') return named(join(inputs, condition), name);
    const found = column({ name: `${name}.found`, type: 'boolean' });
    return named(filter({ kind: 'exists', inputs, condition, name: found.name }, call('!', found)), name);
  }
  const written = { ...lastingOf(rule, window), times: hasTimes ? { from: 'from', until: 'until' } : undefined };
  const plan = (isOptimised ? optimise : makeRunnable)(written);
  const windows = [{ stream: 'a', window }];
  const rest = { name: 'q', order: [], selections: new Map(), derived: [], tables: new Map(), tick: DEFAULT_TICK };
  const feeding = feedingOf(written, plan);
  return { ...rest, plan, operator, outputs: keep(columnsOf(plan)), windows, feeding, limits: USUAL_LIMITS };
}

/** A key holds from `from` to just before `until`. */
interface Spell {
  readonly key: number;
  readonly from: number;
  until: number;
}

/** The first stands for all the time before the streams. */
const TIMES = [-Infinity, ...Array.from({ length: LAST_TICK + 1 }, (_, time) => time)];

function spellsOf({ start, end, by, delay = 0, expiry = Infinity }: Rule, events: readonly Event[]): Spell[] {
  type Has = (key: number, time: number, withEvents: boolean) => boolean;
  function reader(input: Input): Has {
    if (input.kind === 'static') return (key) => input.keys.includes(key);
    if (input.kind === 'lasting') {
      const spells = spellsOf(input, events);
      return (key, time) => spells.some((each) => each.key === key && each.from <= time && time < each.until);
    }
    if (input.kind === 'events') {
      const own = events.filter(({ stream, value }) => stream === input.stream && !value === (input.values === 'low'));
      return (key, time, withEvents) => withEvents && own.some((each) => each.key === key && each.time === time);
    }
    const [a, b] = input.inputs.map(reader);
    if (input.kind === 'or') return (...args) => a(...args) || b(...args);
    return (...args) => a(...args) && b(...args) === (input.kind === 'and');
  }
  const keeps = (has: Has, key: number, i: number): boolean =>
    i >= 0 && has(key, TIMES[i], true) && has(key, TIMES[i], false);
  const gains = (has: Has, key: number, i: number): boolean => has(key, TIMES[i], true) && !keeps(has, key, i - 1);
  const [starts, ends] = [reader(start), end && reader(end)];
  const spells: Spell[] = [];
  for (const key of KEYS) {
    const enders = KEYS.filter((other) => by === 'any' || (by === '<' ? key < other : key === other));
    let fact: { readonly start: number; lostAt: number; spell?: Spell } | undefined;
    TIMES.forEach((time, i) => {
      if (gains(starts, key, i)) {
        const hasWaited = delay === 0 || (fact !== undefined && time - fact.start >= delay);
        fact = { start: time, ...fact, lostAt: Infinity };
        if (hasWaited && !fact.spell) spells.push((fact.spell = { key, from: time, until: Infinity }));
      } else if (fact && (time >= fact.lostAt + expiry || (ends && enders.some((other) => gains(ends, other, i))))) {
        if (fact.spell) fact.spell.until = time;
        fact = undefined;
      }
      if (fact && !keeps(starts, key, i)) fact.lostAt = Math.min(fact.lostAt, time);
    });
  }
  return spells;
}

/** The times that the window holds at an instant: from the first to just before the second. */
function stretchAt({ from, to, closed, step }: Window, instant: number): [number, number] {
  let own = step ? Math.floor(instant / step.ticks) * step.ticks : instant;
  if (!step && to.kind === 'at' && instant < to.time) own = -Infinity;
  const start = from.kind === 'at' ? from.time : own - from.span.ticks;
  const end = to.kind === 'at' ? Math.min(own, to.time) : own - to.span.ticks;
  return [start + Number(closed === 'right'), end + Number(closed !== 'left')];
}

/** Each row of each answer up to the last tick, as `instant: key [from until]`. */
export function expectedOf({ rule, window, hasTimes, operator, events }: Case): string[] {
  const spells = spellsOf(rule, events);
  const rowsAt = (instant: number): [row: string, spell: string][] => {
    const [first, end] = stretchAt(window, instant);
    const start = window.momentary || window.rows ? end - 1 : first;
    return spells
      .filter(({ from, until }) => Math.max(from, start) < Math.min(until, end))
      .map(({ key, from, until }) => {
        const spell = `${key} ${Math.max(from, Number.MIN_SAFE_INTEGER)} ${until < end ? until : null}`;
        return [hasTimes ? spell : `${key}`, spell];
      });
  };
  const eventsAt = (instant: number): string => {
    const [start, end] = stretchAt(window, instant);
    return events.flatMap(({ stream, time }, i) => (stream === 'a' && start <= time && time < end ? i : [])).join();
  };
  const lines: string[] = [];
  let before: string[] = [];
  let spellsBefore = '';
  for (const instant of TIMES.filter((time) => stretchAt(window, time)[1] > events[0].time)) {
    const shown = rowsAt(instant);
    const spellsNow = shown.map(([, spell]) => spell).join();
    const isEmptying = window.momentary && operator === 'rstream' && eventsAt(instant) === '';
    const isChange = spellsNow !== spellsBefore || (eventsAt(instant) !== eventsAt(instant - 1) && !isEmptying);
    const isFixed = window.to.kind === 'at' && instant === window.to.time;
    spellsBefore = spellsNow;
    if (!(window.step ? instant % window.step.ticks === 0 : window.to.kind === 'at' ? isFixed : isChange)) continue;
    const rows = [...new Set(shown.map(([row]) => row))];
    const [all, less] = operator === 'dstream' ? [before, rows] : [rows, operator === 'istream' ? before : []];
    const given = all.filter((row) => !less.includes(row));
    lines.push(...given.sort().map((row) => `${instant}: ${row}`));
    before = rows;
  }
  return lines;
}
