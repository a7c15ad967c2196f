// A named individual breaks a constraint too if an individual that it implies would. Whether one would is a matter of
// the axioms alone, so the check is only for membership of the class that implies it.

import type { Constraint, Role } from '../../ontology/axiom.js';
import { forward, inverted, THING } from '../../ontology/axiom.js';
import { spellName } from '../../ontology/helper-terms.js';
import type { Implied } from '../../ontology/implied.js';
import type { Reasoner } from '../../ontology/reasoner.js';
import type { Expr } from '../../plan/expr.js';
import { constant } from '../../plan/expr.js';
import type { Term } from '../../values/term.js';
import type { Check } from './checks.js';
import { kindOfConstraint, sentence, shown, spelt, X } from './checks.js';

type Words = (string | Expr)[];

/** What cannot be so of an implied individual. */
interface Impossibility {
  readonly terms: readonly Term[];
  readonly facts: (parent: string | Expr, child: string) => Words;
}

function link({ property, inverse }: Role, holder: string | Expr, value: string): Words {
  return inverse ? [value, spellName(property), holder, '.'] : [holder, spellName(property), value, '.'];
}

function impossibilityOf(
  { axiom, classes }: Implied,
  constraint: Constraint,
  { hierarchy }: Reasoner,
): Impossibility | undefined {
  if (constraint.kind === 'disjointClasses') {
    const both = constraint.classes.filter((term) => classes.has(term)).slice(0, 2);
    const terms = both.filter((term) => term !== THING);
    const typed = (child: string): Words => terms.flatMap((term) => [child, 'a', spellName(term), '.']);
    if (both.length < 2) return undefined;
    return { terms, facts: (parent, child) => [...link(axiom.role, parent, child), ...typed(child)] };
  }
  let ways: readonly (readonly Role[])[] = [];
  if (constraint.kind === 'disjointRoles') ways = [constraint.roles, constraint.roles.map(inverted)];
  if (constraint.kind === 'asymmetric') ways = [[forward(constraint.property), inverted(forward(constraint.property))]];
  const roles = ways
    .map((way) => way.filter((role) => hierarchy.isSubrole(axiom.role, role)).slice(0, 2))
    .find(({ length }) => length === 2);
  return (
    roles && {
      terms: constraint.kind === 'asymmetric' ? [] : roles.map(({ property }) => property),
      facts: (parent, child) => roles.flatMap((role) => link(role, parent, child)),
    }
  );
}

/** `way` goes down from the named individual's child to the one that is impossible. */
function checkAlong(way: readonly Implied[], { terms, facts }: Impossibility, constraint: Constraint): Check {
  const { sub } = way[0].axiom;
  const names = [spelt(X), ...way.map((_, i) => `_:implied${i + 1}`)];
  const steps = way.flatMap(({ axiom }, i) => {
    const [parent, child] = [names[i], names[i + 1] as string];
    return i < way.length - 1 ? link(axiom.role, parent, child) : facts(parent, child);
  });
  const [first = null, second = null] = terms.map(shown);
  return {
    kind: kindOfConstraint(constraint),
    statement: constraint.statement,
    clashes: (given) => given.ofClass(sub, X),
    fields: {
      property: constant('term', constraint.kind === 'asymmetric' ? constraint.property : null),
      first: constant('term', first),
      second: constant('term', second),
      facts: sentence(spelt(X), 'a', spellName(sub), '.', ...steps),
    },
  };
}

export function impliedChecks(constraints: readonly Constraint[], reasoner: Reasoner): Check[] {
  return constraints.flatMap((constraint) => {
    // Breadth first and upwards, so each has its shortest way to one that is impossible.
    const doomed = new Map<Implied, { way: Implied[]; end: Impossibility }>();
    for (const each of reasoner.implied) {
      const end = impossibilityOf(each, constraint, reasoner);
      if (end) doomed.set(each, { way: [each], end });
    }
    for (const [each, { way, end }] of doomed) {
      for (const parent of each.parents) if (!doomed.has(parent)) doomed.set(parent, { way: [parent, ...way], end });
    }
    return Array.from(doomed.values(), ({ way, end }) => checkAlong(way, end, constraint));
  });
}
