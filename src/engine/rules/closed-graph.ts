// One graph, kept closed under rules while its stated triples change.
//
// A new fact is matched once against each rule that it can enter. A derived fact keeps one derivation, from older
// facts, so facts in a circle cannot hold each other up. When a fact goes, so does all that rests on it by those
// derivations, and each of them is then looked for again among the facts that are left.

import { spend } from '../../values/effort.js';
import type { Term } from '../../values/term.js';
import { kindOf } from '../../values/term.js';
import type { Fact } from './fact-set.js';
import { FactSet } from './fact-set.js';
import type { Atom, Entry, RuleIndex, RuleSet, Slot } from './rule-index.js';

export type Triple = readonly [subject: Term, predicate: Term, object: Term];

type Binding = (Term | undefined)[];

/** Takes a match, and tells whether that is enough. */
type Visit = (binding: Binding, premises: readonly Fact[]) => boolean;

function valueOf(slot: Slot, binding: Binding): Term | undefined {
  return typeof slot === 'number' ? binding[slot] : slot;
}

function unify(slot: Slot, term: Term, binding: Binding): boolean {
  return (typeof slot === 'number' ? (binding[slot] ??= term) : slot) === term;
}

function bind({ subject, object }: Atom, fact: Fact, binding: Binding): boolean {
  return unify(subject, fact.subject, binding) && unify(object, fact.object, binding);
}

function factOf(subject: Term, predicate: Term, object: Term): Fact {
  return { subject, predicate, object, isStated: false, support: undefined, dependents: undefined };
}

export class ClosedGraph {
  readonly #rules: RuleIndex;
  readonly #facts = new FactSet();
  /** The facts of transitive properties that came in otherwise than by transitivity. The rest are paths of these. */
  readonly #edges = new FactSet();

  /** During an update: the facts that have come in, in order, and how many of them transitivity has seen. */
  #entered: Fact[] = [];
  #followed = 0;
  /** During an update: the facts that have gone and not come back. */
  readonly #gone = new FactSet();

  constructor(rules: RuleIndex) {
    this.#rules = rules;
  }

  /** Takes the triples that are no longer stated and those that newly are. Gives the facts lost and gained. */
  update(withdrawn: readonly Triple[], stated: readonly Triple[]): { lost: Fact[]; gained: Fact[] } {
    const doubted = this.#withdraw(withdrawn);
    for (const triple of stated) {
      const known = this.#facts.find(...triple);
      const fact = known ?? this.#gone.find(...triple) ?? factOf(...triple);
      fact.isStated = true;
      if (!known) this.#enter(fact, undefined, true);
    }
    for (const fact of doubted) if (this.#isGone(fact)) this.#rederive(fact);
    // The list grows as it is read. Paths are found first, so that no other rule makes an edge of one.
    for (const fact of this.#entered) {
      this.#followPaths();
      this.#fire(fact, this.#rules.others);
    }
    const lost = [...doubted].filter((fact) => this.#isGone(fact));
    for (const fact of lost) this.#gone.delete(fact);
    const gained = this.#entered.filter((fact) => !doubted.has(fact));
    this.#entered = [];
    this.#followed = 0;
    return { lost, gained };
  }

  held(): unknown {
    return [this.#facts, this.#edges];
  }

  #isGone({ subject, predicate, object }: Fact): boolean {
    return this.#gone.find(subject, predicate, object) !== undefined;
  }

  /** Takes out the facts that came in by these statements, and all that rest on them. */
  #withdraw(triples: readonly Triple[]): Set<Fact> {
    const doubted = new Set<Fact>();
    for (const triple of triples) {
      const fact = this.#facts.find(...triple) as Fact;
      fact.isStated = false;
      if (!fact.support) doubted.add(fact);
    }
    for (const fact of doubted) {
      for (const dependent of fact.dependents ?? []) doubted.add(dependent);
      for (const premise of fact.support ?? []) premise.dependents?.delete(fact);
      fact.support = fact.dependents = undefined;
      this.#facts.delete(fact);
      this.#edges.delete(fact);
      this.#gone.add(fact);
    }
    return doubted;
  }

  #enter(fact: Fact, support: readonly Fact[] | undefined, isEdge: boolean): void {
    fact.support = support;
    for (const premise of support ?? []) (premise.dependents ??= new Set()).add(fact);
    this.#facts.add(fact);
    if (isEdge && this.#rules.transitive.has(fact.predicate)) this.#edges.add(fact);
    this.#gone.delete(fact);
    this.#entered.push(fact);
  }

  #rederive(fact: Fact): void {
    if (fact.isStated) return this.#enter(fact, undefined, true);
    for (const rules of [this.#rules.paths, this.#rules.others]) {
      const accept: Visit = (_, premises) => {
        this.#enter(fact, [...premises], rules !== this.#rules.paths);
        return true;
      };
      if (rules.byHead.of(fact).some((entry) => this.#match(entry, fact, [], accept))) return;
    }
  }

  #followPaths(): void {
    while (this.#followed < this.#entered.length) this.#fire(this.#entered[this.#followed++], this.#rules.paths);
  }

  #fire(fact: Fact, rules: RuleSet): void {
    for (const entry of rules.byPremise.of(fact)) {
      if (entry.first.isEdge && !this.#edges.find(fact.subject, fact.predicate, fact.object)) continue;
      const { head } = entry;
      this.#match(entry, fact, [fact], (binding, premises) => {
        const subject = valueOf(head.subject, binding) as Term;
        const object = valueOf(head.object, binding) as Term;
        if (kindOf(subject) !== 'literal' && !this.#facts.find(subject, head.predicate, object)) {
          const derived = this.#gone.find(subject, head.predicate, object) ?? factOf(subject, head.predicate, object);
          this.#enter(derived, [...premises], rules !== this.#rules.paths);
        }
        return false;
      });
    }
  }

  #match({ first, rest }: Entry, fact: Fact, premises: Fact[], visit: Visit): boolean {
    const binding: Binding = [];
    return bind(first, fact, binding) && this.#search(rest, 0, binding, premises, visit);
  }

  #search(atoms: readonly Atom[], at: number, binding: Binding, premises: Fact[], visit: Visit): boolean {
    if (at === atoms.length) return visit(binding, premises);
    const atom = atoms[at];
    const subject = valueOf(atom.subject, binding);
    const object = valueOf(atom.object, binding);
    for (const fact of (atom.isEdge ? this.#edges : this.#facts).matching(subject, atom.predicate, object)) {
      spend(1);
      premises.push(fact);
      if (bind(atom, fact, binding) && this.#search(atoms, at + 1, binding, premises, visit)) return true;
      premises.pop();
      if (subject === undefined) binding[atom.subject as number] = undefined;
      if (object === undefined) binding[atom.object as number] = undefined;
    }
    return false;
  }
}
