// Makes the store's changes one after another. Commits that wait meanwhile share the next transaction, and its flush.

import { OntideError } from '../../values/errors.js';
import type { Write } from '../store.js';
import { failure } from './faults.js';
import type { StreamShape } from './protocol.js';
import { StoreFile } from './store-file.js';
import type { Loss, Transaction } from './transaction.js';

/** A transaction lies in memory until it commits. */
const MOST_GROUP_ROWS = 500_000;

interface Commit {
  readonly writes: readonly Write[];
  readonly round: number;
  resolve(): void;
  reject(error: OntideError): void;
}

export class Writer {
  /** Each hears of rows and answers that are dropped, before the drop commits. */
  readonly watchers = new Set<(loss: Loss) => void>();
  readonly #folder: string;
  /** Undefined while it cannot be opened again. */
  #file: StoreFile | undefined;
  /** Resolves when all that has been asked for is done. */
  #queue: Promise<unknown> = Promise.resolve();
  /** The same, but for upkeep, which a read need not wait for. */
  #changes: Promise<unknown> = Promise.resolve();
  /** The last in the queue, while more commits can join it. */
  #group: { commits: Commit[]; rows: number } | undefined;
  #failed: { round: number; error: OntideError } | undefined;
  #holds = 0;

  constructor(folder: string, file: StoreFile) {
    this.#folder = folder;
    this.#file = file;
  }

  /** With all the changes that were asked for before. */
  async settled(): Promise<StoreFile> {
    await this.#changes;
    return this.current();
  }

  current(): Promise<StoreFile> {
    return this.#file ? Promise.resolve(this.#file) : this.inTurn(() => this.#opened());
  }

  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#group = undefined;
    const done = this.#queue.then(work);
    this.#changes = done.catch(() => undefined);
    this.#queue = this.#changes.then(() => this.#upkeep());
    return done;
  }

  declare(shape: StreamShape): Promise<void> {
    return this.inTurn(() => this.#transact((transaction) => transaction.declare(shape)));
  }

  commit(writes: readonly Write[], round: number): Promise<void> {
    let group = this.#group;
    if (!group || group.rows >= MOST_GROUP_ROWS) {
      const commits: Commit[] = [];
      void this.inTurn(async () => {
        // Messages that have arrived already get their turn first.
        await new Promise(setImmediate);
        if (this.#group?.commits === commits) this.#group = undefined;
        await this.#commitAll(commits);
      });
      group = this.#group = { commits, rows: 0 };
    }
    for (const write of writes) group.rows += write.kind === 'rows' ? write.rows.size : 1;
    return new Promise((resolve, reject) => group.commits.push({ writes, round, resolve, reject }));
  }

  async withoutCheckpoints(work: () => Promise<void>): Promise<void> {
    this.#holds++;
    await work().finally(() => this.#holds--);
  }

  close(): Promise<void> {
    return this.inTurn(async () => {
      const file = this.#file;
      this.#file = undefined;
      // If this fails, the log still has it all.
      await file?.upkeep().catch(() => undefined);
      await file?.close();
    });
  }

  async #commitAll(waiting: readonly Commit[]): Promise<void> {
    const failed = this.#failed;
    const commits = waiting.filter((commit) => !failed || commit.round > failed.round || commit.reject(failed.error));
    if (commits.length === 0) return;
    try {
      await this.#transact((transaction) => transaction.write(commits.flatMap(({ writes }) => writes)));
      for (const commit of commits) commit.resolve();
    } catch (thrown) {
      const error = failure('write to the store', thrown);
      if (commits.length > 1 && error.code !== 'io') {
        // The fault may be one commit's own, and those before it are to be made.
        for (const commit of commits) await this.#commitAll([commit]);
        return;
      }
      this.#failed = { round: commits[commits.length - 1].round, error };
      for (const commit of commits) commit.reject(error);
    }
  }

  async #transact(work: (transaction: Transaction) => Promise<void>): Promise<void> {
    try {
      const file = await this.#opened();
      await file.transact(async (transaction) => {
        await work(transaction);
        for (const loss of transaction.losses) for (const watcher of this.watchers) watcher(loss);
      });
    } catch (error) {
      if (!(error instanceof OntideError)) await this.#recover();
      throw failure('write to the store', error);
    }
  }

  async #upkeep(): Promise<void> {
    try {
      if (this.#holds === 0 && this.#file?.isUpkeepDue) await this.#file.upkeep();
    } catch {
      // Nothing is lost, and the next commit reports a fault that lasts.
      await this.#recover();
    }
  }

  async #recover(): Promise<void> {
    const file = this.#file;
    if (!file || (await file.isUsable())) return;
    this.#file = undefined;
    await file.close().catch(() => undefined);
    (await this.#opened().catch(() => undefined))?.postponeUpkeep();
  }

  async #opened(): Promise<StoreFile> {
    return (this.#file ??= await StoreFile.open(this.#folder, false));
  }
}
