// Between typed values, their lexical forms and the terms that they stand for.

import { joinArray, splitArray, splitPairs } from './array-text.js';
import { DATE_LENGTH, readDate } from './calendar.js';
import { formatDecimal, multiplyDecimals, parseDecimal } from './decimal.js';
import { formatDouble, parseDouble } from './double.js';
import { parseGeometry } from './geometry/read.js';
import { addIntegers, multiplyIntegers, parseInteger } from './integer.js';
import { momentOf, utcSeconds } from './moment.js';
import type { Head, Term } from './term.js';
import {
  BOOLEAN_HEAD,
  DATE_TIME_HEAD,
  DECIMAL_HEAD,
  DOUBLE_HEAD,
  INTEGER_HEAD,
  STRING_HEAD,
  datatypeHead,
  headOf,
  textOf,
  withHead,
} from './term.js';
import type { Zone } from './time.js';
import { MICROS_PER_SECOND, formatTimestamp, parseTimestamp } from './time.js';
import type { CompoundType, Decimal, Integer, LiteralType, Value, ValueType } from './value.js';
import { byCompoundType, COLUMN_TYPES, COMPOUND_TYPES, elementType, isArray } from './value.js';
import { GEO, ONTIDE, XSD } from './vocabulary.js';

const HEADS: Readonly<Record<LiteralType, Head>> = {
  string: STRING_HEAD,
  integer: INTEGER_HEAD,
  decimal: DECIMAL_HEAD,
  double: DOUBLE_HEAD,
  boolean: BOOLEAN_HEAD,
  timestamp: DATE_TIME_HEAD,
  date: datatypeHead(`${XSD}date`),
  geometry: datatypeHead(`${GEO}wktLiteral`),
  ...byCompoundType((type) => datatypeHead(`${ONTIDE}${elementType(type)}${isArray(type) ? 'Array' : 'TopK'}`)),
};
const TYPES_BY_HEAD = new Map([...COLUMN_TYPES, ...COMPOUND_TYPES].map((type) => [HEADS[type], type]));

export function headFor(type: LiteralType): Head {
  return HEADS[type];
}

/** The canonical lexical form of a value that is not null. For a term, its text. */
export function lexical(type: ValueType, value: Value): string {
  switch (type) {
    case 'integer':
    case 'boolean':
      return String(value);
    case 'decimal':
      return formatDecimal(value as Decimal);
    case 'double':
      return formatDouble(value as number);
    case 'timestamp':
      return formatTimestamp(value as Integer);
    case 'term':
      return textOf(value as Term);
    default:
      return value as string;
  }
}

export function parseBoolean(text: string): boolean | undefined {
  return text === 'true' || text === '1' ? true : text === 'false' || text === '0' ? false : undefined;
}

/** Undefined unless the term is a well-formed xsd:boolean. */
export function booleanOf(term: Term): boolean | undefined {
  return headOf(term) === BOOLEAN_HEAD ? parseBoolean(textOf(term)) : undefined;
}

/** Reads a cell: XSD's lexical forms, and also those in which databases write booleans and timestamps. */
export function parseValue(type: LiteralType, text: string, zone?: Zone): Value | undefined {
  switch (type) {
    case 'string':
      return text;
    case 'geometry':
      return parseGeometry(text);
    case 'integer':
      return parseInteger(text);
    case 'decimal':
      return parseDecimal(text);
    case 'double':
      return parseDouble(text);
    case 'boolean': {
      const word = text.toLowerCase();
      return word === 't' ? true : word === 'f' ? false : parseBoolean(word);
    }
    case 'timestamp':
      return parseTimestamp(text, zone);
    case 'date':
      return text.length === DATE_LENGTH && !Number.isNaN(readDate(text)) ? text : undefined;
    default:
      return parseCompound(type, text, zone);
  }
}

function parseCompound(type: CompoundType, text: string, zone?: Zone): string | undefined {
  const element = elementType(type);
  const canonical = (written: string | null): string | null | undefined => {
    const value = written === null ? null : parseValue(element, written, zone);
    return value === null || value === undefined ? value : lexical(element, value);
  };
  if (!isArray(type)) return splitPairs(text)?.every(([value]) => canonical(value) === value) ? text : undefined;
  const texts = splitArray(text)?.map(canonical);
  return texts?.every((each) => each !== undefined) ? joinArray(texts) : undefined;
}

/** The value may not be null. */
export function toTerm(type: ValueType, value: Value): Term {
  return type === 'term' ? (value as Term) : withHead(HEADS[type], lexical(type, value));
}

/** Undefined too for a time finer than a microsecond, which no timestamp equals. */
function timestampOf(term: Term): Integer | undefined {
  const moment = momentOf(term);
  if (!moment) return undefined;
  const micros = multiplyDecimals(moment.fraction, MICROS_PER_SECOND);
  if (typeof micros !== 'number' || !Number.isInteger(micros)) return undefined;
  return addIntegers(multiplyIntegers(utcSeconds(moment), MICROS_PER_SECOND), micros);
}

function valueOf(term: Term, type: LiteralType): Value | undefined {
  if (type === 'boolean') return booleanOf(term);
  return type === 'timestamp' ? timestampOf(term) : parseValue(type, textOf(term));
}

/**
 * The typed value that equals the term, or else the term itself. The spelling is lost, a dateTime's offset included:
 * `toTerm` gives the same term back only if it was canonical.
 */
export function fromTerm(term: Term): { type: ValueType; value: Value } {
  const type = TYPES_BY_HEAD.get(headOf(term));
  const value = type && valueOf(term, type);
  return type === undefined || value === undefined ? { type: 'term', value: term } : { type, value };
}
