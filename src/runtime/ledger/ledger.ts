// Writes down what a registered query gives, and holds back the telling of it until that is durable. The query works
// on meanwhile: what it gives during one commit goes into the next, with its progress.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer, FreshAnswer } from '../../engine/answer.js';
import { GRAPH_COLUMNS } from '../../plan/catalog.js';
import type { Store, StoredAnswer, Write } from '../../store/store.js';
import { Backoff } from '../../waiting/backoff.js';
import { PageWriter, timeOfPageBefore } from './page.js';
import { standingWrite, type Standing } from './standing.js';

const PAGE_BYTES = 128 << 10;
/** Of the newest pages, which stay in memory so that a reader can close the last gap to the present. */
const RECENT_BYTES = 1 << 20;
/** The query waits while the answers that are not yet durable take about this much memory. */
const MOST_WAITING_BYTES = 32 << 20;
/** Milliseconds between tries of a commit that has failed. */
const RETRY = { first: 20, longest: 1000 };

export interface LedgerContext {
  readonly store: Store;
  /** Told of work in the background. */
  readonly hold: (work: Promise<void>) => unknown;
}

export class Ledger {
  readonly query: string;
  /** As it is durable. All that was to be told of it has been. */
  standing: Standing;
  /** Why its commits fail, while they do. */
  failure: { readonly error: unknown } | undefined;
  /** For a fault in telling. */
  onFault: (error: unknown) => void = () => undefined;
  readonly #context: LedgerContext;
  readonly #givesGraphs: boolean;
  readonly #page: PageWriter;

  /** For the next commit. */
  #next: Standing;
  #pages: StoredAnswer[] = [];
  #writes: Write[] = [];
  #effects: (() => void)[] = [];

  #waitingBytes = 0;
  #lastGiven: Answer | undefined;
  #recent: StoredAnswer[] = [];
  #flushing: Promise<void> | undefined;
  #isPaused = false;
  #isClosed = false;

  /** `lastGiven` is the answer from which the first is a change, if that is stored. */
  constructor(context: LedgerContext, query: string, standing: Standing, givesGraphs: boolean, lastGiven?: Answer) {
    this.#context = context;
    this.query = query;
    this.standing = this.#next = standing;
    this.#givesGraphs = givesGraphs;
    this.#page = new PageWriter(standing.lastPage);
    this.#lastGiven = lastGiven;
  }

  /** Whether the query has to wait. */
  get isFull(): boolean {
    return this.#isPaused || this.#waitingBytes > MOST_WAITING_BYTES;
  }

  get isFlushed(): boolean {
    return this.#flushing === undefined;
  }

  /** `previous` is the answer at the instant before. */
  add(answer: FreshAnswer & { readonly time: number }, version: number, previous: Answer | undefined): void {
    const { time, columns, rows } = answer;
    const page = this.#page;
    const hasBase = previous !== this.#lastGiven && (previous?.rows.size ?? 0) + (this.#lastGiven?.rows.size ?? 0) > 0;
    const isFirst = this.#lastGiven === undefined;
    this.#lastGiven = answer;
    this.#waitingBytes += 256 + 32 * rows.size * columns.length;
    if (!isFirst && !hasBase && rows.size + (previous?.rows.size ?? 0) === 0) return;
    if (page.bytes > PAGE_BYTES || page.version !== version) this.#turnPage();
    if (hasBase || isFirst) {
      const base = previous ?? { columns, rows: { size: 0, vectors: rows.vectors } };
      page.add({ kind: 'base', time, columns: base.columns, rows: base.rows }, version);
    }
    if (this.#givesGraphs) page.add({ kind: 'events', time, columns: GRAPH_COLUMNS, rows: answer.events() }, version);
    else page.add({ kind: 'answer', time, columns, rows }, version);
  }

  /** To be committed with the answers so far. */
  attach(write: Write): void {
    this.#writes.push(write);
  }

  /** In order, once all that has been added is durable. `reach` must follow. */
  afterwards(effect: () => void): void {
    this.#effects.push(effect);
  }

  /** Every answer up to `progress` has been added. */
  reach(progress: number | undefined, latest: Standing['latest']): void {
    // While it is paused, its record may be replaced or removed.
    if (!this.#isPaused && progress !== undefined && progress > this.#next.progress) this.amend({ progress, latest });
    else this.#flush();
  }

  amend(change: Partial<Standing>): void {
    this.#next = { ...this.#next, ...change };
    this.#flush();
  }

  /** Has the query wait until `resume`, and is then as `flushed`. */
  async pause(): Promise<void> {
    this.#isPaused = true;
    await this.flushed().catch((error: unknown) => {
      this.resume();
      throw error;
    });
  }

  resume(): void {
    this.#isPaused = false;
  }

  /** Commits what waits, if the store takes it. What it does not take is never told. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#flushing;
  }

  /** The pages later than `after`, of which the last may not be durable. */
  pages(after: number): AsyncIterable<StoredAnswer> | Iterable<StoredAnswer> {
    if (after >= this.standing.lastPage) return [];
    const recent = this.#recent;
    if (recent.length > 0 && timeOfPageBefore(recent[0]) <= after) return recent.filter(({ time }) => time > after);
    return this.#context.store.answers(this.query, after);
  }

  /** Keeps the last page before that time, from whose answer the next is a change. */
  async dropBefore(time: number, onDrop: (wholeFrom: number) => void): Promise<void> {
    let kept = this.standing.lastPage;
    for await (const page of this.pages(time - 1)) {
      kept = timeOfPageBefore(page);
      break;
    }
    // A query that is being replaced hands its standing on as it is.
    if (kept <= this.#next.droppedUpTo || this.#isPaused || this.#isClosed) return;
    this.attach({ kind: 'dropAnswers', query: this.query, before: kept });
    const { holes, outputFrom = -Infinity } = this.#next;
    onDrop(kept + 1);
    this.amend({
      droppedUpTo: kept,
      holes: holes.filter(({ upTo }) => upTo > kept),
      outputFrom: Math.max(outputFrom, kept + 1),
    });
    await this.flushed();
  }

  /** Counts a drop that is under way, since a read may see that already. */
  get droppedUpTo(): number {
    return this.#next.droppedUpTo;
  }

  /** Resolves once all that has been added is durable, and rejects if the store refuses it. */
  async flushed(): Promise<void> {
    const done = new Promise<boolean>((resolve) => this.afterwards(() => resolve(true)));
    this.#flush();
    while (!(await Promise.race([done, sleep(RETRY.first, false)]))) if (this.failure) throw this.failure.error;
  }

  #turnPage(): void {
    if (this.#page.bytes === 0) return;
    const page = this.#page.take();
    this.#pages.push(page);
    this.#next = { ...this.#next, lastPage: page.time };
  }

  get #hasNews(): boolean {
    return this.#next !== this.standing || this.#page.bytes > 0 || this.#writes.length > 0;
  }

  #flush(): void {
    if (this.#flushing) return;
    if (!this.#hasNews) {
      this.#waitingBytes = 0;
      return this.#tell(this.#effects.splice(0));
    }
    this.#flushing = this.#commitAll();
    this.#context.hold(this.#flushing);
  }

  /** One commit at a time, so that one which fails leaves no later one made. */
  async #commitAll(): Promise<void> {
    do {
      this.#turnPage();
      const { query } = this;
      const [standing, bytes] = [this.#next, this.#waitingBytes];
      const [pages, effects] = [this.#pages.splice(0), this.#effects.splice(0)];
      const writes = pages.map((answer): Write => ({ kind: 'answer', query, answer }));
      if (!(await this.#commit([...writes, ...this.#writes.splice(0), standingWrite(query, standing)]))) return;
      this.standing = standing;
      this.#waitingBytes -= bytes;
      this.#remember(pages);
      this.#tell(effects);
    } while (this.#hasNews);
    this.#flushing = undefined;
    this.#flush();
  }

  /** False if it was closed first. */
  async #commit(writes: readonly Write[]): Promise<boolean> {
    const backoff = new Backoff(RETRY);
    for (;;) {
      try {
        await this.#context.store.commit(writes);
        this.failure = undefined;
        return true;
      } catch (error) {
        this.failure = { error };
      }
      if (!this.#isClosed) await backoff.wait();
      if (this.#isClosed) return false;
    }
  }

  #remember(pages: readonly StoredAnswer[]): void {
    if (pages.length === 0) return;
    const recent = [...this.#recent, ...pages];
    let bytes = 0;
    const last = recent.findLastIndex(({ body }) => (bytes += body.length + 4096) > RECENT_BYTES);
    this.#recent = recent.slice(Math.min(last + 1, recent.length - 1));
  }

  #tell(effects: readonly (() => void)[]): void {
    for (const effect of effects) {
      try {
        effect();
      } catch (error) {
        this.onFault(error);
      }
    }
  }
}
