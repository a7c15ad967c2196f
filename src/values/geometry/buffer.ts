// Buffers, in the plane and in metres on the ellipsoid.

import { geodesics } from './ellipsoid.js';
import type { Geometry } from './geometry.js';
import { fromJsts, guarded, jsts, shapeToJsts } from './jsts.js';
import type { Shape } from './shape.js';
import { atomsOf, GeometryError, mapPositions, simple } from './shape.js';
import { centreOf, lonLatOf, verticesOf } from './sphere.js';

/** `cap` and `join` as jsts numbers them. */
export interface BufferStyle {
  readonly segments: number;
  readonly cap: number;
  readonly join: number;
  readonly mitreLimit: number;
}

export const ROUND: BufferStyle = { segments: 8, cap: 1, join: 1, mitreLimit: 5 };

const CAPS = new Map(Object.entries({ round: 1, flat: 2, butt: 2, square: 3 }));
const JOINS = new Map(Object.entries({ round: 1, mitre: 2, miter: 2, bevel: 3 }));
const MOST_SEGMENTS = 1000;

/** In metres from a shape's middle. There, the projection below stretches by 0.4%. */
const WIDEST = 1_000_000;

export function withSegments(segments: number): BufferStyle {
  if (segments > MOST_SEGMENTS) throw new GeometryError(`a quarter circle has at most ${MOST_SEGMENTS} segments`);
  return { ...ROUND, segments: Math.max(1, segments) };
}

/** PostGIS's, such as `quad_segs=4 endcap=flat`. */
export function parseBufferStyle(text: string): BufferStyle {
  let style = ROUND;
  for (const setting of text.split(' ').filter((each) => each !== '')) {
    const [key, value = ''] = setting.split('=');
    const [cap, join] = [CAPS.get(value), JOINS.get(value)];
    if (key === 'endcap' && cap) style = { ...style, cap };
    else if (key === 'join' && join) style = { ...style, join };
    else if (/^mit(re|er)_limit$/.test(key) && Number(value) > 0) style = { ...style, mitreLimit: Number(value) };
    else if (key === 'quad_segs' && /^\d+$/.test(value)) style = { ...style, segments: withSegments(+value).segments };
    else throw new GeometryError(`a buffer's style has quad_segs, endcap, join and mitre_limit, but not "${setting}"`);
  }
  return style;
}

export function bufferInPlane(shape: Shape, radius: number, { segments, cap, join, mitreLimit }: BufferStyle): Shape {
  if (!Number.isFinite(radius)) throw new GeometryError("a buffer's radius is not a finite number");
  if (atomsOf(shape).length === 0) return simple('Polygon');
  const { BufferOp, BufferParameters } = jsts().operation.buffer;
  const parameters = new BufferParameters(segments, cap, join, mitreLimit);
  return guarded('a buffer', () => fromJsts(BufferOp.bufferOp(shapeToJsts(shape), radius, parameters)));
}

/**
 * Works in a plane that keeps the distance and direction of each position from the shape's middle, so a point's buffer
 * is exact. Longitudes run on past 180, which keeps the result in one piece.
 */
export function bufferOnEllipsoid(geometry: Geometry, metres: number, style: BufferStyle): Shape {
  if (!geometry.box) return simple('Polygon');
  const { WGS84, STANDARD, LONG_UNROLL } = geodesics();
  const [middle, lat] = lonLatOf(centreOf(verticesOf(geometry)));
  const lon = middle + 360 * Math.round((geometry.atoms[0].paths[0][0] - middle) / 360);
  let furthest = 0;
  const flat = mapPositions(geometry.shape, 2, ([x, y]) => {
    const { s12 = 0, azi1 = 0 } = WGS84.Inverse(lat, lon, y, x);
    furthest = Math.max(furthest, s12);
    return [s12 * Math.sin((azi1 * Math.PI) / 180), s12 * Math.cos((azi1 * Math.PI) / 180)];
  });
  if (furthest > WIDEST) throw new GeometryError('a buffer in metres of a shape over 2,000 km wide is not supported');
  if (furthest + metres >= (WGS84.Inverse(Math.abs(lat), 0, 90, 0).s12 as number)) {
    throw new GeometryError('a buffer in metres that may reach a pole is not supported');
  }
  return mapPositions(bufferInPlane(flat, metres, style), 2, ([east, north]) => {
    const azimuth = (Math.atan2(east, north) * 180) / Math.PI;
    const { lon2 = 0, lat2 = 0 } = WGS84.Direct(lat, lon, azimuth, Math.hypot(east, north), STANDARD | LONG_UNROLL);
    return [lon2, lat2];
  });
}
