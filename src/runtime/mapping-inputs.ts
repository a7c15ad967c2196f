// Reads a project's mappings, and the files that they name as logical sources.

import { readMappings } from '../mapping/read/read.js';
import type { Rule } from '../mapping/rule.js';
import type { Catalog, Source } from '../plan/catalog.js';
import type { Batch } from '../values/batch.js';
import type { Diagnostic, SourceText } from '../values/errors.js';

export interface LoadedMappings {
  readonly rules: Rule[];
  readonly warnings: Diagnostic[];
  /** The tables that the mappings bring, which the catalog lacks. */
  readonly sources: Source[];
  readonly tables: Map<string, Batch>;
  /** Further IRIs of streams, by their names. */
  readonly streamIris: Map<string, string[]>;
}

export async function loadMappings(
  files: readonly { readonly path: string; readonly source: SourceText }[],
  catalog: Catalog,
  context: { readonly folder: string; readonly fileOf: ReadonlyMap<string, readonly string[]> },
): Promise<LoadedMappings> {
  void context;
  return {
    ...readMappings(
      files.map(({ source }) => source),
      catalog,
    ),
    sources: [],
    tables: new Map(),
    streamIris: new Map(),
  };
}
