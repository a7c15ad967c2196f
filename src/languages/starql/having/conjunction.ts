// Lowers a conjunction. Its atoms are joined, other parts that give variables their values follow, and what is left
// filters those rows.

import { distinct, extend, filter, join, keep, project, union, UNIT } from '../../../plan/build.js';
import type { ColumnRef, Expr } from '../../../plan/expr.js';
import { and, call, column, columnsIn, or } from '../../../plan/expr.js';
import type { Plan } from '../../../plan/plan.js';
import type { MayAssign } from './binding.js';
import { assignment, boundBy, sourcesOf } from './binding.js';
import type { Atom, Logic, Some } from './logic.js';
import { conjunctsOf, connect, freeIn, has, isState, without } from './logic.js';
import { valuesOf } from './ranges.js';
import type { States } from './states.js';

/** What all the conjunctions of a formula share. */
export interface Setting {
  readonly states: States;
  /** The atoms that an answer variable ranges over. None for any other variable. */
  readonly rangeOf: (variable: ColumnRef) => readonly Atom[];
  /** The quantified variables in a part that aggregates tell rows apart by. */
  readonly countedIn: (part: Logic) => readonly ColumnRef[];
  readonly unsafe: (variable: ColumnRef) => Error;
  readonly fresh: (stem: string) => string;
}

/** Rows in which these variables have values. */
interface Rows {
  readonly plan: Plan;
  readonly bound: readonly ColumnRef[];
}

const NOTHING_BOUND: Rows = { plan: UNIT, bound: [] };

function setOf(plan: Plan, variables: readonly ColumnRef[]): Plan {
  return distinct(project(plan, keep(variables)));
}

/** One pattern and a bound on its state. As part of a join, only its first or last state has to be kept. */
function isBoundedAtom({ variables, body }: Some): boolean {
  const parts = opened(conjunctsOf(body));
  const tests = parts.filter((part) => part.kind === 'test');
  const isOrder = tests.length === 1 && freeIn(tests[0]).every(isState) && has(freeIn(tests[0]), variables[0]);
  return variables.length === 1 && isOrder && parts.length === 2 && parts.some(({ kind }) => kind === 'atom');
}

function opened(parts: readonly Logic[]): Logic[] {
  return parts.flatMap((part) => (part.kind === 'some' && isBoundedAtom(part) ? conjunctsOf(part.body) : [part]));
}

/** Relations between states come early, so that patterns meet through them and not in all pairs. */
function inJoinOrder(atoms: readonly Atom[]): Plan[] {
  const first = atoms.findIndex(({ plan }) => plan.kind === 'pattern');
  const rank = (atom: Atom): number => (atoms.indexOf(atom) === first ? 0 : atom.variables.every(isState) ? 1 : 2);
  return [...atoms].sort((a, b) => rank(a) - rank(b)).map(({ plan }) => plan);
}

export class Conjunction {
  readonly #setting: Setting;
  #rows: Rows;
  #open: Logic[];

  /** `wanted` must get values even if no part reads them. `outer` has the variables that are bound around it. */
  constructor(parts: readonly Logic[], wanted: readonly ColumnRef[], outer: Rows | undefined, setting: Setting) {
    this.#setting = setting;
    const atoms = parts.filter((part) => part.kind === 'atom');
    this.#open = parts.filter((part) => part.kind !== 'atom');
    this.#rows = { plan: join(inJoinOrder(atoms)), bound: freeIn(...atoms) };
    const needed = columnsIn(...wanted, ...freeIn(...parts));
    const { plan, bound } = outer ?? NOTHING_BOUND;
    const shared = bound.filter((variable) => has(needed, variable));
    if (without(shared, this.#rows.bound).length > 0) this.#add(setOf(plan, shared), shared);
    for (let left; (left = without(needed, this.#rows.bound)).length > 0;) this.#bindSome(left);
    for (const part of this.#open) if (setting.countedIn(part).length > 0) this.#generate(part);
  }

  /** A row for each match of its atoms that makes it true. */
  plan(): Plan {
    const context = this.#tested();
    return this.#open
      .filter((part) => part.kind !== 'test')
      .reduce((rows, part) => filter(...this.#truthOf(part, rows, context)), context.plan);
  }

  #add(plan: Plan, variables: readonly ColumnRef[]): void {
    this.#rows = { plan: join([this.#rows.plan, plan]), bound: columnsIn(...this.#rows.bound, ...variables) };
  }

  /** The rows so far that pass the tests which they can take. */
  #tested(): Rows {
    const { plan, bound } = this.#rows;
    const tests = this.#open.filter((part) => part.kind === 'test');
    const ready = tests.filter((test) => without(freeIn(test), bound).length === 0);
    return { plan: filter(plan, ...ready.map(({ condition }) => condition)), bound };
  }

  /** Gives at least one of these variables its values, in the cheapest way. */
  #bindSome(unbound: readonly ColumnRef[]): void {
    const { states, rangeOf, unsafe } = this.#setting;
    const { plan, bound } = this.#rows;
    const sources = (variable: ColumnRef): readonly Atom[] => sourcesOf(connect('and', this.#open), variable);
    // A value from `=` may be spelled unlike an equal one that a pattern matches, so patterns come first.
    const may: MayAssign = (variable) => rangeOf(variable).length + sources(variable).length === 0;
    const generator = this.#open.find((part) => part.kind !== 'test' && this.#isReady(part, may));
    if (generator) return this.#generate(generator);

    const [target, expr] = this.#open.map((part) => assignment(part, bound, may)).find(Boolean) ?? [];
    if (target && expr) {
      this.#rows = { plan: extend(plan, [{ name: target.name, expr }]), bound: [...bound, target] };
      return;
    }
    const state = unbound.find(isState);
    if (state) return this.#add(states.all(state).plan, [state]);
    for (const atomsOf of [sources, rangeOf]) {
      const variable = unbound.find((each) => atomsOf(each).length > 0);
      if (variable) return this.#add(valuesOf(atomsOf(variable), variable), [variable]);
    }
    // A variable that `=` would bind is only as unsafe as those that it is worked out from.
    const isAssigned = (variable: ColumnRef): boolean =>
      this.#open.some((part) => assignment(part, without(freeIn(part), [variable]), may));
    throw unsafe(unbound.find((variable) => !isAssigned(variable)) ?? unbound[0]);
  }

  /** It gives some variable its values, and needs no value that is not there yet. */
  #isReady(part: Logic, may: MayAssign): boolean {
    const { bound } = this.#rows;
    const after = boundBy(part, bound, may);
    return after.length > bound.length && without(freeIn(part), after).every(isState);
  }

  #generate(part: Logic): void {
    const free = freeIn(part);
    const context = this.#tested();
    const branches = (part.kind === 'or' ? part.parts : [part]).map((branch) => {
      const { variables, body } = quantified(branch);
      const wanted = [...free, ...variables.filter(isState)];
      const rows = new Conjunction(opened(conjunctsOf(body)), wanted, context, this.#setting).plan();
      return project(rows, keep([...free, ...this.#setting.countedIn(branch)]));
    });
    this.#open = this.#open.filter((other) => other !== part);
    this.#add(distinct(union(branches)), free);
  }

  /** The rows with what they need to tell whether a part holds, and that test. */
  #truthOf(part: Logic, rows: Plan, context: Rows): [Plan, Expr] {
    if (part.kind === 'test') return [rows, part.condition];
    if (part.kind === 'atom' || part.kind === 'some') return this.#marked(quantified(part), rows, context);
    if (part.kind === 'not') {
      const [marked, holds] = this.#truthOf(part.body, rows, context);
      return [marked, call('!', holds)];
    }
    let marked = rows;
    const tests = part.parts.map((inner) => {
      const [next, holds] = this.#truthOf(inner, marked, context);
      marked = next;
      return holds;
    });
    return [marked, part.kind === 'and' ? and(tests) : or(tests)];
  }

  /** A test that compares an inner row with an outer one is left to the join, so that the inner rows need no outer. */
  #marked({ variables, body }: Some, rows: Plan, context: Rows): [Plan, Expr] {
    const parts = opened(conjunctsOf(body));
    const matched = freeIn(...parts.filter(({ kind }) => kind === 'atom'));
    const across = parts
      .filter((part) => part.kind === 'test')
      .filter((test) => {
        const unmatched = without(freeIn(test), matched);
        const inner = without(unmatched, context.bound);
        return inner.length < unmatched.length && inner.every(isState);
      });
    const own = parts.filter((part) => !across.some((test) => test === part));
    const wanted = without([...variables.filter(isState), ...freeIn(...across)], context.bound);
    const inner = new Conjunction(own, wanted, context, this.#setting).plan();
    const name = this.#setting.fresh('holds');
    const condition = and(across.map((test) => test.condition));
    return [{ kind: 'exists', inputs: [rows, inner], condition, name }, column({ name, type: 'boolean' })];
  }
}

/** As one EXISTS, perhaps of no variables. */
function quantified(part: Logic): Some {
  if (part.kind !== 'some') return { kind: 'some', variables: [], body: part };
  const inner = quantified(part.body);
  return { ...inner, variables: [...part.variables, ...inner.variables] };
}
