// What a pattern's variables can be bound to. Expressions are chosen by this, to keep to what SPARQL defines:
// it leaves open, for one, how a number compares with a string, and which of 1 and 1.0 is the lesser term.

import type { Dataset } from '../../reference/dataset.js';
import { ask, groupText } from '../../reference/oxigraph.js';
import type { Pattern, Term } from '../../reference/scenario.js';
import { isIri, isNumber, isString, numberOf } from '../../reference/terms.js';

export interface Variable {
  readonly name: string;
  readonly values: readonly Term[];
  readonly alwaysBound: boolean;
}

const MOST_SOLUTIONS = 600;

/** `everything` holds all rows at once. Gives no variables for a pattern with too many solutions to be quick. */
export function variablesOf(everything: Dataset, where: readonly Pattern[]): Variable[] {
  const solutions = ask(everything, `SELECT * ${groupText(where)} LIMIT ${MOST_SOLUTIONS}`);
  if (solutions.length === MOST_SOLUTIONS) return [];
  return [...new Set(solutions.flatMap(Object.keys))].sort().map((name) => ({
    name,
    values: [...new Set(solutions.flatMap((solution) => solution[name] ?? []))].sort(),
    alwaysBound: solutions.every((solution) => name in solution),
  }));
}

export const holdsNumbers = ({ values }: Variable): boolean => values.every(isNumber);
export const holdsStrings = ({ values }: Variable): boolean => values.every(isString);
export const holdsIris = ({ values }: Variable): boolean => values.every(isIri);

/** Whether SPARQL says which of any two of its values comes first. */
export function isOrdered(variable: Variable): boolean {
  if (holdsNumbers(variable)) return new Set(variable.values.map(numberOf)).size === variable.values.length;
  return variable.values.every((value) => isIri(value) || isString(value));
}
