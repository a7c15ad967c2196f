// A deployment's record: which jobs, on which cluster, answer a query at which instants. `deploy` and a server share it.

import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { SHAPE } from '../../flink/answers/shape.js';
import { STORED_SINK } from '../../flink/answers/sink.js';
import { flush } from '../../store/duckdb/folder.js';
import { OntideError } from '../../values/errors.js';
import type { Project } from '../project/project.js';

const FORMAT = 1;
const RECORD = 'deployment.json';
const LOCK = 'lock';
/** An update takes milliseconds, so an older lock was left by a process that died. */
const STALE_LOCK_MS = 20_000;
const LOCK_POLL_MS = 25;

const JOB = z.object({
  id: z.string().regex(/^[0-9a-f]{32}$/),
  fingerprint: z.string(),
  /** It answers the instants in `from <= t < until`. */
  from: z.number().optional(),
  until: z.number().optional(),
  /** The cluster may not have it yet. It stays so only if whoever submitted it died meanwhile. */
  isPending: z.boolean().optional(),
  sink: STORED_SINK,
  shape: SHAPE,
});

const DEPLOYMENT = z.object({
  query: z.string(),
  /** The JobManager's URL, with its login. */
  cluster: z.string(),
  parallelism: z.number().optional(),
  /** The last instant, as `--until` has it. */
  until: z.number().optional(),
  /** In the order of their instants. */
  jobs: z.array(JOB).min(1),
});

export type Job = z.infer<typeof JOB>;
export type Deployment = z.infer<typeof DEPLOYMENT>;

export type Home = Pick<Project, 'file' | 'flink'>;

function deploymentsFolder({ file, flink }: Home): string {
  return flink.folder ?? resolve(dirname(file), '.ontide', 'flink');
}

/** It has the record, and each job's answers and checkpoints. Flink would read a `%` in its path as an escape. */
export function folderOf(project: Home, query: string): string {
  const name = query.replace(/[^\w-]/gu, (character) => `+${character.codePointAt(0)?.toString(16)}+`);
  return join(deploymentsFolder(project), name);
}

function isMissing(error: unknown): boolean {
  return /^(ENOENT|ENOTDIR)$/.test((error as NodeJS.ErrnoException).code ?? '');
}

function parseRecord(path: string, text: string): Deployment {
  let written: unknown;
  try {
    written = JSON.parse(text);
  } catch {
    // It is reported as damaged below.
  }
  const format = z.object({ format: z.number() }).safeParse(written).data?.format;
  if (format !== undefined && format > FORMAT) {
    const message = `${path} has the newer format ${format}, and this Ontide reads format ${FORMAT}`;
    throw new OntideError('unsupported', message, undefined, 'Upgrade Ontide.');
  }
  const parsed = DEPLOYMENT.safeParse(written);
  if (format === FORMAT && parsed.success) return parsed.data;
  const hint = 'Stop its job on the cluster, remove the file, and deploy the query again.';
  throw new OntideError('invalid', `${path} is damaged`, undefined, hint);
}

async function readIn(folder: string): Promise<Deployment | undefined> {
  const path = join(folder, RECORD);
  const text = await readFile(path, 'utf8').catch((error: unknown) => {
    if (!isMissing(error)) throw new OntideError('io', `cannot read ${path}: ${(error as Error).message}`);
  });
  return text === undefined ? undefined : parseRecord(path, text);
}

export function recordPath(project: Home, query: string): string {
  return join(folderOf(project, query), RECORD);
}

export function readRecord(project: Home, query: string): Promise<Deployment | undefined> {
  return readIn(folderOf(project, query));
}

/** Of every query, also of one that the project no longer has. A record that cannot be read hides no other. */
export async function readRecords(project: Home): Promise<{ deployments: Deployment[]; faults: OntideError[] }> {
  const folder = deploymentsFolder(project);
  const found = { deployments: new Array<Deployment>(), faults: new Array<OntideError>() };
  const names = await readdir(folder).catch((error: unknown) => {
    if (!isMissing(error)) found.faults.push(new OntideError('io', `cannot read ${folder}: ${String(error)}`));
    return [];
  });
  for (const name of names.sort()) {
    try {
      const deployment = await readIn(join(folder, name));
      if (deployment) found.deployments.push(deployment);
    } catch (error) {
      if (!(error instanceof OntideError)) throw error;
      found.faults.push(error);
    }
  }
  return found;
}

async function takeLock(lock: string): Promise<void> {
  for (; ; await sleep(LOCK_POLL_MS)) {
    try {
      return await writeFile(lock, '', { flag: 'wx' });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
    const held = await stat(lock).catch(() => undefined);
    if (held && Math.abs(Date.now() - held.mtimeMs) > STALE_LOCK_MS) await rm(lock, { force: true });
  }
}

async function writeIn(folder: string, deployment: Deployment | undefined): Promise<void> {
  const [path, draft] = [RECORD, `${RECORD}.new`].map((name) => join(folder, name));
  if (deployment) {
    const mode = new URL(deployment.cluster).username ? 0o600 : 0o666;
    await rm(draft, { force: true });
    await writeFile(draft, `${JSON.stringify({ format: FORMAT, ...deployment }, undefined, 2)}\n`, { mode });
    await flush(draft);
    await rename(draft, path);
  } else await rm(path, { force: true });
  await flush(folder);
}

/** Durably puts what `change` gives in the record's place, with no other change between. Undefined is no record. */
export async function updateRecord<T extends Deployment | undefined>(
  project: Home,
  query: string,
  change: (deployment: Deployment | undefined) => T,
): Promise<T> {
  const folder = folderOf(project, query);
  const lock = join(folder, LOCK);
  try {
    await mkdir(folder, { recursive: true });
    await takeLock(lock);
    try {
      const changed = change(await readIn(folder));
      await writeIn(folder, changed);
      return changed;
    } finally {
      await rm(lock, { force: true });
    }
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    const hint = 'Name a folder that can be written with `flink: { folder: PATH }` in the project file.';
    throw new OntideError('io', `cannot write in ${folder}: ${error.message}`, undefined, hint);
  }
}
