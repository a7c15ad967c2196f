// `ontide backup`: fetches a copy of a running server's store, as a folder that `serve --data-dir` opens.

import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { get as getPlain, type IncomingMessage } from 'node:http';
import { get as getSecure } from 'node:https';
import { dirname, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { unpack } from '../runtime/durable/archive.js';
import { OntideError } from '../values/errors.js';
import { counted, say, UsageError } from './report.js';

export interface BackupOptions {
  readonly url: string;
}

function detailIn(body: string): string | undefined {
  try {
    return (JSON.parse(body) as { detail?: string }).detail;
  } catch {
    return undefined;
  }
}

/** Not by `fetch`, which gives up on a reply that takes minutes to begin. */
async function request(server: string): Promise<IncomingMessage> {
  const url = URL.canParse(server) ? new URL(`${server.replace(/\/+$/, '')}/backup`) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new UsageError('--url is not the URL of a server', 'Write it as in http://127.0.0.1:7878.');
  }
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    (url.protocol === 'https:' ? getSecure : getPlain)(url, { agent: false }, resolve).on('error', ({ message }) => {
      const hint = "Give the server's address with --url. If it is not running, copy its data folder.";
      reject(new OntideError('io', `cannot reach ${url.origin}: ${message}`, undefined, hint));
    });
  });
  if (response.statusCode === 200) return response;
  const reason = detailIn(await text(response)) ?? `status ${response.statusCode}`;
  throw new OntideError('io', `${url.origin} gave no backup: ${reason}`);
}

export async function backup(path: string, { url }: BackupOptions): Promise<void> {
  const folder = resolve(path);
  let partial: string | undefined;
  try {
    if (existsSync(folder) && (await readdir(folder)).length > 0) {
      throw new OntideError('invalid', `${path} is not empty`, undefined, 'Name a new folder for each backup.');
    }
    await mkdir(dirname(folder), { recursive: true });
    // So that a folder of that name is always a whole backup.
    partial = await mkdtemp(`${folder}.partial-`);
    const bytes = await unpack(await request(url), partial);
    await rename(partial, folder);
    say(`Wrote ${counted(bytes, 'byte')} to ${path}. To restore it, give it to serve as --data-dir.`);
  } catch (error) {
    if (error instanceof OntideError || !(error instanceof Error && 'code' in error)) throw error;
    throw new OntideError('io', `cannot make the backup in ${path}: ${error.message}`);
  } finally {
    if (partial) await rm(partial, { recursive: true, force: true });
  }
}
