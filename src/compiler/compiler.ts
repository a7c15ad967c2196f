// The pipeline from a query's text to a program: parse, rewrite, unfold, optimise.

import type { Answer } from '../engine/answer.js';
import { Meter } from '../engine/meter.js';
import { answerColumns } from '../engine/output/output.js';
import { windowsRead, type Program } from '../engine/program.js';
import type { GivenGraphs } from '../languages/sparql/index.js';
import { isStarql } from '../languages/starql/index.js';
import type { Dataset, Unfolded } from '../mapping/unfold/unfold.js';
import type { Statement } from '../ontology/axiom.js';
import { THING } from '../ontology/axiom.js';
import { namedBy } from '../ontology/clauses.js';
import type { Vocabulary } from '../ontology/dependencies.js';
import type { Equality } from '../ontology/equality.js';
import { asksAboutOntology, markOntologyPatterns } from '../ontology/own-patterns.js';
import type { Usage } from '../ontology/read/usage.js';
import type { Hierarchy } from '../ontology/hierarchy.js';
import type { Reasoner } from '../ontology/reasoner.js';
import { statementsBehind } from '../ontology/temporal/strata.js';
import type { Catalog, QuerySource } from '../plan/catalog.js';
import { ONTOLOGY_TRIPLES } from '../plan/catalog.js';
import { makeRunnable, optimise } from '../plan/optimise.js';
import { patternsOf } from '../plan/patterns.js';
import type { Plan, Query } from '../plan/plan.js';
import type { Batch } from '../values/batch.js';
import type { Diagnostic, SourceText } from '../values/errors.js';
import { locate, OntideError } from '../values/errors.js';
import { USUAL_LIMITS } from '../values/limits.js';
import { isStackOverflow, pastStack } from '../values/nesting.js';
import { ValueFaults } from '../values/value-faults.js';
import type { Term } from '../values/term.js';
import type { Column } from '../values/value.js';
import { reachOf } from '../windows/timing.js';
import type { Knowledge } from './basis.js';
import { Basis } from './basis.js';
import { checkDataset, hasGraph, unknownGraphs } from './dataset.js';
import { readQuery } from './languages.js';
import { monitorWarnings } from './monitors.js';
import { historiesIn } from './past.js';
import { lower } from './program.js';
import { unappliedSameAs } from './same-as.js';
import { solutionsOf } from './solutions.js';
import { checkStates } from './states.js';
import { unmappedCounter } from './unmapped.js';
import { VIOLATIONS, VIOLATIONS_TEXT } from './violations/stream.js';
import { Violations } from './violations/violations.js';
import { trueOfEmptyWindow } from './warnings/empty-window.js';
import { growingState } from './warnings/growing-state.js';
import { incompleteAnswers } from './warnings/incomplete.js';
import { laggingCascades } from './warnings/lagging-cascade.js';
import { Matcher } from './warnings/matches.js';
import { mergedReadings } from './warnings/merged-readings.js';
import { mismatchedTypes } from './warnings/mismatched-types.js';
import { needlessStreams } from './warnings/needless-stream.js';
import { timelessOperands } from './warnings/timeless-operand.js';
import { unjoinableVariables } from './warnings/unjoinable.js';
import { unmatchedPatterns } from './warnings/unmatched.js';

/** The query after each step, for `explain`. */
export interface Stages {
  readonly parsed: Query;
  readonly hierarchy: Hierarchy;
  /** The temporal axioms whose facts its patterns may gain. */
  readonly temporal: readonly Statement[];
  readonly rewritten: Plan;
  readonly unfolded: Unfolded;
}

export interface CompiledQuery {
  readonly name: string;
  readonly alias?: string;
  readonly source: QuerySource;
  /** Those of its answers. */
  readonly columns: readonly Column[];
  readonly streams: readonly string[];
  /** The streams whose whole history it reads. With any, it has no `streams`, and runs only through `overPast`. */
  readonly histories: readonly string[];
  /** How many ticks of rows before a watermark it needs, to start there with full windows. May be Infinity. */
  readonly reach: number;
  /** The same for just those of its windows that have a bound. */
  readonly keep: number;
  readonly vocabulary: Vocabulary;
  /** A match may go on from an implied individual to another thing, which some axioms do not follow. */
  readonly goesOnward: boolean;
  readonly warnings: readonly Diagnostic[];
  readonly program: Program;
  readonly stages: Stages;
  /** It is `violations`, and not a query of that name. */
  readonly isBuiltIn?: boolean;
  /** What it has to say before any instant, though it reads streams: the violations in static data. */
  readonly timeless?: Answer;
}

interface CompileOptions {
  readonly optimise?: boolean;
  /** False for a query that no user wrote, whose patterns are not expected to match. */
  readonly warn?: boolean;
  readonly graphs?: GivenGraphs;
}

/** What goes wrong past the parser has no place of its own in the text. */
function placed(error: unknown, source: SourceText): unknown {
  if (isStackOverflow(error)) return pastStack(source, locate(source, 0));
  const isUnplaced = error instanceof OntideError && !error.location;
  return isUnplaced ? new OntideError(error.code, error.message, locate(source, 0), error.hint) : error;
}

export class Compiler {
  /** About the mappings. */
  readonly warnings: readonly Diagnostic[];
  /** The names that owl:sameAs equates. */
  readonly equality: Equality;
  readonly reasoner: Reasoner;
  readonly #knowledge: Knowledge;
  readonly #basis: Basis;
  readonly #dataset: Dataset;
  #violations: Violations | undefined;

  constructor(knowledge: Knowledge, basis = new Basis(knowledge)) {
    const { catalog, rules } = knowledge;
    this.#knowledge = knowledge;
    this.#basis = basis;
    this.reasoner = basis.reasoner;
    this.equality = basis.equality;
    this.#dataset = { mappings: basis.mappingsFor(catalog), graphs: catalog.graphs ?? [] };
    this.warnings = [...mergedReadings(rules), ...unappliedSameAs(this.#dataset.mappings)];
  }

  /** What reasoning makes of each written axiom. */
  get usages(): readonly Usage[] {
    return this.#basis.usages;
  }

  get violations(): Violations {
    const compile = (query: Query): CompiledQuery =>
      this.compileQuery(VIOLATIONS, VIOLATIONS_TEXT, query, { warn: false });
    return (this.#violations ??= new Violations(this.#knowledge, this.#basis, this.#dataset.mappings.rules, compile));
  }

  /** For a project that has gained or lost a query's output stream. */
  withCatalog(catalog: Catalog): Compiler {
    return new Compiler({ ...this.#knowledge, catalog }, this.#basis);
  }

  compile(name: string, source: QuerySource, options: CompileOptions = {}): CompiledQuery {
    try {
      const catalog = {
        ...this.#knowledge.catalog,
        namesOf: (term: Term) => this.equality.namesOf(term),
        hasGraph: (term: Term) => hasGraph(this.#dataset, term),
      };
      const faults = new ValueFaults();
      const meter = new Meter('compiling this query', catalog.limits ?? USUAL_LIMITS, this.#basis.tables);
      const { query, warnings } = meter.during(() => readQuery(name, source, catalog, options.graphs));
      const compiled = meter.during(() => faults.during(() => this.compileQuery(name, source, query, options)));
      const incomplete = incompleteAnswers(compiled, this.#basis.omissions);
      return { ...compiled, warnings: [...warnings, ...compiled.warnings, ...incomplete, ...faults.warnings(name)] };
    } catch (error) {
      throw placed(error, source);
    }
  }

  /** Counts the rows of a mapped stream or table that give no triple. */
  unmappedCounter(source: string): (rows: Batch) => number {
    return unmappedCounter(source, this.#knowledge.rules);
  }

  /** Whether a query reads the ontology's own triples: as it was compiled, perhaps under another ontology, or under this. */
  readsOntology({ program, stages }: CompiledQuery): boolean {
    return program.tables.has(ONTOLOGY_TRIPLES.name) || asksAboutOntology(stages.parsed, this.#basis.ownTriples);
  }

  /** For a query that is built in the algebra. */
  compileQuery(name: string, source: SourceText, written: Query, options: CompileOptions = {}): CompiledQuery {
    const { catalog } = this.#knowledge;
    const own = this.#basis.ownTriples;
    const asks = asksAboutOntology(written, own);
    const query = asks ? markOntologyPatterns(written, own) : written;
    const tables = asks ? new Map(this.#basis.tables).set(ONTOLOGY_TRIPLES.name, own.rows) : this.#basis.tables;
    const context = {
      ...this.#dataset,
      catalog,
      reasoner: this.reasoner,
      tables,
      optimise: options.optimise === false ? makeRunnable : optimise,
    };
    checkDataset(query, this.#dataset, catalog);
    checkStates(query, source, catalog.tick);
    const histories = historiesIn(query, catalog.tick);
    const solutions = solutionsOf(query);
    const { rewritten, goesOnward, unfolded, program } = lower(name, query, solutions, context);
    const triples = patternsOf(query).flatMap((pattern) => pattern.triples);
    const vocabulary = this.reasoner.dependencies.behind(triples.map((triple) => namedBy(triple) ?? THING));
    const temporal = program.feeding.length > 0 ? statementsBehind(vocabulary, this.reasoner.strata) : [];
    const windows = windowsRead(program);
    const reaches = windows.map(({ window }) => reachOf(window, catalog.tick));
    return {
      name,
      alias: query.alias,
      source,
      columns: answerColumns(program),
      streams: histories.length > 0 ? [] : [...new Set(windows.map(({ stream }) => stream))],
      histories,
      reach: Math.max(0, ...reaches),
      keep: Math.max(0, ...reaches.filter(Number.isFinite)),
      vocabulary,
      goesOnward,
      warnings:
        options.warn === false ? [] : [...(solutions.warnings ?? []), ...this.#warningsAbout(query, program, source)],
      program,
      stages: { parsed: query, hierarchy: this.#dataset.mappings.hierarchy, temporal, rewritten, unfolded },
    };
  }

  #warningsAbout(query: Query, program: Program, source: SourceText): Diagnostic[] {
    if (query.plan.kind === 'monitor') return monitorWarnings(query.plan);
    if (query.relational) return [...growingState(query, program), ...laggingCascades(query, program)];
    const matcher = new Matcher(this.#dataset.mappings, this.reasoner);
    const matches = matcher.ofQuery(query, solutionsOf(query));
    return [
      ...unknownGraphs(query, this.#dataset, this.#knowledge.catalog),
      ...unmatchedPatterns(query, matches, matcher, this.#knowledge, isStarql(source)),
      ...unjoinableVariables(query, matches),
      ...mismatchedTypes(query, matches),
      ...timelessOperands(query, matcher),
      ...needlessStreams(query, matcher),
      ...trueOfEmptyWindow(query),
      ...laggingCascades(query, program),
    ];
  }
}
