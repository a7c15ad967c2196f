// Over windows, subqueries, aggregates and unnest give at each instant what they give over the windows' rows as tables.

import { beforeAll, expect, test } from 'vitest';
import { replay } from '../../src/index.js';
import { lexical } from '../../src/values/lexical.js';
import { writeProject } from '../support/project.js';
import { randomTables, SHARED_QUERIES } from './postgres-queries.js';
import { cellsOf, type Data } from './support.js';

const QUERIES = SHARED_QUERIES.filter((text) => /\(SELECT|GROUP BY|unnest|_table/.test(text) && /FROM t\b/.test(text));
const INSTANTS = [0, 1, 2, 3, 4];
const WINDOWS = 'WITH t AS (SELECT * FROM st [RANGE 1 SECOND SLIDE 1 SECOND]), u AS (SELECT * FROM su [ROWS 5])';

const [[t, u]] = randomTables(1);
const secondOf = ({ rows }: Data, place: number): number => Math.floor((place * INSTANTS.length) / rows.length);
const timeOf = (second: number): string => `2026-06-01T00:00:0${second}Z`;

function fileOf(data: Data): string {
  const { columns } = data.source;
  const objects = data.rows.map((row, place) => ({
    at: timeOf(secondOf(data, place)),
    ...Object.fromEntries(columns.map(({ name, type }, i) => [name, row[i] === null ? null : lexical(type, row[i])])),
  }));
  return objects.map((object) => JSON.stringify(object)).join('\n');
}

function contentAt(second: number): Data[] {
  return [
    { ...t, rows: t.rows.filter((_, place) => [second - 1, second].includes(secondOf(t, place))) },
    { ...u, rows: u.rows.filter((_, place) => secondOf(u, place) <= second).slice(-5) },
  ];
}

/** By view and instant. */
const answers = new Map<string, string[]>();

beforeAll(async () => {
  const columns = `{ at: timestamp, ${t.source.columns.map(({ name, type }) => `${name}: ${type}`).join(', ')} }`;
  const folder = writeProject({
    'ontide.yaml': `queries: [views.sql]\nstreams:\n${['st', 'su'].map((name) => `  ${name}: { from: ${name}.ndjson, time: at, columns: ${columns} }`).join('\n')}`,
    'st.ndjson': fileOf(t),
    'su.ndjson': fileOf(u),
    'views.sql': QUERIES.map((text, i) => `CREATE VIEW v${i} AS ${WINDOWS} ${text};`).join('\n'),
  });
  for await (const { query, time, bindings } of replay(folder)) {
    const rows = bindings.map((binding) =>
      Object.values(binding)
        .map(({ value }) => value)
        .join(' | '),
    );
    answers.set(`${query} ${time}`, rows.sort());
  }
}, 120_000);

test.each(QUERIES.map((text, i) => [text, `v${i}`]))('%s', (text, view) => {
  for (const second of INSTANTS) {
    const expected = cellsOf(text, contentAt(second)).map((cells) =>
      cells.flatMap(({ type, value }) => (value === null ? [] : lexical(type, value))).join(' | '),
    );
    expect(answers.get(`${view} ${timeOf(second)}`) ?? [], `at ${second}`).toEqual(expected.sort());
  }
});
