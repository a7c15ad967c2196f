// The built-in query `violations`, made in the algebra from the ontology's constraints and compiled like any other.
//
// What static data breaks by itself has no instant, and is worked out once. The query proper is an ISTREAM of what
// static data and the streams' windows break together, less that. It has only the constraints that a row could break.

import type { Answer } from '../../engine/answer.js';
import { RunningQuery } from '../../engine/running-query.js';
import type { Rule } from '../../mapping/rule.js';
import { streamScans } from '../../plan/analyses/streams.js';
import { empty, isEmpty, join, project, union } from '../../plan/build.js';
import { columnsOf } from '../../plan/columns.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { call, column, constant, UNBOUND, variable } from '../../plan/expr.js';
import type { Plan, Query, StreamOperator } from '../../plan/plan.js';
import type { StreamWindow } from '../../plan/window.js';
import type { Basis, Knowledge } from '../basis.js';
import type { CompiledQuery } from '../compiler.js';
import type { Check } from './checks.js';
import { checksOf, differentIndividuals, X } from './checks.js';
import { Facts, staticRowsOf } from './facts.js';
import { impliedChecks } from './implied-checks.js';
import { distinctConstraints, withPairsMerged } from './merge.js';
import type { Field } from './stream.js';
import { FIELDS, VIOLATIONS_SOURCE } from './stream.js';
import { checkedWindows, lastTicks } from './windows.js';

const VARIABLES = FIELDS.map((name) => variable(`?${name}`));

/** A check that rows of these streams can make fail. */
interface Exposed {
  readonly check: Check;
  readonly streams: readonly string[];
}

function described({ kind, statement, tables = [], fields }: Check, clashes: Plan): Plan {
  const all: Partial<Record<Field, Expr>> = {
    kind: constant('string', kind),
    individual: X,
    axiom: statement && constant('string', statement.text),
    file: statement && constant('string', statement.location.file),
    line: statement && constant('integer', statement.location.line),
    ...fields,
  };
  const outputs = FIELDS.map((field) => ({ name: `?${field}`, expr: all[field] ?? UNBOUND }));
  return project(join([clashes, ...tables]), outputs);
}

function variablesOf(plan: Plan): ColumnRef[] {
  return columnsOf(plan).map(column);
}

export class Violations {
  readonly #knowledge: Knowledge;
  readonly #compile: (query: Query) => CompiledQuery;
  readonly #checks: readonly Check[];
  /** Only static data can break this one, as only it can say that two names are the same. */
  readonly #different = differentIndividuals();
  readonly #static: Facts;
  readonly #broken = new Map<Check, boolean>();
  #inStaticData: Answer | undefined;
  #exposed: readonly Exposed[] | undefined;

  constructor(knowledge: Knowledge, basis: Basis, rules: readonly Rule[], compile: (query: Query) => CompiledQuery) {
    const { equality, reasoner } = basis;
    this.#knowledge = knowledge;
    this.#static = new Facts({ rules, equality, reasoner, select: this.#select.bind(this) });
    this.#compile = compile;
    const constraints = distinctConstraints(knowledge.ontology.constraints);
    this.#checks = [...constraints.flatMap(checksOf), ...impliedChecks(constraints, reasoner)];
  }

  get hasChecks(): boolean {
    return this.#checks.length > 0;
  }

  /** Does most of the work of `inStaticData`, and pauses often so that a live service can go on meanwhile. */
  *checkStaticData(): Generator<void, void> {
    for (const check of this.#checks) {
      this.#isBroken(check);
      yield;
    }
  }

  /** Those that need no row of any stream. */
  get inStaticData(): Answer {
    this.#inStaticData ??= new RunningQuery(this.#ofStaticData().program).next();
    return this.#inStaticData as Answer;
  }

  /** The streams whose rows could break a constraint. */
  get streams(): string[] {
    const exposed = new Set(this.#exposedChecks().flatMap(({ streams }) => streams));
    return this.#inputs().filter((name) => exposed.has(name));
  }

  /**
   * Its windows follow those of the queries. Each stream that it reads can hold it back, so it reads only `streams`
   * and those that are asked for; or if that is none, one, to keep its time going.
   */
  windowsFor(queries: readonly CompiledQuery[], asked: readonly string[] = []): StreamWindow[] {
    const read = queries.flatMap(({ program }) => program.windows);
    const inputs = this.#inputs();
    const needed = new Set([...this.streams, ...asked]);
    if (needed.size === 0) needed.add(inputs.find((name) => read.some(({ stream }) => stream === name)) ?? inputs[0]);
    const { tick } = this.#knowledge.catalog;
    return inputs.filter((name) => needed.has(name)).flatMap((name) => checkedWindows(name, read, tick));
  }

  /** Gives each violation when it arises. With no window, it gives those in static data. */
  over(windows: readonly StreamWindow[]): CompiledQuery {
    if (windows.length === 0) return this.#ofStaticData();
    const facts = this.#static.with(windows);
    const parts = withPairsMerged(this.#exposedChecks().map(({ check }) => check)).map((check) => {
      const inputs = [check.clashes(facts), check.clashes(this.#static)];
      return described(check, this.#isBroken(check) ? { kind: 'minus', inputs } : inputs[0]);
    });
    return { ...this.#report(parts, windows, 'istream'), timeless: this.inStaticData };
  }

  /** The outputs of queries are not checked, since a query may read this one's. */
  #inputs(): string[] {
    const { sources } = this.#knowledge.catalog;
    return sources.filter(({ kind, derived }) => kind === 'stream' && !derived).map(({ name }) => name);
  }

  #exposedChecks(): readonly Exposed[] {
    if (this.#exposed) return this.#exposed;
    // Any range will do, since what can be told from the mappings does not depend on it.
    const windows = this.#inputs().map((stream) => ({ stream, window: lastTicks(2) }));
    const facts = this.#static.with(windows);
    this.#exposed = (windows.length === 0 ? [] : this.#checks).flatMap((check) => {
      const plan = (check.suspects ?? check.clashes)(facts);
      let sources = facts.streamsIn(plan);
      // Templates and keys may rule a clash out, but an RDF stream can hold anything.
      if (sources.some(({ rdf }) => !rdf)) {
        sources = streamScans(this.#select(plan, variablesOf(plan), windows).program.plan).map(({ source }) => source);
      }
      return sources.length === 0 ? [] : [{ check, streams: sources.map(({ name }) => name) }];
    });
    return this.#exposed;
  }

  #ofStaticData(): CompiledQuery {
    const broken = [...this.#checks, this.#different].filter((check) => this.#isBroken(check));
    const parts = broken.map((check) => described(check, check.clashes(this.#static)));
    return this.#report(parts, [], 'rstream');
  }

  /** By static data alone. */
  #isBroken(check: Check): boolean {
    if (!this.#broken.has(check)) {
      const plan = check.clashes(this.#static);
      this.#broken.set(check, !isEmpty(plan) && staticRowsOf(this.#select(plan, variablesOf(plan), [])).size > 0);
    }
    return this.#broken.get(check) === true;
  }

  #report(parts: readonly Plan[], windows: readonly StreamWindow[], operator: StreamOperator): CompiledQuery {
    const order = VARIABLES.map((expr) => ({ expr, descending: false }));
    const plan = parts.length > 0 ? union(parts) : empty(VARIABLES);
    const query = this.#select(plan, VARIABLES, windows, { operator, order });
    // Answers with and without an instant come from different plans, and are written alike.
    const outputs = query.program.outputs.map((output) => ({ ...output, expr: call('term', output.expr) }));
    const program = { ...query.program, outputs };
    // Any axiom or fact may bring in a check that the plan now lacks.
    return { ...query, columns: VIOLATIONS_SOURCE.columns, program, vocabulary: 'all', isBuiltIn: true };
  }

  #select(
    plan: Plan,
    variables: readonly ColumnRef[],
    windows: readonly StreamWindow[],
    rest: Partial<Query> = {},
  ): CompiledQuery {
    const form = { kind: 'select', variables } as const;
    return this.#compile({ plan, form, operator: 'rstream', windows, prefixes: {}, locate: () => undefined, ...rest });
  }
}
