// The store's database while it is open: its transactions, its upkeep, and opening it again after a fault.
// DuckDB would checkpoint inside a commit, which could then fail and yet be durable. So checkpoints are made here,
// between commits. Only they change what the file holds, so it can be copied while they are held back.

import { existsSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { OntideError } from '../../values/errors.js';
import { CREATE_ANSWERS } from './answers.js';
import { DATABASE, LOG, SPILL, flush } from './folder.js';
import { Instance } from './instance.js';
import { CREATE_RECORDS, compactRecords, measureRecords } from './records.js';
import type { Session } from './session.js';
import type { State } from './transaction.js';
import { Transaction, readState } from './transaction.js';

const SETTINGS = `SET checkpoint_threshold = '1000TB'; SET fsync_mode = 'FULL'; PRAGMA disable_checkpoint_on_shutdown`;

/** A start after a crash replays about this much of the log. */
const CHECKPOINT_BYTES = 16 * 2 ** 20;
/** Replaying costs for each transaction too, however small. */
const CHECKPOINT_COMMITS = 2000;
/** Queries that keep the log from being emptied are ended when it is this long. */
const MOST_LOG_BYTES = 512 * 2 ** 20;
const SPARE_RECORD_BYTES = 2 ** 20;
const GROUP_ROWS = 122_880;

function heldUp(): OntideError {
  const message = 'the query was ended, because the store cannot tidy its files while it is open';
  return new OntideError('limit', message, undefined, 'Read its result faster, or ask for less at a time.');
}

export class StoreFile {
  readonly instance: Instance;
  state: State;
  readonly #folder: string;
  readonly #session: Session;
  #commits = 0;
  /** The log's size after the last checkpoint, or the last attempt at one. */
  #logBytes = 0;
  #isLogListed = false;
  /** The last attempt at a checkpoint failed. */
  #isHeldUp = false;

  private constructor(folder: string, instance: Instance, session: Session, state: State) {
    this.#folder = folder;
    this.instance = instance;
    this.#session = session;
    this.state = state;
  }

  static async open(folder: string, isNew: boolean): Promise<StoreFile> {
    await rm(join(folder, SPILL), { recursive: true, force: true });
    const setUp = isNew ? `${SETTINGS}; BEGIN; ${CREATE_RECORDS}; ${CREATE_ANSWERS}; COMMIT` : SETTINGS;
    const instance = await Instance.open(join(folder, DATABASE), join(folder, SPILL), setUp);
    try {
      const state = await instance.use(readState);
      return new StoreFile(folder, instance, await instance.connect(), state);
    } catch (error) {
      await instance.close();
      throw error;
    }
  }

  async transact(work: (transaction: Transaction) => Promise<void>): Promise<Transaction> {
    const transaction = new Transaction(this.#session, this.state);
    await this.#session.run('BEGIN');
    try {
      await work(transaction);
      await transaction.finish();
      await this.#session.run('COMMIT');
    } catch (error) {
      this.#session.dropAppenders();
      // A commit that fails has rolled back already.
      await this.#session.run('ROLLBACK').catch(() => undefined);
      throw error;
    }
    this.state = transaction.state;
    this.#commits++;
    if (!this.#isLogListed && existsSync(join(this.#folder, LOG))) {
      // Each checkpoint removes the log. The new one outlasts a power cut only once the folder lists it.
      this.#isLogListed = await flush(this.#folder).then(
        () => true,
        () => false,
      );
    }
    return transaction;
  }

  /** DuckDB gives up on a database after some faults, such as a checkpoint that finds no room. */
  isUsable(): Promise<boolean> {
    return this.#session.run('SELECT 1 FROM records LIMIT 0').then(
      () => true,
      () => false,
    );
  }

  get isUpkeepDue(): boolean {
    const { recordBytes, liveRecordBytes } = this.state;
    return (
      this.#commits >= CHECKPOINT_COMMITS ||
      (!this.#isHeldUp && recordBytes > 2 * liveRecordBytes + SPARE_RECORD_BYTES) ||
      this.#logSize() - this.#logBytes >= CHECKPOINT_BYTES
    );
  }

  /** Leaves out what is overwritten or deleted, and moves the log into the file. */
  async upkeep(): Promise<void> {
    try {
      // DuckDB makes no checkpoint while a read is open that began before a deletion or a rewrite.
      if (this.#isHeldUp) {
        if (this.#logSize() > MOST_LOG_BYTES) await this.instance.endQueries(heldUp());
        await this.instance.use(() => this.#session.run('CHECKPOINT'));
      }
      this.#isHeldUp = true;
      await this.#compactRecords();
      await this.#rewriteSparseTables();
      await this.#session.run('CHECKPOINT');
      this.#isHeldUp = false;
    } finally {
      this.postponeUpkeep();
    }
  }

  postponeUpkeep(): void {
    this.#commits = 0;
    this.#logBytes = this.#logSize();
    this.#isLogListed = false;
  }

  async close(): Promise<void> {
    this.#session.close();
    await this.instance.close();
  }

  async #compactRecords(): Promise<void> {
    if (this.state.recordBytes <= 2 * this.state.liveRecordBytes + SPARE_RECORD_BYTES) return;
    const { all, live } = await measureRecords(this.#session);
    // If there is no room for it, it is not tried again at once.
    this.state = { ...this.state, recordBytes: all, liveRecordBytes: all };
    if (live > 0.75 * all) return;
    await compactRecords(this.#session);
    this.state = { ...this.state, recordBytes: live, liveRecordBytes: live };
  }

  async #rewriteSparseTables(): Promise<void> {
    for (const [table, deleted] of Object.entries(this.state.deleted)) {
      const [left] = await this.#session.numbers(
        `SELECT count(*) FROM (SELECT 1 FROM ${table} LIMIT ${GROUP_ROWS})`,
        1,
      );
      if (left === null || left >= GROUP_ROWS || left > deleted) continue;
      await this.transact((transaction) => transaction.rewrite(table));
    }
  }

  #logSize(): number {
    return statSync(join(this.#folder, LOG), { throwIfNoEntry: false })?.size ?? 0;
  }
}
