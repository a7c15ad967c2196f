// Units of measure in GeoSPARQL, by OGC's and QUDT's IRIs, and where a reference system has its metres.

import { spellTerm } from '../spell.js';
import type { Term } from '../term.js';
import { textOf } from '../term.js';
import { ELLIPSOID } from './ellipsoid.js';
import { PLANE } from './plane.js';
import { isInMetres } from './projected.js';
import type { Reference } from './reference.js';
import { orCrs84 } from './reference.js';
import { GeometryError } from './shape.js';
import type { Space } from './space.js';

export interface Unit {
  readonly kind: 'length' | 'area' | 'angle';
  /** In metres, square metres or degrees. */
  readonly size: number;
}

const OGC = 'http://www.opengis.net/def/uom/OGC/1.0/';
const QUDT = 'http://qudt.org/vocab/unit/';
const FOOT = 0.3048;
const MILE = 1609.344;

function unit(kind: Unit['kind'], size: number, qudt: string, ogc: string): [string, Unit][] {
  return [QUDT + qudt, ...ogc.split(' ').map((name) => OGC + name)].map((iri) => [iri, { kind, size }]);
}

const UNITS = new Map([
  ...unit('length', 1, 'M', 'metre meter'),
  ...unit('length', 1000, 'KiloM', 'kilometre kilometer'),
  ...unit('length', 0.01, 'CentiM', 'centimetre centimeter'),
  ...unit('length', 0.001, 'MilliM', 'millimetre millimeter'),
  ...unit('length', FOOT, 'FT', 'foot'),
  ...unit('length', 0.9144, 'YD', 'yard'),
  ...unit('length', MILE, 'MI', 'mile statuteMile'),
  ...unit('length', 1852, 'MI_N', 'nauticalMile'),
  ...unit('area', 1, 'M2', 'squareMetre square_metre'),
  ...unit('area', 1e6, 'KiloM2', 'squareKilometre square_kilometre'),
  ...unit('area', 1e4, 'HA', 'hectare'),
  ...unit('area', 4046.8564224, 'AC', 'acre'),
  ...unit('area', FOOT * FOOT, 'FT2', 'squareFoot'),
  ...unit('area', MILE * MILE, 'MI2', 'squareMile'),
  ...unit('angle', 1, 'DEG', 'degree'),
  ...unit('angle', 180 / Math.PI, 'RAD', 'radian'),
]);

export const METRE: Unit = { kind: 'length', size: 1 };

/** An IRI, or a literal that spells one. For an area, a unit of length stands for its square. */
export function unitOf(term: Term, measure: 'length' | 'area'): Unit {
  const found = UNITS.get(textOf(term).replace(/^https:/, 'http:'));
  if (measure === 'length' ? found && found.kind !== 'area' : found?.kind === 'area') return found as Unit;
  if (found?.kind === 'length') return { kind: 'area', size: found.size ** 2 };
  const example = measure === 'length' ? `<${OGC}metre> or <${QUDT}KiloM>` : `<${QUDT}M2> or <${QUDT}HA>`;
  throw new GeometryError(`${spellTerm(term)} is not a known unit of ${measure}, such as ${example}`);
}

/** Undefined if its metres are not known. */
export function metricSpace(reference: Reference): Space | undefined {
  return orCrs84(reference).isLonLat ? ELLIPSOID : isInMetres(reference.srid) ? PLANE : undefined;
}

/** Where measures come in metres, or for an angle in degrees. */
export function spaceFor(reference: Reference, { kind }: Unit): Space {
  const space = kind !== 'angle' ? metricSpace(reference) : orCrs84(reference).isLonLat ? PLANE : undefined;
  if (space) return space;
  const problem = kind === 'angle' ? 'longitude and latitude' : 'metres, or longitude and latitude on WGS 84';
  throw new GeometryError(`the coordinates of ${reference.system} are not known to be ${problem}`);
}
