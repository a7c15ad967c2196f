// The runtime's records in the store, as JSON. Their keys and shapes are part of the store's format.

import { createHash } from 'node:crypto';
import type { Store, Write } from '../../store/store.js';

/** Writes, and what is to be noted once they are durable. */
export interface Amendment {
  readonly writes: readonly Write[];
  readonly made: () => void;
}

/** JSON has no word for infinity, but a number this large is read as that. */
const INFINITE = /\{"infinite":(-?)1\}/g;

export function recordWrite(key: string, value: unknown): Write & { kind: 'record' } {
  const text = JSON.stringify(value, (_, part: unknown) =>
    part === Infinity || part === -Infinity ? { infinite: Math.sign(part) } : part,
  );
  return { kind: 'record', key, value: Buffer.from(text.replace(INFINITE, (_, sign: string) => `${sign}1e999`)) };
}

export function removal(key: string): Write {
  return { kind: 'record', key };
}

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url');
}

export function textOf(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString();
}

/** By the rest of their keys. */
export async function readRecords<Value>(store: Store, prefix: string): Promise<Map<string, Value>> {
  const records = [...(await store.records(prefix))];
  return new Map(records.map(([key, bytes]) => [key.slice(prefix.length), JSON.parse(textOf(bytes)) as Value]));
}
