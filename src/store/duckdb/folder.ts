// The files of a store. Its manifest says which format they have, and is read before anything is changed.

import { randomUUID } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { access, open, readFile, readdir, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { OntideError } from '../../values/errors.js';
import type { Tick } from '../../values/time.js';
import { formatDuration } from '../../values/time.js';

const FORMAT = 1;

export const MANIFEST = 'ontide-store.json';
export const DATABASE = 'store.duckdb';
export const LOG = `${DATABASE}.wal`;
export const LOCK = 'lock';
export const SPILL = 'spill';
const DRAFT = `${MANIFEST}.new`;

export interface Manifest {
  readonly format: number;
  readonly identity: string;
  readonly tick?: Tick;
  /** The database may not have been made yet. */
  readonly isNew?: boolean;
}

/** Of a file's contents, or a folder's list of files. */
export async function flush(path: string): Promise<void> {
  const file = await open(path, 'r').catch(() => undefined);
  try {
    await file?.sync();
  } catch (error) {
    // Some systems cannot flush a folder.
    if (!/^(EINVAL|EPERM|EISDIR|ENOTSUP)$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
  } finally {
    await file?.close();
  }
}

export async function writeManifest(folder: string, manifest: Manifest): Promise<void> {
  await writeFile(join(folder, DRAFT), `${JSON.stringify(manifest)}\n`);
  await flush(join(folder, DRAFT));
  await rename(join(folder, DRAFT), join(folder, MANIFEST));
  await flush(folder);
  await flush(dirname(folder));
}

/** Leaves out what a new volume has, and what a first start leaves if it is cut short. */
export async function filesIn(folder: string): Promise<string[]> {
  const harmless = ['lost+found', LOCK, DRAFT];
  return (await readdir(folder)).filter((name) => !name.startsWith('.') && !harmless.includes(name)).sort();
}

function parseManifest(text: string): Partial<Manifest> {
  try {
    return (JSON.parse(text) as Partial<Manifest> | null) ?? {};
  } catch {
    return {};
  }
}

/** That of a new store, if the folder is empty. It changes nothing. */
export async function readManifest(folder: string, tick: Tick | undefined): Promise<Manifest> {
  const refusal = (message: string, hint: string): OntideError => new OntideError('invalid', message, undefined, hint);
  const files = await filesIn(folder);
  await access(folder, constants.W_OK);
  if (files.length === 0) return { format: FORMAT, identity: randomUUID(), tick, isNew: true };
  if (!files.includes(MANIFEST)) {
    const message = `${folder} is not an Ontide store: it holds ${files[0]}, and no ${MANIFEST}`;
    throw refusal(message, 'Name an empty folder, or one that does not exist yet.');
  }
  const stored = parseManifest(await readFile(join(folder, MANIFEST), 'utf8'));
  const { format, identity, isNew } = stored;
  if (typeof format === 'number' && format > FORMAT) {
    const message = `the store in ${folder} has the newer format ${format}, and this Ontide reads format ${FORMAT}`;
    throw new OntideError('unsupported', message, undefined, 'Upgrade Ontide, or use another --data-dir.');
  }
  if (format !== FORMAT || typeof identity !== 'string') {
    throw refusal(`${join(folder, MANIFEST)} is damaged: it gives no format and identity`, 'Restore a backup.');
  }
  if (!isNew && !existsSync(join(folder, DATABASE))) {
    throw refusal(`the store in ${folder} has lost ${DATABASE}`, 'Restore a backup, or empty the folder.');
  }
  if (tick !== undefined && stored.tick !== undefined && tick !== stored.tick) {
    const [was, is] = [stored.tick, tick].map((each) => formatDuration(1, each));
    const message = `the store in ${folder} counts time with a tick of ${was}, and the project's tick is ${is}`;
    throw refusal(message, `Set \`tick: ${was}\` in the project file, or use another --data-dir.`);
  }
  return { format, identity, tick: stored.tick, isNew };
}
