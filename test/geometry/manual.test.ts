// The page on geometry gives the answers that it shows, and names every function.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { GEOMETRY_AGGREGATES, GEOMETRY_FUNCTIONS } from '../../src/sql/lower/geometry.js';
import { GEOSPARQL, GEOSPARQL_AGGREGATES } from '../../src/values/functions/geosparql.js';
import { parseGeometry } from '../../src/values/geometry/read.js';
import { GEOF } from '../../src/values/vocabulary.js';
import { ROOT } from '../support/command.js';
import { replayed } from './support.js';

const PAGE = readFileSync(join(ROOT, 'docs/spatial.md'), 'utf8');
const found = (pattern) => Array.from(PAGE.matchAll(pattern), (match) => match.slice(1));
const FILES = Object.fromEntries(found(/^```\w+ (\S+)\n([^`]*)```/gm));

test.each(found(/^```(sql|sparql)\n([^`]*)```\n\n```text\n([^`]*)```/gm))('%s: %s', async (language, text, shown) => {
  const name = language === 'sql' ? 'q.sql' : 'q.rq';
  const said = await replayed({ ...FILES, 'ontide.yaml': `${FILES['ontide.yaml']}queries: [${name}]`, [name]: text });
  expect(said).toEqual({ rows: shown.trim().split('\n'), remarks: [] });
});

test('the forms are read', () => {
  const forms = found(/^\| [^|]*(?:WKT|GeoJSON|WKB)[^|]* \| `([^`]*)` \|/gm).map(([text]) => parseGeometry(text));
  expect(forms).toEqual(Array(5).fill(expect.stringContaining('POINT(')));
});

test('every function is named', () => {
  const inSql = Object.keys({ ...GEOMETRY_FUNCTIONS, ...GEOMETRY_AGGREGATES }).flatMap((key) => key.split(', '));
  const inSparql = Object.keys({ ...GEOSPARQL, ...GEOSPARQL_AGGREGATES }).map((name) => name.slice(GEOF.length));
  expect([...inSql, ...inSparql].filter((name) => !new RegExp(`\`${name}[\`(]`, 'i').test(PAGE))).toEqual([]);
});
