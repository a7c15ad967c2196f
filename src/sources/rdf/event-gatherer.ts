// Gathers quads into events: each named graph together with the triple that gives its time.
//
// An event is complete when its graph has ended and its time has come, in either order. Its name is then free for a
// later event, so nothing is kept of it. Only graphs and times that still lack each other are remembered.

import { deserialize, serialize } from 'node:v8';
import { spellTerm } from '../../values/spell.js';
import type { Term } from '../../values/term.js';
import { kindOf } from '../../values/term.js';
import { eventText } from '../original.js';
import type { EventSink } from './event-rows.js';

interface Graph {
  readonly name: Term;
  readonly line: number;
  /** The subject, predicate and object of each triple in turn. */
  readonly terms: Term[];
  /** Its triples that have the time property. They are its own unless their subject turns out to name a graph. */
  offers?: Set<Stamp>;
}

interface Stamp {
  readonly subject: Term;
  readonly value: Term;
  readonly line: number;
  /** The graph among whose `offers` it is. */
  readonly holder?: Graph;
}

interface TimedGraph {
  readonly graph: Graph;
  readonly stamp: Stamp;
}

type Waiting = [Graph | undefined, Map<Term, Graph>, Map<Term, Stamp[]>, Iterable<Stamp>];

/** Input that is not live holds back so many complete events, in case more of their graphs follows. */
const HELD_EVENTS = 1000;
/** Live input has no end at which to give up on graphs with no time, or times with no graph. */
const MOST_WAITING = 100_000;

/** More would make every offset of a followed file large. */
const MOST_SAVED = 100;

function describe(name: Term): string {
  return kindOf(name) === 'blank' ? 'a graph named by a blank node' : `the graph ${spellTerm(name)}`;
}

export class EventGatherer {
  readonly #rows: EventSink;
  readonly #property: Term;
  readonly #live: boolean;
  #open: Graph | undefined;
  /** Whether `#open` ends only with `closeGraph`, and not with the first quad of another graph. */
  #inBraces = false;
  readonly #timeless = new Map<Term, Graph>();
  readonly #stamps = new Map<Term, Stamp[]>();
  readonly #held: TimedGraph[] = [];
  /** Of the held graphs, the latest with each name. */
  readonly #latest = new Map<Term, Graph>();
  /** The offers of the event that was given last, which the next graph may still take its time from. */
  #lapsing: Iterable<Stamp> = [];

  constructor(rows: EventSink, timeProperty: Term, live: boolean) {
    this.#rows = rows;
    this.#property = timeProperty;
    this.#live = live;
  }

  /** The line of the first graph that is not yet an event. */
  get waitingLine(): number | undefined {
    for (const { terms, line } of this.#timeless.values()) if (terms.length > 0) return line;
    return this.#open?.line;
  }

  /** Of the graph that more quads may yet be added to. */
  get openName(): Term | undefined {
    return this.#open?.name;
  }

  /** Whether no graph that has ended waits for its time, and no time for its graph. */
  get isSettled(): boolean {
    if (this.#timeless.size > 0) return false;
    for (const stamps of this.#stamps.values()) if (stamps.some(({ holder }) => !holder)) return false;
    return true;
  }

  isTimed(name: Term): boolean {
    return this.#stamps.has(name);
  }

  /** Whether `save` would be small. */
  get canSave(): boolean {
    return this.#timeless.size + this.#stamps.size <= MOST_SAVED;
  }

  /** The graphs and times that wait for each other, of live input that is not within braces. */
  save(): string {
    const waiting: Waiting = [this.#open, this.#timeless, this.#stamps, this.#lapsing];
    return serialize(waiting).toString('base64');
  }

  restore(saved: string): void {
    const [open, timeless, stamps, lapsing] = deserialize(Buffer.from(saved, 'base64')) as Waiting;
    this.#open = open;
    this.#lapsing = lapsing;
    for (const [name, graph] of timeless) this.#timeless.set(name, graph);
    for (const [name, times] of stamps) this.#stamps.set(name, times);
  }

  openGraph(name: Term, line: number): void {
    this.closeGraph();
    this.#begin(name, line);
    this.#inBraces = true;
  }

  quad(subject: Term, predicate: Term, object: Term, name: Term | undefined, line: number): void {
    if (name !== this.#open?.name) this.closeGraph();
    if (predicate === this.#property) this.#time({ subject, value: object, line }, name);
    else if (name !== undefined) (this.#open ?? this.#begin(name, line)).terms.push(subject, predicate, object);
    else this.#rejectStray(subject, predicate, object, line);
  }

  closeGraph(): void {
    const graph = this.#open;
    if (!graph) return;
    this.#open = undefined;
    this.#inBraces = false;
    const stamp = this.#takeStamp(graph.name);
    if (stamp) return this.#complete(graph, stamp);
    if (graph.terms.length === 0 && graph.offers?.size === 0) return;
    this.#timeless.set(graph.name, graph);
    if (this.#live && this.#timeless.size > MOST_WAITING) {
      const [oldest] = this.#timeless.values();
      this.#rejectGraph(oldest);
    }
  }

  /** Gives the events that are complete, when reading cannot go on. */
  release(): void {
    for (const event of this.#held.splice(0)) this.#give(event);
  }

  end(): void {
    this.closeGraph();
    this.release();
    for (const graph of this.#timeless.values()) this.#rejectGraph(graph);
    for (const name of this.#stamps.keys()) this.#rejectStamps(name);
  }

  #begin(name: Term, line: number): Graph {
    this.#open = this.#timeless.get(name) ?? { name, line, terms: [] };
    this.#timeless.delete(name);
    return this.#open;
  }

  /** `within` names the graph in which the triple stands. */
  #time(stamp: Stamp, within: Term | undefined): void {
    const { subject, line } = stamp;
    if (within === subject) return this.#ownTime(stamp);
    const holder = within === undefined ? undefined : (this.#open ?? this.#begin(within, line));
    if (holder) holder.offers ??= new Set();
    const graph = this.#timeless.get(subject);
    if (graph) {
      this.#timeless.delete(subject);
      this.#complete(graph, stamp);
    } else {
      this.#keepStamp(holder ? { subject, value: stamp.value, line, holder } : stamp);
    }
  }

  /** With no braces, a time in its own graph is all that parts two events of one name. It comes first or last. */
  #ownTime(stamp: Stamp): void {
    if (!this.#inBraces && this.#open && this.#stamps.has(stamp.subject)) this.closeGraph();
    const graph = this.#open ?? this.#begin(stamp.subject, stamp.line);
    this.#keepStamp(stamp);
    if (!this.#inBraces && graph.terms.length > 0) this.closeGraph();
  }

  #keepStamp(stamp: Stamp): void {
    const stamps = this.#stamps.get(stamp.subject);
    const last = stamps?.at(-1);
    if (last?.value === stamp.value && last.holder === stamp.holder) return;
    stamp.holder?.offers?.add(stamp);
    if (stamps) stamps.push(stamp);
    else this.#stamps.set(stamp.subject, [stamp]);
    if (this.#live && this.#stamps.size > MOST_WAITING) {
      const [oldest] = this.#stamps.keys();
      this.#rejectStamps(oldest);
    }
  }

  #takeStamp(name: Term): Stamp | undefined {
    const stamps = this.#stamps.get(name);
    const stamp = stamps?.find(({ holder }) => !holder) ?? stamps?.[0];
    if (!stamp) return undefined;
    this.#forget(stamp);
    const { holder } = stamp;
    holder?.offers?.delete(stamp);
    // A graph that only lists the times of others is no event.
    if (holder?.terms.length === 0 && holder.offers?.size === 0 && this.#timeless.get(holder.name) === holder) {
      this.#timeless.delete(holder.name);
    }
    return stamp;
  }

  #forget(stamp: Stamp): void {
    const stamps = this.#stamps.get(stamp.subject) ?? [];
    const place = stamps.indexOf(stamp);
    if (place >= 0) stamps.splice(place, 1);
    if (stamps.length === 0) this.#stamps.delete(stamp.subject);
  }

  #complete(graph: Graph, stamp: Stamp): void {
    this.#held.push({ graph, stamp });
    this.#latest.set(graph.name, graph);
    const oldest = this.#held.length > (this.#live ? 0 : HELD_EVENTS) ? this.#held.shift() : undefined;
    if (oldest) this.#give(oldest);
  }

  #give({ graph, stamp }: TimedGraph): void {
    const { name, line } = graph;
    // What has come under its name since, with no time of its own, is more of the same graph.
    const isLatest = this.#latest.get(name) === graph;
    const rest = isLatest ? this.#timeless.get(name) : undefined;
    if (isLatest) this.#latest.delete(name);
    if (rest) this.#timeless.delete(name);
    const terms = rest ? graph.terms.concat(rest.terms) : graph.terms;

    for (const offer of this.#lapsing) this.#forget(offer);
    this.#lapsing = [...(graph.offers ?? []), ...(rest?.offers ?? [])];
    for (const { subject, value } of this.#lapsing) terms.push(subject, this.#property, value);

    const problem = this.#rows.add(terms, stamp.value, line);
    if (!problem) return;
    const time = spellTerm(stamp.value);
    const whole = (): string => eventText(spellTerm(name), terms, { property: this.#property, time });
    this.#rows.reject(stamp.line, `the time ${time} of ${describe(name)} ${problem}`, undefined, whole);
  }

  #rejectStray(subject: Term, predicate: Term, object: Term, line: number): void {
    const words = [subject, predicate, object].map((term) => (kindOf(term) === 'blank' ? '[]' : spellTerm(term)));
    this.#rows.reject(line, 'a triple in the default graph belongs to no event', words.join(' '));
  }

  #rejectGraph({ name, line, offers, terms }: Graph): void {
    this.#timeless.delete(name);
    for (const offer of offers ?? []) this.#forget(offer);
    const problem = `${describe(name)} has no time: no ${spellTerm(this.#property)} is given for it`;
    const own = [...(offers ?? [])].flatMap(({ subject, value }) => [subject, this.#property, value]);
    this.#rows.reject(line, problem, undefined, () => eventText(spellTerm(name), terms.concat(own)));
  }

  #rejectStamps(name: Term): void {
    for (const { value, line, holder } of this.#stamps.get(name) ?? []) {
      if (!holder) this.#rows.reject(line, `the time ${spellTerm(value)} is for ${describe(name)}, which is not there`);
    }
    this.#stamps.delete(name);
  }
}
