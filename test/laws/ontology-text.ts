// Axioms as OWL in Turtle.

import type { Axiom, ClassExpression, Role } from '../reference/scenario.js';
import { PREFIXES } from '../support/project.js';

const roleText = (role: Role): string => (role.startsWith('^') ? `[ owl:inverseOf ${role.slice(1)} ]` : role);

function classText(expression: ClassExpression): string {
  if (typeof expression === 'string') return roleText(expression);
  const restriction = (role: Role, rest: string): string =>
    `[ a owl:Restriction ; owl:onProperty ${roleText(role)} ; ${rest} ]`;
  switch (expression.kind) {
    case 'some':
      return restriction(expression.role, `owl:someValuesFrom ${classText(expression.filler)}`);
    case 'value':
      return restriction(expression.role, `owl:hasValue ${expression.value}`);
    default:
      return `[ owl:${expression.kind === 'and' ? 'intersection' : 'union'}Of ( ${expression.parts.map(classText).join(' ')} ) ]`;
  }
}

function axiomText(axiom: Axiom): string {
  if (axiom.kind === 'chain')
    return `${axiom.property} owl:propertyChainAxiom ( ${axiom.roles.map(roleText).join(' ')} )`;
  if ('property' in axiom) return `${axiom.property} a owl:${axiom.kind}Property`;
  const { kind, left, right } = axiom;
  return `${classText(left)} ${/^(equivalent|inverse)/.test(kind) ? 'owl' : 'rdfs'}:${kind} ${classText(right)}`;
}

export function ontologyText(axioms: readonly Axiom[]): string {
  return PREFIXES + axioms.map((axiom) => `${axiomText(axiom)} .\n`).join('');
}
