// Points against static polygons: the steady rate, and what ten times as many polygons cost.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { difference } from '../compare.js';
import { printRow, whole } from '../report.js';
import { clockName, sizesOf, steadyRates } from '../steady.js';
import { runOntide, writeProject } from '../workload.js';
import { DISTRICT, expectedCounts, makeZones, STEP, writeFixes, zonesCsv } from './zones.js';

const DEFAULT_ROWS = 5_000_000;
const POLYGONS = [10_000, 100_000];
const LEAST_RATE = 200_000;
const MOST_COST_RATIO = 2;

const SETTINGS = {
  streams: {
    readings: {
      from: 'readings.csv',
      columns: { ts: 'integer', vehicle: 'integer', lon: 'double', lat: 'double' },
      time: { column: 'ts', unit: 's' },
      key: ['vehicle', 'ts'],
    },
  },
  tables: {
    zones: { from: 'zones.csv', columns: { id: 'integer', district: 'integer', area: 'geometry' }, key: ['id'] },
  },
  mappings: ['mapping.ttl'],
  queries: ['cql.sql', 'rspql.rq'],
};

const PREFIXES = `PREFIX : <http://example.org/>
PREFIX geo: <http://www.opengis.net/ont/geosparql#>
PREFIX geof: <http://www.opengis.net/def/function/geosparql/>
PREFIX rr: <http://www.w3.org/ns/r2rml#>`;

const FILES = {
  'mapping.ttl': `${PREFIXES}
    :fixes rr:logicalTable [ rr:tableName "readings" ] ;
      rr:subjectMap [ rr:template "http://example.org/fix/{vehicle}/{ts}" ] ;
      rr:predicateObjectMap [ rr:predicate :at ;
        rr:objectMap [ rr:template "POINT({lon} {lat})" ; rr:datatype geo:wktLiteral ] ] .
    :zones rr:logicalTable [ rr:tableName "zones" ] ;
      rr:subjectMap [ rr:template "http://example.org/zone/{id}" ] ;
      rr:predicateObjectMap [ rr:predicate geo:asWKT ; rr:objectMap [ rr:column "area" ] ] ,
        [ rr:predicate :in ; rr:objectMap [ rr:template "${DISTRICT}{district}" ] ] .`,
  'cql.sql': `CREATE VIEW cql AS
    SELECT '${DISTRICT}' || z.district AS district, count(*) AS fixes
    FROM readings [RANGE ${STEP} SECONDS TUMBLING] AS r
      JOIN zones AS z ON ST_Contains(z.area, ST_MakePoint(r.lon, r.lat))
    GROUP BY z.district;`,
  'rspql.rq': `${PREFIXES}
    SELECT ?district (COUNT(*) AS ?fixes)
    FROM NAMED WINDOW :w ON <readings> [RANGE PT${STEP}S STEP PT${STEP}S]
    WHERE { WINDOW :w { ?fix :at ?at } ?zone geo:asWKT ?area ; :in ?district FILTER geof:sfWithin(?at, ?area) }
    GROUP BY ?district`,
};

const LANGUAGES = { cql: 'SQL', rspql: 'RSP-QL' };

/** Yields the targets that are missed. */
export async function* spatialJoin(setting) {
  const { folder, givenRows } = setting;
  const sizes = sizesOf(givenRows ?? DEFAULT_ROWS);
  const input = (rows) => join(folder, `fixes-${rows}.csv`);
  for (const rows of sizes) writeFixes(input(rows), rows);
  const cases = POLYGONS.map(makeZones).map((zones) => ({
    project: writeProject(folder, SETTINGS, { ...FILES, 'zones.csv': zonesCsv(zones) }),
    expected: expectedCounts(zones, sizes[0]),
  }));

  console.log(`\nPoints in polygons: steady rows a ${clockName(setting)}, CSV to CSV, on ${whole(sizes[1])} rows`);
  printRow('polygons', ...POLYGONS.map(whole), 'cost ratio', 'answers');
  for (const [query, language] of Object.entries(LANGUAGES)) {
    const output = (project, rows) => join(project, `${query}-${rows}.csv`);
    const entrants = cases.map(({ project }) => ({
      sizes,
      run: (rows) => runOntide(project, query, input(rows), output(project, rows)),
    }));
    const [few, many] = await steadyRates(setting, entrants);
    const fault = cases
      .map(({ project, expected }) => difference(expected, readFileSync(output(project, sizes[0]), 'latin1')))
      .find(Boolean);
    printRow(language, whole(few), whole(many), (few / many).toFixed(2), fault ? 'wrong' : 'right');
    if (fault) yield `${language}: the answers are not those of a direct computation: ${fault}`;
    if (!(few >= LEAST_RATE)) yield `${language}: less than ${whole(LEAST_RATE)} rows a second`;
    if (!(few / many <= MOST_COST_RATIO)) {
      yield `${language}: ten times the polygons cost more than ${MOST_COST_RATIO} times as much`;
    }
  }
}
