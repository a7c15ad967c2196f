// Geometries as sets of points: union, intersection and difference, and what else jsts makes of one. The results
// have x and y alone.

import type { Geometry } from './geometry.js';
import type { JstsGeometry } from './jsts.js';
import { fromJsts, guarded, jsts, retried, shapeToJsts, toJsts } from './jsts.js';
import type { Shape, ShapeType } from './shape.js';
import { atomsOf, collect, collection, dimensionOf, point, simple } from './shape.js';

const BY_DIMENSION: readonly ShapeType[] = ['Point', 'LineString', 'Polygon'];
const CIRCLE_SEGMENTS = 192;

function emptyOf(dimension: number): Shape {
  return simple(BY_DIMENSION[dimension]);
}

function isMixed({ shape }: Geometry): boolean {
  return shape.type === 'GeometryCollection';
}

export function unionOf(shapes: readonly Shape[]): Shape {
  const atoms = shapes.flatMap(atomsOf);
  if (atoms.length === 0) return shapes.reduce((most, each) => (dimensionOf(each) > dimensionOf(most) ? each : most));
  return retried('a union', atoms, () => fromJsts(shapeToJsts(collection('GeometryCollection', atoms)).union()));
}

export function union(a: Geometry, b: Geometry): Shape {
  if (!a.box || !b.box) return a.box ? a.shape : b.shape;
  if (isMixed(a) || isMixed(b)) return unionOf([a.shape, b.shape]);
  return retried('a union', [a.shape, b.shape], () => fromJsts(toJsts(a).union(toJsts(b))));
}

/** jsts overlays no collection of mixed members, so that is taken a dimension at a time. */
function layersOf(geometry: Geometry): JstsGeometry[] {
  if (!isMixed(geometry)) return [toJsts(geometry)];
  const layers = BY_DIMENSION.map((type) => geometry.atoms.filter((atom) => atom.type === type));
  return layers.filter((atoms) => atoms.length > 0).map((atoms) => shapeToJsts(unionOf(atoms)));
}

function united(pieces: readonly JstsGeometry[]): Shape {
  return pieces.length === 1 ? fromJsts(pieces[0]) : unionOf(pieces.map(fromJsts));
}

export function intersection(a: Geometry, b: Geometry): Shape {
  if (!a.box || !b.box) return b.box ? a.shape : b.shape;
  const shape = retried('an intersection', [a.shape, b.shape], () => {
    const others = layersOf(b);
    return united(layersOf(a).flatMap((layer) => others.map((other) => layer.intersection(other))));
  });
  return atomsOf(shape).length > 0 ? shape : emptyOf(Math.min(dimensionOf(a.shape), dimensionOf(b.shape)));
}

export function difference(a: Geometry, b: Geometry): Shape {
  if (!a.box || !b.box) return a.shape;
  return retried('a difference', [a.shape, b.shape], () => {
    const others = layersOf(b);
    return united(layersOf(a).map((layer) => others.reduce((rest, other) => rest.difference(other), layer)));
  });
}

export function symDifference(a: Geometry, b: Geometry): Shape {
  if (!a.box || !b.box) return a.box ? a.shape : b.shape;
  if (isMixed(a) || isMixed(b)) return unionOf([difference(a, b), difference(b, a)]);
  return retried('a difference', [a.shape, b.shape], () => fromJsts(toJsts(a).symDifference(toJsts(b))));
}

export function convexHull(geometry: Geometry): Shape {
  return geometry.box ? guarded('a hull', () => fromJsts(toJsts(geometry).convexHull())) : geometry.shape;
}

export function centroid(geometry: Geometry): Shape {
  return geometry.box ? guarded('a centroid', () => fromJsts(toJsts(geometry).getCentroid())) : emptyOf(0);
}

export function pointOnSurface(geometry: Geometry): Shape {
  return geometry.box ? guarded('an inner point', () => fromJsts(toJsts(geometry).getInteriorPoint())) : emptyOf(0);
}

export function boundary({ shape }: Geometry): Shape {
  const of = (each: Shape): Shape => {
    if (dimensionOf(each) === 0) return simple(each.type);
    if (each.type === 'GeometryCollection') return collect(each.parts.map(of).flatMap(atomsOf));
    return guarded('a boundary', () => fromJsts(shapeToJsts(each).getBoundary()));
  };
  return of(shape);
}

export function lineMerge(geometry: Geometry): Shape {
  if (!geometry.box) return geometry.shape;
  const lines = guarded('a merger of lines', () => {
    const merger = new (jsts().operation.linemerge.LineMerger)();
    merger.add(toJsts(geometry));
    return merger.getMergedLineStrings().toArray().map(fromJsts);
  });
  return lines.length === 1 ? lines[0] : collect(lines);
}

export function simplifyPreservingTopology(geometry: Geometry, tolerance: number): Shape {
  if (!geometry.box) return geometry.shape;
  const { TopologyPreservingSimplifier } = jsts().simplify;
  return guarded('a simpler shape', () => fromJsts(TopologyPreservingSimplifier.simplify(toJsts(geometry), tolerance)));
}

/** A polygon around the least circle, so that it covers the geometry. */
export function boundingCircle(geometry: Geometry): Shape {
  if (!geometry.box) return geometry.shape;
  const [{ x, y }, radius] = guarded('a bounding circle', () => {
    const circle = new (jsts().algorithm.MinimumBoundingCircle)(toJsts(geometry));
    return [circle.getCentre(), circle.getRadius()] as const;
  });
  if (radius === 0) return point(x, y);
  const step = (2 * Math.PI) / CIRCLE_SEGMENTS;
  const reach = (radius / Math.cos(step / 2)) * (1 + 1e-9);
  const angles = Array.from({ length: CIRCLE_SEGMENTS + 1 }, (_, i) => (i % CIRCLE_SEGMENTS) * step);
  return simple('Polygon', [angles.flatMap((angle) => [x + reach * Math.sin(angle), y + reach * Math.cos(angle)])]);
}

export function isValid(geometry: Geometry): boolean {
  return !geometry.box || guarded('validity', () => toJsts(geometry).isValid());
}

export function isSimple(geometry: Geometry): boolean {
  return !geometry.box || guarded('simplicity', () => toJsts(geometry).isSimple());
}
