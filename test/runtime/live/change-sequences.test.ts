// Random rows and changes to the ontology, against answers that are worked out naively for each instant.

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { withTerms } from '../../../src/runtime/answers/answer-terms.js';
import type { Delivery } from '../../../src/runtime/live/subscribers/delivery.js';
import { DEFAULT_TICK } from '../../../src/values/time.js';
import { Throws } from '../../laws/law.js';
import { PREFIXES } from '../../support/project.js';
import { changingProject, kindedRows, ofClass } from '../changing-project.js';
import { second } from '../live-project.js';
import { Recorder, serviceOf } from './support.js';

const RUNS = Number(process.env.LAW_RUNS ?? 36);
const END = 60;
/** In seconds. */
const TICK = 1e-6;

type Row = ReturnType<typeof kindedRows>[number];

interface Window {
  readonly text: string;
  readonly step?: number;
  readonly holds: (rows: readonly Row[], time: number) => Row[];
}

const between = (rows: readonly Row[], from: number, to: number): Row[] => rows.filter(({ t }) => from <= t && t < to);

const WINDOWS: readonly Window[] = [
  { text: 'RANGE PT4S STEP PT4S', step: 4, holds: (rows, time) => between(rows, time - 4, time) },
  { text: 'RANGE PT12S STEP PT2S', step: 2, holds: (rows, time) => between(rows, time - 12, time) },
  { text: 'FROM NOW-PT16S TO NOW-PT6S STEP PT2S', step: 2, holds: (rows, time) => between(rows, time - 16, time - 6) },
  { text: 'UNBOUNDED STEP PT3S', step: 3, holds: (rows, time) => between(rows, 0, time) },
  { text: 'RANGE PT9S', holds: (rows, time) => between(rows, time - 8, time + 1) },
  { text: 'ROWS 3', holds: (rows, time) => between(rows, 0, time + 1).slice(-3) },
];

/** The classes under :X from a watermark on. */
interface Stage {
  readonly from: number;
  readonly kinds: string;
}

interface Instant {
  readonly time: number;
  readonly version: number;
  readonly values: readonly string[];
}

function without(values: readonly string[], others: readonly string[]): string[] {
  const left = [...others];
  return values.filter((value) => !left.includes(value) || void left.splice(left.indexOf(value), 1));
}

function naive(window: Window, isSum: boolean, rows: readonly Row[], stages: readonly Stage[]): Instant[] {
  const instants: Instant[] = [];
  const { step, holds } = window;
  const start = step && window.text.startsWith('FROM') ? rows[0].t + 6 : rows[0].t;
  for (let time = 0; step ? time <= END : time < END; time++) {
    const held = holds(rows, time);
    const isInstant = step
      ? time % step === 0 && time > start
      : String(held.map(({ id }) => id)) !== String(holds(rows, time - 1).map(({ id }) => id));
    if (!isInstant) continue;
    const stage = stages.findLastIndex(({ from }) => (step ? from < time : from <= time));
    const values = held.filter(({ kind }) => stages[stage].kinds.includes(kind)).map(({ v }) => v);
    instants.push({
      time,
      version: stage + 1,
      values: (isSum ? [values.reduce((a, b) => a + b, 0)] : values).map(String),
    });
  }
  return instants;
}

function spell(instants: readonly Instant[]): string[] {
  const given = instants.filter(({ values }) => values.length > 0);
  return given.map(({ time, version, values }) => `${time} v${version}: ${values.toSorted().join(' ')}`);
}

function instantOf({ answer, version }: Delivery): Instant {
  const values = withTerms('q', answer, DEFAULT_TICK).bindings.map((binding) => Object.values(binding)[0].value);
  return { time: (answer.time ?? 0) / 1e6, version, values };
}

/** Applies the changes that it is given to what it holds. */
class Follower extends Recorder {
  readonly states: Instant[] = [];

  constructor(private values: readonly string[] = []) {
    super();
  }
  override results(delivery: Delivery): void {
    this.states.push(instantOf(delivery));
    this.values = instantOf(delivery).values;
  }
  changes(delivery: Delivery): void {
    const [added, removed] = Object.values(delivery.changes()).map((text) =>
      (JSON.parse(`[${text}]`) as Record<string, { value: string }>[]).map(
        (binding) => Object.values(binding)[0].value,
      ),
    );
    expect([without(removed, this.values), added.length + removed.length > 0]).toEqual([[], true]);
    this.values = [...without(this.values, removed), ...added];
    this.states.push({ ...instantOf(delivery), values: this.values });
  }
}

const READER = `${PREFIXES}SELECT ?v FROM NAMED WINDOW :w ON <q> [NOW] { WINDOW :w { ?s :value ?v } }`;

const throws = fc.sample(new Throws(), { seed: Number(process.env.LAW_SEED ?? 1), numRuns: RUNS });

it.each([...throws.keys()])('follows random changes, in run %i', async (run) => {
  const dice = throws[run]();
  const window = WINDOWS[run % WINDOWS.length];
  const [isSum, operator] = [dice.chance(0.3), dice.pick(['RSTREAM', 'ISTREAM', 'DSTREAM'])];
  const text = ofClass(':X', window.text, { operator, select: isSum ? '(SUM(?v) AS ?sum)' : '?v' });
  const constructing = text.replace(/SELECT \?v/, 'CONSTRUCT { [] :value ?v }').replace('?o', '[]');
  const queries: Record<string, string> = isSum ? { own: text } : { own: text, q: constructing, reader: READER };
  const rows: Row[] = [];
  const live = await serviceOf(changingProject(queries), undefined, () => rows.slice(-1));
  const { service, send, subscribe } = live;
  const follow = async (request: { after?: string }, held?: readonly string[]): Promise<Follower> => {
    const follower = new Follower(held);
    await service.subscribe({ query: 'own', ...request }, follower);
    return follower;
  };
  const subscribers = [await subscribe({ query: 'own' }), await subscribe({ text, name: 'text' })];
  if (!isSum) subscribers.push(await subscribe({ query: 'reader' }));
  const followers = [await follow({})];
  const resumed: [after: number, subscriber: Recorder][] = [];

  const stages: Stage[] = [{ from: -Infinity, kinds: 'A' }];
  for (let time = 1; time < END; time += dice.pick([0, 1, 1, 2, 5])) {
    if (rows.length === 0 || dice.chance(0.6)) {
      rows.push(...kindedRows(`${dice.pick(['A', 'B', 'C'])}${dice.between(1, 4)}@${time}`));
      await send('');
    } else {
      await service.announce('a', second(time));
    }
    if (dice.chance(0.3)) await service.settled();
    if (dice.chance(0.05)) followers.push(await follow({}));
    if (dice.chance(0.1)) {
      const after = dice.between(0, time - 1);
      resumed.push([after, await subscribe({ query: 'own', after: second(after) })]);
    }
    if (!dice.chance(0.25)) continue;
    const kinds = ['A', 'B', 'C'].filter(() => dice.chance(0.5));
    const axioms = kinds.map((kind) => `:${kind} rdfs:subClassOf :X .`).join(' ');
    await service.documents.put('ontology', 'base', { text: `${PREFIXES}${axioms} # ${stages.length}` });
    stages.push({ from: time, kinds: kinds.join('') });
  }
  await service.announce('a', second(END));

  const whole = naive(window, isSum, rows, stages);
  const expected = whole.map(({ values, ...instant }, at) => {
    const before = whole[at - 1]?.values ?? [];
    return {
      ...instant,
      values: { ISTREAM: without(values, before), DSTREAM: without(before, values) }[operator] ?? values,
    };
  });
  const after = dice.between(0, END - 1);
  const stateAt = (instants: readonly Instant[], time: number): string[] =>
    instants.findLast((instant) => instant.time <= time + TICK / 2)?.values.toSorted() ?? [];
  const resumedFollower = await follow({ after: second(after) }, stateAt(whole, after));
  resumed.push([after, await subscribe({ query: 'own', after: second(after) })]);

  for (const { deliveries } of subscribers) expect(spell(deliveries.map(instantOf))).toEqual(spell(expected));
  for (const [from, { deliveries }] of resumed) {
    expect(spell(deliveries.map(instantOf))).toEqual(spell(expected.filter(({ time }) => time > from)));
  }
  for (const { states } of followers) {
    const times = whole.map(({ time }) => time).filter((time) => time >= states[0].time);
    expect(times.map((time) => stateAt(states, time))).toEqual(times.map((time) => stateAt(whole, time)));
  }
  const differs = ({ time, values }: Instant): boolean =>
    String(values.toSorted()) !== String(stateAt(whole, time - 0.5));
  const missed = whole.filter((instant) => instant.time > after && differs(instant));
  expect(resumedFollower.states.map(({ time }) => time)).toEqual(missed.map(({ time }) => time));
  expect(spell(resumedFollower.states)).toEqual(spell(missed));
});
