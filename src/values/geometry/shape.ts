// The coordinates of a geometry, with no reference system. All seven types share one layout.

export const SHAPE_TYPES = [
  'Point',
  'LineString',
  'Polygon',
  'MultiPoint',
  'MultiLineString',
  'MultiPolygon',
  'GeometryCollection',
] as const;

export type ShapeType = (typeof SHAPE_TYPES)[number];

/** The ordinates of each position, one position after another. */
export type Path = readonly number[];

/** Its length is the number of ordinates in a position. */
export type Axes = 'XY' | 'XYZ' | 'XYM' | 'XYZM';

export interface Shape {
  readonly type: ShapeType;
  /** A point's or a line's one path, or a polygon's rings with the shell first. None if it is empty. */
  readonly paths: readonly Path[];
  /** A collection's members. */
  readonly parts: readonly Shape[];
}

export interface Box {
  readonly minX: number;
  readonly minY: number;
  readonly maxX: number;
  readonly maxY: number;
}

/** Text that is no geometry, or a geometry that a function cannot work on. It spoils one value, and not the query. */
export class GeometryError extends Error {}

export const DEEPEST_COLLECTION = 32;

const NONE: readonly never[] = [];

export function simple(type: ShapeType, paths: readonly Path[] = NONE): Shape {
  return { type, paths, parts: NONE };
}

export function collection(type: ShapeType, parts: readonly Shape[]): Shape {
  return { type, paths: NONE, parts };
}

export function point(x: number, y: number): Shape {
  return simple('Point', [[x, y]]);
}

export function isCollection(type: ShapeType): boolean {
  return type !== 'Point' && type !== 'LineString' && type !== 'Polygon';
}

/** Undefined unless the type is a collection whose members are all alike. */
export function memberType(type: ShapeType): ShapeType | undefined {
  return type.startsWith('Multi') ? (type.slice('Multi'.length) as ShapeType) : undefined;
}

/** The most specific collection of these. */
export function collect(parts: readonly Shape[]): Shape {
  const type = parts.at(0)?.type;
  const isAlike = type && !isCollection(type) && parts.every((part) => part.type === type);
  return collection(isAlike ? (`Multi${type}` as ShapeType) : 'GeometryCollection', parts);
}

/** The points, lines and polygons in it that are not empty. */
export function atomsOf(shape: Shape): readonly Shape[] {
  return shape.paths.length > 0 ? [shape] : shape.parts.flatMap(atomsOf);
}

export function pathsOf(shape: Shape, type?: ShapeType): Path[] {
  return atomsOf(shape).flatMap((atom) => (type === undefined || atom.type === type ? atom.paths : []));
}

export function dimensionOf({ type, parts }: Shape): number {
  if (type === 'GeometryCollection') return parts.reduce((most, part) => Math.max(most, dimensionOf(part)), 0);
  return type.endsWith('Point') ? 0 : type.endsWith('LineString') ? 1 : 2;
}

function mapPaths({ type, paths, parts }: Shape, change: (path: Path) => Path): Shape {
  return { type, paths: paths.map(change), parts: parts.map((part) => mapPaths(part, change)) };
}

/** `change` is given each position's ordinates. */
export function mapPositions(shape: Shape, size: number, change: (position: number[]) => Path): Shape {
  return mapPaths(shape, (path) => {
    const changed: number[] = [];
    for (let at = 0; at < path.length; at += size) changed.push(...change(path.slice(at, at + size)));
    return changed;
  });
}

/** Of paths in the plane. Undefined if there are none. */
export function boxOf(paths: readonly Path[]): Box | undefined {
  if (paths.length === 0) return undefined;
  let [minX, minY, maxX, maxY] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const path of paths) {
    for (let at = 0; at < path.length; at += 2) {
      minX = Math.min(minX, path[at]);
      maxX = Math.max(maxX, path[at]);
      minY = Math.min(minY, path[at + 1]);
      maxY = Math.max(maxY, path[at + 1]);
    }
  }
  return { minX, minY, maxX, maxY };
}

export function boxesMeet(a: Box, b: Box): boolean {
  return a.minX <= b.maxX && b.minX <= a.maxX && a.minY <= b.maxY && b.minY <= a.maxY;
}

export function norm(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}

export function distanceToEdge(ax: number, ay: number, bx: number, by: number, x: number, y: number): number {
  const dx = bx - ax;
  const dy = by - ay;
  const along = (x - ax) * dx + (y - ay) * dy;
  const squared = dx * dx + dy * dy;
  if (along <= 0) return norm(x - ax, y - ay);
  if (along >= squared) return norm(x - bx, y - by);
  return Math.abs((x - ax) * dy - (y - ay) * dx) / Math.sqrt(squared);
}

export function isClosed(path: Path, size = 2): boolean {
  return path[0] === path[path.length - size] && path[1] === path[path.length - size + 1];
}

/** Every reader passes its paths through here. */
export function checkedPath(type: ShapeType, path: Path, size: number): Path {
  const count = path.length / size;
  if (!path.every(Number.isFinite)) throw new GeometryError('a coordinate is not a finite number');
  if (type === 'Point' && count !== 1) throw new GeometryError(`a point has one position, not ${count}`);
  if (type === 'LineString' && count < 2) throw new GeometryError('a line needs at least 2 positions');
  if (type === 'Polygon' && count > 0 && !isClosed(path, size)) {
    throw new GeometryError("a polygon's ring must end where it starts");
  }
  if (type === 'Polygon' && count < 4) throw new GeometryError("a polygon's ring needs at least 4 positions");
  return path;
}
