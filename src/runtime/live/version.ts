// One state of the ontology and static data. It never changes: a change to a document makes the next one.

import type { CompiledQuery, Compiler } from '../../compiler/compiler.js';
import type { Project } from '../project/project.js';

export interface Version {
  /** Messages carry it. */
  readonly number: number;
  /** With this version's documents, ontology and tables. */
  readonly project: Project;
  readonly compiler: Compiler;
}

/** Compiles one query under any version. */
export type Recipe = (version: Version) => CompiledQuery;
