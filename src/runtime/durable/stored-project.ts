// Loads a project that is to be served, together with the store that an earlier run has left, which knows its columns.

import { once } from 'node:events';
import type { Store } from '../../store/store.js';
import type { Tick } from '../../values/time.js';
import { loadProject, type Project, type ProjectOptions } from '../project/project.js';

/** It makes no store, so that a faulty project leaves nothing behind. On the signal, it leaves the loading to itself. */
export async function loadWithStore(
  path: string,
  dataDir: string | undefined,
  options: ProjectOptions = {},
  signal?: AbortSignal,
): Promise<{ project: Project; store?: Store }> {
  let opening: Promise<Store> | undefined;
  const earlierStore = async (tick: Tick): Promise<Store | undefined> => {
    if (dataDir === undefined) return undefined;
    const { hasStore, openStore } = await import('../../store/open.js');
    if (hasStore(dataDir) && !signal?.aborted) opening = openStore(dataDir, { tick });
    return opening;
  };
  try {
    const loading = loadProject(path, { ...options, following: 'required', earlierStore });
    if (signal) await Promise.race([loading, once(signal, 'abort').then(() => signal.throwIfAborted())]);
    return { project: await loading, store: await opening };
  } catch (error) {
    await (await opening?.catch(() => undefined))?.close();
    throw error;
  }
}
