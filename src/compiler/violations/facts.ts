// The facts of one class or role in the graph that is checked, with each individual under the first of its names.

import { evaluate } from '../../engine/dataflow.js';
import type { Rule } from '../../mapping/rule.js';
import type { Role } from '../../ontology/axiom.js';
import type { Equality } from '../../ontology/equality.js';
import type { Reasoner } from '../../ontology/reasoner.js';
import { readsResident } from '../../plan/analyses/resident.js';
import { isStatic, streamScans } from '../../plan/analyses/streams.js';
import { distinct, empty, filter, isEmpty, keep, project } from '../../plan/build.js';
import type { Source } from '../../plan/catalog.js';
import { columnsOf } from '../../plan/columns.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { call, FALSE, member, termConstant, TRUE, variable } from '../../plan/expr.js';
import { TYPE_SLOT } from '../../plan/patterns.js';
import type { Pattern, Plan, Scan, TriplePattern } from '../../plan/plan.js';
import { isOneOf, sameTerm } from '../../plan/same-term.js';
import { nodesOf } from '../../plan/walk.js';
import type { StreamWindow } from '../../plan/window.js';
import type { Batch } from '../../values/batch.js';
import { rowsOf } from '../../values/batch.js';
import type { Term } from '../../values/term.js';
import type { CompiledQuery } from '../compiler.js';

export interface FactsContext {
  readonly rules: readonly Rule[];
  readonly reasoner: Reasoner;
  readonly equality: Equality;
  readonly select: (plan: Plan, variables: readonly ColumnRef[], windows: readonly StreamWindow[]) => CompiledQuery;
}

const [SUBJECT, PREDICATE, OBJECT] = ['?subject', '?predicate', '?object'].map(variable);

/** So many static facts are found once and put in the plan, since a class may be in many constraints. */
const MOST_INLINED = 20_000;

/** Of a query that reads no stream: as terms, in no order. */
export function staticRowsOf({ program: { plan, outputs, tables, tick } }: CompiledQuery): Batch {
  const terms = outputs.map(({ name, expr }) => ({ name, expr: call('term', expr) }));
  return evaluate(project(plan, terms), tables, tick);
}

function mayGive({ vocabulary, predicate, object }: Rule, terms: ReadonlySet<Term>): boolean {
  if (vocabulary) return [...terms].some((term) => vocabulary.has(term));
  const mayBe = (part: Expr): boolean => isOneOf(part, terms) !== FALSE;
  return mayBe(predicate) || (sameTerm(predicate, TYPE_SLOT) !== FALSE && mayBe(object));
}

/** A property and its inverse are often both constrained, and one search does for the two. */
function leastEquivalent(role: Role, { hierarchy }: Reasoner): Role {
  const { backward } = hierarchy.belowProperty(role.property);
  const isInverse = (other: Term): boolean => hierarchy.belowProperty(other).backward.has(role.property);
  const other = [...backward].sort().find((term) => term < role.property && isInverse(term));
  return other === undefined ? role : { property: other, inverse: !role.inverse };
}

/** Gives a plan's subject, object and predicate these names, as far as they go. */
function renamed(plan: Plan, variables: readonly ColumnRef[]): Plan {
  const outputs = variables.map(({ name }, i) => ({ name, expr: [SUBJECT, OBJECT, PREDICATE][i] }));
  return isEmpty(plan) ? empty(variables) : project(plan, outputs);
}

/** In static data together with some windows. */
export class Facts {
  readonly #windows: readonly StreamWindow[];
  readonly #context: FactsContext;
  /** Those of the windows' streams, or with no windows, of static data. */
  readonly #rules: readonly Rule[];
  readonly #static: Facts;
  readonly #scans = new Map<Plan, readonly Scan[]>();
  readonly #known = new Map<string, Plan>();

  constructor(context: FactsContext, windows: readonly StreamWindow[] = [], inStaticData?: Facts) {
    this.#static = inStaticData ?? this;
    this.#windows = windows;
    this.#context = context;
    const streams = new Set(windows.length > 0 ? windows.map(({ stream }) => stream) : [undefined]);
    this.#rules = context.rules.filter(({ body }) => streams.has(streamScans(body).at(0)?.source.name));
  }

  with(windows: readonly StreamWindow[]): Facts {
    return new Facts(this.#context, windows, this.#static);
  }

  ofClass(term: Term, individual: ColumnRef): Plan {
    const triple = { subject: SUBJECT, predicate: TYPE_SLOT, object: termConstant(term) };
    return renamed(this.#planFor(term, triple, [SUBJECT]), [individual]);
  }

  ofRole(role: Role, holder: ColumnRef, value: ColumnRef): Plan {
    const { property, inverse } = leastEquivalent(role, this.#context.reasoner);
    return renamed(this.#ofProperty(property), inverse ? [value, holder] : [holder, value]);
  }

  /** Those of many properties, with one pattern. */
  ofProperties(properties: readonly Term[], holder: ColumnRef, property: ColumnRef, value: ColumnRef): Plan {
    const triples = [{ subject: SUBJECT, predicate: PREDICATE, object: OBJECT }];
    const all: Pattern = { kind: 'pattern', triples, scope: { windows: this.#windows, data: true } };
    const links = filter(all, member(PREDICATE, properties));
    return renamed(this.#underFirstNames(links, [SUBJECT, OBJECT]), [holder, value, property]);
  }

  /** False if it is known that no value of the role has one of its own, so that it never leads back. */
  mayReturn(role: Role): boolean {
    const facts = this.#ofProperty(leastEquivalent(role, this.#context.reasoner).property);
    if (facts.kind !== 'values') return true;
    const holders = new Set(facts.rows.map(([holder]) => holder));
    return facts.rows.some(([, value]) => holders.has(value));
  }

  /** The streams that can give any of the facts from which a plan is made. */
  streamsIn(plan: Plan): Source[] {
    return nodesOf(plan).flatMap((node) => this.#scans.get(node)?.map(({ source }) => source) ?? []);
  }

  #ofProperty(property: Term): Plan {
    const triple = { subject: SUBJECT, predicate: termConstant(property), object: OBJECT };
    return this.#planFor(property, triple, [SUBJECT, OBJECT]);
  }

  /** It reads no window unless a row can add to it, and is plainly empty for most terms of a large ontology. */
  #planFor(term: Term, triple: TriplePattern, variables: readonly ColumnRef[]): Plan {
    const key = `${variables.length}${term}`;
    let plan = this.#known.get(key);
    if (plan) return plan;
    const terms = this.#context.reasoner.dependencies.behind([term]);
    if (terms === 'all' || this.#rules.some((rule) => mayGive(rule, terms))) plan = this.#ownPlan(triple, variables);
    plan ??= this.#static === this ? empty(variables) : this.#static.#planFor(term, triple, variables);
    this.#known.set(key, plan);
    return plan;
  }

  #ownPlan(triple: TriplePattern, variables: readonly ColumnRef[]): Plan | undefined {
    const windows = this.#windows;
    const pattern: Pattern = { kind: 'pattern', triples: [triple], scope: { windows, data: true } };
    const query = this.#context.select(pattern, variables, windows);
    if (windows.length > 0) {
      this.#scans.set(pattern, streamScans(query.program.plan));
      return isStatic(query.program.plan) ? undefined : this.#underFirstNames(pattern, variables, query);
    }
    if (readsResident(query.program.plan)) return this.#underFirstNames(pattern, variables, query);
    const found = staticRowsOf(query);
    if (found.size > MOST_INLINED) return this.#underFirstNames(pattern, variables, query);
    const rows = (rowsOf(found) as Term[][]).filter((row) =>
      // A static fact holds under each name, and so under the first.
      row.every((name) => this.#context.equality.namesOf(name)[0] === name),
    );
    return { kind: 'values', columns: variables, rows };
  }

  #underFirstNames(pattern: Plan, variables: readonly ColumnRef[], query?: CompiledQuery): Plan {
    const { classes, names } = this.#context.equality;
    const rows = classes.flatMap(([first, ...others]) => others.map((other) => [other, first]));
    let plan: Plan = pattern;
    const outputs = variables.map((own, i) => {
      const mayHaveOthers = query ? isOneOf(query.program.outputs[i].expr, names) !== FALSE : rows.length > 0;
      if (!mayHaveOthers) return { name: own.name, expr: own };
      const first = variable(`${own.name}Name`);
      plan = { kind: 'optional', inputs: [plan, { kind: 'values', columns: [own, first], rows }], condition: TRUE };
      return { name: own.name, expr: call('coalesce', first, own) };
    });
    const rest = keep(columnsOf(pattern).filter(({ name }) => name === PREDICATE.name));
    return plan === pattern ? pattern : distinct(project(plan, [...outputs, ...rest]));
  }
}
