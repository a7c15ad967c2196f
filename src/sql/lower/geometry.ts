// PostGIS's functions, aggregates and casts.

import type { Expr } from '../../plan/expr.js';
import { call, constant, isNull } from '../../plan/expr.js';
import { checked, checkReferences, folded } from '../../plan/geometry.js';
import { EMPTY_ARRAY } from '../../values/array-text.js';
import { parseBufferStyle } from '../../values/geometry/buffer.js';
import { sharedInSql } from '../../values/geometry/reference.js';
import { checkPattern } from '../../values/geometry/relate.js';
import type { ValueType } from '../../values/value.js';
import { cast, coerce, isStringLiteral } from './coercion.js';
import type { Context, Operand } from './context.js';
import { fault } from './context.js';
import { coalesce } from './logic.js';
import type { Placed } from '../parse/tree.js';
import type { Invocation, SqlAggregate, SqlAggregates, SqlFunction, SqlFunctions } from './signature.js';

const G = 'geometry';
const MANY = 'geometry[]';
const D = 'double';
const WGS84_SPHEROID = /^\s*SPHEROID\s*[[(]\s*"[^"]*"\s*,\s*6378137(\.0*)?\s*,\s*298\.25722\d*\s*[\])]\s*$/i;

type Make = (args: Expr[], invocation: Invocation) => Expr;

function at<Result>(context: Context, place: Placed, work: () => Result): Result {
  return checked((message, hint) => fault(context, 'invalid', message, place, hint), work);
}

/** Text is read as a geometry wherever one is needed, as in PostGIS. */
function argument(context: Context, operand: Operand, type: ValueType, user: string): Expr {
  const { expr } = operand;
  if (type !== G || (expr.type !== 'string' && expr.type !== 'term')) return coerce(context, operand, type, user);
  return toGeometry(context, operand);
}

function toGeometry(context: Context, operand: Operand): Expr {
  const { expr } = operand;
  if (!isStringLiteral(expr) || isNull(expr)) return cast(context, operand, G);
  return at(context, operand, () => folded(call('sql:to_geometry', expr)));
}

/** A cast to `geometry` or `geography`, perhaps with an SRID, which only a geometry that has none takes. */
export function castToGeometry(context: Context, operand: Operand, isGeography: boolean, srid?: number): Expr {
  const given = toGeometry(context, operand);
  const placed = srid === undefined ? given : call('sql:in_srid', given, constant('integer', srid));
  const isPlain = !isGeography && operand.expr.type !== G;
  return at(context, operand, () =>
    folded(isPlain ? placed : call(`sql:${isGeography ? 'to' : 'from'}_geography`, placed)),
  );
}

const byName: Make = (args, { name }) => call(`sql:${name.toLowerCase()}`, ...args);

function named(target: string): Make {
  return (args) => call(`sql:${target}`, ...args);
}

function withSrid(make: Make, count: number): Make {
  return (args, invocation) => {
    const made = make(args.slice(0, count), invocation);
    return args.length > count ? call('sql:st_setsrid', made, args[count]) : made;
  };
}

/** Each list of parameters has a length of its own. */
function taking(lists: readonly (readonly ValueType[])[], make = byName): SqlFunction {
  const counts = lists.map(({ length }) => length);
  return {
    arity: [Math.min(...counts), Math.max(...counts)],
    lower(invocation) {
      const { context, name, args } = invocation;
      const params = lists.find(({ length }) => length === args.length);
      if (!params) {
        throw fault(
          context,
          'invalid',
          `${name} takes ${counts.join(' or ')} arguments, not ${args.length}`,
          invocation,
        );
      }
      const exprs = args.map((arg, i) => argument(context, arg, params[i], name));
      return at(context, invocation, () => {
        const geometries = exprs.filter(({ type }) => type === G);
        checkReferences(geometries, sharedInSql);
        return folded(make(exprs, invocation));
      });
    },
  };
}

/** A text that is a constant is checked now. */
function checkingLast(check: (text: string) => unknown): Make {
  return (args, invocation) => {
    const last = args[args.length - 1];
    if (last.kind === 'constant' && last.type === 'string' && last.value !== null) check(last.value as string);
    return byName(args, invocation);
  };
}

const BUFFER_BY_STYLE = taking(
  [
    [G, D],
    [G, D, 'string'],
  ],
  checkingLast(parseBufferStyle),
);
const BUFFER_BY_SEGMENTS = taking([[G, D, 'integer']], named('st_buffer_segments'));

const onWgs84: Make = ([a, b, spheroid], invocation) => {
  if (spheroid && !(spheroid.kind === 'constant' && WGS84_SPHEROID.test(String(spheroid.value)))) {
    throw fault(invocation.context, 'unsupported', 'a spheroid other than WGS 84 is not supported', invocation.args[2]);
  }
  return byName([a, b], invocation);
};

/** PostGIS's last argument `use_spheroid`, which is true if left out. */
function onSpheroid(params: readonly ValueType[]): SqlFunction {
  return taking([params, [...params, 'boolean']], (args, invocation) => {
    const { context, name } = invocation;
    const choice = args.at(params.length);
    if (!choice || (choice.kind === 'constant' && choice.value === true)) {
      return byName(args.slice(0, params.length), invocation);
    }
    const hint = 'ST_DistanceSphere measures a distance on a sphere.';
    throw fault(context, 'unsupported', `${name} on a sphere is not supported`, invocation.args[params.length], hint);
  });
}

/** Whether a call is an aggregate is decided before types are known. */
function member(context: Context, operand: Operand, name: string): Expr {
  if (operand.expr.type !== MANY) return argument(context, operand, G, name);
  const hint = 'For the function of one array, write ::geometry[] after the argument.';
  throw fault(context, 'invalid', `${name} is read as an aggregate here, which takes no array`, operand, hint);
}

function each(names: string, definition: SqlFunction): SqlFunctions {
  return {
    [names
      .trim()
      .replace(/\s+/g, ', ')
      .replace(/\w+/g, (name) => `ST_${name.toUpperCase()}`)]: definition,
  };
}

/** `&&` between geometries. */
export const BOXES_MEET = taking([[G, G]], named('boxes_meet'));

/** The array whose elements are the rows of ST_Dump. */
export const DUMP = taking([[G]]);

export const GEOMETRY_FUNCTIONS: SqlFunctions = {
  '<->': taking([[G, G]], named('st_distance')),
  ...each('GeomFromText GeometryFromText', taking([['string'], ['string', 'integer']], named('st_geomfromtext'))),
  ST_GEOMFROMEWKT: taking([['string']], named('st_geomfromtext')),
  ST_GEOMFROMGEOJSON: taking([['string']]),
  ...each('GeogFromText GeographyFromText', taking([[G]], named('to_geography'))),
  GEOGRAPHY: taking([[G]], named('to_geography')),
  GEOMETRY: taking([[G]], named('from_geography')),
  ST_MAKEPOINT: taking([
    [D, D],
    [D, D, D],
    [D, D, D, D],
  ]),
  ST_POINT: taking(
    [
      [D, D],
      [D, D, 'integer'],
    ],
    withSrid(named('st_makepoint'), 2),
  ),
  ST_MAKEENVELOPE: taking(
    [
      [D, D, D, D],
      [D, D, D, D, 'integer'],
    ],
    withSrid(byName, 4),
  ),
  GEOMETRYTYPE: taking([[G]]),
  ...each(
    `SRID X Y Z M XMin YMin XMax YMax GeometryType Dimension NPoints NumPoints NumGeometries StartPoint EndPoint
    ExteriorRing IsEmpty IsClosed IsValid IsSimple Envelope Boundary Centroid PointOnSurface ConvexHull LineMerge
    UnaryUnion Force2D Multi MakePolygon`,
    taking([[G]]),
  ),
  ...each('AsText AsEWKT AsGeoJSON', taking([[G], [G, 'integer']])),
  ...each('SetSRID GeometryN PointN', taking([[G, 'integer']])),
  ...each('Simplify SimplifyPreserveTopology', taking([[G, D]])),
  ...each(
    `Intersects Disjoint Equals Touches Crosses Overlaps Within Contains ContainsProperly Covers CoveredBy
    DistanceSphere Azimuth Intersection Difference SymDifference`,
    taking([[G, G]]),
  ),
  ...each('Length Perimeter Area', onSpheroid([G])),
  ST_DISTANCE: onSpheroid([G, G]),
  ST_DWITHIN: onSpheroid([G, G, D]),
  ST_DISTANCESPHEROID: taking(
    [
      [G, G],
      [G, G, 'string'],
    ],
    onWgs84,
  ),
  ST_RELATE: taking(
    [
      [G, G],
      [G, G, 'string'],
    ],
    checkingLast(checkPattern),
  ),
  ST_EXPAND: taking([
    [G, D],
    [G, D, D],
  ]),
  ST_SNAPTOGRID: taking([
    [G, D],
    [G, D, D],
    [G, D, D, D, D],
  ]),
  ST_BUFFER: {
    arity: [2, 3],
    lower: (invocation) =>
      (invocation.args.at(2)?.expr.type === 'integer' ? BUFFER_BY_SEGMENTS : BUFFER_BY_STYLE).lower(invocation),
  },
  ...each('MakeLine Union', taking([[MANY], [G, G]])),
  // It passes over a null, unlike the others.
  ST_COLLECT: taking([[MANY], [G, G]], (args, invocation) => {
    return args.length === 1 ? byName(args, invocation) : call('coalesce', byName(args, invocation), ...args);
  }),
  ST_CLUSTERWITHIN: taking([[MANY, D]]),
  ST_CLUSTERINTERSECTING: taking([[MANY]]),
};

const OF_ALL: SqlAggregate = {
  arity: [1, 1],
  lower: ({ context, name, args, collect }) =>
    call(`sql:${name.toLowerCase()}`, collect(member(context, args[0], name))),
};

/**
 * Four geometries that reach furthest have the extent of all. A geometry's text starts with its system, so the least and
 * the greatest differ in that if any two do.
 */
const EXTENT: SqlAggregate = {
  arity: [1, 1],
  lower({ context, name, args, of }) {
    const geometry = argument(context, args[0], G, name);
    const furthest = ['xmin', 'ymin', 'xmax', 'ymax'].map((side) =>
      of(side.endsWith('min') ? 'first' : 'last', G, [geometry, call(`sql:st_${side}`, geometry)]),
    );
    const kept = [...furthest, of('min', G, [geometry]), of('max', G, [geometry])];
    const none = constant(MANY, EMPTY_ARRAY);
    return call('sql:st_extent', call('sql:array_cat', ...kept.map((each) => coalesce(call('sql:array', each), none))));
  },
};

export const GEOMETRY_AGGREGATES: SqlAggregates = {
  'ST_MAKELINE, ST_COLLECT, ST_UNION, ST_CLUSTERINTERSECTING': OF_ALL,
  ST_EXTENT: EXTENT,
  ST_CLUSTERWITHIN: {
    arity: [2, 2],
    lower({ context, name, args, collect, shared }) {
      const distance = coerce(context, shared(args[1]), D, name);
      return call('sql:st_clusterwithin', collect(member(context, args[0], name)), distance);
    },
  },
};

const LACKING: readonly (readonly [RegExp, string])[] = [
  [
    /^ST_TRANSFORM$/,
    'Ontide does not transform coordinates. For metres between longitudes and latitudes, cast to geography.',
  ],
  [/^ST_DUMP\w+$/, 'ST_Dump, ST_GeometryN and ST_PointN take a geometry apart.'],
  [/^ST_3D\w+$/, 'Geometries are measured and related by x and y alone.'],
  [/^ST_CLUSTER(DBSCAN|KMEANS|\w+WIN)$/, 'ST_ClusterWithin and ST_ClusterIntersecting are supported.'],
  [/^ST_AS(E?WKB|BINARY|HEXEWKB|GML|KML|SVG|MVT|TWKB)$/, 'ST_AsText, ST_AsEWKT and ST_AsGeoJSON are supported.'],
  [/^ST_(\w+FROM(TEXT|E?WKB)|GEOMFROM[GK]ML)$/, 'A cast to geometry reads WKT, GeoJSON, and WKB in hexadecimal.'],
];

/** What to write in place of one of PostGIS's functions that is not supported. */
export function whyNotSpatial(name: string): string | undefined {
  return LACKING.find(([names]) => names.test(name))?.[1];
}
