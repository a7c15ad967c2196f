// Loads a project: its file, and the tables, mappings, ontologies, static data and queries that it names.

import type { Rule } from '../mapping/rule.js';
import type { Axiom } from '../ontology/axiom.js';
import type { Catalog } from '../plan/catalog.js';
import type { StreamDefinition } from '../sources/definition.js';
import type { TableReport } from '../sources/table.js';
import type { Batch } from '../values/batch.js';
import type { Diagnostic, SourceText } from '../values/errors.js';

export interface Project {
  /** The project file, as messages call it. */
  readonly file: string;
  readonly catalog: Catalog;
  readonly streams: readonly StreamDefinition[];
  /** By source name, with the static triples among them. Keys hold. */
  readonly tables: ReadonlyMap<string, Batch>;
  /** One for each table of the project file. */
  readonly tableReports: readonly TableReport[];
  readonly rules: readonly Rule[];
  readonly axioms: readonly Axiom[];
  /** The axioms, or parts of axioms, that reasoning does not use. They are not among `warnings`. */
  readonly unusedAxioms: readonly Diagnostic[];
  readonly queries: readonly { readonly name: string; readonly source: SourceText }[];
  readonly warnings: readonly Diagnostic[];
}

export interface ProjectOptions {
  /** Files to read in place of a stream's or table's `from`, by its name, relative to the working directory. */
  readonly sources?: ReadonlyMap<string, string>;
}

/** `path` is a project file, or a folder with an ontide.yaml. */
export declare function loadProject(path: string, options?: ProjectOptions): Promise<Project>;
