// Checks a call of a geometry function as it is lowered, so that what must fail is an error at its place in the text.

import { OntideError } from '../values/errors.js';
import { converter } from '../values/functions/registry.js';
import { geometryOf } from '../values/geometry/cache.js';
import type { Reference } from '../values/geometry/reference.js';
import { CRS84, GEOGRAPHY, referenceOfSrid, UNSTATED } from '../values/geometry/reference.js';
import { GeometryError } from '../values/geometry/shape.js';
import { hearingFaults } from '../values/value-faults.js';
import type { Expr } from './expr.js';
import { constant, isNull, isSpecialForm, overloadOf } from './expr.js';

export type Fault = (message: string, hint?: string) => OntideError;

/** Runs what a query would, and puts any fault of it in its place. */
export function checked<Result>(fault: Fault, work: () => Result): Result {
  const fail = (message: string): never => {
    throw new GeometryError(message);
  };
  try {
    return hearingFaults(fail, work);
  } catch (error) {
    if (error instanceof OntideError && !error.location) throw fault(error.message, error.hint);
    throw error instanceof GeometryError ? fault(error.message) : error;
  }
}

/** Its value, if it is a constant or a function of constants. */
export function folded(expr: Expr): Expr {
  if (expr.kind !== 'call' || isSpecialForm(expr)) return expr;
  const args = expr.args.map(folded);
  const { params, rest, apply, volatile } = overloadOf({ name: expr.name, args });
  if (volatile || !args.every((arg) => arg.kind === 'constant')) return expr;
  if (args.some(isNull)) return constant(expr.type, null);
  const held = args.map(({ type, value }, i) => converter(type, params[i] ?? rest)?.(value) ?? value);
  return constant(expr.type, apply(...(held as never[])));
}

const MADE_IN = new Map([
  ['sql:st_makepoint', UNSTATED],
  ['sql:st_makeenvelope', UNSTATED],
  ['sql:to_geography', GEOGRAPHY],
]);

/** That of all its geometries, where the text of the query says. */
function knownReference(expr: Expr): Reference | undefined {
  if (expr.kind === 'constant') {
    return expr.value === null ? undefined : geometryOf(expr.type, expr.value as string)?.reference;
  }
  if (expr.kind !== 'call' || expr.type !== 'geometry' || isSpecialForm(expr)) return undefined;
  const [first, ...others] = expr.args;
  if (expr.name === 'sql:st_setsrid' || (expr.name === 'sql:st_geomfromtext' && others.length > 0)) {
    const [srid] = others;
    return srid.kind === 'constant' && srid.value !== null ? referenceOfSrid(Number(srid.value)) : undefined;
  }
  const inherited = first.type === 'geometry' ? knownReference(first) : undefined;
  if (expr.name === 'sql:from_geography') return inherited?.isGeography ? CRS84 : inherited;
  // With a second geometry, the result may be a geography.
  return MADE_IN.get(expr.name) ?? (others.some(({ type }) => type === 'geometry') ? undefined : inherited);
}

/** Throws if two of these are known to be in different systems. */
export function checkReferences(geometries: readonly Expr[], shared: (a: Reference, b: Reference) => Reference): void {
  const known = geometries.flatMap((each) => knownReference(each) ?? []);
  if (known.length > 1) known.reduce((a, b) => shared(a, b));
}
