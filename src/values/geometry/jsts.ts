// The part of jsts that Ontide uses, loaded on first use, and shapes to and from its classes.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { compileFunction } from 'node:vm';
import type { Geometry } from './geometry.js';
import { Grid } from './grid.js';
import type { Path, Shape, ShapeType } from './shape.js';
import { atomsOf, collection, GeometryError, isCollection, simple } from './shape.js';

export interface Coordinate {
  readonly x: number;
  readonly y: number;
}

export interface JstsGeometry {
  getGeometryType(): ShapeType | 'LinearRing';
  isEmpty(): boolean;
  getCoordinates(): Coordinate[];
  getNumGeometries(): number;
  getGeometryN(place: number): JstsGeometry;
  getExteriorRing(): JstsGeometry;
  getNumInteriorRing(): number;
  getInteriorRingN(place: number): JstsGeometry;
  getBoundary(): JstsGeometry;
  getCentroid(): JstsGeometry;
  getInteriorPoint(): JstsGeometry;
  convexHull(): JstsGeometry;
  distance(other: JstsGeometry): number;
  isValid(): boolean;
  isSimple(): boolean;
  intersection(other: JstsGeometry): JstsGeometry;
  difference(other: JstsGeometry): JstsGeometry;
  symDifference(other: JstsGeometry): JstsGeometry;
  union(other?: JstsGeometry): JstsGeometry;
}

export interface Locator {
  locate(position: Coordinate): number;
}

interface Factory {
  createPoint(position?: Coordinate): JstsGeometry;
  createLineString(positions: Coordinate[]): JstsGeometry;
  createLinearRing(positions: Coordinate[]): JstsGeometry;
  createPolygon(shell: JstsGeometry, holes: JstsGeometry[]): JstsGeometry;
  createMultiPoint(parts: JstsGeometry[]): JstsGeometry;
  createMultiLineString(parts: JstsGeometry[]): JstsGeometry;
  createMultiPolygon(parts: JstsGeometry[]): JstsGeometry;
  createGeometryCollection(parts: JstsGeometry[]): JstsGeometry;
}

interface Jsts {
  readonly geom: {
    readonly Coordinate: new (x: number, y: number) => Coordinate;
    readonly PrecisionModel: new (scale: number) => object;
    readonly GeometryFactory: new (...precision: object[]) => Factory;
  };
  readonly algorithm: {
    readonly Orientation: { index(from: Coordinate, to: Coordinate, position: Coordinate): number };
    readonly MinimumBoundingCircle: new (of: JstsGeometry) => { getCentre(): Coordinate; getRadius(): number };
    readonly locate: { readonly IndexedPointInAreaLocator: new (area: JstsGeometry) => Locator };
  };
  readonly operation: {
    readonly relate: { readonly RelateOp: { relate(a: JstsGeometry, b: JstsGeometry): { toString(): string } } };
    readonly buffer: {
      readonly BufferOp: { bufferOp(of: JstsGeometry, distance: number, parameters: object): JstsGeometry };
      readonly BufferParameters: new (segments: number, cap: number, join: number, mitreLimit: number) => object;
    };
    readonly linemerge: {
      readonly LineMerger: new () => {
        add(lines: JstsGeometry): void;
        getMergedLineStrings(): { toArray(): JstsGeometry[] };
      };
    };
  };
  readonly simplify: {
    readonly TopologyPreservingSimplifier: { simplify(of: JstsGeometry, tolerance: number): JstsGeometry };
  };
}

/** How many digits of the largest coordinate each further try keeps. */
const RETRIES = [14, 13, 12, 11, 10, 9];

let loaded: Jsts | undefined;
let factory: Factory | undefined;
/** Set while `retried` works on a grid. */
let retry: { readonly grid: Grid; readonly factory: Factory } | undefined;

/**
 * Functions are synchronous, so they cannot import. The package's one-file build also loads in a tenth of the time
 * of its modules. It is CommonJS in a package of ES modules, which `require` would not run as such.
 */
export function jsts(): Jsts {
  if (loaded) return loaded;
  const filename = createRequire(import.meta.url).resolve('jsts/dist/jsts.min.js');
  const run = compileFunction(readFileSync(filename, 'utf8'), ['exports', 'module'], { filename });
  const exports = {};
  run.call(undefined, exports, {});
  return (loaded = exports as Jsts);
}

export function coordinate(x: number, y: number): Coordinate {
  return new (jsts().geom.Coordinate)(x, y);
}

function coordinates(path: Path = []): Coordinate[] {
  const placed = retry?.grid.place(path) ?? path;
  return Array.from({ length: placed.length / 2 }, (_, i) => coordinate(placed[2 * i], placed[2 * i + 1]));
}

/** Leaves out empty members, on which some of jsts's algorithms fail. */
export function shapeToJsts({ type, paths, parts }: Shape): JstsGeometry {
  const make = retry?.factory ?? (factory ??= new (jsts().geom.GeometryFactory)());
  switch (type) {
    case 'Point':
      return paths.length === 0 ? make.createPoint() : make.createPoint(coordinates(paths[0])[0]);
    case 'LineString':
      return make.createLineString(coordinates(paths[0]));
    case 'Polygon': {
      const ring = (path?: Path): JstsGeometry => make.createLinearRing(coordinates(path));
      return make.createPolygon(ring(paths[0]), paths.slice(1).map(ring));
    }
    default:
      return make[`create${type}`](parts.map(shapeToJsts).filter((part) => !part.isEmpty()));
  }
}

export function toJsts(geometry: Geometry): JstsGeometry {
  return retry ? shapeToJsts(geometry.shape) : (geometry.inJsts ??= shapeToJsts(geometry.shape));
}

function pathOf(line: JstsGeometry): Path {
  return line.getCoordinates().flatMap(({ x, y }) => [x + 0, y + 0]);
}

export function fromJsts(made: JstsGeometry): Shape {
  const name = made.getGeometryType();
  const type = name === 'LinearRing' ? 'LineString' : name;
  if (made.isEmpty()) return simple(type);
  if (isCollection(type)) {
    const parts = Array.from({ length: made.getNumGeometries() }, (_, i) => fromJsts(made.getGeometryN(i)));
    return collection(type, parts);
  }
  if (type !== 'Polygon') return simple(type, [pathOf(made)]);
  const holes = Array.from({ length: made.getNumInteriorRing() }, (_, i) => made.getInteriorRingN(i));
  return simple(type, [made.getExteriorRing(), ...holes].map(pathOf));
}

/** jsts throws on a polygon that crosses itself, and the like. */
export function guarded<Result>(what: string, work: () => Result): Result {
  jsts();
  try {
    return work();
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    throw new GeometryError(`${what} cannot be worked out, as happens with a geometry that is not valid: ${reason}`);
  }
}

/**
 * jsts may lose track of edges that all but coincide, though the shapes are valid. It then tries again with positions
 * and crossings rounded to a grid, each time a coarser one.
 */
export function retried<Result>(what: string, shapes: readonly Shape[], work: () => Result): Result {
  if (retry) return work();
  try {
    return guarded(what, work);
  } catch (error) {
    const atoms = shapes.flatMap(atomsOf);
    if (atoms.some((atom) => atom.type === 'Polygon' && !shapeToJsts(atom).isValid())) throw error;
    const { GeometryFactory, PrecisionModel } = jsts().geom;
    const paths = atoms.flatMap((atom) => atom.paths);
    for (const digits of RETRIES) {
      const grid = new Grid(paths, digits);
      retry = { grid, factory: new GeometryFactory(new PrecisionModel(grid.scale)) };
      try {
        return work();
      } catch {
        continue;
      } finally {
        retry = undefined;
      }
    }
    throw error;
  }
}
