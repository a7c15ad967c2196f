// A PostgreSQL table as a live stream, by logical replication. Its inserts are the rows, in the order of their commits.

import { randomUUID } from 'node:crypto';
import { quoteName, quoteText } from '../../../sql/quoting.js';
import { OntideError } from '../../../values/errors.js';
import type { Diagnostic } from '../../../values/errors.js';
import type { Chunk } from '../../chunk.js';
import { warning } from '../../connector.js';
import type { FollowOptions, SourceEvent } from '../../connector.js';
import type { StreamDefinition } from '../../definition.js';
import { reconnecting } from '../../reconnect.js';
import type { RowReader } from '../cells.js';
import type { DatabaseTable } from '../table.js';
import { Changes, formatOffset, parseOffset } from './changes.js';
import type { Position } from './changes.js';
import { Feed } from './feed.js';
import { formatLsn, parseLsn } from './pgoutput.js';
import type { Lsn } from './pgoutput.js';
import { Seam } from './seam.js';
import { PostgresSession } from './session.js';
import { checkServer, ensurePublication, familyOf, lostSlot, nameFor, slotExists } from './slot.js';

export interface Replication {
  readonly table: DatabaseTable;
  readonly slot?: string;
  readonly publication?: string;
  /** If the stream's history is this same table, the time of its last row. */
  readonly historyEnd?: number;
}

const PAUSES = { first: 100, longest: 3000 };

type Events<Result = void> = AsyncGenerator<SourceEvent, Result>;

/** It keeps trying even where someone must put the server right first. */
function explain(error: unknown): string {
  if (!(error instanceof OntideError)) throw error;
  return error.hint ? `${error.message}. ${error.hint}` : error.message;
}

export class Follower {
  readonly #replication: Replication;
  readonly #stream: StreamDefinition;
  readonly #options: FollowOptions;
  readonly #reader: RowReader;
  /** Undefined for a temporary one, which goes with its connection, so that no log is kept for a service that is gone. */
  readonly #slot: string | undefined;
  readonly #seam: Seam | undefined;
  readonly #warned = new Set<string>();
  /** After the last rows that were given, which may not be durable yet. */
  #offset: string | undefined;
  /** How many chunks are not. */
  #unacknowledged = 0;
  #confirmed: Lsn = 0n;
  /** What may be confirmed once there are none. */
  #reached: Lsn = 0n;
  #feed: Feed | undefined;
  /** Whether the seam knows which rows the stream has had. */
  #isSeamed = false;
  #hasStarted = false;

  constructor(replication: Replication, stream: StreamDefinition, options: FollowOptions) {
    const { table, slot } = replication;
    const { identity, clock, offset } = options;
    this.#replication = replication;
    this.#stream = stream;
    this.#options = options;
    this.#reader = table.readerFor(stream, clock);
    this.#slot = slot ?? (identity && nameFor(stream.source.name, identity, table.pool.address.path, table.found.name));
    this.#seam = stream.source.time === undefined ? undefined : new Seam(table, stream, clock);
    this.#offset = offset;
  }

  events(): AsyncIterable<SourceEvent> {
    return reconnecting({ pauses: PAUSES, connect: () => this.#connect(), explain }, this.#options.signal);
  }

  async *#connect(): Events {
    const { table, publication: named } = this.#replication;
    const { address, folder } = table.pool;
    const { signal } = this.#options;
    await checkServer(table);
    const session = await PostgresSession.open(address, folder, true);
    const close = (): void => void session.close();
    signal.addEventListener('abort', close);
    try {
      if (signal.aborted) return;
      const [[server, , end]] = (await session.run('IDENTIFY_SYSTEM')) as string[][];
      const family = await familyOf(session, table);
      const publication = named ?? nameFor(table.found.name);
      yield* this.#warn(await ensurePublication(session, table, { publication, isOwn: !named }, family));

      const slot = this.#slot ?? nameFor(this.#stream.source.name, randomUUID());
      const origin = `${slot}@${server}`;
      const position = yield* this.#takeSlot(session, slot, origin);
      const options = `proto_version '1', publication_names ${quoteText(quoteName(publication))}`;
      const command = `START_REPLICATION SLOT ${slot} LOGICAL ${formatLsn(this.#confirmed)} (${options})`;
      const columns = this.#stream.source.columns.map(({ name }) => name);
      this.#feed = new Feed(session, address, command, this.#confirmed);
      yield* this.#follow(this.#feed, new Changes(position, columns, family.ids), origin, parseLsn(end));
    } finally {
      this.#feed?.stop();
      this.#feed = undefined;
      signal.removeEventListener('abort', close);
      await session.close();
    }
  }

  /** Gives the position to go on from. */
  async *#takeSlot(session: PostgresSession, slot: string, origin: string): Events<Position> {
    const { table, historyEnd } = this.#replication;
    const isOwnHistory = historyEnd !== undefined;
    const stored = parseOffset(origin, this.#offset);
    const exists = await slotExists(session, slot, table);
    if (stored && !exists) throw lostSlot(slot, table, false);
    if (stored) {
      this.#confirm(parseOffset(origin, this.#options.offset)?.lsn ?? 0n);
      return stored;
    }
    if (this.#offset?.startsWith(`${slot}@`)) {
      yield* this.#warn({ message: `${table.name} is on another server than before, so rows may be missing` });
    }
    this.#confirmed = this.#reached = 0n;
    // Ours is left from a start that stored nothing. Its snapshot is gone, and the history has its rows.
    const isMadeAnew = exists && isOwnHistory && !this.#replication.slot;
    if (isMadeAnew) await session.run(`DROP_REPLICATION_SLOT ${slot}`);
    else if (exists) return { lsn: 0n, changes: 0 };

    await session.run('BEGIN READ ONLY ISOLATION LEVEL REPEATABLE READ');
    const kind = `${this.#slot ? '' : 'TEMPORARY'} LOGICAL pgoutput USE_SNAPSHOT`;
    const [[, start]] = await session.run(`CREATE_REPLICATION_SLOT ${slot} ${kind}`);
    const position = { lsn: parseLsn(start as string), changes: 0 };
    let first = this.#reader.read([]);
    if (this.#hasStarted && !this.#slot) yield* this.#makeUp(session);
    else if (isOwnHistory && this.#seam) first = await this.#seam.newest(session, historyEnd);
    else if (!this.#slot) await this.#noteOldRows(session);
    await session.run('COMMIT');
    this.#isSeamed ||= isOwnHistory;
    this.#hasStarted = true;
    yield this.#chunkEvent(first, origin, position);
    return position;
  }

  async #noteOldRows(session: PostgresSession): Promise<void> {
    const [[mayRead]] = await session.run(
      `SELECT has_table_privilege(${quoteText(this.#replication.table.found.sql)}, 'SELECT')`,
    );
    if (mayRead !== 't' || !this.#seam) return;
    this.#seam.note(await this.#seam.newest(session));
    this.#isSeamed = true;
  }

  /** The last slot was temporary, so the table alone knows what has come since. */
  async *#makeUp(session: PostgresSession): Events {
    const seam = this.#isSeamed ? this.#seam : undefined;
    for await (const chunk of seam?.missed(session) ?? []) {
      seam?.note(chunk);
      yield { kind: 'chunk', chunk };
    }
    const fate = seam ? 'were read from the table, but for those that are late or deleted' : 'are missing';
    const message = `rows inserted into ${this.#replication.table.name} during the outage ${fate}`;
    yield warning(message, 'With --data-dir or "slot", the server keeps them all.');
  }

  async *#follow(feed: Feed, changes: Changes, origin: string, end: Lsn): Events {
    const { name } = this.#replication.table;
    let isBehind = true;
    for (;;) {
      const { rows, ignored, unsent } = changes.read(await feed.take());
      const { position } = changes;
      for (const column of unsent) {
        const hint = 'PostgreSQL does not send generated columns, nor those that the publication leaves out.';
        yield* this.#warn({ message: `the rows of ${name} come without column ${column}`, hint });
      }
      if (ignored > 0) {
        const hint = 'A stream only grows. GET /streams counts them as "ignored".';
        yield* this.#warn({ message: `updates, deletes and truncates of ${name} are ignored`, hint });
        yield { kind: 'ignored', count: ignored };
      }
      if (rows.length + ignored > 0) yield this.#chunkEvent(this.#reader.read(rows), origin, position);
      // The slot must move on when only other tables change, or the server keeps their log for ever.
      this.#reached = position.lsn;
      if (this.#unacknowledged === 0) this.#confirm(position.lsn);
      if (isBehind && position.lsn >= end) {
        isBehind = false;
        yield { kind: 'caught-up' };
      }
    }
  }

  #chunkEvent(chunk: Chunk, origin: string, position: Position): SourceEvent {
    if (!this.#slot) this.#seam?.note(chunk);
    this.#offset = formatOffset(origin, position);
    this.#reached = position.lsn;
    this.#unacknowledged++;
    const acknowledge = (): void => {
      const isLast = --this.#unacknowledged === 0;
      if (isLast || this.#offset?.startsWith(origin)) this.#confirm(isLast ? this.#reached : position.lsn);
    };
    return { kind: 'chunk', chunk, offset: this.#offset, acknowledge };
  }

  #confirm(lsn: Lsn): void {
    if (lsn > this.#confirmed) this.#confirmed = lsn;
    this.#feed?.confirm(lsn);
  }

  *#warn(about: Diagnostic | undefined): Generator<SourceEvent> {
    if (!about || this.#warned.has(about.message)) return;
    this.#warned.add(about.message);
    yield { kind: 'warning', warning: about };
  }
}
