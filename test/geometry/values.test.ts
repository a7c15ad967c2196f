// Reading and writing geometries, and the algorithms of our own against naive ones.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { geometryOf } from '../../src/values/geometry/cache.js';
import { clusters } from '../../src/values/geometry/cluster.js';
import { distanceOnSphere, ELLIPSOID } from '../../src/values/geometry/ellipsoid.js';
import { writeGeoJson } from '../../src/values/geometry/geojson.js';
import { Geometry } from '../../src/values/geometry/geometry.js';
import { coordinate, jsts, toJsts } from '../../src/values/geometry/jsts.js';
import { isArea, locate } from '../../src/values/geometry/locate.js';
import { unionOf } from '../../src/values/geometry/overlay.js';
import { PLANE } from '../../src/values/geometry/plane.js';
import { geometryProblem, parseGeometry, readGeometry } from '../../src/values/geometry/read.js';
import { boxesMeet } from '../../src/values/geometry/shape.js';
import { canonicalText, withPlaces } from '../../src/values/geometry/write-wkt.js';
import { anyGeometry, moved, plainGeometry, sample, SEED } from './arbitraries.js';

const CRS84 = '<http://www.opengis.net/def/crs/OGC/1.3/CRS84>';
const EPSG = (code) => `<http://www.opengis.net/def/crs/EPSG/0/${code}>`;

describe('a geometry', () => {
  test.each([
    [' point ( +1.50\t-0.0 ) ', 'POINT(1.5 0)'],
    ['POINT(1e3 .5)', 'POINT(1000 0.5)'],
    ['POINT(1 2 3)', 'POINT Z (1 2 3)'],
    ['POINTM(1 2 3)', 'POINT M (1 2 3)'],
    ['LineString ZM(1 2 3 4,5 6 7 8)', 'LINESTRING ZM (1 2 3 4,5 6 7 8)'],
    ['MULTIPOINT(1 2, (3 4), EMPTY)', 'MULTIPOINT((1 2),(3 4),EMPTY)'],
    ['geometrycollection(point empty, POINT(1 2))', 'GEOMETRYCOLLECTION(POINT EMPTY,POINT(1 2))'],
    ['SRID=0;POINT(1 2)', 'POINT(1 2)'],
    ['srid=4326; POINT(1 2)', `${CRS84} POINT(1 2)`],
    ['SRID=4258;POINT(1 2)', `${EPSG(4258)} POINT(2 1)`],
    ['<urn:ogc:def:crs:EPSG::4326>POINT(1 2)', `${EPSG(4326)} POINT(1 2)`],
    ['<http://example.org/floor> POINT(1 2)', '<http://example.org/floor> POINT(1 2)'],
    ['{"type":"Point","coordinates":[1,2]}', `${CRS84} POINT(1 2)`],
    [
      '{"type":"Feature","geometry":{"type":"LineString","coordinates":[[1,2],[3,4,5]]}}',
      `${CRS84} LINESTRING Z (1 2 0,3 4 5)`,
    ],
    [
      '{"type":"Point","crs":{"type":"name","properties":{"name":"EPSG:4326"}},"coordinates":[1,2]}',
      `${CRS84} POINT(1 2)`,
    ],
    ['0101000020346C0000000000000000F03F0000000000000040', `${EPSG(27700)} POINT(1 2)`],
    ['\\x00000003e93ff000000000000040000000000000004008000000000000', 'POINT Z (1 2 3)'],
  ])('%s is %s', (text, canonical) => {
    expect([parseGeometry(text), parseGeometry(canonical)]).toEqual([canonical, canonical]);
  });

  test.each([
    ['', 'expected a type such as POINT, but the text ends'],
    ['POINT(1 2) junk', 'expected the end, but found "junk" at character 12'],
    ['POINT(1 2))', 'expected the end, but found ")" at character 11'],
    ['POINT(1, 2)', 'expected a number, but found "," at character 8'],
    ['POINT(1 2', 'expected "," or ")", but the text ends'],
    ['POINT(1-2)', 'expected a number, but found "1-2" at character 7'],
    ['POINT(NaN 2)', 'expected a number, but found "NaN" at character 7'],
    ['POINT(1e999 2)', 'a coordinate is not a finite number'],
    ['POINT(1 2, 3 4)', 'a point has one position, not 2'],
    ['POINT Z (1 2)', 'it mixes XYZ and XY positions'],
    ['POINTS(1 2)', 'expected a type such as POINT, but found "POINTS" at character 1'],
    ['LINESTRING(1 2)', 'a line needs at least 2 positions'],
    ['POLYGON(0 0,1 0,1 1,0 0)', 'expected "(", but found "0" at character 9'],
    ['POLYGON((0 0,1 0,1 1,0 1))', "a polygon's ring must end where it starts"],
    ['POLYGON((0 0,1 0,0 0))', "a polygon's ring needs at least 4 positions"],
    ['CIRCULARSTRING(0 0,1 1,2 0)', 'the type CIRCULARSTRING is not supported'],
    ['<4326> POINT(1 2)', 'a reference system is named by an IRI'],
    ['GEOMETRYCOLLECTION('.repeat(5000), 'its collections are nested too deeply'],
    ['{"type":"Point"', 'it is not valid JSON'],
    ['{"type":"Point","coordinates":["1","2"]}', 'a position is an array of two or three numbers'],
    ['{"type":"FeatureCollection","features":[]}', '"FeatureCollection" is not a type of GeoJSON geometry'],
    ['0102000000FFFFFFFF', 'its binary form is cut short'],
  ])('%.40s is refused: %s', (text, problem) => expect(geometryProblem(text)).toBe(problem));

  test('is read back from its text and its GeoJSON, whatever its numbers', () => {
    const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
    const property = fc.property(anyGeometry, fc.array(finite, { minLength: 11, maxLength: 11 }), (wkt, numbers) => {
      const value = parseGeometry(`SRID=4326;${moved(wkt, (x, y) => [numbers[x], numbers[y]])}`);
      expect(parseGeometry(value)).toBe(value);
      expect(parseGeometry(writeGeoJson(readGeometry(value), withPlaces(400)))).toBe(value);
    });
    fc.assert(property, { seed: SEED, numRuns: 300 });
  });

  test('has the numbers that its numerals spell, and one text however they are spelt', () => {
    const numeral = fc.stringMatching(/^-?(0|[1-9]\d{0,3}|\d{1,17})(\.0{0,7}\d{0,9}0{0,2})?$|^\.5$|^1e2$/);
    const spacing = fc.constantFrom(',', ', ', ' ,');
    const start = fc.constantFrom('LINESTRING(', 'LINESTRING (', 'SRID=4326;LINESTRING(', 'SRID=4269;LINESTRING(');
    for (const [head, comma, x, y] of sample(fc.tuple(start, spacing, numeral, numeral), 3000)) {
      const text = `${head}${x} 1${comma}20 ${y})`;
      const read = readGeometry(text);
      expect([read.shape.paths, parseGeometry(text)], text).toEqual([[[+x + 0, 1, 20, +y + 0]], canonicalText(read)]);
    }
  });

  test('with any character changed is read or refused, and breaks nothing', () => {
    const forms = (wkt) => [
      wkt,
      writeGeoJson(readGeometry(wkt), String),
      '010400000001000000010100000000000000000000400000000000000040',
    ];
    const mark = fc.constantFrom(...'(),0 7.-eZ[]{}":', '');
    const property = fc.property(anyGeometry, fc.nat(), mark, (wkt, at, put) => {
      for (const text of forms(wkt)) {
        const value = parseGeometry(text.slice(0, at % text.length) + put + text.slice((at % text.length) + 1));
        if (value !== undefined) expect(parseGeometry(value)).toBe(value);
      }
    });
    fc.assert(property, { seed: SEED, numRuns: 500 });
  });

  test('that is in use is parsed once, and one that is not is let go', () => {
    const line = (n) => `LINESTRING(0 0,${n} 1)`;
    const [used, unused] = [-1, -2].map((n) => geometryOf('geometry', line(n)));
    for (let n = 0; n < 30_000; n++) geometryOf('geometry', line(n % 1000 === 0 ? -1 : n));
    expect(geometryOf('geometry', line(-1))).toBe(used);
    expect(geometryOf('geometry', line(-2))).not.toBe(unused);
  });
});

test('a point is located as jsts locates it, in small polygons and in large', () => {
  const star = Array.from({ length: 201 }, (_, i) => [(i % 200) * (Math.PI / 100), 0.3 + (i % 2) * 0.3]);
  const large = `POLYGON((${star.map(([turn, reach]) => `${0.3 + reach * Math.cos(turn)} ${0.3 + reach * Math.sin(turn)}`)}))`;
  // Tenths put points on edges, or a rounding away from them.
  const areas = [large, ...sample(plainGeometry, 200).map((wkt) => moved(wkt, (x, y) => [x / 10, y / 10]))];
  const grid = Array.from({ length: 225 }, (_, i) => [(i % 15) / 20, Math.floor(i / 15) / 20]);
  for (const area of areas.map(readGeometry).filter(isArea)) {
    const naive = grid.map(([x, y]) =>
      jsts().algorithm.locate.SimplePointInAreaLocator.locate(coordinate(x, y), toJsts(area)),
    );
    expect(grid.map(([x, y]) => locate(area, x, y))).toEqual(naive);
  }
});

test('lines that all but coincide have a union, which keeps to them', () => {
  const position = fc.tuple(fc.nat(6), fc.nat(6)).map(([x, y]) => `${-2.98 + x / 1000} ${53.4 + y / 1000}`);
  const line = fc.uniqueArray(position, { minLength: 4, maxLength: 4 }).map((positions) => `(${positions})`);
  for (const lines of sample(fc.array(line, { minLength: 6, maxLength: 6 }), 80)) {
    const given = readGeometry(`MULTILINESTRING(${lines})`);
    const united = new Geometry(unionOf([given.shape]), given.reference);
    const stray = (from, to) =>
      Math.max(...from.atoms.map(({ paths: [[x, y]] }) => PLANE.distance(readGeometry(`POINT(${x} ${y})`), to)));
    expect(Math.max(stray(given, united), stray(united, given))).toBeLessThan(1e-7);
  }
});

const wrapped = (lon) => (lon > 180 ? lon - 360 : lon);
const REGIONS = [
  ['the plane', PLANE, (x, y) => [x, y], 1],
  ['the antimeridian', ELLIPSOID, (x, y) => [wrapped(165 + x), y - 60], 60_000],
  ['a pole', ELLIPSOID, (x, y) => [x * 10 - 175, 81 + y / 4], 50_000],
] as const;

describe.each(REGIONS)('around %s', (_, space, place, step) => {
  const offset = fc.integer({ min: 0, max: 25 });
  const geometries = sample(fc.tuple(anyGeometry, offset, offset), 50).map(([wkt, dx, dy]) =>
    readGeometry(moved(wkt, (x, y) => place(x + dx, y + dy))),
  );
  const distances = geometries.map((a) => geometries.map((b) => space.distance(a, b) ?? NaN));

  test('the boxes around a geometry meet the box of all that is within the distance', () => {
    const missed = geometries.flatMap((a, i) =>
      geometries.filter((b, j) => {
        const reach = space === PLANE ? distances[i][j] : Math.min(distances[i][j], distanceOnSphere(a, b));
        return reach >= 0 && !space.around(a, reach).some((box) => boxesMeet(box, space.box(b)));
      }),
    );
    expect(missed).toEqual([]);
  });

  test.each([0, 1.1, 3.1])('clusters are those of all pairs, at %d', (steps) => {
    const reach = steps * step;
    const labels = geometries.map((_, i) => i);
    distances.forEach((row, i) =>
      row.forEach((distance, j) => {
        const [low, high] = [labels[i], labels[j]].sort((a, b) => a - b);
        if (distance <= reach) labels.forEach((label, k) => (labels[k] = label === high ? low : label));
      }),
    );
    const naive = [...new Set(labels)].map((label) => [...labels.keys()].filter((i) => labels[i] === label));
    const found = clusters(geometries, space, reach, (a, b) => space.isWithin(a, b, reach));
    expect(found.map((members) => members.map((member) => geometries.indexOf(member)))).toEqual(naive);
  });
});

test.each([1.5, 1000])('clustering within %d tests each point a few times, not against all others', (reach) => {
  const points = Array.from({ length: 4900 }, (_, i) => readGeometry(`POINT(${i % 70} ${Math.floor(i / 70)})`));
  let tests = 0;
  expect(clusters(points, PLANE, reach, (a, b) => ++tests > 0 && PLANE.isWithin(a, b, reach))).toHaveLength(1);
  expect(tests).toBeLessThan(4 * points.length);
});
