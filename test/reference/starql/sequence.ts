// First-order and temporal logic over one sequence of states, by trying every assignment.

import type { Graph } from '../reasoning.js';
import type { Solution, Term, Triple } from '../scenario.js';
import { isBlank, isVariable, numberOf } from '../terms.js';
import { calculate, compares, integer } from '../values.js';
import { type Atom, type Expression, type Formula, MAX, type Quantified, type Variable } from './query.js';
import {
  atomsIn,
  conjuncts,
  definitionOf,
  freeIn,
  guardOf,
  isIndex,
  localVariables,
  mentions,
  rangeAtoms,
} from './variables.js';

/** Its graph, or that of one window's events in it. */
export type State = (window?: string) => Graph;

/** Blank nodes and the `local` variables may match what is only implied. Each match of named ones counts. */
export function matchesIn(graph: Graph, triples: readonly Triple[], local: readonly Variable[] = []): Solution[] {
  const hidden = (part: string): string => (isBlank(part) ? `?_${part.slice(2)}` : part);
  const pattern = triples.map(([subject, predicate, object]): Triple => [hidden(subject), predicate, hidden(object)]);
  const used = new Set(triples.flat().filter((part) => isVariable(part) && !local.includes(part)));
  return graph.solutions(pattern, used);
}

const sum = (numbers: readonly number[]): number => numbers.reduce((total, it) => total + it, 0);

interface Known {
  readonly free: readonly Variable[];
  /** By the current state and the values of its free variables. */
  readonly truths: Map<string, boolean>;
}

export class Sequence {
  readonly #states: readonly State[];
  readonly #numbers: readonly number[];
  readonly #having: Formula;
  readonly #local: readonly Variable[];
  readonly #counted: readonly Formula[];
  readonly #matches = new Map<Atom, Solution[][]>();
  readonly #known = new Map<Formula, Known>();

  /** Each way in which a `counted` part holds is a way in which the formula does. */
  constructor(states: readonly State[], having: Formula, counted: readonly Formula[]) {
    this.#states = states;
    this.#numbers = states.map((_, number) => number);
    this.#having = having;
    this.#local = localVariables(having);
    this.#counted = counted;
  }

  /** The values of a free variable. */
  rangeOf(variable: Variable): Term[] {
    return this.#valuesIn(rangeAtoms(variable, this.#having), variable);
  }

  holds(formula: Formula, assignment: Solution, current = this.#states.length - 1): boolean {
    const known = this.#about(formula);
    const key = `${current} ${known.free.map((variable) => assignment[variable]).join(' ')}`;
    const truth = known.truths.get(key) ?? this.#decide(formula, assignment, current);
    known.truths.set(key, truth);
    return truth;
  }

  ways(formula: Formula, assignment: Solution, current = this.#states.length - 1): number {
    if (!this.#counted.includes(formula) || formula.kind === 'test')
      return Number(this.holds(formula, assignment, current));
    if (formula.kind === 'GRAPH') return this.#agreeing(formula, assignment, current).length;
    const [body] = formula.parts;
    if (formula.kind === 'EXISTS') {
      return sum(this.#extensions(formula, assignment, current).map((it) => this.ways(body, it, current)));
    }
    if (formula.kind === 'AND') return formula.parts.reduce((ways, it) => ways * this.ways(it, assignment, current), 1);
    const states = this.#numbers.filter((it) => (formula.kind === 'ONCE' ? it <= current : it >= current));
    return sum(states.map((state) => this.ways(body, assignment, state)));
  }

  #about(formula: Formula): Known {
    const known = this.#known.get(formula) ?? { free: freeIn(formula), truths: new Map<string, boolean>() };
    this.#known.set(formula, known);
    return known;
  }

  #decide(formula: Formula, assignment: Solution, current: number): boolean {
    if (formula.kind === 'GRAPH') return this.#agreeing(formula, assignment, current).length > 0;
    if (formula.kind === 'test') {
      const [left, right] = [formula.left, formula.right].map((side) => this.#valueOf(side, assignment));
      return left !== undefined && right !== undefined && compares(formula.operator, left, right);
    }
    const first = (state: number): boolean => this.holds(formula.parts[0], assignment, state);
    const second = (state: number): boolean => this.holds(formula.parts[1] as Formula, assignment, state);
    const between = (low: number, high: number): number[] => this.#numbers.filter((it) => low <= it && it <= high);
    switch (formula.kind) {
      case 'AND':
        return formula.parts.every((part) => this.holds(part, assignment, current));
      case 'OR':
        return formula.parts.some((part) => this.holds(part, assignment, current));
      case 'NOT':
        return !first(current);
      case 'IF':
        return !first(current) || second(current);
      case 'EXISTS':
        return this.#extensions(formula, assignment, current).some((it) => this.holds(formula.parts[0], it, current));
      case 'FORALL':
        return this.#extensions(formula, assignment, current).every((it) => this.holds(formula.parts[0], it, current));
      case 'PREVIOUS':
        return between(current - 1, current - 1).some(first);
      case 'NEXT':
        return between(current + 1, current + 1).some(first);
      case 'ONCE':
        return between(0, current).some(first);
      case 'HISTORICALLY':
        return between(0, current).every(first);
      case 'EVENTUALLY':
        return between(current, Infinity).some(first);
      case 'ALWAYS':
        return between(current, Infinity).every(first);
      case 'SINCE':
        return between(0, current).some((state) => second(state) && between(state + 1, current).every(first));
      case 'UNTIL':
        return between(current, Infinity).some((state) => second(state) && between(current, state - 1).every(first));
    }
  }

  /** The extensions by a quantifier's variables that meet its guard. In a safe formula, only atoms' values can. */
  #extensions(quantified: Quantified, given: Solution, current: number): Solution[] {
    const guard = guardOf(quantified);
    const open = quantified.variables.filter((it) => !this.#local.includes(it));
    let assignments = [given];
    for (const [at, variable] of open.entries()) {
      const definition = definitionOf(variable, quantified);
      const matched = this.#valuesIn(atomsIn(quantified), variable);
      const isDecided = (part: Formula): boolean => !this.#about(part).free.some((it) => open.indexOf(it) > at);
      const conditions = (guard ? conjuncts(guard) : []).filter(isDecided);
      assignments = assignments
        .flatMap((assignment) => {
          const values = definition === undefined ? matched : [this.#valueOf(definition, assignment) ?? []].flat();
          return values.map((value) => ({ ...assignment, [variable]: value }));
        })
        .filter((assignment) => conditions.every((condition) => this.holds(condition, assignment, current)));
    }
    return assignments;
  }

  #agreeing(atom: Atom, assignment: Solution, current: number): Solution[] {
    const matches = this.#matchesOf(atom)[numberOf(this.#valueOf(atom.index ?? current, assignment) ?? '')] ?? [];
    return matches.filter((match) => Object.keys(match).every((variable) => match[variable] === assignment[variable]));
  }

  /** By state. */
  #matchesOf(atom: Atom): Solution[][] {
    const matches =
      this.#matches.get(atom) ?? this.#states.map((state) => matchesIn(state(atom.window), atom.triples, this.#local));
    this.#matches.set(atom, matches);
    return matches;
  }

  #valuesIn(atoms: readonly Atom[], variable: Variable): Term[] {
    if (isIndex(variable)) return this.#numbers.map(integer);
    const matches = atoms.filter((atom) => mentions(atom).includes(variable)).flatMap((it) => this.#matchesOf(it));
    return [...new Set(matches.flat().map((match) => match[variable]))];
  }

  #valueOf(expression: Expression, assignment: Solution): Term | undefined {
    if (typeof expression === 'number') return integer(expression);
    if (expression === MAX) return integer(this.#states.length - 1);
    if (typeof expression === 'string') return assignment[expression] ?? expression;
    const [left, right] = [expression.left, expression.right].map((side) => this.#valueOf(side, assignment));
    return left && right && calculate(expression.operator, left, right);
  }
}
