// Loads a project that is to be served, together with the store that an earlier run has left, which knows its columns.

import type { Store } from '../../store/store.js';
import type { Tick } from '../../values/time.js';
import { loadProject, type Project, type ProjectOptions } from '../project/project.js';

/** It makes no store, so that a faulty project leaves nothing behind. */
export async function loadWithStore(
  path: string,
  dataDir: string | undefined,
  options: ProjectOptions = {},
): Promise<{ project: Project; store?: Store }> {
  let store: Store | undefined;
  const earlierStore = async (tick: Tick): Promise<Store | undefined> => {
    if (dataDir === undefined) return undefined;
    const { hasStore, openStore } = await import('../../store/open.js');
    if (hasStore(dataDir)) store = await openStore(dataDir, { tick });
    return store;
  };
  try {
    const project = await loadProject(path, { ...options, following: 'required', earlierStore });
    return { project, store };
  } catch (error) {
    await store?.close();
    throw error;
  }
}
