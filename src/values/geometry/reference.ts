// Reference systems. SQL knows one by its SRID, and GeoSPARQL by its IRI.

import { OntideError } from '../errors.js';
import { GeometryError } from './shape.js';

export interface Reference {
  /** What the canonical text starts with. Empty for a geometry that names no system. */
  readonly iri: string;
  /** 0 if it has none. */
  readonly srid: number;
  /** The same for systems that differ only in how they are written. It is also what messages call it. */
  readonly system: string;
  /** Degrees on WGS 84's ellipsoid, or on GRS 80, which is the same to 0.1 mm. In memory, x is the longitude. */
  readonly isLonLat: boolean;
  /** In a literal's text. */
  readonly isLatitudeFirst: boolean;
  /** SQL measures it in metres on the ellipsoid. */
  readonly isGeography: boolean;
}

const EPSG = 'http://www.opengis.net/def/crs/EPSG/0/';
const EPSG_NAME =
  /^(?:https?:\/\/www\.opengis\.net\/def\/crs\/EPSG\/[\d.]+\/|urn:ogc:def:crs:EPSG:[\d.]*:|EPSG:)(\d+)$/i;
const CRS84_NAME = /^(?:https?:\/\/www\.opengis\.net\/def\/crs\/OGC\/[\d.]+\/|urn:ogc:def:crs:OGC:[\d.]*:)CRS84$/i;
const WGS84 = 4326;
export const LARGEST_SRID = 999_999;
const MOST_KNOWN = 4096;

/** WGS 84, and the national frames on GRS 80 that are in wide use. */
const LON_LAT = new Set([WGS84, 4152, 4167, 4171, 4258, 4269, 4283, 4490, 4612, 4617, 4619, 4674, 6318, 6668, 7844]);

function reference(iri: string, srid: number, isGeography = false): Reference {
  const isLonLat = LON_LAT.has(srid);
  const system = srid > 0 ? `EPSG:${srid}` : iri === '' ? 'no SRID' : `<${iri}>`;
  return { iri, srid, system, isLonLat, isLatitudeFirst: isLonLat && iri.startsWith(EPSG), isGeography };
}

/** SQL's SRID 0. GeoSPARQL reads it as CRS84. */
export const UNSTATED = reference('', 0);

/** SQL's SRID 4326, which has the longitude first. */
export const CRS84 = reference('http://www.opengis.net/def/crs/OGC/1.3/CRS84', WGS84);

/** CRS84 under its other IRI, which has no version. So a geography stays one in views, tables and the store. */
export const GEOGRAPHY = reference('http://www.opengis.net/def/crs/OGC/0/CRS84', WGS84, true);

/** Names may come from rows, so it is emptied when full. */
const known = new Map<string, Reference>();

function checkedSrid(srid: number): number {
  if (srid > LARGEST_SRID) throw new GeometryError(`an SRID is at most ${LARGEST_SRID}`);
  return srid;
}

function readReference(name: string): Reference {
  if (CRS84_NAME.test(name)) return name === GEOGRAPHY.iri ? GEOGRAPHY : CRS84;
  const srid = checkedSrid(Number(EPSG_NAME.exec(name)?.[1] ?? 0));
  if (srid > 0) return name === EPSG + srid ? reference(name, srid) : referenceNamed(EPSG + srid);
  if (!/^[a-z][a-z\d+.-]*:[^\s<>"]+$/i.test(name)) throw new GeometryError('a reference system is named by an IRI');
  return reference(name, 0);
}

export function referenceNamed(name: string): Reference {
  let found = known.get(name);
  if (!found) {
    if (known.size >= MOST_KNOWN) known.clear();
    known.set(name, (found = readReference(name)));
  }
  return found;
}

export function referenceOfSrid(srid: number): Reference {
  return srid <= 0 ? UNSTATED : srid === WGS84 ? CRS84 : referenceNamed(EPSG + checkedSrid(srid));
}

/** No answer over such geometries has a meaning, so this ends the query. */
export class MixedReferences extends OntideError {
  constructor(a: Reference, b: Reference, advice: string) {
    const message = `mixed reference systems: one geometry has ${a.system}, and another has ${b.system}`;
    super('invalid', message, undefined, `Ontide does not transform coordinates. ${advice}`);
  }
}

/** That of a result of both, in SQL. As in PostGIS, a geometry that meets a geography becomes one. */
export function sharedInSql(a: Reference, b: Reference): Reference {
  if (a === b) return a;
  if (a.isGeography || b.isGeography) {
    const other = a.isGeography ? b : a;
    if (other === UNSTATED || other.srid === WGS84) return GEOGRAPHY;
  } else if (a.system === b.system) return a;
  throw new MixedReferences(a, b, 'If they are in one system already, say so with ST_SetSRID(geometry, srid).');
}

export function orCrs84(given: Reference): Reference {
  return given === UNSTATED ? CRS84 : given;
}

/** That of a result of both, in GeoSPARQL. */
export function sharedInSparql(a: Reference, b: Reference): Reference {
  if (a === b || orCrs84(a).system === orCrs84(b).system) return a;
  throw new MixedReferences(orCrs84(a), orCrs84(b), 'A literal that names no system is in CRS84, which is EPSG:4326.');
}
