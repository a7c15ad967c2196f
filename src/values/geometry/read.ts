// Reads a geometry in whichever form its text has.

import { readGeoJson } from './geojson.js';
import type { Geometry } from './geometry.js';
import { readWkb } from './read-wkb.js';
import { readWkt } from './read-wkt.js';
import { referenceNamed, referenceOfSrid, UNSTATED } from './reference.js';
import { GeometryError } from './shape.js';
import { canonicalText } from './write-wkt.js';

const WKB = /^(?:SRID=(\d+);|<([^>]*)> )?(?:\\x)?(0[01][\da-f]{8}.*)$/is;

/** Throws a `GeometryError` that says what is wrong. */
export function readGeometry(text: string): Geometry {
  if (text[0] === 'P') return readWkt(text);
  const trimmed = text.trim();
  if (trimmed[0] === '{') return readGeoJson(trimmed);
  const found = WKB.exec(trimmed);
  if (!found) return readWkt(text);
  const [, srid, iri, hex] = found;
  const geometry = readWkb(hex);
  // The binary form has x first, whichever system is named before it.
  return srid || iri ? geometry.withReference(iri ? referenceNamed(iri) : referenceOfSrid(Number(srid))) : geometry;
}

function tryReading(text: string): Geometry | GeometryError {
  try {
    return readGeometry(text);
  } catch (error) {
    if (error instanceof GeometryError) return error;
    throw error;
  }
}

/** The value for a text. */
export function parseGeometry(text: string): string | undefined {
  const read = tryReading(text);
  return read instanceof GeometryError ? undefined : canonicalText(read, text);
}

/** A value in a column's own system, unless it names another. */
export function inReference(value: string, iri: string): string {
  const wanted = referenceNamed(iri);
  const geometry = readWkt(value);
  const { reference } = geometry;
  return reference === UNSTATED || reference.system === wanted.system
    ? canonicalText(geometry.withReference(wanted))
    : value;
}

/** Why the text is no geometry. Undefined if it is one. */
export function geometryProblem(text: string): string | undefined {
  const read = tryReading(text);
  return read instanceof GeometryError ? read.message : undefined;
}
