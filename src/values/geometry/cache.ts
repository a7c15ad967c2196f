// Between values and parsed geometries. A bounded cache keeps those that are in use, so a static one is parsed once.

import { shortened } from '../phrases.js';
import { spellTerm } from '../spell.js';
import type { Term } from '../term.js';
import { datatypeHead, headOf, textOf } from '../term.js';
import { noteFault } from '../value-faults.js';
import type { ValueType } from '../value.js';
import { GEO } from '../vocabulary.js';
import { readGeoJson } from './geojson.js';
import { Geometry } from './geometry.js';
import { readGeometry } from './read.js';
import { UNSTATED } from './reference.js';
import { GeometryError, simple } from './shape.js';
import { canonicalText } from './write-wkt.js';

export const WKT_HEAD = datatypeHead(`${GEO}wktLiteral`);
export const GEOJSON_HEAD = datatypeHead(`${GEO}geoJSONLiteral`);

/** In characters, for each of two generations. */
const GENERATION_SIZE = 1 << 20;
const ENTRY_SIZE = 64;
const LONGEST_POINT = 160;
const LONGEST_SHOWN = 60;

const EMPTY = new Geometry(simple('GeometryCollection'), UNSTATED);

/** By a value's text or by a term, whose head no value starts with. */
let young = new Map<string, Geometry>();
let old = new Map<string, Geometry>();
let youngSize = 0;

/** The last two that were used. They spare a constant, and the result of an inner call, even the look in the cache. */
let lastKey: string | undefined;
let last = EMPTY;
let earlierKey: string | undefined;
let earlier = EMPTY;

function use(key: string, geometry: Geometry): Geometry {
  earlierKey = lastKey;
  earlier = last;
  lastKey = key;
  last = geometry;
  return geometry;
}

function keep(key: string, geometry: Geometry): void {
  // However large one is, it counts for no more than lets a few such stay together.
  youngSize += Math.min(key.length + ENTRY_SIZE, GENERATION_SIZE / 8);
  young.set(key, geometry);
  if (youngSize <= GENERATION_SIZE) return;
  [old, young, youngSize] = [young, new Map<string, Geometry>(), 0];
}

/** Says in any fault which text it was. */
export function readQuoting(text: string, read: (text: string) => Geometry): Geometry {
  try {
    return read(text);
  } catch (error) {
    if (!(error instanceof GeometryError)) throw error;
    const form = read === readGeoJson || text.trimStart()[0] === '{' ? 'GeoJSON' : 'WKT';
    throw new GeometryError(`invalid ${form} ${JSON.stringify(shortened(text, LONGEST_SHOWN))}: ${error.message}`);
  }
}

function readTerm(term: Term): Geometry {
  const isWkt = term.startsWith(WKT_HEAD);
  if (!isWkt && headOf(term) !== GEOJSON_HEAD) {
    const spelt = shortened(spellTerm(term), LONGEST_SHOWN);
    throw new GeometryError(`${spelt} is no geometry: it is not a geo:wktLiteral or a geo:geoJSONLiteral`);
  }
  const text = textOf(term);
  // GeoSPARQL reads an empty literal as an empty geometry.
  return text === '' ? EMPTY : readQuoting(text, isWkt ? readGeometry : readGeoJson);
}

/** Of a `geometry` or a `term`. Throws a `GeometryError` if it is none. */
export function requireGeometry(type: ValueType, value: string): Geometry {
  if (value === lastKey) return last;
  if (value === earlierKey) return use(value, earlier);
  // A point is read sooner than it is looked up, and a stream's points would push out all else.
  const isPoint = value.length <= LONGEST_POINT && value.includes('POINT(');
  const known = isPoint ? undefined : young.get(value);
  if (known) return use(value, known);
  const geometry =
    (isPoint ? undefined : old.get(value)) ??
    (type === 'term' ? readTerm(value as Term) : readQuoting(value, readGeometry));
  if (!isPoint && geometry.shape.type !== 'Point') keep(value, geometry);
  return use(value, geometry);
}

/** Closes a `catch`: a `GeometryError` is noted, and any other goes on. */
export function noted(error: unknown): null {
  if (!(error instanceof GeometryError)) throw error;
  noteFault(error.message);
  return null;
}

/** As `requireGeometry`, but notes the fault and gives undefined. */
export function geometryOf(type: ValueType, value: string): Geometry | undefined {
  try {
    return requireGeometry(type, value);
  } catch (error) {
    return noted(error) ?? undefined;
  }
}

/** For a function's result, whose coordinates may have overflowed or come of NaN. */
export function finite(geometry: Geometry): Geometry {
  const { box } = geometry;
  if (box && !(Math.max(-box.minX, -box.minY, box.maxX, box.maxY) < Infinity)) {
    throw new GeometryError('a coordinate is not a finite number');
  }
  return geometry;
}

export function valueOf(geometry: Geometry): string {
  const text = canonicalText(finite(geometry));
  use(text, geometry);
  return text;
}
