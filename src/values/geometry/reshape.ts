// Geometries made of the positions of others, which keep their Z and M.

import { Geometry } from './geometry.js';
import type { Reference } from './reference.js';
import type { Axes, Box, Path, Shape } from './shape.js';
import { checkedPath, collect, collection, GeometryError, isClosed, isCollection } from './shape.js';
import { distanceToEdge, pathsOf, point, simple } from './shape.js';

export function rectangle({ minX, minY, maxX, maxY }: Box): Shape {
  return simple('Polygon', [[minX, minY, minX, maxY, maxX, maxY, maxX, minY, minX, minY]]);
}

/** A box with no width or height is a line or a point. */
export function envelope({ box, shape }: Geometry): Shape {
  if (!box) return shape;
  const { minX, minY, maxX, maxY } = box;
  if (minX < maxX && minY < maxY) return rectangle(box);
  return minX < maxX || minY < maxY ? simple('LineString', [[minX, minY, maxX, maxY]]) : point(minX, minY);
}

/** With the axes that all have, or else x and y alone. */
function alike(geometries: readonly Geometry[]): [readonly Shape[], Axes] {
  const axes = geometries.every((each) => each.axes === geometries[0].axes) ? geometries[0].axes : 'XY';
  return [geometries.map(({ full, shape }) => (axes === 'XY' ? shape : full)), axes];
}

export function collected(geometries: readonly Geometry[], reference: Reference, gather = collect): Geometry {
  const [shapes, axes] = alike(geometries);
  return new Geometry(gather(shapes), reference, axes);
}

/**
 * Through points and lines, and past any other type. A line that starts where the last ended does not repeat that
 * position. A lone position is repeated, since a line needs two.
 */
export function lineThrough(geometries: readonly Geometry[], reference: Reference): Geometry | null {
  const usable = geometries.filter(({ shape: { type } }) => ['Point', 'LineString', 'MultiPoint'].includes(type));
  if (usable.length === 0) return null;
  const [shapes, axes] = alike(usable);
  const size = axes.length;
  const line: number[] = [];
  for (const path of shapes.flatMap((shape) => pathsOf(shape))) {
    const goesOn = path.length > size && path[0] === line.at(-size) && path[1] === line.at(1 - size);
    for (let at = goesOn ? size : 0; at < path.length; at++) line.push(path[at]);
  }
  if (line.length === size) line.push(...line);
  return new Geometry(simple('LineString', line.length === 0 ? [] : [line]), reference, axes);
}

export function polygonIn(shell: Geometry): Geometry {
  const { full, axes } = shell;
  if (full.type !== 'LineString') throw new GeometryError(`a polygon is made of a LineString, not of a ${full.type}`);
  return shell.withShape(simple('Polygon', [checkedPath('Polygon', full.paths.at(0) ?? [], axes.length)]));
}

/** Counting from 1. */
export function memberAt(geometry: Geometry, place: number): Geometry | null {
  const { type, parts } = geometry.full;
  if (!isCollection(type)) return place === 1 && geometry.box ? geometry : null;
  return place >= 1 && place <= parts.length ? geometry.withShape(parts[place - 1]) : null;
}

export function memberCount({ shape, box }: Geometry): number {
  return !box ? 0 : isCollection(shape.type) ? shape.parts.length : 1;
}

/** Of a path, counting from 1, or back from -1. */
export function positionAt(geometry: Geometry, path: Path | undefined, place: number): Geometry | null {
  const size = geometry.axes.length;
  const from = place > 0 ? (place - 1) * size : (path?.length ?? 0) + place * size;
  if (!path || from < 0 || from >= path.length) return null;
  return geometry.withShape(simple('Point', [path.slice(from, from + size)]));
}

export function areAllClosed({ atoms }: Geometry): boolean {
  return atoms.length > 0 && atoms.every(({ paths }) => isClosed(paths[0]));
}

/** Each path with fewer positions. What collapses is left out: undefined if all of it does. */
function thinned(shape: Shape, size: number, thin: (path: Path) => Path): Shape | undefined {
  const { type } = shape;
  if (isCollection(type)) {
    const parts = shape.parts.flatMap((part) => thinned(part, size, thin) ?? []);
    return parts.length === 0 ? undefined : collection(type, parts);
  }
  const least = size * (type === 'Point' ? 1 : type === 'LineString' ? 2 : 4);
  const paths = shape.paths.map(thin);
  const kept = paths.filter((path) => path.length >= least);
  return kept.length > 0 && kept[0] === paths[0] ? simple(type, kept) : undefined;
}

function roundHalfToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

/** A cell of size 0 leaves that axis alone. */
export function snapToGrid(geometry: Geometry, origin: readonly number[], cell: readonly number[]): Geometry {
  if (!geometry.box || (cell[0] === 0 && cell[1] === 0)) return geometry;
  const size = geometry.axes.length;
  const snap = (value: number, axis: number): number =>
    cell[axis] > 0 ? roundHalfToEven((value - origin[axis]) / cell[axis]) * cell[axis] + origin[axis] : value;
  const shape = thinned(geometry.full, size, (path) => {
    const snapped: number[] = [];
    for (let at = 0; at < path.length; at += size) {
      const position = path.slice(at, at + size).map(snap);
      if (position.some((value, axis) => value !== snapped.at(axis - size))) snapped.push(...position);
    }
    return snapped;
  });
  return geometry.withShape(shape ?? simple(geometry.full.type));
}

/** Douglas and Peucker's. */
function simplerPath(path: Path, size: number, tolerance: number): Path {
  const last = path.length - size;
  const kept = new Set([0, last]);
  const spans = [[0, last]];
  for (let span; (span = spans.pop());) {
    const [from, to] = span;
    let [furthest, most] = [from, tolerance];
    for (let at = from + size; at < to; at += size) {
      const distance = distanceToEdge(path[from], path[from + 1], path[to], path[to + 1], path[at], path[at + 1]);
      if (distance > most) [furthest, most] = [at, distance];
    }
    if (furthest === from) continue;
    kept.add(furthest);
    spans.push([from, furthest], [furthest, to]);
  }
  const isCollapsed = kept.size === 2 && isClosed(path, size);
  return isCollapsed ? [] : path.filter((_, at) => kept.has(at - (at % size)));
}

export function simplify(geometry: Geometry, tolerance: number): Geometry | null {
  if (!geometry.box) return geometry;
  const size = geometry.axes.length;
  const shape = thinned(geometry.full, size, (path) => simplerPath(path, size, Math.abs(tolerance)));
  return shape ? geometry.withShape(shape) : null;
}
