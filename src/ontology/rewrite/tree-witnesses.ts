// Finds the tree witnesses of a basic graph pattern (Kikot, Kontchakov and Zakharyaschev): each connected part of it
// that can match among the implied descendants of one named individual.

import { columnsIn, constantTerm, exprKey, namesIn } from '../../plan/expr.js';
import { slotsOf } from '../../plan/patterns.js';
import type { Slot, TriplePattern } from '../../plan/plan.js';
import { connected, groupBy, uniqueBy } from '../../values/collections.js';
import type { Term } from '../../values/term.js';
import { RDF_TYPE } from '../../values/term.js';
import { forward, inverted, THING } from '../axiom.js';
import type { Role } from '../axiom.js';
import { isHelper } from '../helper-terms.js';
import type { Hierarchy } from '../hierarchy.js';
import type { Implied } from '../implied.js';
import type { Budget } from './budget.js';

export interface TreeMatch {
  /** Those that touch an implied individual. */
  readonly triples: readonly TriplePattern[];
  /** Their ends that are the named individual. With none, the match may lie at any depth. */
  readonly roots: readonly Slot[];
  /** For variables that stand for a class or a property. */
  readonly bindings: ReadonlyMap<string, Term>;
}

export interface TreeWitness extends TreeMatch {
  /** The topmost implied individual of the match. */
  readonly top: Implied;
}

/** One implied individual. */
class Node {
  #children: Node[] | undefined;

  constructor(
    readonly implied: Implied,
    readonly parent: Node | 'root',
  ) {}

  get children(): Node[] {
    return (this.#children ??= this.implied.children.map((child) => new Node(child, this)));
  }
}

interface Assignment {
  readonly places: ReadonlyMap<string, Node | 'root'>;
  readonly bindings: ReadonlyMap<string, Term>;
}

const NO_MATCH: TreeMatch = { triples: [], roots: [], bindings: new Map() };

function combined(a: TreeMatch, b: TreeMatch): TreeMatch {
  const roots = new Map([...a.roots, ...b.roots].map((slot) => [exprKey(slot), slot]));
  return {
    triples: [...a.triples, ...b.triples],
    roots: [...roots.values()],
    bindings: new Map([...a.bindings, ...b.bindings]),
  };
}

export class WitnessSearch {
  /** The variables that may match an implied individual, each with those that it may be. */
  readonly candidates = new Map<string, readonly Implied[]>();
  readonly #triples: readonly TriplePattern[];
  readonly #hierarchy: Hierarchy;
  readonly #budget: Budget;
  /** Hidden variables that are written once, so that it is all one what they match. */
  readonly #lone: ReadonlySet<string>;
  /** Variables that may stand for a class or a property. */
  readonly #naming: ReadonlySet<string>;

  constructor(
    triples: readonly TriplePattern[],
    hidden: readonly string[],
    implied: readonly Implied[],
    hierarchy: Hierarchy,
    budget: Budget,
  ) {
    this.#triples = triples;
    this.#hierarchy = hierarchy;
    this.#budget = budget;
    const written = triples.flatMap(slotsOf).flatMap((slot) => (slot.kind === 'column' ? slot.name : []));
    const mentions = groupBy(written, (name) => name);
    this.#lone = new Set(hidden.filter((name) => (mentions.get(name)?.length ?? 0) <= 1));
    const naming = triples.filter(({ predicate }) => (constantTerm(predicate) ?? RDF_TYPE) === RDF_TYPE);
    this.#naming = new Set(namesIn(...naming.flatMap(({ predicate, object }) => [predicate, object])));
    for (const name of hidden) {
      const possible = implied.filter((each) =>
        triples.every((triple) => this.#allows(triple, name, new Node(each, 'root'))),
      );
      if (possible.length > 0) this.candidates.set(name, possible);
    }
  }

  /** Whether a variable that may be implied has two links, or one to another such variable. */
  get goesOnward(): boolean {
    const links = this.#triples.filter(({ predicate }) => constantTerm(predicate) !== RDF_TYPE);
    const ends = links.map(({ subject, object }) =>
      [subject, object].flatMap((end) => (end.kind === 'column' && this.candidates.has(end.name) ? end.name : [])),
    );
    return ends.some(({ length }) => length > 1) || new Set(ends.flat()).size < ends.flat().length;
  }

  witnesses(): TreeWitness[] {
    const found = new Map<Implied, TreeMatch[]>();
    for (const [name, tops] of this.candidates) {
      for (const top of tops) {
        const matches = this.#grow(this.#triples, {
          places: new Map([[name, new Node(top, 'root')]]),
          bindings: new Map(),
        });
        found.set(top, [...(found.get(top) ?? []), ...matches]);
      }
    }
    return [...found].flatMap(([top, matches]) => this.#eachOnce(matches).map((match) => ({ ...match, top })));
  }

  /** Going by this one pattern, and not by what its other end is. */
  #allows({ subject, predicate, object }: TriplePattern, name: string, node: Node): boolean {
    const is = (slot: Slot): boolean => slot.kind === 'column' && slot.name === name;
    const property = constantTerm(predicate);
    if (is(predicate) || (is(subject) && node.implied.classes.size === 0)) return false;
    if (property === undefined) return true;
    if (property === RDF_TYPE)
      return !is(object) && (!is(subject) || node.implied.classes.has(constantTerm(object) ?? THING));
    const has = (role: Role): boolean => this.#neighbours(node, role).length > 0;
    return (!is(subject) || has(forward(property))) && (!is(object) || has(inverted(forward(property))));
  }

  /** The node's values for a role. A literal is never a subject. */
  #neighbours(node: Node, role: Role): (Node | 'root')[] {
    const hierarchy = this.#hierarchy;
    const isLiteral = ({ implied }: Node): boolean => implied.classes.size === 0;
    if (isLiteral(node) && !role.inverse) return [];
    return [
      ...(hierarchy.isSubrole(inverted(node.implied.axiom.role), role) ? [node.parent] : []),
      ...(!isLiteral(node) && hierarchy.reflexive.has(role.property) ? [node] : []),
      ...node.children.filter(
        (child) => hierarchy.isSubrole(child.implied.axiom.role, role) && !(role.inverse && isLiteral(child)),
      ),
    ];
  }

  /** All by which the node is linked to anything, either way round. */
  #propertiesAt(node: Node): Term[] {
    const roles = [node, ...node.children].map(({ implied }) => implied.axiom.role);
    const above = roles.map((role) => this.#hierarchy.aboveRole(role));
    const linking = above.flatMap(({ forward, backward }) => [...forward, ...backward]);
    return [...new Set([RDF_TYPE, ...this.#hierarchy.reflexive, ...linking])];
  }

  /** The ways to match the open patterns that touch an implied individual, or come to. */
  #grow(open: readonly TriplePattern[], assignment: Assignment): TreeMatch[] {
    const { places, bindings } = assignment;
    const isOpen = (name: string): boolean =>
      (this.candidates.has(name) && !places.has(name)) || (this.#naming.has(name) && !bindings.has(name));
    const parts = connected(open, (triple) =>
      columnsIn(...slotsOf(triple))
        .map(({ name }) => name)
        .filter(isOpen),
    );
    // Parts with nothing left to settle between them are matched apart, so the choices in them do not multiply.
    let matches = [NO_MATCH];
    for (const part of parts) {
      const next = part.find(
        ({ subject, object }) => this.#nodeAt(subject, assignment) ?? this.#nodeAt(object, assignment),
      );
      if (!next) continue;
      const rest = part.filter((triple) => triple !== next);
      const ways = this.#steps(next, assignment).flatMap(([step, extended]) =>
        this.#grow(rest, extended).map((match) => combined(step, match)),
      );
      const distinct = this.#eachOnce(ways);
      this.#budget.spend(1 + matches.length * distinct.length);
      matches = matches.flatMap((match) => distinct.map((way) => combined(match, way)));
      if (matches.length === 0) break;
    }
    return matches;
  }

  #nodeAt(slot: Slot, { places }: Assignment): Node | undefined {
    const place = slot.kind === 'column' ? places.get(slot.name) : undefined;
    return place === 'root' ? undefined : place;
  }

  /** The ways to match one pattern with an end at an implied individual. */
  #steps(triple: TriplePattern, assignment: Assignment): [TreeMatch, Assignment][] {
    const { subject, predicate, object } = triple;
    const from = this.#nodeAt(subject, assignment);
    const node = from ?? this.#nodeAt(object, assignment);
    if (!node) return [];
    const other = from ? object : subject;
    const step = (extended: Assignment, roots: readonly Slot[]): [TreeMatch, Assignment] => {
      const bindings = new Map([...extended.bindings].filter(([name]) => !this.#lone.has(name)));
      const kept = roots.filter((slot) => slot.kind === 'constant' || !this.#lone.has(slot.name));
      return [{ triples: [triple], roots: kept, bindings }, extended];
    };
    return this.#bind(predicate, () => this.#propertiesAt(node), assignment).flatMap(([property, named]) => {
      if (property === RDF_TYPE) {
        const classes = from?.implied.classes ?? new Set();
        const types = this.#bind(object, () => [...classes].filter((type) => type !== THING), named);
        return types.filter(([type]) => classes.has(type)).map(([, extended]) => step(extended, []));
      }
      return this.#neighbours(node, { property, inverse: !from }).flatMap((place) => {
        const extended = this.#place(other, place, named);
        return extended ? [step(extended, place === 'root' ? [other] : [])] : [];
      });
    });
  }

  /** The terms that a slot has or can take. */
  #bind(slot: Slot, options: () => Term[], assignment: Assignment): [Term, Assignment][] {
    if (slot.kind === 'constant') return [[slot.value as Term, assignment]];
    if (this.#nodeAt(slot, assignment)) return [];
    const known = assignment.bindings.get(slot.name);
    if (known) return [[known, assignment]];
    return options()
      .filter((term) => !isHelper(term))
      .map((term) => [term, { ...assignment, bindings: new Map(assignment.bindings).set(slot.name, term) }]);
  }

  #place(slot: Slot, place: Node | 'root', assignment: Assignment): Assignment | undefined {
    if (slot.kind === 'constant' || !this.candidates.has(slot.name) || assignment.bindings.has(slot.name)) {
      return place === 'root' ? assignment : undefined;
    }
    const known = assignment.places.get(slot.name);
    if (known) return known === place ? assignment : undefined;
    if (place !== 'root' && !this.candidates.get(slot.name)?.includes(place.implied)) return undefined;
    return { ...assignment, places: new Map(assignment.places).set(slot.name, place) };
  }

  #eachOnce(matches: readonly TreeMatch[]): TreeMatch[] {
    const keyOf = (match: TreeMatch): string =>
      JSON.stringify([shapeOf(match, this.#triples), [...match.bindings].sort()]);
    return matches.length < 2 ? [...matches] : uniqueBy(matches, keyOf);
  }
}

/** Equal for matches of the same patterns that differ at most in the terms that they bind. */
export function shapeOf({ triples, roots, bindings }: TreeMatch, all: readonly TriplePattern[]): string {
  return JSON.stringify([
    triples.map((triple) => all.indexOf(triple)).sort(),
    roots.map(exprKey).sort(),
    [...bindings.keys()].sort(),
  ]);
}
