// DuckDB, as a batch over the whole file, on all cores.  node duckdb.js QUERY READINGS ANSWERS
//
// The window functions rely on a reading for every sensor and second. The answers may come in any order.

import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { WORKLOAD } from '../workload.js';

const [name, readings, answers] = process.argv.slice(2);

const quoted = (text) => `'${text.replaceAll("'", "''")}'`;
const csv = (path, columns) => `read_csv(${quoted(path)}, header = true, auto_detect = false, columns = {${columns}})`;
const instant = (seconds) => `make_timestamp((${seconds}) * 1000000)::VARCHAR || 'Z' AS _time`;
const READINGS = csv(readings, 'ts: BIGINT, sensor: INTEGER, v: DOUBLE');
const SENSORS = csv(join(WORKLOAD, 'sensors.csv'), 'id: INTEGER, kind: VARCHAR, room: INTEGER');

const STATEMENTS = {
  filter: `SELECT ${instant('(ts // 10 + 1) * 10')}, 'http://example.org/sensor/' || sensor AS sensor, v
    FROM ${READINGS} WHERE v > 95`,
  average: `SELECT ${instant('ts + 1')}, 'http://example.org/sensor/' || sensor AS sensor,
      avg(v) OVER (PARTITION BY sensor ORDER BY ts ROWS 59 PRECEDING) AS mean
    FROM ${READINGS}`,
  rooms: `WITH panes AS (
      SELECT ts // 10 AS pane, room, max(v) AS v FROM ${READINGS} JOIN ${SENSORS} ON sensor = id
      WHERE kind IN ('Pyrometer', 'Thermocouple') GROUP BY ALL)
    SELECT ${instant('(pane + 1) * 10')}, 'http://example.org/room/' || room AS room,
      max(v) OVER (PARTITION BY room ORDER BY pane ROWS 5 PRECEDING) AS high
    FROM panes`,
};

const settings = { preserve_insertion_order: 'false', autoinstall_known_extensions: 'false' };
const connection = await (await DuckDBInstance.create(':memory:', settings)).connect();
await connection.run(`COPY (${STATEMENTS[name]}) TO ${quoted(answers)} (FORMAT csv, USE_TMP_FILE false)`);
