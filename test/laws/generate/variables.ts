// What a pattern's variables can be bound to. Expressions are chosen by this, to keep to what SPARQL defines:
// it leaves open, for one, how a number compares with a string, and which of 1 and 1.0 is the lesser term.

import type { Dataset } from '../../reference/dataset.js';
import { matches } from '../../reference/plain-sparql.js';
import type { Pattern, Solution, Term } from '../../reference/scenario.js';
import { isIri, isNumber, isString, isTime, numberOf } from '../../reference/terms.js';

export interface Variable {
  readonly name: string;
  readonly values: readonly Term[];
  readonly alwaysBound: boolean;
}

const MOST_SOLUTIONS = 600;

/** Has every solution that the pattern has on any part of the data, which negation and LIMIT would hide. */
function loosened(where: readonly Pattern[]): Pattern[] {
  return where.flatMap((pattern): Pattern[] => {
    switch (pattern.kind) {
      case 'triples':
      case 'text':
      case 'filter':
        return [pattern];
      case 'MINUS':
        return [];
      case 'exists':
        return pattern.sparql.startsWith('BIND') ? [pattern] : [];
      case 'OPTIONAL':
        return [{ kind: 'union', branches: [loosened(pattern.where.filter(({ kind }) => kind !== 'filter')), []] }];
      case 'union':
        return [{ ...pattern, branches: pattern.branches.map(loosened) }];
      case 'select':
        return [{ ...pattern, where: loosened(pattern.where), limit: undefined, offset: undefined, having: undefined }];
      default:
        return [{ ...pattern, where: loosened(pattern.where) }];
    }
  });
}

/** `everything` holds all rows at once. Gives no variables for a pattern with too many solutions to be quick. */
export function variablesOf(everything: Dataset, where: readonly Pattern[]): Variable[] {
  const solutions = matches(everything, loosened(where), MOST_SOLUTIONS);
  return solutions.length === MOST_SOLUTIONS ? [] : variablesIn(solutions);
}

export function variablesIn(solutions: readonly Solution[]): Variable[] {
  return [...new Set(solutions.flatMap(Object.keys))].sort().map((name) => ({
    name,
    values: [...new Set(solutions.flatMap((solution) => solution[name] ?? []))].sort(),
    alwaysBound: solutions.every((solution) => name in solution),
  }));
}

export const holdsNumbers = ({ values }: Variable): boolean => values.every(isNumber);
export const holdsStrings = ({ values }: Variable): boolean => values.every(isString);
export const holdsTimes = ({ values }: Variable): boolean => values.every(isTime);
export const holdsIris = ({ values }: Variable): boolean => values.every(isIri);

/** Whether SPARQL says which of any two of its values comes first. */
export function isOrdered(variable: Variable): boolean {
  if (holdsNumbers(variable)) return new Set(variable.values.map(numberOf)).size === variable.values.length;
  return holdsTimes(variable) || variable.values.every((value) => isIri(value) || isString(value));
}
