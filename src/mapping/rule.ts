// What every mapping format is read into.

import type { Expr } from '../plan/expr.js';
import type { Plan } from '../plan/plan.js';
import type { Location } from '../values/errors.js';
import type { Term } from '../values/term.js';

/**
 * Each row of `body` makes one triple, unless one of the three terms is null for it. A body scans at most one stream,
 * once, and the triple then belongs to that row's event; with no stream it is static. Rules over the same logical
 * table share one `body` object, which is how they are known to read the same rows. The rule of a temporal axiom
 * is the exception: it reads its one stream below a `lasting` node, and its triple belongs to no event.
 */
export interface Rule {
  readonly body: Plan;
  readonly subject: Expr;
  readonly predicate: Expr;
  readonly object: Expr;
  /** The named graph of a static triple, by default none. A stream's triples go to their event whatever it is. */
  readonly graph?: Expr;
  /** What its file calls the triples map. */
  readonly name?: string;
  /** Where its subject is defined. Absent for static RDF, which maps to itself. */
  readonly location?: Location;
  /** All the predicates and classes that it gives, where they come from rows that are known. */
  readonly vocabulary?: ReadonlySet<Term>;
}
