// Reads well-known binary in hexadecimal: ISO's, and PostGIS's extended form, in which PostgreSQL sends a geometry.

import { Geometry } from './geometry.js';
import { referenceOfSrid } from './reference.js';
import type { Axes, Path, Shape } from './shape.js';
import { checkedPath, collection, DEEPEST_COLLECTION, GeometryError, isCollection } from './shape.js';
import { memberType, SHAPE_TYPES, simple } from './shape.js';

const HAS_Z = 0x8000_0000;
const HAS_M = 0x4000_0000;
const HAS_SRID = 0x2000_0000;
const CODE = 0x0fff_ffff;

class WkbReader {
  readonly #view: DataView;
  #at = 0;
  #isLittleEndian = true;
  #axes: Axes | undefined;
  #srid = 0;

  constructor(bytes: Uint8Array) {
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  read(): Geometry {
    const shape = this.#shape(0);
    if (this.#at < this.#view.byteLength) throw new GeometryError('bytes follow the end of its binary form');
    return new Geometry(shape, referenceOfSrid(this.#srid), this.#axes);
  }

  /** Where they start. */
  #take(count: number): number {
    if (this.#at + count > this.#view.byteLength) throw new GeometryError('its binary form is cut short');
    this.#at += count;
    return this.#at - count;
  }

  #word(): number {
    return this.#view.getUint32(this.#take(4), this.#isLittleEndian);
  }

  #several<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = this.#word(); left > 0; left--) items.push(read());
    return items;
  }

  #ordinates(count: number): Path {
    const start = this.#take(count * 8);
    return Array.from({ length: count }, (_, i) => this.#view.getFloat64(start + i * 8, this.#isLittleEndian) + 0);
  }

  #shape(depth: number): Shape {
    if (depth > DEEPEST_COLLECTION + 1) throw new GeometryError('its collections are nested too deeply');
    this.#isLittleEndian = this.#view.getUint8(this.#take(1)) === 1;
    const word = this.#word();
    const code = word & CODE;
    const isoAxes = Math.floor(code / 1000);
    const type = isoAxes < 4 ? SHAPE_TYPES.find((_, place) => place + 1 === code % 1000) : undefined;
    if (!type) throw new GeometryError(`the binary type ${code}, such as a curve or a surface, is not supported`);
    const axes = `XY${word & HAS_Z || isoAxes & 1 ? 'Z' : ''}${word & HAS_M || isoAxes & 2 ? 'M' : ''}` as Axes;
    if ((this.#axes ??= axes) !== axes) throw new GeometryError(`it mixes ${this.#axes} and ${axes} positions`);
    if (word & HAS_SRID) this.#srid = this.#word() | 0;

    if (isCollection(type)) {
      const parts = this.#several(() => this.#shape(depth + 1));
      const stranger = parts.find((part) => part.type !== (memberType(type) ?? part.type));
      if (stranger) throw new GeometryError(`a ${type} cannot hold a ${stranger.type}`);
      return collection(type, parts);
    }
    const path = (): Path => this.#ordinates((type === 'Point' ? 1 : this.#word()) * axes.length);
    const paths = type === 'Polygon' ? this.#several(path) : [path()];
    // An empty point has NaN for each ordinate.
    if (paths.every((each) => each.every(Number.isNaN))) return simple(type);
    paths.forEach((each) => checkedPath(type, each, axes.length));
    return simple(type, paths);
  }
}

export function readWkb(hex: string): Geometry {
  const bytes = Buffer.from(hex, 'hex');
  if (bytes.length * 2 !== hex.length) throw new GeometryError('its binary form is not pairs of hexadecimal digits');
  return new WkbReader(bytes).read();
}
