// Seeded geometries, as WKT.

import fc from 'fast-check';

export const SEED = Number(process.env.GEOMETRY_SEED ?? 1);

// On a small grid, so that geometries often touch, share edges and coincide.
const ordinate = fc.integer({ min: 0, max: 6 });
const position = fc.tuple(ordinate, ordinate);
const path = (positions) => `(${positions.map((each) => each.join(' ')).join()})`;
const ring = (positions) => path([...positions, positions[0]]);
const box = (x, y, width, height) => ring([[x, y], [x + width, y], [x + width, y + height], [x, y + height]]); // prettier-ignore
const side = fc.integer({ min: 1, max: 4 });

const point = position.map((each) => path([each]));
const line = fc.uniqueArray(position, { minLength: 2, maxLength: 4, selector: String }).map(path);
const triangle = fc
  .tuple(position, position, position)
  .filter(([a, b, c]) => (b[0] - a[0]) * (c[1] - a[1]) !== (b[1] - a[1]) * (c[0] - a[0]));
const polygon = fc.oneof(
  triangle.map((corners) => `(${ring(corners)})`),
  fc.tuple(position, side, side).map(([[x, y], width, height]) => `(${box(x, y, width, height)})`),
  fc.tuple(side, side).map(([x, y]) => `(${box(x - 1, y - 1, 5, 4)},${box(x, y, 2, 2)})`),
);
const some = (member) => fc.array(member, { minLength: 1, maxLength: 3 }).map((all) => `(${all.join()})`);
const tagged = (type, body) => body.map((text) => type + text);
const atom = fc.oneof(tagged('POINT', point), tagged('LINESTRING', line), tagged('POLYGON', polygon));

/** Valid, and as WKT. */
export const plainGeometry = fc.oneof(
  { weight: 6, arbitrary: atom },
  tagged('MULTIPOINT', some(point)),
  tagged('MULTILINESTRING', some(line)),
  fc.tuple(side, side).map(([x, y]) => `MULTIPOLYGON((${box(0, 0, x, y)}),(${box(x, y, 2, 3)}))`),
);
export const anyGeometry = fc.oneof(
  { weight: 9, arbitrary: plainGeometry },
  { weight: 2, arbitrary: tagged('GEOMETRYCOLLECTION', some(atom)) },
  fc.constantFrom('POINT EMPTY', 'LINESTRING EMPTY', 'POLYGON EMPTY', 'MULTIPOLYGON EMPTY', 'GEOMETRYCOLLECTION EMPTY'),
);

export function sample<T>(arbitrary: fc.Arbitrary<T>, count: number): T[] {
  return fc.sample(fc.noBias(arbitrary), { numRuns: count, seed: SEED });
}

export function moved(wkt: string, move: (x: number, y: number) => number[]): string {
  return wkt.replace(/(-?[\d.]+) (-?[\d.]+)/g, (_, x, y) => move(Number(x), Number(y)).join(' '));
}
