// The load. A round is some steps of rows, in which queries, axioms and clients come and go. It ends as it began, with
// only the standing queries and their subscribers, so memory can be compared from round to round.

import assert from 'node:assert/strict';
import { randomFrom } from '../crash/script.js';
import { PREFIXES } from '../support/project.js';
import { Client } from './clients.js';
import { BULKY, cascade, countBetween, FRESH, KINDS_OF_QUERY, STANDING, type Query } from './queries.js';
import { answersDue, stepsIn, type Life, type Version } from './replay.js';
import * as rows from './rows.js';
import { instantOf, iso, watermarkOf } from './rows.js';
import { until, type Server } from './server.js';
import { Subscription } from './subscription.js';

export const STEPS_A_ROUND = 10;
/** Steps from a passing client's first subscription to its end. */
const VISIT = 4;
const AXIOMS_A_DOCUMENT = 30;
/** With these on one socket, a stall leaves twice as much unread as the server will hold. */
const BULKY_SUBSCRIPTIONS = 50;

const HABITS = ['reads', 'stalls', 'drops', 'stalls and drops', 'never returns'] as const;

export class Soak {
  readonly totals = { rows: 0, queries: 0, axioms: 0, clients: 0, answers: 0 };
  readonly #server: Server;
  readonly #seed: number;
  readonly #random: (below: number) => number;
  /** The last that has been pushed. */
  #step = 0;
  #names = 0;
  #rounds = 0;
  #versions: Version[] = [{ number: 1, from: 0, documents: {} }];
  #standing: Subscription[] = [];
  #regular!: Client;
  /** Of this round. */
  #agenda = new Map<number, (() => unknown)[]>();
  #lives: Life[] = [];
  #passing: Subscription[] = [];

  constructor(server: Server, seed: number) {
    this.#server = server;
    this.#seed = seed;
    this.#random = randomFrom(seed);
  }

  /** Fills what the server keeps up to a bound: 100,000 rows a stream, 1,000 bad ones of a kind, 32 plans a query. */
  async prepare(): Promise<void> {
    await this.#server.ask('POST /streams/readings/watermark', JSON.stringify({ time: iso(watermarkOf(0)) }));
    await this.#register(FRESH);
    const filling = await this.#connect('socket', [new Subscription(FRESH, 0)]);
    for (let i = 0; i < 170; i++) await this.#push({ readings: 600, events: 600, pulses: 600, bad: 6 });
    filling.close();
    for (const query of [...STANDING, BULKY].filter((each) => each !== FRESH)) await this.#register(query);
    for (let i = 0; i < 17; i++) {
      const remove = await this.#putAxioms();
      await this.#push();
      await remove();
      await this.#push();
    }
    await this.#push();
    this.#standing = STANDING.map((query) => new Subscription(query, this.#now));
    this.#regular = new Client(this.#server.url, 'socket', this.#standing);
    await this.#regular.connect();
  }

  /** `pace` is awaited before each step. */
  async round(pace: () => Promise<void>): Promise<void> {
    const [first, last] = [this.#step + 1, this.#step + STEPS_A_ROUND];
    this.#versions = [{ ...this.#versions.at(-1)!, from: first - 1 }];
    this.#lives = [...STANDING, BULKY].map((query) => ({ query, from: first - 1, to: last }));
    this.#passing = [];
    this.#planChanges(first);
    if (this.#rounds++ % 3 === 0) this.#planFlood(first, last - 3);
    for (const step of stepsIn(first, last - 1)) this.#at(step, () => this.#glance());
    for (const step of stepsIn(first, last - VISIT)) this.#planVisit(step);
    for (const step of stepsIn(first, last)) {
      await pace();
      await this.#push();
      for (const action of this.#agenda.get(step) ?? []) await action();
      this.#agenda.delete(step);
    }
    await this.#askOnce(first, last);
    await this.#caughtUp(this.#standing);
    await this.#compare(last);
    await until('the server to let go of those that have left', async () => {
      const queries: { subscribers: number }[] = await this.#server.ask('GET /queries');
      return queries.reduce((sum, { subscribers }) => sum + subscribers, 0) === this.#standing.length;
    });
  }

  /** The instants up to this time are complete. */
  get #now(): number {
    return watermarkOf(this.#step) - 1;
  }

  #at(step: number, action: () => unknown): void {
    this.#agenda.set(step, [...(this.#agenda.get(step) ?? []), action]);
  }

  #pick<Item>(items: readonly Item[]): Item {
    return items[this.#random(items.length)];
  }

  #fresh(prefix: string): string {
    return prefix + (1e7 + ++this.#names);
  }

  async #push({ readings, events, pulses, bad } = rows.USUAL): Promise<void> {
    const step = ++this.#step;
    const good = rows.readingsOf(this.#seed, step, readings);
    const csv = rows.HEADER + [...good, ...rows.badReadingsOf(step, good, bad)].join('');
    const send = async (stream: string, body: string, type: string): Promise<number[]> => {
      const receipt = await this.#server.ask(`POST /streams/${stream}?watermark=${iso(watermarkOf(step))}`, body, type);
      return [receipt.accepted, receipt.late, receipt.duplicates, receipt.rejected.length];
    };
    const receipts = await Promise.all([
      send('readings', csv, 'text/csv'),
      send('events', PREFIXES + rows.eventsOf(step, events), 'application/trig'),
      send('pulses', rows.PULSE_HEADER + rows.readingsOf(this.#seed, step, pulses).join(''), 'text/csv'),
    ]);
    assert.deepEqual(receipts.flat(), [readings, bad, bad, bad, events, 0, 0, 0, pulses, 0, 0, 0]);
    this.totals.rows += readings + events + pulses + 3 * bad;
  }

  async #register({ name, text }: Query): Promise<void> {
    await this.#server.ask(`PUT /queries/${name}`, text);
  }

  /** With no text, the document goes. */
  async #change(path: string, text: string | undefined, request: string, body = text, type?: string): Promise<void> {
    const before = this.#versions.at(-1)!;
    const documents = { ...before.documents, [`${path}.ttl`]: text ?? '' };
    if (text === undefined) delete documents[`${path}.ttl`];
    assert.equal((await this.#server.ask(request, body, type)).version, before.number + 1);
    this.#versions.push({ number: before.number + 1, from: this.#step + 1, documents });
  }

  /** A kind of reading becomes an alert, by a chain of new classes. It gives the way to take that back. */
  async #putAxioms(): Promise<() => Promise<void>> {
    const kind = `:K${1 + this.#random(rows.KINDS - 1)}`;
    const classes = [kind, ...stepsIn(2, AXIOMS_A_DOCUMENT).map(() => this.#fresh(':C')), ':Alert'];
    const retract = classes
      .slice(1)
      .map((parent, i) => `${classes[i]} rdfs:subClassOf ${parent} .`)
      .join('\n');
    const path = `ontology/${this.#fresh('axioms')}`;
    await this.#change(path, PREFIXES + retract, `PUT /${path}`);
    this.totals.axioms += AXIOMS_A_DOCUMENT;
    const patch = JSON.stringify({ retract: PREFIXES + retract });
    return this.#random(2) === 0
      ? () => this.#change(path, undefined, `DELETE /${path}`)
      : () => this.#change(path, undefined, 'PATCH /ontology', patch, 'application/json');
  }

  async #putFact(): Promise<() => Promise<void>> {
    const path = `data/${this.#fresh('facts')}`;
    await this.#change(
      path,
      `${PREFIXES}:s${this.#random(rows.SENSORS)} :in ${this.#fresh(':room')} .`,
      `PUT /${path}`,
    );
    return () => this.#change(path, undefined, `DELETE /${path}`);
  }

  #planChanges(first: number): void {
    const from = first + this.#random(3);
    this.#at(from, async () => this.#at(from + 5, await this.#putAxioms()));
    if (this.#random(3) === 0) this.#at(from + 2, async () => this.#at(from + 6, await this.#putFact()));
  }

  /** A client that stops reading until the server gives up on it, and then either reads on or is cut off. */
  #planFlood(from: number, to: number): void {
    const isCutOff = this.#rounds % 2 === 0;
    this.#at(from, async () => {
      const subscriptions = stepsIn(1, BULKY_SUBSCRIPTIONS).map(() => new Subscription(BULKY, this.#now));
      const client = await this.#connect('socket', subscriptions);
      client.stall();
      this.#at(to, () => (isCutOff ? client.drop() : client.readOn()));
      if (!isCutOff) this.#at(to + 2, () => this.#caughtUp(subscriptions).then(() => client.close()));
    });
  }

  /** A client of a standing query, of one that is registered for it, or of a text of its own. */
  #planVisit(step: number): void {
    const habit = this.#pick(HABITS);
    const isNew = this.#random(3) > 0;
    const query = isNew
      ? this.#pick([...KINDS_OF_QUERY, cascade])(this.#fresh('q'), 880 + this.#random(40))
      : this.#pick(STANDING);
    const resumes = habit.includes('drops');
    const isText = isNew && !query.mustRegister && (query.isPlain || !resumes) && this.#random(2) === 0;
    const mode = query.isStepped && !resumes && this.#random(3) === 0 ? 'changes' : 'results';
    const transport = isText ? 'socket' : this.#pick(['socket', 'events'] as const);
    if (isNew) this.#lives.push({ query, from: step, to: step + VISIT });

    this.#at(step, async () => {
      if (isNew) this.totals.queries++;
      if (isNew && !isText) await this.#register(query);
      const [own, guest] = [1, 2].map(() => new Subscription(query, this.#now, isText, mode));
      const client = await this.#connect(transport, [own]);
      // A socket that stays open for the whole run must keep nothing of its subscriptions either.
      await this.#regular.subscribe(guest);
      this.#passing.push(guest);
      if (habit.includes('stalls')) this.#at(step + 1, () => client.stall());
      if (resumes || habit === 'never returns') this.#at(step + 2, () => client.drop());
      this.#at(step + 3, () => (resumes ? client.connect() : client.readOn()));
      this.#at(step + VISIT, async () => {
        const listening = habit === 'never returns' ? [guest] : [own, guest];
        await this.#caughtUp(listening);
        this.#regular.unsubscribe(guest);
        if (isNew && !isText)
          await this.#remove(
            query,
            listening.filter((each) => each === own),
          );
        client.close();
      });
    });
  }

  /** Two clients that are cut off as soon as they have subscribed. */
  async #glance(): Promise<void> {
    for (const transport of ['socket', 'events'] as const) {
      (await this.#connect(transport, [new Subscription(this.#pick(STANDING), this.#now)])).drop();
    }
  }

  async #connect(transport: 'socket' | 'events', subscriptions: Subscription[]): Promise<Client> {
    const client = new Client(this.#server.url, transport, subscriptions);
    await client.connect();
    this.#passing.push(...subscriptions);
    this.totals.clients++;
    return client;
  }

  async #remove({ name, parts = [] }: Query, subscriptions: readonly Subscription[]): Promise<void> {
    for (const subscription of subscriptions) subscription.ending = { code: 'removed' };
    for (const each of [name, ...parts]) await this.#server.ask(`DELETE /queries/${each}`);
    await until(`the end of ${name}`, () => subscriptions.every((each) => each.check().ending?.hasCome));
  }

  async #caughtUp(subscriptions: readonly Subscription[]): Promise<void> {
    const time = instantOf(this.#step);
    for (const each of subscriptions) await until(`${each} to reach ${iso(time)}`, () => each.check().toldUpTo >= time);
  }

  /** A one-shot query over the round's rows, late ones too, and a text that is refused. */
  async #askOnce(first: number, last: number): Promise<void> {
    const text = countBetween(iso(watermarkOf(first - 1)), iso(watermarkOf(last)));
    const { results } = await this.#server.ask('POST /sparql', text, 'application/sparql-query');
    const count = STEPS_A_ROUND * rows.USUAL.readings + (STEPS_A_ROUND - 1) * rows.USUAL.bad;
    assert.equal(results.bindings[0].n.value, String(count));
    await this.#server.ask(`PUT /queries/${this.#fresh('q')}`, `SELECT * FROM ${this.#fresh('s')}`, undefined, 400);
  }

  async #compare(last: number): Promise<void> {
    const due = await answersDue(this.#seed, this.#versions, this.#lives, last);
    const versionAt = (time: number): number =>
      this.#versions.findLast(({ from }) => from <= rows.stepOf(time))!.number;
    for (const subscription of [...this.#standing, ...this.#passing]) {
      this.totals.answers += subscription.compare(due.get(subscription.query.name)!, versionAt, instantOf(last));
    }
    for (const { name } of STANDING) assert(due.get(name)!.size > 0, `${name} had no answer to compare`);
  }
}
