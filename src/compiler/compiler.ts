// The pipeline from a query's text to a program: parse, rewrite, unfold, optimise.

import { answerColumns } from '../engine/output.js';
import type { Program } from '../engine/program.js';
import { parseQuery } from '../languages/sparql/index.js';
import { rdfStreamRules, staticRules } from '../mapping/rdf-rules.js';
import type { Rule } from '../mapping/rule.js';
import { SaturatedMappings } from '../mapping/saturate.js';
import type { Dataset, Unfolded } from '../mapping/unfold/unfold.js';
import type { Vocabulary } from '../ontology/dependencies.js';
import type { Ontology } from '../ontology/read.js';
import { Hierarchy } from '../ontology/hierarchy.js';
import type { Catalog } from '../plan/catalog.js';
import { STATIC_TRIPLES } from '../plan/catalog.js';
import { makeRunnable, optimise } from '../plan/optimise.js';
import type { Plan, Query } from '../plan/plan.js';
import type { Batch } from '../values/batch.js';
import type { Diagnostic, SourceText } from '../values/errors.js';
import { locate, OntideError } from '../values/errors.js';
import type { Column } from '../values/value.js';
import { reachOf } from '../windows/timing.js';
import { checkDataset, unknownGraphs } from './dataset.js';
import { lower } from './program.js';
import { solutionsOf } from './solutions.js';
import { checkStates } from './states.js';
import { unmappedCounter } from './unmapped.js';
import { trueOfEmptyWindow } from './warnings/empty-window.js';
import { laggingCascades } from './warnings/lagging-cascade.js';
import { mergedReadings } from './warnings/merged-readings.js';
import { mismatchedTypes } from './warnings/mismatched-types.js';
import { matchesOf, unjoinableVariables, unmatchedPatterns } from './warnings/unmatched.js';

export interface Knowledge {
  readonly catalog: Catalog;
  readonly rules: readonly Rule[];
  readonly ontology: Ontology;
  readonly tables: ReadonlyMap<string, Batch>;
}

/** The query after each step, for `explain`. */
export interface Stages {
  readonly parsed: Query;
  readonly hierarchy: Hierarchy;
  readonly rewritten: Plan;
  readonly unfolded: Unfolded;
}

export interface CompiledQuery {
  readonly name: string;
  readonly alias?: string;
  readonly source: SourceText;
  /** Those of its answers. */
  readonly columns: readonly Column[];
  readonly streams: readonly string[];
  /** How many ticks of rows before a watermark it needs, to start there with full windows. May be Infinity. */
  readonly reach: number;
  /** The same for just those of its windows that have a bound. */
  readonly keep: number;
  readonly vocabulary: Vocabulary;
  readonly warnings: readonly Diagnostic[];
  readonly program: Program;
  readonly stages: Stages;
}

interface CompileOptions {
  readonly optimise?: boolean;
}

/** What goes wrong past the parser has no place of its own in the text. */
function placed(error: unknown, source: SourceText): unknown {
  if (error instanceof RangeError && error.message.includes('call stack')) {
    return new OntideError('limit', 'the query is too large to compile', locate(source, 0), 'Split it into several.');
  }
  const isUnplaced = error instanceof OntideError && !error.location;
  return isUnplaced ? new OntideError(error.code, error.message, locate(source, 0), error.hint) : error;
}

export class Compiler {
  /** About the mappings. */
  readonly warnings: readonly Diagnostic[];
  readonly #knowledge: Knowledge;
  readonly #dataset: Dataset;

  constructor(knowledge: Knowledge) {
    const { catalog, rules, ontology, tables } = knowledge;
    const all = [...rules, ...staticRules(tables.get(STATIC_TRIPLES.name)), ...rdfStreamRules(catalog)];
    this.#knowledge = knowledge;
    this.#dataset = {
      mappings: new SaturatedMappings(all, new Hierarchy(ontology.axioms)),
      graphs: catalog.graphs ?? [],
    };
    this.warnings = mergedReadings(rules);
  }

  /** For a project that has gained or lost a query's output stream. */
  withCatalog(catalog: Catalog): Compiler {
    return new Compiler({ ...this.#knowledge, catalog });
  }

  compile(name: string, source: SourceText, options: CompileOptions = {}): CompiledQuery {
    try {
      const { query, warnings } = parseQuery(source, this.#knowledge.catalog);
      const compiled = this.compileQuery(name, source, query, options);
      return { ...compiled, warnings: [...warnings, ...compiled.warnings] };
    } catch (error) {
      throw placed(error, source);
    }
  }

  /** Counts the rows of a mapped stream or table that give no triple. */
  unmappedCounter(source: string): (rows: Batch) => number {
    return unmappedCounter(source, this.#knowledge.rules);
  }

  /** For a query that is built in the algebra. */
  compileQuery(name: string, source: SourceText, query: Query, options: CompileOptions = {}): CompiledQuery {
    const { catalog, tables } = this.#knowledge;
    const context = {
      ...this.#dataset,
      catalog,
      tables,
      optimise: options.optimise === false ? makeRunnable : optimise,
    };
    checkDataset(query, this.#dataset);
    checkStates(query, catalog.tick);
    const solutions = solutionsOf(query);
    const { rewritten, unfolded, program } = lower(name, query, solutions, context);
    const reaches = query.windows.map(({ window }) => reachOf(window, catalog.tick));
    return {
      name,
      alias: query.alias,
      source,
      columns: answerColumns(program),
      streams: [...new Set(query.windows.map(({ stream }) => stream))],
      reach: Math.max(0, ...reaches),
      keep: Math.max(0, ...reaches.filter(Number.isFinite)),
      vocabulary: 'all',
      warnings: [...(solutions.warnings ?? []), ...this.#warningsAbout(query, program)],
      program,
      stages: { parsed: query, hierarchy: this.#dataset.mappings.hierarchy, rewritten, unfolded },
    };
  }

  #warningsAbout(query: Query, program: Program): Diagnostic[] {
    const { mappings } = this.#dataset;
    const matches = matchesOf(query, mappings);
    return [
      ...unknownGraphs(query, this.#dataset),
      ...unmatchedPatterns(query, matches, mappings, this.#knowledge.catalog),
      ...unjoinableVariables(query, matches),
      ...mismatchedTypes(query, matches),
      ...trueOfEmptyWindow(query),
      ...laggingCascades(query, program),
    ];
  }
}
