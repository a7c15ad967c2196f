// Decodes the messages of logical replication, in version 1 of the pgoutput protocol, with values as text.

import { OntideError } from '../../../values/errors.js';
import type { Cells } from '../driver.js';

/** A position in the write-ahead log. */
export type Lsn = bigint;

export function parseLsn(text: string): Lsn {
  const [high, low] = text.split('/').map((part) => BigInt(`0x${part}`));
  return (high << 32n) | low;
}

export function formatLsn(lsn: Lsn): string {
  return `${(lsn >> 32n).toString(16)}/${(lsn & 0xffff_ffffn).toString(16)}`.toUpperCase();
}

export type Message =
  /** Of the transaction's commit record. */
  | { readonly kind: 'begin'; readonly lsn: Lsn }
  /** Just after that record. */
  | { readonly kind: 'commit'; readonly lsn: Lsn }
  /** Every transaction that committed before it has been sent. */
  | { readonly kind: 'keepalive'; readonly lsn: Lsn; readonly wantsReply: boolean }
  | { readonly kind: 'relation'; readonly id: number; readonly columns: readonly string[] }
  | { readonly kind: 'insert'; readonly id: number; readonly cells: Cells }
  | { readonly kind: 'update' | 'delete' | 'truncate'; readonly ids: readonly number[] };

/** Two positions and a time. */
const DATA_HEADER = 24;
const STATUS_SIZE = 34;
const POSTGRES_EPOCH_MS = Date.UTC(2000, 0, 1);

/** The fields of one message, in order. None may reach past its end. */
class Fields {
  readonly #bytes: Buffer;
  #at = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  /** Gives where they start. */
  skip(count: number): number {
    const from = this.#at;
    this.#at += count;
    if (this.#at <= this.#bytes.length) return from;
    throw new OntideError('io', `a replication message of ${this.#bytes.length} bytes is cut short`);
  }

  tag(): string {
    return String.fromCharCode(this.#bytes[this.skip(1)]);
  }

  number(size: 1 | 2 | 4): number {
    return this.#bytes.readUIntBE(this.skip(size), size);
  }

  lsn(): Lsn {
    return this.#bytes.readBigUInt64BE(this.skip(8));
  }

  text(size: number): string {
    return this.#bytes.toString('utf8', this.skip(size), this.#at);
  }

  /** It ends with a zero. */
  name(): string {
    const end = this.#bytes.indexOf(0, this.#at);
    return this.text(end < 0 ? Infinity : end + 1 - this.#at).slice(0, -1);
  }
}

function readRelation(fields: Fields): Message {
  const id = fields.number(4);
  // The schema, the table and its replica identity.
  fields.name();
  fields.name();
  fields.skip(1);
  const columns: string[] = [];
  for (let left = fields.number(2); left > 0; left--) {
    // Flags come before the name, and the type after it.
    fields.skip(1);
    columns.push(fields.name());
    fields.skip(8);
  }
  return { kind: 'relation', id, columns };
}

function readInsert(fields: Fields): Message {
  const id = fields.number(4);
  const cells: (string | null)[] = [];
  fields.skip(1);
  for (let left = fields.number(2); left > 0; left--) {
    cells.push(fields.tag() === 't' ? fields.text(fields.number(4)) : null);
  }
  return { kind: 'insert', id, cells };
}

function readTruncate(fields: Fields): Message {
  const count = fields.number(4);
  const ids: number[] = [];
  fields.skip(1);
  while (ids.length < count) ids.push(fields.number(4));
  return { kind: 'truncate', ids };
}

/** Undefined for one that says nothing of rows. It keeps no hold on the bytes, and refuses too few. */
export function decodeMessage(bytes: Buffer): Message | undefined {
  const fields = new Fields(bytes);
  if (fields.tag() === 'k') {
    const lsn = fields.lsn();
    fields.skip(8);
    return { kind: 'keepalive', lsn, wantsReply: fields.number(1) === 1 };
  }
  fields.skip(DATA_HEADER);
  switch (fields.tag()) {
    case 'B':
      return { kind: 'begin', lsn: fields.lsn() };
    case 'C':
      fields.skip(9);
      return { kind: 'commit', lsn: fields.lsn() };
    case 'R':
      return readRelation(fields);
    case 'I':
      return readInsert(fields);
    case 'U':
      return { kind: 'update', ids: [fields.number(4)] };
    case 'D':
      return { kind: 'delete', ids: [fields.number(4)] };
    case 'T':
      return readTruncate(fields);
    default:
      return undefined;
  }
}

/** Lets the server forget what committed before a position. */
export function encodeStatus(confirmed: Lsn, wantsReply: boolean): Buffer {
  const bytes = Buffer.alloc(STATUS_SIZE);
  bytes.write('r');
  for (const at of [1, 9, 17]) bytes.writeBigUInt64BE(confirmed, at);
  bytes.writeBigInt64BE(BigInt(Date.now() - POSTGRES_EPOCH_MS) * 1000n, 25);
  bytes[STATUS_SIZE - 1] = Number(wantsReply);
  return bytes;
}
