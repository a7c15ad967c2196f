// Runs parts of a query at one instant. Whatever an explanation says of a match is decided here, by the engine.

import type { Answer } from '../../engine/answer.js';
import type { Program } from '../../engine/program.js';
import type { HeldRows, Pausing } from '../../engine/snapshot.js';
import { snapshotAt } from '../../engine/snapshot.js';
import type { Triple } from '../../languages/rdf/document.js';
import type { Rule } from '../../mapping/rule.js';
import type { Axiom } from '../../ontology/axiom.js';
import { distinct, narrow } from '../../plan/build.js';
import type { Source } from '../../plan/catalog.js';
import { columnsOf, namesOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { call, column, constant, isMissing, or, substitute, termConstant, variable } from '../../plan/expr.js';
import type { Plan, Query, SortKey } from '../../plan/plan.js';
import { inputsOf } from '../../plan/walk.js';
import type { StreamWindow } from '../../plan/window.js';
import { rowsOf } from '../../values/batch.js';
import { fromTerm, toTerm } from '../../values/lexical.js';
import type { Batch } from '../../values/batch.js';
import type { Term } from '../../values/term.js';
import { DEFAULT_TICK } from '../../values/time.js';
import type { Integer } from '../../values/value.js';
import type { CompiledQuery, Compiler } from '../compiler.js';
import type { Finding } from '../warnings/finding.js';
import { isFinding } from '../warnings/finding.js';
import type { Place, SourceRow } from './report.js';
import { pinned, sample } from './sample.js';
import type { Wording } from './wording.js';

const SOLUTIONS_SAMPLED = 100;
/** One more than a message shows, so that it knows when there are more. */
const VALUES_GIVEN = 6;

/** By variable. Null is unbound. */
export type Solution = ReadonlyMap<string, Term | null>;

/** A row of a table, or of the held rows of a stream. */
export interface RowPlace {
  readonly source: Source;
  readonly row: number;
  /** For a table that stays in its database, the rows among which it is. */
  readonly fetched?: Batch;
}

/** Where rows and triples were read from. */
export interface Origins {
  row(place: RowPlace, held: HeldRows): SourceRow;
  triple(triple: Triple): Place | undefined;
}

export interface Inquiry {
  readonly compiler: Compiler;
  readonly query: CompiledQuery;
  /** Just those that are stated. */
  readonly axioms: readonly Axiom[];
  /** Those that state triples, before any reasoning. */
  readonly rules: readonly Rule[];
  readonly origins: Origins;
  /** Awaited between pieces of work. It lets other work run, and throws once this has taken too long. */
  readonly pause: () => Promise<void>;
}

/** The expression with the solution's values for its variables. */
export function withValues(expr: Expr, solution: Solution): Expr {
  return substitute(expr, (used) => {
    const term = solution.get(used.name);
    if (term === undefined) return used;
    return constant(used.type, term === null || used.type === 'term' ? term : fromTerm(term).value);
  });
}

export function hasValue(expr: Expr, term: Term | null): Expr {
  return term === null ? isMissing(expr) : call('sameTerm', expr, termConstant(term));
}

/** That a row of the plan has the solution's values; or if `loosely`, that it can be joined with the solution. */
export function agreeing(plan: Plan, solution: Solution, loosely = false): Expr[] {
  return columnsOf(plan).flatMap((each) => {
    const term = solution.get(each.name);
    if (term === undefined) return [];
    const same = hasValue(column(each), term);
    return [loosely && term !== null ? or([hasValue(column(each), null), same]) : same];
  });
}

export function solutionsIn({ columns, rows }: Answer, names: readonly string[], most = Infinity): Solution[] {
  return rowsOf({ ...rows, size: Math.min(rows.size, most) }).map(
    (row) => new Map(names.map((name, i) => [name, row[i] === null ? null : toTerm(columns[i].type, row[i])])),
  );
}

function windowsIn(plan: Plan): StreamWindow[] {
  if (plan.kind === 'clock') return plan.of ? [plan.of.window] : [];
  if (plan.kind === 'lasting') return plan.window ? [plan.window] : [];
  if (plan.kind !== 'pattern') return inputsOf(plan).flatMap(windowsIn);
  return [...plan.scope.windows, ...(plan.scope.united?.windows ?? [])];
}

/** The query with another plan, of which these variables are selected. */
export function variant(query: CompiledQuery, plan: Plan, names: Iterable<string>): Query {
  const form = { kind: 'select', variables: Array.from(names, variable) } as const;
  return { ...query.stages.parsed, plan, form, order: undefined };
}

export function compileVariant({ compiler, query }: Pick<Inquiry, 'compiler' | 'query'>, parsed: Query): CompiledQuery {
  return compiler.compileQuery(query.name, query.source, parsed, { warn: false });
}

/** What registering this part as a query would warn of. */
export function findingsIn({ compiler, query }: Inquiry, plan: Plan, used: Iterable<string> = []): Finding[] {
  return compiler.compileQuery(query.name, query.source, variant(query, plan, used)).warnings.filter(isFinding);
}

export class Probe {
  constructor(
    readonly inquiry: Inquiry,
    readonly words: Wording,
    readonly rows: HeldRows,
    readonly instant: number,
  ) {}

  at(instant: number, rows = this.rows): Probe {
    return new Probe(this.inquiry, this.words, rows, instant);
  }

  /** The instant of a state that is known by its time as a term, less a lag in microseconds. */
  ticksOf(time: Term, lag: Integer = 0): number {
    const micros = Number(fromTerm(time).value) - Number(lag);
    return Math.floor(micros / (this.inquiry.query.program.tick / DEFAULT_TICK));
  }

  async finish<T>(work: Pausing<T>): Promise<T> {
    for (;;) {
      await this.inquiry.pause();
      const next = work.next();
      if (next.done) return next.value;
      await next.value;
    }
  }

  answer(program: Program, previous?: number): Promise<Answer> {
    return this.finish(snapshotAt(program, this.rows, this.instant, previous));
  }

  /** The first few solutions. Only the variables in `used` are given, and the others may match implied individuals. */
  async solutions(
    plan: Plan,
    used: Iterable<string>,
    most: number,
    order: readonly SortKey[] = [],
  ): Promise<Solution[]> {
    const { query, pause } = this.inquiry;
    const wanted = new Set(used);
    const names = [...namesOf(plan)].filter((name) => wanted.has(name));
    const fixed = pinned(plan, this.instant, query.program.tick);
    const parsed = variant(query, most === Infinity ? fixed : sample(fixed, wanted, most, order), names);
    await pause();
    const { program } = compileVariant(this.inquiry, {
      ...parsed,
      order,
      operator: 'rstream',
      windows: windowsIn(fixed),
    });
    return solutionsIn(await this.answer(program), names);
  }

  /** A few of the values that the plan's solutions have for these variables. */
  someValues(plan: Plan, names: readonly string[], used: Iterable<string>): Promise<Solution[]> {
    const some = sample(plan, new Set([...used, ...names]), SOLUTIONS_SAMPLED);
    const wanted = distinct(narrow(some, new Set(names)));
    return this.solutions(wanted, names, VALUES_GIVEN);
  }

  async first(plan: Plan, used: Iterable<string>): Promise<Solution | undefined> {
    return (await this.solutions(plan, used, 1)).at(0);
  }
}
