// All that is worked out from the axioms alone, once for each version of the ontology.

import type { Axiom, Statement } from './axiom.js';
import { Clauses } from './clauses.js';
import type { Shortfall } from './completion.js';
import { complete, shortfallsOf } from './completion.js';
import { Dependencies } from './dependencies.js';
import type { Hierarchy } from './hierarchy.js';
import type { Implied } from './implied.js';
import { Strata } from './temporal/strata.js';

export class Reasoner {
  /** Those stated, and those that follow by way of implied individuals. */
  readonly axioms: readonly Axiom[];
  readonly hierarchy: Hierarchy;
  readonly implied: readonly Implied[];
  readonly clauses: Clauses;
  readonly dependencies: Dependencies;
  readonly strata: Strata;
  /** The statements that hold in full of named individuals, but not of implied ones. */
  readonly partial: ReadonlyMap<Statement, Shortfall>;

  constructor(stated: readonly Axiom[]) {
    const completion = complete(stated);
    this.axioms = completion.axioms;
    this.hierarchy = completion.hierarchy;
    this.implied = completion.implied;
    this.clauses = new Clauses(this.axioms, this.hierarchy);
    this.dependencies = new Dependencies(stated);
    this.strata = new Strata(stated, this.hierarchy, this.clauses);
    this.partial = shortfallsOf(stated, completion);
  }
}
