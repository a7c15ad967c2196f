// What axioms say, as two kinds of rule: a member of one class is in another, and a chain of roles gives a role.

import type { Axiom, ClassExpression, Role } from './scenario.js';
import { LITERAL, THING, XSD } from './terms.js';

export type Rule =
  | { readonly kind: 'class'; readonly from: ClassExpression; readonly to: ClassExpression }
  /** The chain of no roles leads from each individual to itself. */
  | { readonly kind: 'role'; readonly from: readonly Role[]; readonly to: Role };

export const inverseOf = (role: Role): Role => (role.startsWith('^') ? role.slice(1) : `^${role}`);
export const isDatatype = (filler: ClassExpression): boolean =>
  typeof filler === 'string' && (filler === LITERAL || filler.startsWith(`<${XSD}`));

export function rulesOf(axiom: Axiom): Rule[] {
  const classes = (from: ClassExpression, to: ClassExpression): Rule => ({ kind: 'class', from, to });
  const roles = (from: readonly Role[], to: Role): Rule => ({ kind: 'role', from, to });
  switch (axiom.kind) {
    case 'subClassOf':
      return [classes(axiom.left, axiom.right)];
    case 'equivalentClass':
      return [classes(axiom.left, axiom.right), classes(axiom.right, axiom.left)];
    case 'domain':
      return [classes({ kind: 'some', role: axiom.left, filler: THING }, axiom.right)];
    case 'range':
      return [classes({ kind: 'some', role: inverseOf(axiom.left), filler: THING }, axiom.right)];
    case 'subPropertyOf':
      return [roles([axiom.left], axiom.right)];
    case 'equivalentProperty':
      return [roles([axiom.left], axiom.right), roles([axiom.right], axiom.left)];
    case 'inverseOf':
      return [roles([axiom.left], inverseOf(axiom.right)), roles([axiom.right], inverseOf(axiom.left))];
    case 'Symmetric':
      return [roles([axiom.property], inverseOf(axiom.property))];
    case 'Transitive':
      return [roles([axiom.property, axiom.property], axiom.property)];
    case 'Reflexive':
      return [roles([], axiom.property)];
    case 'chain':
      return [roles(axiom.roles, axiom.property)];
    // Within one graph these say nothing.
    case 'RigidClass':
    case 'RigidProperty':
      return [];
  }
}

type Compound = Exclude<ClassExpression, string>;

export function compoundsIn(expression: ClassExpression): Compound[] {
  if (typeof expression === 'string') return [];
  if (expression.kind === 'value' || expression.kind === 'threshold') return [expression];
  return [expression, ...(expression.kind === 'some' ? [expression.filler] : expression.parts).flatMap(compoundsIn)];
}

/** Whether OWL 2 QL can test for it. A union is only short for several axioms. */
export function isQlTest(expression: Compound): boolean {
  if (expression.kind === 'some') return expression.filler === THING || expression.filler === LITERAL;
  return expression.kind === 'or';
}

/** Whether the rule goes beyond OWL 2 QL. */
export function isInference(rule: Rule): boolean {
  if (rule.kind === 'role') return rule.from.length > 1;
  return !compoundsIn(rule.from).every(isQlTest) || compoundsIn(rule.to).some(({ kind }) => kind === 'value');
}

/** The existentials on the right, each of which implies individuals. */
export function existentialsIn(rules: readonly Rule[]): ClassExpression[] {
  return rules
    .flatMap((rule) => (rule.kind === 'class' ? compoundsIn(rule.to) : []))
    .filter(({ kind }) => kind === 'some');
}
