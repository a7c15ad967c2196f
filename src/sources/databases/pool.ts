// A database as a small pool of read-only sessions, which are opened when they are needed and again when they break.

import type { Database, Parameter, Statement } from '../../plan/database.js';
import type { Batch } from '../../values/batch.js';
import { OntideError } from '../../values/errors.js';
import { Gate } from '../../waiting/gate.js';
import type { Address } from '../address.js';
import { resultBatch } from './cells.js';
import { Unreachable } from './driver.js';
import type { Ask, Cells, Driver, Session } from './driver.js';

/** How many statements may wait for their first rows at once. A cursor does not count, lest readers block each other. */
const SIZE = 4;

export class Pool implements Database {
  readonly driver: Driver;
  readonly address: Address;
  readonly folder: string;
  readonly #idle: Session[] = [];
  readonly #busy = new Set<Session>();
  readonly #starting = new Gate(SIZE);
  #isClosed = false;

  constructor(driver: Driver, address: Address, folder: string) {
    this.driver = driver;
    this.address = address;
    this.folder = folder;
  }

  async *query({ text, parameters, columns }: Statement, signal?: AbortSignal): AsyncGenerator<Batch> {
    for await (const page of this.pages(text, parameters, signal)) yield resultBatch(page, columns);
  }

  readonly ask: Ask = async (sql, ...values) => {
    const parameters = values.map((value): Parameter => ({ type: 'string', value }));
    const pages = [];
    for await (const page of this.pages(sql, parameters)) pages.push(page);
    return pages.flat();
  };

  async *pages(sql: string, parameters: readonly Parameter[], signal?: AbortSignal): AsyncGenerator<readonly Cells[]> {
    const leave = await this.#starting.enter();
    try {
      for (;;) {
        this.#checkWanted(signal);
        const used = this.#idle.pop();
        let hasGiven = false;
        try {
          const session = used ?? (await this.driver.connect(this.address, this.folder));
          for await (const page of this.#run(session, sql, parameters, signal)) {
            hasGiven = true;
            leave();
            yield page;
          }
          return;
        } catch (error) {
          this.#checkWanted(signal);
          // The server may have restarted while the session was idle.
          if (!used || hasGiven || !(error instanceof Unreachable)) throw error;
        }
      }
    } finally {
      leave();
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#idle.splice(0), ...this.#busy].map((session) => session.close()));
  }

  async *#run(
    session: Session,
    sql: string,
    parameters: readonly Parameter[],
    signal: AbortSignal | undefined,
  ): AsyncGenerator<readonly Cells[]> {
    const cancel = (): void => void session.close();
    let isDone = false;
    this.#busy.add(session);
    session.setIdle(false);
    signal?.addEventListener('abort', cancel);
    try {
      this.#checkWanted(signal);
      for await (const page of session.pages(sql, parameters)) {
        this.#checkWanted(signal);
        yield page;
      }
      isDone = true;
    } finally {
      signal?.removeEventListener('abort', cancel);
      this.#busy.delete(session);
      if (isDone && session.isOpen && !this.#isClosed && this.#idle.length < SIZE) {
        session.setIdle(true);
        this.#idle.push(session);
      } else {
        await session.close();
      }
    }
  }

  #checkWanted(signal: AbortSignal | undefined): void {
    if (this.#isClosed || signal?.aborted)
      throw new OntideError('io', `the read of ${this.address.name} was cancelled`);
  }
}
