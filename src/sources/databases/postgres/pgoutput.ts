// Decodes the messages of logical replication, in version 1 of the pgoutput protocol, with values as text.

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

/** Its tag, two positions and a time. */
const DATA_HEADER = 25;
const STATUS_SIZE = 34;
const POSTGRES_EPOCH_MS = Date.UTC(2000, 0, 1);

function readRelation(bytes: Buffer, start: number): Message {
  let at = start + 4;
  const readName = (): string => {
    const from = at;
    at = bytes.indexOf(0, from) + 1;
    return bytes.toString('utf8', from, at - 1);
  };
  // The schema, the table and its replica identity.
  readName();
  readName();
  const count = bytes.readUInt16BE(at + 1);
  at += 3;
  const columns = Array.from({ length: count }, () => {
    // Flags come before the name, and the type after it.
    at += 1;
    const name = readName();
    at += 8;
    return name;
  });
  return { kind: 'relation', id: bytes.readUInt32BE(start), columns };
}

function readInsert(bytes: Buffer, start: number): Message {
  const cells: (string | null)[] = [];
  let at = start + 7;
  for (let left = bytes.readUInt16BE(start + 5); left > 0; left--) {
    if (String.fromCharCode(bytes[at++]) === 't') {
      const end = at + 4 + bytes.readUInt32BE(at);
      cells.push(bytes.toString('utf8', at + 4, end));
      at = end;
    } else {
      cells.push(null);
    }
  }
  return { kind: 'insert', id: bytes.readUInt32BE(start), cells };
}

/** Undefined for one that says nothing of rows. It keeps no hold on the bytes. */
export function decodeMessage(bytes: Buffer): Message | undefined {
  if (String.fromCharCode(bytes[0]) === 'k') {
    return { kind: 'keepalive', lsn: bytes.readBigUInt64BE(1), wantsReply: bytes[17] === 1 };
  }
  const start = DATA_HEADER + 1;
  switch (String.fromCharCode(bytes[DATA_HEADER])) {
    case 'B':
      return { kind: 'begin', lsn: bytes.readBigUInt64BE(start) };
    case 'C':
      return { kind: 'commit', lsn: bytes.readBigUInt64BE(start + 9) };
    case 'R':
      return readRelation(bytes, start);
    case 'I':
      return readInsert(bytes, start);
    case 'U':
      return { kind: 'update', ids: [bytes.readUInt32BE(start)] };
    case 'D':
      return { kind: 'delete', ids: [bytes.readUInt32BE(start)] };
    case 'T': {
      const ids = Array.from({ length: bytes.readUInt32BE(start) }, (_, i) => bytes.readUInt32BE(start + 5 + 4 * i));
      return { kind: 'truncate', ids };
    }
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
