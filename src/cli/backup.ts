// `ontide backup`: fetches a copy of a running server's store, as a folder that `serve --data-dir` opens.

import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { Readable } from 'node:stream';
import type { Endpoint } from '../client/endpoint.js';
import { call } from '../client/requests.js';
import { unpack } from '../runtime/durable/archive.js';
import { OntideError } from '../values/errors.js';
import { counted } from '../values/phrases.js';
import { endpointAt, faultOf, type RemoteOptions } from './remote.js';
import { say } from './report.js';

async function fetchInto(folder: string, endpoint: Endpoint): Promise<number> {
  try {
    const { body } = await call(endpoint, { method: 'GET', path: 'backup' }, (reply) => Promise.resolve(reply));
    return await unpack(Readable.from(body), folder);
  } catch (error) {
    throw faultOf(
      error,
      undefined,
      "Give the server's address with --url. If it is not running, copy its data folder.",
    );
  }
}

export async function backup(path: string, options: RemoteOptions): Promise<void> {
  const endpoint = endpointAt(options);
  const folder = resolve(path);
  let partial: string | undefined;
  try {
    if (existsSync(folder) && (await readdir(folder)).length > 0) {
      throw new OntideError('invalid', `${path} is not empty`, undefined, 'Name a new folder for each backup.');
    }
    await mkdir(dirname(folder), { recursive: true });
    // So that a folder of that name is always a whole backup.
    partial = await mkdtemp(`${folder}.partial-`);
    const bytes = await fetchInto(partial, endpoint);
    await rename(partial, folder);
    say(`Wrote ${counted(bytes, 'byte')} to ${path}. To restore it, give it to serve as --data-dir.`);
  } catch (error) {
    if (error instanceof OntideError || !(error instanceof Error && 'code' in error)) throw error;
    throw new OntideError('io', `cannot make the backup in ${path}: ${error.message}`);
  } finally {
    if (partial) await rm(partial, { recursive: true, force: true });
  }
}
