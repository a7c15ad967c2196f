// The value spaces of XSD datatypes as OWL 2 has them: 5.0 is an integer, and no double is a decimal.

import { formatDecimal } from './decimal.js';
import { parseInteger } from './integer.js';
import { fromTerm, toTerm } from './lexical.js';
import { DECIMAL, INTEGER_RANGES, numberToDecimal, numericOf, rankOf } from './numeric.js';
import type { Term } from './term.js';
import { datatypeOf, literal, textOf } from './term.js';
import type { Decimal, Integer } from './value.js';
import { OWL, RDF, XSD } from './vocabulary.js';

/** Each datatype that has only values of another, with the nearest such. */
const WIDER = new Map([
  ...Object.entries({
    integer: 'decimal',
    dateTimeStamp: 'dateTime',
    dayTimeDuration: 'duration',
    yearMonthDuration: 'duration',
    language: 'token',
    NCName: 'Name',
    Name: 'NMTOKEN',
    NMTOKEN: 'token',
    token: 'normalizedString',
    normalizedString: 'string',
  }).map(([narrow, wide]) => [XSD + narrow, XSD + wide] as const),
  [`${XSD}decimal`, `${OWL}rational`],
  [`${OWL}rational`, `${OWL}real`],
  [`${XSD}string`, `${RDF}PlainLiteral`],
  [`${RDF}langString`, `${RDF}PlainLiteral`],
]);

const RANGES = new Map<string, readonly [Integer, Integer]>([
  [`${XSD}integer`, [-Infinity, Infinity]],
  ...[...INTEGER_RANGES].map(([name, range]) => [XSD + name, range] as const),
]);

/** Whether every value of the one datatype is a value of the other. */
export function isWithin(datatype: string, other: string): boolean {
  const [own, range] = [RANGES.get(datatype), RANGES.get(other)];
  if (own && range) return range[0] <= own[0] && own[1] <= range[1];
  const wider = WIDER.get(own ? `${XSD}integer` : datatype);
  return datatype === other || (wider !== undefined && isWithin(wider, other));
}

export function isValueOf(term: Term, datatype: string): boolean {
  const own = datatypeOf(term);
  if (own === undefined) return false;
  if (isWithin(own, datatype)) return true;
  if (datatype === `${XSD}dateTimeStamp`) return own === `${XSD}dateTime` && /(Z|[+-]\d\d:\d\d)$/.test(textOf(term));
  const [rank, range] = [rankOf(term), RANGES.get(datatype)];
  const number = rank && rank <= DECIMAL && range ? numericOf(term, rank) : undefined;
  if (!rank || !range || number === undefined) return false;
  const whole = parseInteger(formatDecimal(numberToDecimal(number, rank) as Decimal).replace(/\.0$/, ''));
  return whole !== undefined && range[0] <= whole && whole <= range[1];
}

/** The term that a column with this number or boolean gives. Any other term is itself. */
export function canonical(term: Term): Term {
  const isInteger = isWithin(datatypeOf(term) ?? '', `${XSD}integer`);
  const { type, value } = fromTerm(isInteger ? literal(textOf(term), `${XSD}integer`) : term);
  return ['integer', 'decimal', 'double', 'boolean'].includes(type) ? toTerm(type, value) : term;
}
