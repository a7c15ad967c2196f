// A graph under the ontology: the facts about named things, and the solutions of a basic graph pattern.

import { Chase, type ChaseSettings, isImplied } from './chase.js';
import { type Rule, existentialsIn, isInference, rulesOf } from './rules.js';
import type { Solution, Term, Triple, World } from './scenario.js';
import { SAME_AS, THING, TYPE, isVariable } from './terms.js';

/** A match of some of a pattern's triples, and in how many ways named things alone give it. */
interface Match {
  readonly solution: Solution;
  readonly named: number;
}

/** The most hidden variables that are joined to one another, which is how far a match can go into the implied part. */
function reachOf(pattern: readonly Triple[], used: ReadonlySet<string>): number {
  let parts: string[][] = [];
  for (const [subject, predicate, object] of pattern) {
    const hidden = [subject, ...(predicate === TYPE ? [] : [object])].filter((it) => isVariable(it) && !used.has(it));
    const joined = parts.filter((part) => part.some((variable) => hidden.includes(variable)));
    parts = [...parts.filter((part) => !joined.includes(part)), [...new Set([...hidden, ...joined.flat()])]];
  }
  return Math.max(0, ...parts.map((part) => part.length));
}

export class Graph {
  readonly #stated: readonly Triple[];
  readonly #rules: readonly Rule[];
  readonly #settings: Omit<ChaseSettings, 'depth'>;
  readonly #existentials: number;
  readonly #chases = new Map<number, { triples: Triple[]; individuals: Term[] }>();

  constructor(stated: readonly Triple[], world: World, naming: Pick<ChaseSettings, 'names' | 'isStatic'>) {
    this.#stated = stated;
    this.#rules = world.axioms.flatMap(rulesOf);
    this.#settings = { ...naming, infersAmongNamed: world.infersAmongNamed };
    this.#existentials = existentialsIn(this.#rules).length;
  }

  /** About named things. */
  get triples(): Triple[] {
    return this.chased(0).triples.filter((triple) => !triple.some(isImplied));
  }

  /**
   * With all the facts about `reach` generations of implied individuals. In OWL 2 QL those need one generation more.
   * Beyond it, a fact may come up from any depth, and one for each existential is enough for small ontologies.
   */
  chased(reach: number): { triples: Triple[]; individuals: Term[] } {
    const depth = this.#existentials && reach + 1 + (this.#rules.some(isInference) ? this.#existentials : 0);
    let chased = this.#chases.get(depth);
    if (!chased) {
      const chase = new Chase(this.#stated, this.#rules, { ...this.#settings, depth });
      chased = { triples: chase.triples(), individuals: [...chase.individuals] };
      this.#chases.set(depth, chased);
    }
    return chased;
  }

  /** Whether plain SPARQL over `triples` gives the pattern's solutions. */
  isPlain(pattern: readonly Triple[], used: ReadonlySet<string>): boolean {
    if (pattern.flat().some((part) => part === THING || this.#settings.names(part).length > 1)) return false;
    return this.#existentials === 0 || reachOf(pattern, used) === 0;
  }

  /** Over the variables that are used outside the pattern. The others may match implied individuals. */
  solutions(pattern: readonly Triple[], used: ReadonlySet<string>): Solution[] {
    const { triples, individuals } = this.chased(reachOf(pattern, used));
    const rest = [...pattern];
    let matches: Match[] = [{ solution: {}, named: 1 }];
    while (rest.length > 0 && matches.length > 0) {
      const isBound = (part: string): boolean => part in matches[0].solution;
      const [next] = rest.splice(
        Math.max(
          0,
          rest.findIndex((triple) => triple.some(isBound)),
        ),
        1,
      );
      const facts =
        next[1] === TYPE && next[2] === THING ? individuals.map((it): Triple => [it, TYPE, THING]) : triples;
      const found = this.#matchesOf(next, facts).filter((solution) =>
        Object.entries(solution).every(([variable, term]) => !used.has(variable) || !isImplied(term)),
      );
      matches = joined(matches, found, next.filter(isBound), new Set([...used, ...rest.flat()]));
    }
    return matches.flatMap(({ solution, named }) => Array.from({ length: Math.max(named, 1) }, () => solution));
  }

  /** Each once, though a constant may match by several of its names. */
  #matchesOf(pattern: Triple, facts: readonly Triple[]): Solution[] {
    const found = new Map<string, Solution>();
    const aliases = pattern.map((part) => (isVariable(part) ? undefined : this.#settings.names(part)));
    const spelt = pattern.map((part) => (isVariable(part) ? undefined : [part]));
    for (const fact of facts) {
      // Or else a name would show as its own.
      const names = fact[1] === SAME_AS ? spelt : aliases;
      const solution: Record<string, Term> = {};
      const fits = (part: string, at: number): boolean =>
        names[at]?.includes(fact[at]) ?? (solution[part] ??= fact[at]) === fact[at];
      if (pattern.every(fits)) found.set(Object.values(solution).join(' '), solution);
    }
    return [...found.values()];
  }
}

/** Keeps only the variables that are still needed, and adds up the matches that are then alike. */
function joined(
  matches: readonly Match[],
  found: readonly Solution[],
  on: readonly string[],
  needed: ReadonlySet<string>,
): Match[] {
  const keyOf = (solution: Solution): string => on.map((variable) => solution[variable]).join(' ');
  const index = new Map<string, Solution[]>();
  for (const solution of found) {
    const alike = index.get(keyOf(solution));
    if (alike) alike.push(solution);
    else index.set(keyOf(solution), [solution]);
  }
  const result = new Map<string, Match>();
  for (const match of matches) {
    for (const other of index.get(keyOf(match.solution)) ?? []) {
      const kept = Object.entries({ ...match.solution, ...other }).filter(([variable]) => needed.has(variable));
      const key = kept.join(' ');
      const named = (result.get(key)?.named ?? 0) + (Object.values(other).some(isImplied) ? 0 : match.named);
      result.set(key, { solution: Object.fromEntries(kept), named });
    }
  }
  return [...result.values()];
}
