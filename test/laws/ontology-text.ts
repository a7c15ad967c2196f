// Axioms as OWL in Turtle.

import type { Axiom, ClassExpression, Role, Threshold } from '../reference/scenario.js';
import { ONTIDE, PREFIXES } from '../support/project.js';

const roleText = (role: Role): string => (role.startsWith('^') ? `[ owl:inverseOf ${role.slice(1)} ]` : role);

const own = (name: string): string => `<${ONTIDE}${name}>`;
const duration = (seconds: number): string => `"PT${seconds}S"^^xsd:duration`;

const FACETS = { above: 'minExclusive', below: 'maxExclusive', atLeast: 'minInclusive', atMost: 'maxInclusive' };

function limitsText({ limits, isOfIntegers }: Threshold): string {
  if (!isOfIntegers) return limits.map(([limit, bound]) => `${own(limit)} ${bound}`).join(' ; ');
  const facets = limits.map(([limit, bound]) => `[ xsd:${FACETS[limit]} ${bound} ]`).join(' ');
  return `owl:someValuesFrom [ a rdfs:Datatype ; owl:onDatatype xsd:integer ; owl:withRestrictions ( ${facets} ) ]`;
}

function classText(expression: ClassExpression): string {
  if (typeof expression === 'string') return roleText(expression);
  const restriction = (role: Role, rest: string): string =>
    `[ a owl:Restriction ; owl:onProperty ${roleText(role)} ; ${rest} ]`;
  switch (expression.kind) {
    case 'some':
      return restriction(expression.role, `owl:someValuesFrom ${classText(expression.filler)}`);
    case 'value':
      return restriction(expression.role, `owl:hasValue ${expression.value}`);
    case 'threshold':
      return restriction(expression.role, limitsText(expression));
    case 'was':
    case 'hasBeen': {
      const { kind, parts, length } = expression;
      return `[ ${own(kind)} ${classText(parts[0])} ; ${own(kind === 'was' ? 'within' : 'for')} ${duration(length)} ]`;
    }
    case 'from':
      return `[ ${own('from')} ${classText(expression.parts[0])} ; ${own('until')} ${classText(expression.parts[1])} ]`;
    default:
      return `[ owl:${expression.kind === 'and' ? 'intersection' : 'union'}Of ( ${expression.parts.map(classText).join(' ')} ) ]`;
  }
}

function axiomText(axiom: Axiom): string {
  if (axiom.kind === 'chain')
    return `${axiom.property} owl:propertyChainAxiom ( ${axiom.roles.map(roleText).join(' ')} )`;
  if ('term' in axiom) return `${axiom.term} a ${own(axiom.kind)}`;
  if ('property' in axiom) return `${axiom.property} a owl:${axiom.kind}Property`;
  const { kind, left, right } = axiom;
  return `${classText(left)} ${/^(equivalent|inverse)/.test(kind) ? 'owl' : 'rdfs'}:${kind} ${classText(right)}`;
}

export function ontologyText(axioms: readonly Axiom[]): string {
  return PREFIXES + axioms.map((axiom) => `${axiomText(axiom)} .\n`).join('');
}
