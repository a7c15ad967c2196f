// Rules over triples, made ready to be entered from a fact: at an atom of a body, or at the head.

import type { Expr } from '../../plan/expr.js';
import { constantTerm } from '../../plan/expr.js';
import type { TriplePattern, TripleRule } from '../../plan/plan.js';
import type { Term } from '../../values/term.js';
import type { Fact } from './fact-set.js';

/** A constant, or a variable by its number. */
export type Slot = Term | number;

export interface Atom {
  readonly subject: Slot;
  readonly predicate: Term;
  readonly object: Slot;
  /** It matches only the facts that transitivity did not give. */
  readonly isEdge?: boolean;
}

/** Once a fact has matched `first`, the atoms that are left of a rule's body, in the order in which to match them. */
export interface Entry {
  readonly first: Atom;
  readonly rest: readonly Atom[];
  readonly head: Atom;
}

function variablesOf({ subject, object }: Atom): Slot[] {
  return [subject, object].filter((slot) => typeof slot === 'number');
}

/** Tests come first, then steps from a known variable. A constant alone, such as a class, may have many facts. */
function ordered(first: Atom, atoms: readonly Atom[]): Atom[] {
  const known = new Set(variablesOf(first));
  const cost = (atom: Atom): number => {
    const variables = variablesOf(atom);
    if (variables.every((slot) => known.has(slot))) return 0;
    return variables.some((slot) => known.has(slot)) ? 1 : 1 + variables.length;
  };
  const open = [...atoms];
  return atoms.map(() => {
    const [next] = open.sort((a, b) => cost(a) - cost(b)).splice(0, 1);
    for (const slot of variablesOf(next)) known.add(slot);
    return next;
  });
}

const NONE: readonly Entry[] = [];

class Entries {
  /** By predicate, then by constant object. */
  readonly #entries = new Map<Term, Map<Term | undefined, Entry[]>>();

  add(first: Atom, rest: readonly Atom[], head: Atom): void {
    const byObject = this.#entries.get(first.predicate) ?? new Map<Term | undefined, Entry[]>();
    this.#entries.set(first.predicate, byObject);
    const object = typeof first.object === 'number' ? undefined : first.object;
    const entry = { first, rest: ordered(first, rest), head };
    if (!byObject.get(object)?.push(entry)) byObject.set(object, [entry]);
  }

  /** Those whose first atom the fact may match. */
  of({ predicate, object }: Fact): readonly Entry[] {
    const byObject = this.#entries.get(predicate);
    const [general, special] = [byObject?.get(undefined), byObject?.get(object)];
    return general && special ? [...special, ...general] : (general ?? special ?? NONE);
  }
}

export class RuleSet {
  readonly byPremise = new Entries();
  readonly byHead = new Entries();

  add(body: readonly Atom[], head: Atom): void {
    for (const atom of body) {
      const others = body.filter((other) => other !== atom);
      this.byPremise.add(atom, others, head);
    }
    this.byHead.add(head, body, head);
  }
}

function isTransitivity(body: readonly Atom[], head: Atom): boolean {
  if (body.length !== 2 || body.some(({ predicate }) => predicate !== head.predicate)) return false;
  const [first, second] = body[0].subject === head.subject ? body : [body[1], body[0]];
  const isPath = first.subject === head.subject && first.object === second.subject && second.object === head.object;
  return isPath && new Set(body.flatMap(variablesOf)).size === 3;
}

export class RuleIndex {
  readonly transitive = new Set<Term>();
  /** Transitivity as an edge and then a path, which finds a pair of a chain once and not once for each node between. */
  readonly paths = new RuleSet();
  readonly others = new RuleSet();

  constructor(rules: readonly TripleRule[]) {
    for (const rule of rules) {
      const numbers = new Map<string, number>();
      const slotOf = (part: Expr): Slot => {
        if (part.kind !== 'column') return constantTerm(part) as Term;
        if (!numbers.has(part.name)) numbers.set(part.name, numbers.size);
        return numbers.get(part.name) as number;
      };
      const atomOf = ({ subject, predicate, object }: TriplePattern): Atom => ({
        subject: slotOf(subject),
        predicate: constantTerm(predicate) as Term,
        object: slotOf(object),
      });
      const body = rule.body.map(atomOf);
      for (const head of rule.heads.map(atomOf)) {
        if (isTransitivity(body, head)) this.#addTransitive(head.predicate);
        else this.others.add(body, head);
      }
    }
  }

  #addTransitive(predicate: Term): void {
    if (this.transitive.has(predicate)) return;
    this.transitive.add(predicate);
    const step = (subject: number, object: number): Atom => ({ subject, predicate, object });
    this.paths.add([{ ...step(0, 1), isEdge: true }, step(1, 2)], step(0, 2));
  }
}
