// Follows the messages of replication: which changes are new, which of them are rows, and how far they reach.

import type { Cells } from '../driver.js';
import { formatLsn, parseLsn } from './pgoutput.js';
import type { Lsn, Message } from './pgoutput.js';

/** After every transaction that committed before `lsn`, and so many changes of the one that commits there. */
export interface Position {
  readonly lsn: Lsn;
  readonly changes: number;
}

/** `origin` tells the server and the slot from others. */
export function formatOffset(origin: string, { lsn, changes }: Position): string {
  return `${origin} ${formatLsn(lsn)} ${changes}`;
}

/** Undefined for that of another source. */
export function parseOffset(origin: string, offset: string | undefined): Position | undefined {
  if (!offset?.startsWith(`${origin} `)) return undefined;
  const [lsn, changes] = offset.slice(origin.length + 1).split(' ');
  return { lsn: parseLsn(lsn), changes: Number(changes) };
}

export interface News {
  /** In the order of the stream's columns. */
  readonly rows: Cells[];
  /** Updates, deletes and truncates. */
  ignored: number;
  /** Columns of the stream that the server leaves out. */
  readonly unsent: string[];
}

export class Changes {
  position: Position;
  readonly #columns: readonly string[];
  readonly #family: ReadonlySet<number>;
  /** For each table of the family, where its rows have each of the stream's columns. */
  readonly #places = new Map<number, number[]>();
  #open: { readonly lsn: Lsn; changes: number } | undefined;

  constructor(position: Position, columns: readonly string[], family: ReadonlySet<number>) {
    this.position = position;
    this.#columns = columns;
    this.#family = family;
  }

  read(messages: readonly Message[]): News {
    const news: News = { rows: [], ignored: 0, unsent: [] };
    for (const message of messages) this.#read(message, news);
    return news;
  }

  #read(message: Message, news: News): void {
    switch (message.kind) {
      case 'begin':
        this.#open = { lsn: message.lsn, changes: 0 };
        return;
      case 'commit':
      case 'keepalive':
        if (message.kind === 'commit') this.#open = undefined;
        if (!this.#open && message.lsn > this.position.lsn) this.position = { lsn: message.lsn, changes: 0 };
        return;
      case 'relation': {
        if (!this.#family.has(message.id)) return;
        const places = this.#columns.map((name) => message.columns.indexOf(name));
        this.#places.set(message.id, places);
        news.unsent.push(...this.#columns.filter((_, i) => places[i] < 0));
        return;
      }
      case 'insert': {
        const places = this.#places.get(message.id);
        if (places && this.#isNew()) news.rows.push(places.map((place) => message.cells[place] ?? null));
        return;
      }
      default:
        if (message.ids.some((id) => this.#family.has(id)) && this.#isNew()) news.ignored++;
    }
  }

  /** Counts a change. The server sends a transaction again from its start, unless all of it was confirmed. */
  #isNew(): boolean {
    if (!this.#open) return false;
    const { lsn } = this.#open;
    const changes = ++this.#open.changes;
    if (lsn < this.position.lsn || (lsn === this.position.lsn && changes <= this.position.changes)) return false;
    this.position = { lsn, changes };
    return true;
  }
}
