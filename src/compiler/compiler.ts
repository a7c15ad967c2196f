// The pipeline from a query's text to a program: parse, rewrite, unfold, optimise.

import { answerColumns } from '../engine/output.js';
import type { Program } from '../engine/program.js';
import { parseQuery } from '../languages/sparql/index.js';
import type { Rule } from '../mapping/rule.js';
import { SaturatedMappings } from '../mapping/saturate.js';
import { staticRule } from '../mapping/static-rule.js';
import { unfold } from '../mapping/unfold/unfold.js';
import type { Unfolded } from '../mapping/unfold/unfold.js';
import type { Axiom } from '../ontology/axiom.js';
import { Hierarchy } from '../ontology/hierarchy.js';
import { rewrite } from '../ontology/rewrite.js';
import type { Catalog } from '../plan/catalog.js';
import { STATIC_TRIPLES } from '../plan/catalog.js';
import { call } from '../plan/expr.js';
import { makeRunnable, optimise } from '../plan/optimise.js';
import type { Plan, Query } from '../plan/plan.js';
import type { Batch } from '../values/batch.js';
import type { Diagnostic, SourceText } from '../values/errors.js';
import { locate, OntideError } from '../values/errors.js';
import type { Column } from '../values/value.js';
import { reachOf } from '../windows/timing.js';
import { solutionsOf } from './solutions.js';
import { unmappedCounter } from './unmapped.js';
import { trueOfEmptyWindow } from './warnings/empty-window.js';
import { mergedReadings } from './warnings/merged-readings.js';
import { textUsedAsValue } from './warnings/text-as-value.js';
import { matchesOf, unjoinableVariables, unmatchedPatterns } from './warnings/unmatched.js';

export interface Knowledge {
  readonly catalog: Catalog;
  readonly rules: readonly Rule[];
  readonly axioms: readonly Axiom[];
  /** Only the static RDF is read, to leave it out of patterns that it cannot match. */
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
  /** How many ticks of rows before a watermark it needs, to start there with full windows. */
  readonly reach: number;
  readonly warnings: readonly Diagnostic[];
  readonly program: Program;
  readonly stages: Stages;
}

export class Compiler {
  /** About the mappings. */
  readonly warnings: readonly Diagnostic[];
  readonly #catalog: Catalog;
  readonly #rules: readonly Rule[];
  readonly #hierarchy: Hierarchy;
  readonly #mappings: SaturatedMappings;

  constructor({ catalog, rules, axioms, tables }: Knowledge) {
    this.#catalog = catalog;
    this.#rules = [...rules, ...staticRule(tables.get(STATIC_TRIPLES.name))];
    this.#hierarchy = new Hierarchy(axioms);
    this.#mappings = new SaturatedMappings(this.#rules, this.#hierarchy);
    this.warnings = mergedReadings(rules);
  }

  compile(name: string, source: SourceText, options: { readonly optimise?: boolean } = {}): CompiledQuery {
    try {
      return this.#compile(name, source, options.optimise ?? true);
    } catch (error) {
      if (!(error instanceof RangeError && error.message.includes('call stack'))) throw error;
      throw new OntideError('limit', 'the query is too large to compile', locate(source, 0), 'Split it into several.');
    }
  }

  /** Counts the rows of a mapped stream or table that give no triple. */
  unmappedCounter(source: string): (rows: Batch) => number {
    return unmappedCounter(source, this.#rules);
  }

  #compile(name: string, source: SourceText, tuned: boolean): CompiledQuery {
    const { query, warnings } = parseQuery(source, this.#catalog);
    const { form, operator, windows, alias } = query;
    const solutions = solutionsOf(query);
    const rewritten = rewrite(solutions.plan, this.#hierarchy);
    const unfolded = unfold(rewritten, solutions.variables, this.#mappings);
    const template = form.kind === 'construct' ? form.template : undefined;
    const program: Program = {
      plan: (tuned ? optimise : makeRunnable)(unfolded.plan),
      outputs: unfolded.outputs.map(({ name, expr }) => ({ name, expr: template ? call('term', expr) : expr })),
      name,
      order: [],
      selections: new Map(),
      derived: [],
      operator,
      template,
      windows,
      tick: this.#catalog.tick,
    };
    return {
      name,
      alias,
      source,
      columns: answerColumns(program),
      streams: [...new Set(windows.map(({ stream }) => stream))],
      reach: Math.max(0, ...windows.map(({ window }) => reachOf(window, this.#catalog.tick))),
      warnings: [...warnings, ...this.#warningsAbout(query)],
      program,
      stages: { parsed: query, hierarchy: this.#hierarchy, rewritten, unfolded },
    };
  }

  #warningsAbout(query: Query): Diagnostic[] {
    const matches = matchesOf(query, this.#mappings);
    return [
      ...unmatchedPatterns(query, matches, this.#mappings),
      ...unjoinableVariables(query, matches),
      ...textUsedAsValue(query, matches),
      ...trueOfEmptyWindow(query),
    ];
  }
}
