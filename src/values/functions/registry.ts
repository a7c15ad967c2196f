// The built-in functions by name, and the choice of an overload for the types of a call's arguments.
// Every overload of a function gives the same answer on the same values, so the choice affects only speed.

import { integerToDecimal } from '../decimal.js';
import { fromTerm, toTerm } from '../lexical.js';
import type { Integer, Value, ValueType } from '../value.js';
import { isNumeric } from '../value.js';
import { ARITHMETIC } from './arithmetic.js';
import { CASTS } from './casts.js';
import { COMPARISONS } from './comparison.js';
import { DATES } from './dates.js';
import { GEOSPARQL, GEOSPARQL_AGGREGATES } from './geosparql.js';
import type { Overload } from './overload.js';
import { POSTGIS } from './postgis.js';
import { REGEXES } from './regex.js';
import { REPORTING } from './reporting.js';
import { SQL, sqlFunctions } from './sql.js';
import { arrayCasts } from './sql-casts.js';
import { STRINGS } from './strings.js';
import { TERMS } from './terms.js';
import { STATE_TIMES, TIME_AXIS } from './time-axis.js';

const TABLES = [COMPARISONS, ARITHMETIC, TERMS, STRINGS, REGEXES, DATES, TIME_AXIS, CASTS];
const ARRAY_CASTS = sqlFunctions(arrayCasts(composed));
const SPATIAL = [POSTGIS, GEOSPARQL, GEOSPARQL_AGGREGATES];
const FUNCTIONS = new Map(
  [...TABLES, ...SPATIAL, SQL, ARRAY_CASTS, REPORTING, STATE_TIMES].flatMap((table) => Object.entries(table)),
);

/** Those that SPARQL can call. */
export const FUNCTION_NAMES: readonly string[] = TABLES.flatMap((table) => Object.keys(table));

function takes({ params, rest }: Overload, types: readonly ValueType[], asTerms: boolean): boolean {
  if (types.length < params.length) return false;
  return types.every((type, i) => {
    const param = i < params.length ? params[i] : rest;
    return param === type || (asTerms && param === 'term');
  });
}

/** Numeric arguments all at the widest type among them. Any other arguments stay as they are. */
function promoted(types: readonly ValueType[]): readonly ValueType[] {
  if (!types.every(isNumeric)) return types;
  const widest = types.includes('double') ? 'double' : types.includes('decimal') ? 'decimal' : 'integer';
  return types.map(() => widest);
}

/**
 * The overload for exactly these types, else for the promoted numerics, else one that takes terms. The caller passes
 * each argument through its `converter`. Undefined for an unknown name or a wrong number of arguments.
 */
export function resolveFunction(name: string, argTypes: readonly ValueType[]): Overload | undefined {
  const overloads = FUNCTIONS.get(name) ?? [];
  const widened = promoted(argTypes);
  return (
    overloads.find((overload) => takes(overload, argTypes, false)) ??
    overloads.find((overload) => takes(overload, widened, false)) ??
    overloads.find((overload) => takes(overload, argTypes, true))
  );
}

type Converter = (value: Value) => Value;

/**
 * Holds a value as a term, promotes a number, or takes the typed value out of a term. Null stays null, and a value
 * that `to` cannot hold becomes null. Undefined when no value needs a change.
 */
export function converter(from: ValueType, to: ValueType): Converter | undefined {
  if (from === to) return undefined;
  if (to === 'term') return (value) => (value === null ? null : toTerm(from, value));
  if (to === 'double' && isNumeric(from)) return (value) => (value === null ? null : Number(value) + 0);
  if (to === 'decimal' && from === 'integer')
    return (value) => (value === null ? null : integerToDecimal(value as Integer));
  return (value) => {
    if (value === null) return null;
    const typed = fromTerm(toTerm(from, value));
    return typed.type === to ? typed.value : null;
  };
}

/** Functions of one argument, applied in turn. */
function composed([name, ...later]: readonly string[], from: ValueType): Converter {
  if (name === undefined) return (value) => value;
  const { params, rest, returns, apply } = resolveFunction(name, [from]) as Overload;
  const [convert, next] = [converter(from, params[0] ?? rest), composed(later, returns)];
  return (value) => (value === null ? null : next(apply((convert ? convert(value) : value) as never)));
}
