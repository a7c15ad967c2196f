// Decides whether a query's results are those expected, within the latitude that SPARQL gives.

import { datatypeOf, kindOf, literal, textOf, type Term } from '../../src/values/term.js';
import { XSD } from '../../src/values/vocabulary.js';
import { difference, spellRows, type Row } from '../compare.js';
import type { Latitude } from './query-file.js';
import type { Results } from './results.js';

const EXACT_NUMBER = /^([+-]?)(?=\.?\d)0*(\d*)(?:\.(\d*?)0*)?$/;
const INEXACT_NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** One spelling for each value of a numeric datatype. Undefined for any other term. */
function numberIn(term: Term): string | undefined {
  const [datatype, text] = [datatypeOf(term), textOf(term)];
  if (datatype === `${XSD}double` || datatype === `${XSD}float`) {
    if (!INEXACT_NUMBER.test(text)) return undefined;
    return String(datatype === `${XSD}float` ? Math.fround(Number(text)) : Number(text));
  }
  const exact = datatype === `${XSD}decimal` || (datatype === `${XSD}integer` && !text.includes('.'));
  const parts = exact ? EXACT_NUMBER.exec(text) : null;
  if (!parts) return undefined;
  const [, sign, whole, fraction] = parts;
  const magnitude = `${whole || '0'}${fraction ? `.${fraction}` : ''}`;
  return sign === '-' && magnitude !== '0' ? `-${magnitude}` : magnitude;
}

function byValue(term: Term | null): Term | null {
  const number = term && numberIn(term);
  return term && number ? literal(number, datatypeOf(term)) : term;
}

/** Whether SPARQL lets two rows come in either order. A key that the rows do not show is taken to tell them apart. */
function tied(a: Row, b: Row, variables: readonly string[], order: Latitude['order']): boolean {
  for (const key of order) {
    for (const variable of [key].flat()) {
      const column = variables.indexOf(variable);
      if (column < 0) return false;
      const [x, y] = [a[column], b[column]];
      if (x === y) continue;
      if (x === null || y === null || typeof key !== 'string') return false;
      if (kindOf(x) === 'blank' && kindOf(y) === 'blank') return true;
      if (numberIn(x) === undefined || numberIn(x) !== numberIn(y)) return false;
    }
  }
  return true;
}

/** For each position, a term that is the same throughout a run of tied rows. */
function ranksOf({ variables, rows }: Results, order: Latitude['order']): Term[] {
  let rank = 0;
  return rows.map((row, index) => {
    if (index > 0 && !tied(rows[index - 1], row, variables, order)) rank = index;
    return literal(String(rank));
  });
}

/** How the results differ, or undefined if they agree. */
export function disagreement(expected: Results, actual: Results, latitude: Latitude): string | undefined {
  const { variables } = expected;
  const [wantedNames, givenNames] = [variables, actual.variables].map((names) => names.toSorted().join(', '));
  if (wantedNames !== givenNames) return `expected the variables ${wantedNames}, got ${givenNames}`;

  const [wanted, given] = [expected, actual].map((results) =>
    results.rows.map((row) =>
      variables.map((variable) => {
        const term = row[results.variables.indexOf(variable)];
        return latitude.computed.has(variable) ? byValue(term) : term;
      }),
    ),
  );
  const asBags = difference(wanted, given, latitude);
  if (asBags !== undefined || latitude.order.length === 0) return asBags;

  // Under REDUCED, the positions of the two sides correspond only once repeats are gone.
  const once = (rows: readonly Row[]): Row[] => [...new Map(rows.map((row) => [JSON.stringify(row), row])).values()];
  const [first, second] = latitude.reduced ? [once(wanted), once(given)] : [wanted, given];
  const ranks = ranksOf({ variables, rows: first }, latitude.order);
  const ranked = (rows: readonly Row[]): Row[] => rows.map((row, index) => [ranks[index], ...row]);
  return difference(ranked(first), ranked(second)) && `the rows come in the wrong order:\n${spellRows(given)}`;
}

export function assertAgreement(what: string, expected: Results, actual: Results, latitude: Latitude): void {
  const fault = disagreement(expected, actual, latitude);
  if (fault !== undefined) throw new Error(`${what}: ${fault}`);
}
