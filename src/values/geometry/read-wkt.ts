// Reads well-known text, after PostGIS's `SRID=n;` or GeoSPARQL's `<iri>` if it has either. Nothing may follow it.

import { EXACT_DIGITS, POWERS_OF_TEN } from '../digits.js';
import { Geometry } from './geometry.js';
import { referenceNamed, referenceOfSrid, UNSTATED } from './reference.js';
import type { Axes, Path, Shape, ShapeType } from './shape.js';
import { checkedPath, collection, DEEPEST_COLLECTION, GeometryError, isCollection } from './shape.js';
import { memberType, point, SHAPE_TYPES, simple } from './shape.js';
import { swapAxes } from './write-wkt.js';

const NUMERAL = String.raw`[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?`;
const NUMBER = new RegExp(`${NUMERAL}(?![\\w.+-])`, 'y');
const PLAIN_POINT = new RegExp(`^POINT\\((${NUMERAL}) (${NUMERAL})\\)$`);
const IRI = /<([^>]*)>/y;
const SRID = /SRID\s*=\s*(-?\d+)\s*;/iy;
const TYPE = new RegExp(`(${SHAPE_TYPES.join('|')})(?:\\s*(ZM|Z|M))?\\b`, 'iy');
const EMPTY = /EMPTY\b/iy;
const CURVED = /^(?:CIRCULARSTRING|\w*CURVE\w*|\w*SURFACE|TIN|TRIANGLE)/i;
const TYPES = new Map(SHAPE_TYPES.map((type) => [type.toUpperCase(), type]));
const AXES_BY_SIZE: readonly (Axes | undefined)[] = [undefined, undefined, 'XY', 'XYZ', 'XYZM'];

class WktReader {
  readonly #text: string;
  #at = 0;
  /** Settled by the first tag or position. */
  #axes: Axes | undefined;

  constructor(text: string) {
    this.#text = text;
  }

  read(): Geometry {
    const iri = this.#match(IRI)?.[1];
    const srid = iri === undefined ? this.#match(SRID)?.[1] : undefined;
    const reference = iri === undefined ? referenceOfSrid(Number(srid ?? 0)) : referenceNamed(iri);
    const shape = this.#tagged(0);
    if (this.#next() !== undefined) throw this.#expected('the end');
    const axes = this.#axes ?? 'XY';
    const isSwapped = iri !== undefined && reference.isLatitudeFirst;
    return new Geometry(isSwapped ? swapAxes(shape, axes) : shape, reference, axes);
  }

  #next(): string | undefined {
    while (this.#text.charCodeAt(this.#at) <= 32) this.#at++;
    return this.#text[this.#at];
  }

  #match(pattern: RegExp): RegExpExecArray | null {
    this.#next();
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.#text);
    if (found) this.#at = pattern.lastIndex;
    return found;
  }

  #accept(mark: string): boolean {
    if (this.#next() !== mark) return false;
    this.#at++;
    return true;
  }

  #expected(wanted: string): GeometryError {
    const found = /^(?:[\w.+-]{1,24}|.)/su.exec(this.#text.slice(this.#at))?.[0];
    const instead = found === undefined ? 'but the text ends' : `but found "${found}" at character ${this.#at + 1}`;
    return new GeometryError(`expected ${wanted}, ${instead}`);
  }

  #list(item: () => void): void {
    if (!this.#accept('(')) throw this.#expected('"("');
    do item();
    while (this.#accept(','));
    if (!this.#accept(')')) throw this.#expected('"," or ")"');
  }

  #settle(axes: Axes): void {
    this.#axes ??= axes;
    if (this.#axes !== axes) throw new GeometryError(`it mixes ${this.#axes} and ${axes} positions`);
  }

  #tagged(depth: number): Shape {
    if (depth > DEEPEST_COLLECTION) throw new GeometryError('its collections are nested too deeply');
    const [, name, tag] = this.#match(TYPE) ?? [];
    if (!name) {
      const curved = CURVED.exec(this.#text.slice(this.#at))?.[0];
      if (curved) throw new GeometryError(`the type ${curved.toUpperCase()} is not supported`);
      throw this.#expected('a type such as POINT');
    }
    if (tag) this.#settle(`XY${tag.toUpperCase()}` as Axes);
    return this.#body(TYPES.get(name.toUpperCase()) as ShapeType, depth);
  }

  #body(type: ShapeType, depth: number): Shape {
    if (this.#next() !== '(' && this.#match(EMPTY)) return simple(type);
    if (!isCollection(type)) {
      const paths: Path[] = [];
      if (type === 'Polygon') this.#list(() => paths.push(this.#path(type)));
      else paths.push(this.#path(type));
      return simple(type, paths);
    }
    const member = memberType(type);
    const parts: Shape[] = [];
    this.#list(() => {
      // The members of a MULTIPOINT need no brackets.
      const isBare = member === 'Point' && !/[(e]/i.test(this.#next() ?? '');
      if (isBare) parts.push(simple(member, [this.#checked(member, this.#position([]))]));
      else parts.push(member ? this.#body(member, depth) : this.#tagged(depth + 1));
    });
    return collection(type, parts);
  }

  #path(type: ShapeType): Path {
    const path: number[] = [];
    this.#list(() => this.#position(path));
    return this.#checked(type, path);
  }

  #checked(type: ShapeType, path: Path): Path {
    return checkedPath(type, path, (this.#axes as Axes).length);
  }

  /** Adds the next number to the path, if there is one. */
  #number(path: number[]): boolean {
    const first = this.#next();
    if (first === ',' || first === ')') return false;
    if (this.#shortNumber(path)) return true;
    const found = this.#match(NUMBER);
    if (found) path.push(Number(found[0]) + 0);
    return found !== null;
  }

  /** Its digits and a power of ten are both exact as doubles, so their quotient is rounded rightly. */
  #shortNumber(path: number[]): boolean {
    const text = this.#text;
    const start = this.#at + Number(text[this.#at] === '-');
    let at = start;
    let digits = 0;
    let point = -1;
    for (; at - start <= EXACT_DIGITS; at++) {
      const code = text.charCodeAt(at);
      if (code >= 48 && code <= 57) digits = digits * 10 + (code - 48);
      else if (code === 46 && point < 0) point = at;
      else break;
    }
    const count = at - start - Number(point >= 0);
    const end = text[at];
    if (count === 0 || count > EXACT_DIGITS || (end !== ' ' && end !== ',' && end !== ')')) return false;
    const size = point < 0 ? digits : digits / POWERS_OF_TEN[at - point - 1];
    path.push(start > this.#at ? 0 - size : size);
    this.#at = at;
    return true;
  }

  #position(path: number[]): Path {
    let size = 0;
    while (size < 4 && this.#number(path)) size++;
    const axes = AXES_BY_SIZE[size];
    if (!axes) throw this.#expected('a number');
    if (size !== this.#axes?.length) this.#settle(axes);
    return path;
  }
}

/** The form that streams mostly have, read with one match. */
function plainPoint(text: string): Geometry | undefined {
  const start = text[0] === '<' ? text.indexOf('> ') + 2 : 0;
  const found = PLAIN_POINT.exec(start === 0 ? text : text.slice(start));
  if (!found) return undefined;
  const reference = start === 0 ? UNSTATED : referenceNamed(text.slice(1, start - 2));
  const x = Number(found[1]) + 0;
  const y = Number(found[2]) + 0;
  if (!Number.isFinite(x + y)) return undefined;
  return new Geometry(reference.isLatitudeFirst ? point(y, x) : point(x, y), reference);
}

export function readWkt(text: string): Geometry {
  return plainPoint(text) ?? new WktReader(text).read();
}
