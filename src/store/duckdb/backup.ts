// A backup is a copy of the store's files. Its manifest comes last, so one that was cut short does not open.

import { constants, existsSync } from 'node:fs';
import { copyFile, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { OntideError } from '../../values/errors.js';
import type { Manifest } from './folder.js';
import { DATABASE, LOG, filesIn, flush, writeManifest } from './folder.js';

/** The caller holds back checkpoints throughout. `betweenCommits` runs its argument while nothing is written. */
export async function copyStore(
  from: string,
  to: string,
  manifest: Manifest,
  betweenCommits: (work: () => Promise<void>) => Promise<void>,
): Promise<void> {
  await mkdir(to, { recursive: true });
  if ((await filesIn(to)).length > 0) {
    const hint = 'Name an empty folder, or one that does not exist yet.';
    throw new OntideError('invalid', `cannot write a backup to ${to}: it is not empty`, undefined, hint);
  }
  const made: string[] = [];
  const copy = async (name: string): Promise<void> => {
    if (name === LOG && !existsSync(join(from, name))) return;
    await copyFile(join(from, name), join(to, name), constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    made.push(join(to, name));
  };
  try {
    await betweenCommits(() => copy(LOG));
    await copy(DATABASE);
    for (const path of made) await flush(path);
    await writeManifest(to, manifest);
  } catch (error) {
    for (const path of made) await rm(path, { force: true });
    throw error;
  }
}
