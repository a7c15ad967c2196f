// Writes well-known text, spaced as PostGIS does.

import type { Geometry } from './geometry.js';
import type { Axes, Path, Shape } from './shape.js';
import { mapPositions } from './shape.js';

export type Spell = (ordinate: number) => string;

export function swapAxes(shape: Shape, axes: Axes): Shape {
  return mapPositions(shape, axes.length, ([x, y, ...others]) => [y, x, ...others]);
}

/** `digits` times ten to the `exponent`, with at most this many places. A half goes to the even side. */
function plain(digits: string, exponent: number, places: number): string {
  if (exponent >= 0) return digits + '0'.repeat(exponent);
  const kept = Math.min(-exponent, places);
  const divisor = 10n ** BigInt(-exponent - kept);
  const [whole, rest] = [BigInt(digits) / divisor, BigInt(digits) % divisor];
  const isUp = 2n * rest > divisor || (2n * rest === divisor && whole % 2n === 1n);
  const text = String(isUp ? whole + 1n : whole).padStart(kept + 1, '0');
  return `${text.slice(0, text.length - kept)}.${text.slice(text.length - kept)}`.replace(/\.?0*$/, '');
}

/** The shortest digits that give the number back, rounded to at most this many after the point, as in PostGIS. */
export function withPlaces(wanted: number): Spell {
  const places = Math.max(wanted, 0);
  return (ordinate) => {
    const shortest = String(ordinate);
    const size = Math.abs(ordinate);
    const isPlain = size === 0 || (size > 1e-8 && size < 1e15);
    const given = Number.isInteger(ordinate) ? 0 : shortest.length - shortest.indexOf('.') - 1;
    if (isPlain && given <= places && !shortest.includes('e')) return shortest;
    const [mantissa, power] = size.toExponential().split('e');
    const digits = mantissa.replace('.', '');
    const text = plain(digits, (isPlain ? Number(power) : 0) - digits.length + 1, places);
    return (ordinate < 0 && text !== '0' ? '-' : '') + text + (isPlain ? '' : `e${power}`);
  };
}

function pathText(path: Path, size: number, spell: Spell): string {
  let text = spell(path[0]);
  for (let at = 1; at < path.length; at++) text += (at % size === 0 ? ',' : ' ') + spell(path[at]);
  return `(${text})`;
}

/** The extended form tags only what the number of ordinates does not tell, and has no brackets in a MULTIPOINT. */
function shapeText(root: Shape, axes: Axes, spell: Spell, isExtended = false): string {
  const size = axes.length;
  const tag = isExtended ? (axes === 'XYM' ? 'M' : '') : axes === 'XY' ? '' : ` ${axes.slice(2)} `;
  const body = ({ type, paths, parts }: Shape): string => {
    if (parts.length > 0 && isExtended && type === 'MultiPoint') {
      return `(${parts.map(body).join(',').replace(/[()]/g, '')})`;
    }
    if (parts.length > 0) return `(${parts.map(type === 'GeometryCollection' ? tagged : body).join(',')})`;
    if (paths.length === 0) return 'EMPTY';
    const text = paths.map((path) => pathText(path, size, spell)).join(',');
    return type === 'Polygon' ? `(${text})` : text;
  };
  const tagged = (shape: Shape): string => {
    const text = body(shape);
    return shape.type.toUpperCase() + (text === 'EMPTY' ? `${tag.trimEnd()} ` : tag) + text;
  };
  return tagged(root);
}

/** With no reference system, and x first. */
export function writeWkt({ full, axes }: Geometry, spell: Spell): string {
  return shapeText(full, axes, spell);
}

export function writeEwkt({ full, axes, reference: { srid } }: Geometry, spell: Spell): string {
  return (srid === 0 ? '' : `SRID=${srid};`) + shapeText(full, axes, spell, true);
}

/** As `String` spells its number: it has at most 15 digits, none to spare, and needs no exponent. */
const SHORTEST = String.raw`(?:0|-?(?![\d.]{16})(?:[1-9]\d*(?:\.\d*[1-9])?|0\.(?!0{6})\d*[1-9]))`;
const TIDY = new RegExp(String.raw`^(?:MULTI)?(?:POLYGON|LINESTRING)(?:[(),]+${SHORTEST} ${SHORTEST})+\)+$`);
const UNTIDY = /(?<=[A-Z,]) |\.0+(?=[ ,)])|(?<=\.\d{0,14}[1-9])0+(?=[ ,)])/g;
const LONGEST_TIDIED = 100_000;

/** Valid WKT as it would be written, if that takes only the removal of spaces and zeros. Spelling numbers is slow. */
function tidied(source: string): string | undefined {
  if (source.length > LONGEST_TIDIED) return undefined;
  const text = source.startsWith('SRID=') ? source.slice(source.indexOf(';') + 1) : source;
  if (TIDY.test(text)) return text;
  const shorter = text.replace(UNTIDY, '');
  return TIDY.test(shorter) ? shorter : undefined;
}

/** The one text of a geometry, which is also its lexical form as a geo:wktLiteral. It may have been read from `source`. */
export function canonicalText({ full, axes, reference }: Geometry, source?: string): string {
  const shape = reference.isLatitudeFirst ? swapAxes(full, axes) : full;
  const [position] = shape.type === 'Point' && axes === 'XY' ? shape.paths : [];
  const text = position
    ? `POINT(${position[0]} ${position[1]})`
    : ((source && !reference.isLatitudeFirst ? tidied(source) : undefined) ?? shapeText(shape, axes, String));
  return reference.iri === '' ? text : `<${reference.iri}> ${text}`;
}
