// A query that the user is running. Answers are taken as fast as they come, and the page is told once a frame.

import { computed, signal } from '@preact/signals';
import { ClientError, connect, type Answer } from '../../client/index.js';
import type { Check } from '../../server/shapes.js';
import { BASE, request } from '../shell/http.js';
import type { Subject } from '../shell/question.js';
import { queries, streams } from '../shell/server.js';
import { token } from '../shell/token.js';
import { checkText, type Text } from '../workbench/check.js';
import { History, type Entry, type Instant } from './history.js';
import { Marker, type Change } from './marks.js';
import { answerOnce } from './once.js';
import { givesEvents, groupKeys, statementOf } from './query-text.js';
import { rolesOf, sampled, type Roles, type Sample } from './roles.js';
import { afterOf, type Start } from './start.js';

export interface Order extends Text {
  /** The link to the page that it was run from. */
  readonly page: string;
  readonly title: string;
  /** Whether the text is that of the registered query `name`, which is then subscribed to in its place. */
  readonly isRegistered: boolean;
  readonly start: Start;
}

/** A run as it stood at one frame. */
export interface Snapshot {
  readonly state: 'starting' | 'live' | 'answered' | 'stopped' | 'failed';
  readonly error?: unknown;
  readonly vars: readonly string[];
  readonly streams: readonly string[];
  readonly areEvents: boolean;
  /** Views in SQL, monitors and queries over a whole history have none, so there is no asking why. */
  readonly hasProofs: boolean;
  readonly roles: Roles;
  readonly entries: readonly Entry[];
  /** It differs between snapshots whose entries do not continue each other. */
  readonly history: number;
  /** All that have come, kept or not. */
  readonly rowCount: number;
  /** No answer is outstanding up to here. */
  readonly reached?: string;
  readonly change?: Change;
  readonly notes: readonly string[];
}

const MOST_NOTES = 3;
/** Milliseconds for which rows are marked after a change. The longer, the less it has to do with them. */
const MARKING = 120_000;

const client = computed(() => connect(BASE.href, { token: token.value }));

let histories = 0;

export class Run {
  readonly order: Order;
  readonly subject: Subject;
  readonly snapshot;
  readonly #stopping = new AbortController();
  #now: Snapshot;
  #history = new History();
  #sample: Sample = new Map();
  #grouped: readonly string[] = [];
  #marker: Marker | undefined;
  #markingEnds = 0;
  /** Whether the one answer so far was fetched to bridge the wait for the subscription's first. */
  #isBridged = false;
  /** The latest instant at which a window with no step is known to have given no rows. */
  #emptied: Instant | undefined;
  #isFrameAsked = false;

  constructor(order: Order) {
    const { isRegistered, name = '', text, on } = order;
    this.order = order;
    this.subject = isRegistered ? { query: name } : { text, on, name: order.name };
    const nothing = { vars: [], streams: [], entries: [], notes: [], roles: rolesOf(this.#sample, []) };
    this.#now = {
      state: 'starting',
      areEvents: false,
      hasProofs: false,
      rowCount: 0,
      history: ++histories,
      ...nothing,
    };
    this.snapshot = signal(this.#now);
    this.#run().catch((error: unknown) => {
      if (error instanceof ClientError && error.code === 'replaced' && run.value === this) begin(order);
      else if (!this.#stopping.signal.aborted) this.#update({ state: 'failed', error });
    });
  }

  stop(): void {
    this.#stopping.abort();
    if (isGoing(this.#now)) this.#update({ state: 'stopped' });
  }

  forgetChange(): void {
    this.#marker = undefined;
    this.#update({ change: undefined });
  }

  forgetNotes(): void {
    this.#update({ notes: [] });
  }

  async #run(): Promise<void> {
    const { text, name, isRegistered } = this.order;
    const { signal } = this.#stopping;
    const checked = await checkText(this.order, signal);
    // A registered text may not compile by itself, as when it includes a file.
    const status = queries.value.find((query) => isRegistered && query.name === name);
    const check = status
      ? {
          ...checked,
          streams: status.streams,
          continuous: checked.errors.length > 0 ? status.streams.length > 0 : checked.continuous,
        }
      : checked;
    this.#update({ hasProofs: check.subscribable && (check.language === 'sparql' || check.language === 'starql') });
    const statement = statementOf(text, name).text;
    this.#grouped = groupKeys(statement, check.vars);
    const isOverHistory =
      !check.continuous && check.streams.length > 0 && (check.language === 'sparql' || !check.subscribable);
    if (isRegistered || !isOverHistory) {
      this.#update({ streams: check.streams, areEvents: check.continuous && givesEvents(statement, check.language) });
      return this.#follow(check);
    }
    const { vars, rows, version, warnings } = await answerOnce(text, signal);
    this.#update({ vars, state: 'answered' });
    for (const warning of warnings) this.#note(typeof warning === 'string' ? warning : warning.message);
    this.#add({ version, rows });
  }

  async #follow(check: Check): Promise<void> {
    const { start } = this.order;
    const watermarks = streams.value.filter(({ name }) => check.streams.includes(name)).map((each) => each.watermark);
    const subscription = await client.value.subscribe({
      ...this.subject,
      after: check.continuous ? afterOf(start, watermarks, check.step) : undefined,
      signal: this.#stopping.signal,
      onWarning: ({ message }) => this.#note(message),
      onProgress: ({ time, version }) => {
        // Where a window has no step, progress follows the watermark, and the last answer may well stand.
        // Nor has an instant gone by within a step of the last, where a short month or day is a tenth off.
        const since = Date.parse(time) - Date.parse(this.#history.entries.at(-1)?.time ?? '');
        if (check.step !== undefined && !(since < 900 * check.step)) this.#take({ time, version, rows: [] });
        else this.#reach(time);
      },
      onGap: ({ message }) => {
        // Nobody expects a span to reach further back than the rows do.
        if (typeof start === 'object' || this.#now.reached !== undefined) this.#note(message);
      },
    });
    this.#update({ state: 'live', vars: subscription.vars });
    const shown = check.warnings.map(({ message }) => message);
    for (const { message } of subscription.warnings) if (!shown.includes(message)) this.#note(message);
    if (this.order.isRegistered && check.continuous) this.#bridge().catch(() => undefined);
    if (check.continuous && check.step === undefined && !this.#now.areEvents) this.#watchSize().catch(() => undefined);
    for await (const { time, version, bindings } of subscription) this.#take({ time, version, rows: bindings });
  }

  /** An empty answer gives no message, and with no step, only the changes tell it from an answer that stands. */
  async #watchSize(): Promise<void> {
    const { signal } = this.#stopping;
    let size = 0;
    for await (const message of await client.value.subscribe({
      ...this.subject,
      mode: 'changes',
      signal,
      onGap: () => undefined,
    })) {
      size =
        message.type === 'results' ? message.bindings.length : size + message.added.length - message.removed.length;
      if (size > 0) continue;
      this.#emptied = { time: message.time, version: message.version, rows: [] };
      if (this.#now.reached !== undefined) this.#reach(this.#now.reached);
    }
  }

  #reach(reached: string): void {
    const [emptied, last] = [this.#emptied, this.#history.entries.at(-1)];
    const time = Date.parse(emptied?.time ?? '');
    if (emptied && time > Date.parse(last?.time ?? '') && time <= Date.parse(reached)) this.#take(emptied);
    this.#update({ reached });
  }

  /** The next instant may be an hour away, and a registered query knows its last. */
  async #bridge(): Promise<void> {
    const path = `queries/${encodeURIComponent(this.order.name ?? '')}/results`;
    const response = await request(path, { signal: this.#stopping.signal });
    if (response.status !== 200) return;
    const { time, version, bindings } = (await response.json()) as Answer;
    if (this.#history.entries.length > 0) return;
    this.#add({ time, version, rows: bindings });
    this.#isBridged = true;
  }

  #take(instant: Instant): void {
    if (this.#isBridged && Date.parse(instant.time ?? '') <= Date.parse(this.#history.entries[0].time ?? '')) {
      this.#history = new History();
      this.#update({ rowCount: 0, history: ++histories });
    }
    this.#isBridged = false;
    this.#add(instant);
  }

  #add(instant: Instant): void {
    const { vars, areEvents, rowCount } = this.#now;
    const sample = sampled(this.#sample, vars, instant.rows);
    const roles = sample === this.#sample ? this.#now.roles : rolesOf(sample, this.#grouped);
    this.#sample = sample;
    const { entries } = this.#history;
    const last = entries.at(-1);
    if (last && last.version !== instant.version) {
      // With no stream, nothing moves by itself, so whole rows can be compared.
      this.#marker =
        instant.time === undefined ? new Marker([last], vars, false) : new Marker(entries, roles.keys, areEvents);
      this.#markingEnds = performance.now() + MARKING;
    } else if (this.#marker && performance.now() > this.#markingEnds) {
      this.#marker = undefined;
    }
    this.#history.add(this.#marker?.marked(instant) ?? instant);
    this.#update({
      roles,
      rowCount: rowCount + instant.rows.length,
      reached: instant.time,
      change: this.#marker?.change,
    });
  }

  #note(note: string): void {
    this.#update({ notes: [...this.#now.notes.filter((known) => known !== note), note].slice(-MOST_NOTES) });
  }

  #update(fields: Partial<Snapshot>): void {
    this.#now = { ...this.#now, ...fields };
    if (this.#isFrameAsked) return;
    this.#isFrameAsked = true;
    requestAnimationFrame(() => {
      this.#isFrameAsked = false;
      this.snapshot.value = { ...this.#now, entries: [...this.#history.entries] };
    });
  }
}

/** There is one at a time. It goes on while the user is in another view. */
export const run = signal<Run | undefined>(undefined);

export function isGoing({ state }: Snapshot): boolean {
  return state === 'starting' || state === 'live';
}

export function begin(order: Order | undefined): void {
  run.peek()?.stop();
  run.value = order && new Run(order);
}
