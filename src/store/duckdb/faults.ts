// What DuckDB and the system report, in the user's terms.

import { OntideError, reasonOf } from '../../values/errors.js';
import { StoreFullError } from '../store.js';

const NO_ROOM = /no space left|file too large|quota exceeded|not enough space|ENOSPC|EFBIG|EDQUOT/i;

/** DuckDB goes on with the statement and a pointer into it. */
export function firstLineOf(error: unknown): string {
  return reasonOf(error).split('\n')[0];
}

export function inUse(folder: string, pid: number | string | undefined): OntideError {
  const message = `the store in ${folder} is in use by another server${pid === undefined ? '' : ` (process ${pid})`}`;
  return new OntideError('io', message, undefined, 'Stop that server, or give this one another --data-dir.');
}

export function unusable(folder: string, error: unknown): OntideError {
  if (error instanceof OntideError) return error;
  const reason = firstLineOf(error);
  if (NO_ROOM.test(reason)) return new StoreFullError(`there is no room on the disk for the store in ${folder}`);
  if (/could not set lock|used by another process/i.test(reason)) return inUse(folder, /PID (\d+)/.exec(reason)?.[1]);
  if (/EEXIST|ENOTDIR/.test(reason)) {
    return new OntideError('io', `${folder} is not a folder`, undefined, 'Name a folder, which need not exist yet.');
  }
  if (/EACCES|EPERM|EROFS|permission denied|read-only file/i.test(reason)) {
    const hint = 'Let this user write to it and its files, or name another folder.';
    return new OntideError('io', `the folder ${folder} is not writable`, undefined, hint);
  }
  const hint = 'If its files are damaged, restore a backup.';
  return new OntideError('io', `cannot open the store in ${folder}: ${reason}`, undefined, hint);
}

/** `action` is what could not be done, such as "write to the store". */
export function failure(action: string, error: unknown): OntideError {
  if (error instanceof OntideError) return error;
  const reason = firstLineOf(error);
  if (NO_ROOM.test(reason)) return new StoreFullError(`cannot ${action}: the disk is full`);
  return new OntideError(/out of memory/i.test(reason) ? 'limit' : 'io', `cannot ${action}: ${reason}`);
}
