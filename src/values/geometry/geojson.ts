// Reads and writes GeoJSON's geometries (RFC 7946). A Feature stands for its geometry.

import { shortened } from '../phrases.js';
import { Geometry } from './geometry.js';
import type { Reference } from './reference.js';
import { CRS84, referenceNamed, referenceOfSrid } from './reference.js';
import type { Path, Shape } from './shape.js';
import { checkedPath, collection, DEEPEST_COLLECTION, GeometryError, mapPositions } from './shape.js';
import { memberType, SHAPE_TYPES, simple } from './shape.js';
import type { Spell } from './write-wkt.js';

function member(object: unknown, name: string): unknown {
  return typeof object === 'object' && object !== null ? (object as Record<string, unknown>)[name] : undefined;
}

function arrayIn(value: unknown, what: string): readonly unknown[] {
  if (Array.isArray(value)) return value;
  throw new GeometryError(`expected an array of ${what}`);
}

/** Every position is given a height, since any may turn out to have one. */
class GeoJsonReader {
  hasHeights = false;

  shape(object: unknown, depth: number): Shape {
    if (depth > DEEPEST_COLLECTION) throw new GeometryError('its collections are nested too deeply');
    const name = member(object, 'type');
    if (typeof name !== 'string') throw new GeometryError('a GeoJSON geometry needs a "type"');
    if (name === 'Feature' && depth === 0) return this.shape(member(object, 'geometry'), 1);
    const type = SHAPE_TYPES.find((each) => each.toLowerCase() === name.toLowerCase());
    if (!type) throw new GeometryError(`${JSON.stringify(shortened(name, 24))} is not a type of GeoJSON geometry`);
    if (type !== 'GeometryCollection') return this.#coordinates(type, member(object, 'coordinates'));
    const parts = arrayIn(member(object, 'geometries'), 'geometries').map((part) => this.shape(part, depth + 1));
    return collection(type, parts);
  }

  #coordinates(type: Shape['type'], value: unknown): Shape {
    const items = arrayIn(value, 'coordinates');
    const inner = memberType(type);
    if (inner) {
      const parts = items.map((item) => this.#coordinates(inner, item));
      return collection(type, parts);
    }
    if (items.length === 0) return simple(type);
    const lists = type === 'Point' ? [[items]] : type === 'LineString' ? [items] : items;
    const paths = lists.map((list) => arrayIn(list, 'positions').flatMap((each) => this.#position(each)));
    paths.forEach((path) => checkedPath(type, path, 3));
    return simple(type, paths);
  }

  #position(value: unknown): Path {
    if (!Array.isArray(value) || value.length < 2 || !value.every((each) => typeof each === 'number')) {
      throw new GeometryError('a position is an array of two or three numbers');
    }
    this.hasHeights ||= value.length > 2;
    return [value[0] + 0, value[1] + 0, (value.at(2) ?? 0) + 0];
  }
}

/** GeoJSON of 2008 may name a system. It has x first whichever that is. */
function referenceIn(object: unknown): Reference {
  const crs = member(object, 'crs') ?? undefined;
  if (crs === undefined) return CRS84;
  const name = member(member(crs, 'properties'), 'name');
  if (typeof name !== 'string') throw new GeometryError('its "crs" has no name');
  const named = referenceNamed(name);
  return named.srid === 0 ? named : referenceOfSrid(named.srid);
}

export function readGeoJson(text: string): Geometry {
  let object: unknown;
  try {
    object = JSON.parse(text);
  } catch {
    throw new GeometryError('it is not valid JSON');
  }
  const reader = new GeoJsonReader();
  const shape = reader.shape(object, 0);
  if (reader.hasHeights) return new Geometry(shape, referenceIn(object), 'XYZ');
  const flat = mapPositions(shape, 3, ([x, y]) => [x, y]);
  return new Geometry(flat, referenceIn(object));
}

/** GeoJSON has no M. As in PostGIS, a system other than WGS 84 is named in the manner of 2008. */
export function writeGeoJson({ full, axes, reference: { srid, iri } }: Geometry, spell: Spell): string {
  const kept = axes.includes('Z') ? 3 : 2;
  const positions = (path: Path): string => {
    const texts: string[] = [];
    for (let at = 0; at < path.length; at += axes.length)
      texts.push(
        `[${path
          .slice(at, at + kept)
          .map(spell)
          .join()}]`,
      );
    return texts.join();
  };
  const coordinates = ({ type, paths, parts }: Shape): string => {
    if (paths.length === 0) return `[${parts.map(coordinates).join()}]`;
    if (type === 'Point') return positions(paths[0]);
    const lists = paths.map((path) => `[${positions(path)}]`).join();
    return type === 'Polygon' ? `[${lists}]` : lists;
  };
  const object = (shape: Shape, crs = ''): string => {
    const content =
      shape.type === 'GeometryCollection'
        ? `"geometries":[${shape.parts.map((part) => object(part)).join()}]`
        : `"coordinates":${coordinates(shape)}`;
    return `{"type":"${shape.type}",${crs}${content}}`;
  };
  const name = srid === CRS84.srid ? '' : srid > 0 ? `EPSG:${srid}` : iri;
  return object(full, name && `"crs":{"type":"name","properties":{"name":${JSON.stringify(name)}}},`);
}
