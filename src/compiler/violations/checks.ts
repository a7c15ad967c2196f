// Each kind of constraint as a plan for the facts that break it, and the words in which they are reported.

import type { Constraint, Role, Statement } from '../../ontology/axiom.js';
import { forward, THING } from '../../ontology/axiom.js';
import { isHelper, spellName } from '../../ontology/helper-terms.js';
import { empty, extend, isEmpty, join, union } from '../../plan/build.js';
import { columnsOf } from '../../plan/columns.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { and, call, column, constant, FALSE, termConstant, TRUE, variable } from '../../plan/expr.js';
import type { Plan } from '../../plan/plan.js';
import { unreachable } from '../../values/errors.js';
import { PRECEDES, SPELLING } from '../../values/functions/reporting.js';
import type { Term } from '../../values/term.js';
import { iri } from '../../values/term.js';
import type { Value } from '../../values/value.js';
import { OWL } from '../../values/vocabulary.js';
import type { Facts } from './facts.js';
import type { Field } from './stream.js';

export interface Search {
  /** A row for each clash, with every variable bound. */
  readonly clashes: (facts: Facts) => Plan;
  /** More rows than those, in a plan from which the optimiser can better tell that there are none. */
  readonly suspects?: (facts: Facts) => Plan;
  /** What the clashes are joined with for `fields`. */
  readonly tables?: readonly Plan[];
  readonly fields: Partial<Record<Field, Expr>>;
  /** Those that it finds common members of. */
  readonly classes?: readonly Term[];
  /** Those that it finds loops of. */
  readonly properties?: readonly Term[];
}

export interface Check extends Search {
  readonly kind: string;
  readonly statement?: Statement;
  /** The checks whose work it does. */
  readonly parts?: readonly Check[];
}

export const X = variable('?x');
const [Y, Z] = ['?y', '?z'].map(variable);
export const [I, J, P] = ['?i', '?j', '?p'].map(variable);

/** With more classes or roles than this, they are made one input before they are paired, to keep the plan linear. */
const MOST_PAIRED = 4;

/** A value of a functional property is paired with at most this many, so that n values are not n² violations. */
const MOST_RIVALS = 16;

/** Terms and texts, with spaces between. */
export function sentence(...parts: readonly (string | Expr)[]): Expr {
  const texts = parts.map((part) => (typeof part === 'string' ? constant('string', part) : part));
  return call('concat', ...texts.flatMap((text) => [constant('string', ' '), text]).slice(1));
}

export function spelt(term: Expr): Expr {
  return call(SPELLING, term);
}

function roleFact({ property, inverse }: Role, holder: Expr, value: Expr): Expr {
  return sentence(spelt(inverse ? value : holder), spellName(property), spelt(inverse ? holder : value), '.');
}

/** A helper term stands for an expression, which only the facts' text shows. */
export function shown(term: Term): Term | null {
  return isHelper(term) ? null : term;
}

function all(inputs: readonly Plan[], condition: Expr = TRUE): Plan {
  return inputs.some(isEmpty) ? empty([]) : join(inputs, condition);
}

/** The rows of all parts, each with its part's place as `place`. */
function numbered(parts: readonly Plan[], place: ColumnRef): Plan[] {
  return parts.flatMap((part, i) =>
    isEmpty(part) ? [] : [extend(part, [{ name: place.name, expr: constant('integer', i) }])],
  );
}

/** The rows that two of the parts share, with their places as I and J. */
function overlaps(parts: readonly Plan[]): Plan {
  const sides = [I, J].map((place): Plan => {
    const inputs = numbered(parts, place);
    if (inputs.length < 2) return empty([]);
    const input = union(inputs);
    if (inputs.length <= MOST_PAIRED) return input;
    return { kind: 'aggregate', input, keys: columnsOf(input).map(column), calls: [], total: false };
  });
  return all(sides, call('<', I, J));
}

/** What is said of the class or role at a place. */
function legend(place: ColumnRef, entries: readonly Role[]): { table: Plan; term: Expr; name: Expr; inverse: Expr } {
  const term = variable(`${place.name}Term`);
  const name = column({ name: `${place.name}Name`, type: 'string' });
  const inverse = column({ name: `${place.name}Inverse`, type: 'boolean' });
  const rows = entries.map((role, i): Value[] => [i, shown(role.property), spellName(role.property), role.inverse]);
  const columns = [{ name: place.name, type: 'integer' } as const, term, name, inverse];
  return { table: { kind: 'values', columns, rows }, term, name, inverse };
}

export function disjointClasses(classes: readonly Term[]): Search {
  const [first, second] = [I, J].map((place) => legend(place, classes.map(forward)));
  const typed = ({ name }: typeof first): Expr => sentence(spelt(X), 'a', name, '.');
  return {
    classes,
    clashes: (facts) => overlaps(classes.map((term) => facts.ofClass(term, X))),
    tables: [first.table, second.table],
    fields: { first: first.term, second: second.term, facts: sentence(typed(first), typed(second)) },
  };
}

/** Everything is an owl:Thing, so what is disjoint with that can have no member. */
function emptyClass(term: Term): Search {
  return {
    clashes: (facts) => facts.ofClass(term, X),
    fields: { first: constant('term', shown(term)), facts: sentence(spelt(X), 'a', spellName(term), '.') },
  };
}

function disjointRoles(roles: readonly Role[]): Search {
  const [first, second] = [I, J].map((place) => legend(place, roles));
  const related = ({ name, inverse }: typeof first): Expr =>
    sentence(spelt(call('if', inverse, Y, X)), name, spelt(call('if', inverse, X, Y)), '.');
  return {
    clashes: (facts) => overlaps(roles.map((role) => facts.ofRole(role, X, Y))),
    tables: [first.table, second.table],
    fields: { first: first.term, second: second.term, facts: sentence(related(first), related(second)) },
  };
}

function functional(role: Role, of: Term): Search {
  const isEqual = call('coalesce', call('=', Y, Z), FALSE);
  const differ = and([call('!', call('sameTerm', Y, Z)), call(PRECEDES, Y, Z), call('!', isEqual)]);
  const pairs = (facts: Facts, values: Plan): Plan =>
    all([values, facts.ofRole(role, X, Z), ...(of === THING ? [] : [facts.ofClass(of, X)])], differ);
  const least = (input: Plan): Plan => {
    const order = [{ expr: Y, descending: false }];
    return isEmpty(input) ? input : { kind: 'limit', input, partition: [X], order, offset: 0, count: MOST_RIVALS };
  };
  const typed = of === THING ? [] : [spelt(X), 'a', spellName(of), '.'];
  return {
    clashes: (facts) => pairs(facts, least(facts.ofRole(role, X, Y))),
    suspects: (facts) => pairs(facts, facts.ofRole(role, X, Y)),
    fields: {
      property: termConstant(role.property),
      first: Y,
      second: Z,
      facts: sentence(...typed, roleFact(role, X, Y), roleFact(role, X, Z)),
    },
  };
}

/** The pairs that a property links, or that any of several does, which is then P. */
interface Links {
  readonly property: Expr;
  readonly between: (facts: Facts, holder: ColumnRef, value: ColumnRef) => Plan;
}

function linksBy(properties: readonly Term[]): Links {
  if (properties.length > 1) {
    return { property: P, between: (facts, holder, value) => facts.ofProperties(properties, holder, P, value) };
  }
  const role = forward(properties[0]);
  return {
    property: termConstant(role.property),
    between: (facts, holder, value) => (facts.mayReturn(role) ? facts.ofRole(role, holder, value) : empty([])),
  };
}

function asymmetric({ property, between }: Links): Search {
  const [there, back] = [
    [X, Y],
    [Y, X],
  ].map(([a, b]) => sentence(spelt(a), spelt(property), spelt(b), '.'));
  return {
    clashes: (facts) => all([between(facts, X, Y), between(facts, Y, X)], call('!', call(PRECEDES, Y, X))),
    fields: { property, first: X, second: Y, facts: call('if', call('sameTerm', X, Y), there, sentence(there, back)) },
  };
}

function irreflexive({ property, between }: Links): Search {
  return {
    clashes: (facts) => all([between(facts, X, Y)], call('sameTerm', X, Y)),
    fields: { property, facts: sentence(spelt(X), spelt(property), spelt(X), '.') },
  };
}

/** For what leads back to where it started. */
export function loops(kind: 'asymmetric' | 'irreflexive', properties: readonly Term[]): Search {
  return { ...(kind === 'asymmetric' ? asymmetric : irreflexive)(linksBy(properties)), properties };
}

/** Under one name, two that are both the same and different are one that differs from itself. */
export function differentIndividuals(): Check {
  const { fields, clashes } = loops('irreflexive', [iri(`${OWL}differentFrom`)]);
  const axiom = constant('string', 'owl:differentFrom, between names of one individual');
  return { kind: 'different individuals', clashes, fields: { ...fields, axiom } };
}

function searchesFor(constraint: Constraint): Search[] {
  switch (constraint.kind) {
    case 'disjointClasses': {
      const { classes } = constraint;
      if (!classes.includes(THING)) return [disjointClasses([...classes].sort())];
      return classes.filter((_, i) => i !== classes.indexOf(THING)).map(emptyClass);
    }
    case 'disjointRoles':
      return [disjointRoles(constraint.roles)];
    case 'functional':
      return [functional(constraint.role, constraint.of)];
    case 'asymmetric':
    case 'irreflexive':
      return [loops(constraint.kind, [constraint.property])];
    default:
      return unreachable(constraint);
  }
}

export function kindOfConstraint(constraint: Constraint): string {
  if (constraint.kind === 'disjointClasses') return 'disjoint classes';
  if (constraint.kind === 'disjointRoles') return 'disjoint properties';
  return constraint.kind === 'functional' && constraint.role.inverse ? 'inverse functional' : constraint.kind;
}

export function checksOf(constraint: Constraint): Check[] {
  const { statement } = constraint;
  return searchesFor(constraint).map((search) => ({ ...search, kind: kindOfConstraint(constraint), statement }));
}
