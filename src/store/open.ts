// Opens the store in a folder, or makes one there.

import { existsSync } from 'node:fs';
import { mkdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import type { Tick } from '../values/time.js';
import { inUse, unusable } from './duckdb/faults.js';
import { MANIFEST } from './duckdb/folder.js';
import { ThreadedStore } from './duckdb/threaded-store.js';
import type { Store } from './store.js';

export interface StoreOptions {
  /** The project's. Stored times count it, so a store refuses any other than its first. */
  readonly tick?: Tick;
}

/** A lock on a file keeps out only other processes. This is shared by all copies of the module. */
const OPEN_FOLDERS = ((globalThis as Record<symbol, Set<string> | undefined>)[Symbol.for('ontide.stores')] ??=
  new Set());

export function hasStore(folder: string): boolean {
  return existsSync(join(folder, MANIFEST));
}

export async function openStore(folder: string, { tick }: StoreOptions = {}): Promise<Store> {
  const path = await mkdir(folder, { recursive: true })
    .then(() => realpath(folder))
    .catch((error: unknown) => Promise.reject(unusable(folder, error)));
  if (OPEN_FOLDERS.has(path)) throw inUse(folder, process.pid);
  const store = new ThreadedStore(() => OPEN_FOLDERS.delete(path));
  OPEN_FOLDERS.add(path);
  try {
    await store.open(path, tick);
  } catch (error) {
    await store.close();
    throw error;
  }
  return store;
}
