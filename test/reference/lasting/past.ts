// The facts that temporal axioms and HOLDS give each stream, from all its events. Times and lengths are whole seconds.

import { Chase, heldClass, isImplied } from '../chase.js';
import { graphWithStatic, staticTriples } from '../dataset.js';
import { eventsOf } from '../mapping.js';
import { namesIn } from '../names.js';
import { select } from '../plain-sparql.js';
import { rulesOf } from '../rules.js';
import type { ClassExpression, Holds, Pattern, Solution, Triple, World } from '../scenario.js';
import { SECOND } from '../scenario.js';
import { boundBy } from '../scope.js';
import { TYPE } from '../terms.js';
import { compares } from '../values.js';
import { type Holder, holdersBelow, holdersIn, mayGive, restsOnThreshold } from './dependencies.js';
import { type Rows, lastingAt, unbrokenAt } from './spells.js';

function remembering<K, V>(make: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>();
  return (key) => known.get(key) ?? (known.set(key, make(key)).get(key) as V);
}

const parsed = (row: string): Solution => JSON.parse(row) as Solution;

function isEndedBy({ until }: Holds, fact: Solution, row: Solution): boolean {
  const both = { ...fact, ...row };
  if (Object.keys(fact).some((variable) => both[variable] !== fact[variable])) return false;
  return !until?.test || compares(until.test[1], both[until.test[0]], both[until.test[2]]);
}

export class Past {
  readonly #world: World;
  readonly #holders: readonly Holder[];
  /** By stream, and then by seconds since the first event of any. */
  readonly #events = new Map<string, Triple[][]>();
  readonly #first: number;
  readonly #byAxiom = remembering((stream: string) => remembering((holder: Holder) => this.#axiom(holder, stream)));
  readonly #byPattern = remembering((stream: string) => remembering((holds: Holds) => this.#pattern(holds, stream)));

  constructor(world: World) {
    this.#world = world;
    this.#holders = holdersIn(world.axioms);
    const streams = world.sources.filter(({ kind }) => kind === 'stream');
    const events = streams.map((stream) => eventsOf(world, stream));
    this.#first = Math.min(...events.flat().map(({ time }) => time));
    for (const [at, { name }] of streams.entries()) {
      const states: Triple[][] = [];
      for (const { time, triples } of events[at].filter((event) => event.triples.length > 0)) {
        (states[this.#secondOf(time)] ??= []).push(...triples);
      }
      this.#events.set(name, states);
    }
  }

  /** What the axioms give the stream at a time, in microseconds. */
  triplesAt(stream: string, time: number): Triple[] {
    return this.#held(this.#holders, stream, this.#secondOf(time));
  }

  /** The facts of a HOLDS that stands in a window on the stream. */
  factsAt(holds: Holds, stream: string, time: number): Solution[] {
    return this.#byPattern(stream)(holds)(this.#secondOf(time)).map(parsed);
  }

  #secondOf(time: number): number {
    return Math.max(-1, Math.floor((time - this.#first) / SECOND));
  }

  #held(holders: readonly Holder[], stream: string, time: number): Triple[] {
    return holders.flatMap((holder) => this.#byAxiom(stream)(holder)(time));
  }

  #eventsAt(stream: string, time: number): Triple[] | undefined {
    return this.#events.get(stream)?.[time];
  }

  #chase(triples: readonly Triple[], isRelaxed = false): Chase {
    const all = [...triples, ...staticTriples(this.#world)];
    return new Chase(all, this.#world.axioms.flatMap(rulesOf), { depth: 3, names: namesIn([]), isRelaxed });
  }

  /** What static data alone gives counts as stated in each state, and not between them. */
  #rows(read: (chase: Chase) => string[], below: readonly Holder[], stream: string): Rows {
    const always = read(this.#chase([]));
    const between = remembering((time: number) =>
      read(this.#chase(this.#held(below, stream, time))).filter((row) => !always.includes(row)),
    );
    const now = remembering((time: number) => {
      const events = this.#eventsAt(stream, time);
      return events ? read(this.#chase([...events, ...this.#held(below, stream, time)])) : between(time);
    });
    return { now, between };
  }

  #samples(operand: ClassExpression, below: readonly Holder[], stream: string): Rows['now'] {
    const isMeasured = restsOnThreshold(this.#world.axioms, operand);
    return remembering((time: number) => {
      const events = this.#eventsAt(stream, time);
      if (!events) return [];
      if (isMeasured) return this.#chase([...events, ...this.#held(below, stream, time)], true).namedMembers(operand);
      if (!mayGive(this.#world, stream, operand)) return [];
      return events.flatMap(([subject, predicate, object]) => (predicate === TYPE ? [subject] : [subject, object]));
    });
  }

  #axiom(holder: Holder, stream: string): (time: number) => Triple[] {
    const below = holdersBelow(this.#world.axioms, holder);
    if ('term' in holder) {
      const { kind, term } = holder;
      const isOfIt = (triple: Triple): boolean =>
        triple[kind === 'RigidClass' ? 2 : 1] === term && !triple.some(isImplied);
      const read = (chase: Chase): string[] => chase.triples().flatMap((it) => (isOfIt(it) ? JSON.stringify(it) : []));
      const rows = this.#rows(read, below, stream);
      return remembering((time: number) => lastingAt(time, rows).map((row) => JSON.parse(row) as Triple));
    }
    const [first, second] = holder.parts.map((part) => this.#rows((chase) => chase.namedMembers(part), below, stream));
    const samples = this.#samples(holder.parts[0], below, stream);
    const membersAt = (time: number): string[] => {
      if (holder.kind === 'from') return lastingAt(time, first, { rows: second, ends: (one, other) => one === other });
      if (holder.kind === 'was') return lastingAt(time, first, undefined, holder.length);
      return unbrokenAt(time, first.now, samples, holder.length);
    };
    return remembering((time: number) => membersAt(time).map((it): Triple => [it, TYPE, heldClass(holder)]));
  }

  #solutions(where: readonly Pattern[], stream: string): Rows {
    const columns = boundBy(where).map((variable) => ({ variable }));
    const at = (time: number, events: readonly Triple[]): string[] => {
      const defaultGraph = graphWithStatic(this.#world, [...events, ...this.#held(this.#holders, stream, time)]);
      const holding = (inner: Holds): Solution[] => this.#byPattern(stream)(inner)(time).map(parsed);
      const dataset = { instant: 0, defaultGraph, namedGraphs: new Map(), windows: new Map(), holding };
      const solutions = select(dataset, { kind: 'select', distinct: true, columns, where });
      return solutions.map((solution) => JSON.stringify(solution, Object.keys(solution).sort()));
    };
    const between = remembering((time: number) => at(time, []));
    const now = remembering((time: number) => {
      const events = this.#eventsAt(stream, time);
      return events ? at(time, events) : between(time);
    });
    return { now, between };
  }

  #pattern(holds: Holds, around: string): (time: number) => readonly string[] {
    const { on = around, where, until, length } = holds;
    const starts = this.#solutions(where, on);
    const ends = (fact: string, row: string): boolean => isEndedBy(holds, parsed(fact), parsed(row));
    const ending = until && { rows: this.#solutions(until.where, until.on ?? on), ends };
    return remembering((time: number) => (time < 0 ? starts.between(-1) : lastingAt(time, starts, ending, length)));
  }
}
