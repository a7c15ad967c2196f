// SUM. Flink's own wraps around for integers, and starts again after an overflow for decimals.

import { COLUMN_BITS, COUNT_BITS } from '../draft.js';
import { added, decimalOf, scaledOf, unitsOf, withoutZeros } from './decimals.js';
import type { Held, Kind, Operand } from './held.js';
import { decline } from './held.js';
import { constantOf } from './literals.js';
import { narrowed, promoted } from './numbers.js';
import { keyOf } from './order.js';
import { asText, cases, cast, failure, joined, matches, otherwise, replaced } from './phrases.js';
import { chosen, factsOfAll, formsOf, packed } from './terms.js';

/** Of a DECIMAL's 38 digits, ten are left for carries. */
const DIGITS = 28;
/** For distinct values, both sides of the point share those. */
const DISTINCT_PLACES = 12;

/** Flink cannot merge the slices of a window under SUM(DISTINCT), but it can under the form that starts from zero. */
function total(value: string, distinct = false): string {
  return distinct ? `\`$SUM0\`(DISTINCT ${value})` : `COALESCE(SUM(${value}), 0)`;
}

function ofIntegers({ text, type, bits = COLUMN_BITS }: Held, distinct: boolean): Operand {
  if (bits + COUNT_BITS < COLUMN_BITS) return { text: total(text, distinct), type, bits: bits + COUNT_BITS };
  if (distinct) return narrowed(total(cast(text, 'DECIMAL(38, 0)'), distinct));
  // A sum that has wrapped on its way is still right, if the true one fits.
  const near = `SUM(${cast(text, 'DOUBLE')})`;
  const beyond = failure('a sum is beyond 64 bits', near, type);
  return { text: cases([`ABS(${near}) > 9.2e18`, beyond], otherwise(total(text))), type };
}

function ofDecimals({ text, type }: Held, distinct: boolean): Operand {
  const [before, after] = distinct ? [DIGITS - DISTINCT_PLACES, DISTINCT_PLACES] : [DIGITS, DIGITS];
  const beyond = failure(
    `a decimal in a sum has more than ${before} digits before its point or ${after} after it`,
    text,
    type,
  );
  const fitting = cases([matches(text, `^-?\\d{${before + 1}}|\\.\\d{${after + 1}}`), beyond], otherwise(text));
  if (distinct) return { text: withoutZeros(asText(total(cast(fitting, `DECIMAL(38, ${after})`), distinct))), type };
  const fraction = replaced(text, '^[^.]*\\.?');
  const places = `COALESCE(MAX(CHAR_LENGTH(${fraction})), 0)`;
  const wholes = total(unitsOf(replaced(fitting, '\\..*')));
  const fractions = total(unitsOf(joined(replaced(text, '\\d.*'), `RPAD(${fraction}, ${DIGITS}, '0')`)));
  const short = `REGEXP_REPLACE(${asText(fractions)}, '(?<=\\d)0{' || ${asText(`${DIGITS} - ${places}`)} || '}$', '')`;
  return decimalOf(added({ units: wholes, places: 0, needs: [] }, { units: unitsOf(short), places, needs: [] }, '+'));
}

/** The sum has the widest datatype among its parts. */
function ofTerms(term: Held, distinct: boolean): Operand {
  const forms = formsOf(term);
  const unsure = forms.filter(({ kind }) => kind === 'unsure');
  const partOf = (type: Kind & Held['type']): Operand =>
    chosen(
      forms.filter(({ kind }) => kind === type).map(({ when, value }) => [when, value]),
      type,
    );
  const parts = (['integer', 'decimal', 'double'] as const).map(partOf).filter(({ value }) => value !== null);
  if (parts.length === 0 && unsure.length > 0) decline('of literals of this datatype');

  let sum: Operand = constantOf('integer', 0);
  const results: [string | string[], Operand][] = [[[], packed(sum)]];
  for (const part of parts) {
    const own = sumOf(part, distinct);
    if (sum.value === 0) sum = own;
    else if (part.type === 'decimal') sum = decimalOf(added(scaledOf(sum), scaledOf(own), '+'));
    else sum = { text: `(${own.text} + ${promoted(sum, 'double').text})`, type: 'double' };
    results.unshift([part.type === 'integer' ? [] : `COUNT(${part.text}) > 0`, packed(sum)]);
  }
  const odd = unsure.map(({ when }) => `MIN(${cases([when, term.text])})`);
  const text = cases(
    ...odd.map(
      (first) =>
        [`${first} IS NOT NULL`, failure('a literal of this datatype cannot be summed', first, 'term')] as const,
    ),
    ...results.map(([when, result]) => [when, result.text] as const),
  );
  return { text, type: 'term', ...factsOfAll(results.map(([, result]) => result)) };
}

/** That of no values is zero. Doubles are rounded at each step, as in any database. */
export function sumOf(arg: Held, distinct: boolean): Operand {
  switch (arg.type) {
    case 'integer':
      return ofIntegers(arg, distinct);
    case 'decimal':
      return ofDecimals(arg, distinct);
    case 'double':
      return { text: total(distinct ? keyOf(arg).text : arg.text, distinct), type: 'double' };
    default:
      return ofTerms(arg, distinct);
  }
}
