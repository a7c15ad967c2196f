// The condition of a join that a spatial index can decide: one that holds only of geometries near each other.

import type { Geometry } from '../values/geometry/geometry.js';
import type { Proximity } from '../values/geometry/proximity.js';
import { proximityOf } from '../values/geometry/proximity.js';
import { isNumeric } from '../values/value.js';
import type { Call, Expr } from './expr.js';
import { asDouble, call, columnsIn, constant, isCall, isVolatile, readsOnly } from './expr.js';

/** What one input brings to the condition. */
export interface SpatialSide {
  /** A `geometry` or a term. */
  readonly geometry: Expr;
  /** A double. It is the bound on the distance for one input, and 0 for the other. */
  readonly bound: Expr;
}

/** Each pair has the left input first. */
export interface SpatialKey {
  readonly sides: readonly SpatialSide[];
  /** The distance that a bound of 1 stands for. */
  readonly unit: number;
  /** It is a topological relation, and has no bound. */
  readonly isRelation: boolean;
  readonly space: Proximity['space'];
  readonly holds: (left: Geometry, right: Geometry, bound: number) => boolean;
}

/** A condition, as a test of what one function gives for a pair. */
interface Bounded {
  readonly pair: Call;
  readonly bound: Expr;
  readonly unit: number;
  readonly holds: SpatialKey['holds'];
}

const ZERO = constant('double', 0);

/** For each comparison, the place of the lesser argument. */
const LESSER: Readonly<Record<string, number | undefined>> = { '<': 0, '<=': 0, '>': 1, '>=': 1 };

function roleOf(expr: Expr): Proximity['role'] | undefined {
  return expr.kind === 'call' ? proximityOf(expr.name)?.role : undefined;
}

/** A distance, and the constant that it is divided by. */
function inUnits(expr: Expr): [Expr, number] {
  if (!isCall(expr, '/') && !isCall(expr, 'sql:divide')) return [expr, 1];
  const [distance, divisor] = expr.args;
  const unit = divisor.kind === 'constant' && isNumeric(divisor.type) ? Number(divisor.value) : NaN;
  return unit > 0 && unit < Infinity ? [distance, unit] : [expr, 1];
}

/** The `x` of `x = TRUE`, or of `x IS TRUE`, which is `COALESCE(x, FALSE)`. */
function affirmed({ name, args }: Call): Expr | undefined {
  const wanted = name === '=' || name === 'sameTerm' ? true : name === 'coalesce' ? false : undefined;
  if (args.length !== 2 || args[0].type !== 'boolean') return undefined;
  return args[1].kind === 'constant' && args[1].value === wanted ? args[0] : undefined;
}

function bounded(condition: Expr): Bounded | undefined {
  if (condition.kind !== 'call') return undefined;
  const inner = affirmed(condition);
  if (inner) return bounded(inner);
  const { name, args } = condition;
  const own = proximityOf(name);
  if (own) {
    const bound = own.role === 'within' ? asDouble(args[2]) : ZERO;
    return { pair: condition, bound, unit: 1, holds: (a, b, most) => own.apply(a, b, most) === true };
  }
  const lesser = LESSER[name];
  if (lesser === undefined) return undefined;
  const [pair, unit] = inUnits(args[lesser]);
  if (pair.kind !== 'call' || roleOf(pair) !== 'distance') return undefined;
  const [{ apply }, isStrict] = [proximityOf(pair.name) as Proximity, !name.endsWith('=')];
  const holds: Bounded['holds'] = (a, b, most) => {
    const distance = ((apply(a, b) as number | null) ?? NaN) / unit;
    return isStrict ? distance < most : distance <= most;
  };
  return { pair, bound: asDouble(args[1 - lesser]), unit, holds };
}

/** If the condition relates a geometry of `left` to one of `right`, or bounds their distance by a number of either. */
export function spatialKey(
  condition: Expr,
  left: ReadonlySet<string>,
  right: ReadonlySet<string>,
): SpatialKey | undefined {
  const found = isVolatile(condition) ? undefined : bounded(condition);
  if (!found) return undefined;
  const { pair, bound, unit, holds } = found;
  const inputOf = (expr: Expr): number => [left, right].findLastIndex((names) => readsOnly(expr, names));
  const geometries = pair.args.slice(0, 2);
  const [first, second] = geometries.map((each) => (columnsIn(each).length > 0 ? inputOf(each) : -1));
  if (Math.min(first, second, inputOf(bound)) < 0 || first === second) return undefined;
  const sides = (first === 0 ? geometries : geometries.reverse()).map((geometry, input) => ({
    geometry: geometry.type === 'geometry' ? geometry : call('term', geometry),
    bound: input === inputOf(bound) ? bound : ZERO,
  }));
  const { role, space } = proximityOf(pair.name) as Proximity;
  const key = { sides, unit, isRelation: role === 'meets', space, holds };
  return first === 0 ? key : { ...key, space: (a, b) => space(b, a), holds: (a, b, most) => holds(b, a, most) };
}
