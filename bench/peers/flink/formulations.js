// The workload's queries in Flink SQL, in each way that was tried, and the settings that were tried with them.

const SENSOR = `'http://example.org/sensor/' || CAST(sensor AS STRING)`;
const ROOM = `'http://example.org/room/' || CAST(room AS STRING)`;
const CSV = `'format' = 'csv', 'csv.disable-quote-character' = 'true'`;
const RAW = `'format' = 'raw'`;

const seconds = (count) => `INTERVAL '${count}' SECOND`;
const tumble = (table, size) => `TABLE(TUMBLE(TABLE ${table}, DESCRIPTOR(rowtime), ${seconds(size)}))`;
const hop = (table, step) => `TABLE(HOP(TABLE ${table}, DESCRIPTOR(rowtime), ${seconds(step)}, ${seconds(60)}))`;
const over = (key, reach) => `OVER (PARTITION BY ${key} ORDER BY rowtime RANGE ${seconds(reach)} PRECEDING)`;

const SO_FAR = 'OVER (PARTITION BY sensor ORDER BY rowtime)';
const LOCATED = `located AS (SELECT * FROM (SELECT ROOM_OF(sensor) AS room, v, rowtime FROM timed) WHERE room IS NOT NULL)`;
const PANES = `panes AS (SELECT room, window_time AS rowtime, window_end AS closed, MAX(v) AS v FROM ${tumble('located', 10)}
  GROUP BY room, window_start, window_end, window_time)`;

/** `readings` has no time attribute, and `timed` has one. Those with OVER rely on a reading for every sensor and second. */
const STATEMENTS = {
  filter: {
    'no window': `SELECT TO_TIMESTAMP_LTZ((ts / 10 + 1) * 10000, 3), ${SENSOR}, v FROM readings WHERE v > 95`,
    TUMBLE: `SELECT window_end, ${SENSOR}, v FROM ${tumble('timed', 10)} WHERE v > 95`,
  },
  average: {
    OVER: `SELECT TO_TIMESTAMP_LTZ((ts + 1) * 1000, 3), ${SENSOR}, AVG(v) ${over('sensor', 59)} FROM timed`,
    'OVER ROWS': `SELECT TO_TIMESTAMP_LTZ((ts + 1) * 1000, 3), ${SENSOR},
      AVG(v) OVER (PARTITION BY sensor ORDER BY rowtime ROWS 59 PRECEDING) FROM timed`,
    'LAG, OVER': `WITH changes AS (SELECT ts, sensor, rowtime, v - COALESCE(LAG(v, 60) ${SO_FAR}, 0) AS v FROM timed)
      SELECT TO_TIMESTAMP_LTZ((ts + 1) * 1000, 3), ${SENSOR}, SUM(v) ${SO_FAR} / LEAST(COUNT(v) ${SO_FAR}, 60) FROM changes`,
    HOP: `SELECT window_end, ${SENSOR}, AVG(v) FROM ${hop('timed', 1)} GROUP BY sensor, window_start, window_end`,
  },
  rooms: {
    HOP: `WITH ${LOCATED} SELECT window_end, ${ROOM}, MAX(v) FROM ${hop('located', 10)}
      GROUP BY room, window_start, window_end`,
    'TUMBLE, OVER': `WITH ${LOCATED}, ${PANES} SELECT closed, ${ROOM}, MAX(v) ${over('room', 50)} FROM panes`,
  },
};

/** Each is a change to `DEFAULTS`. */
const TUNINGS = {
  'two cores': { 'parallelism.default': 2 },
  'no reuse': { 'pipeline.object-reuse': false },
  'one phase': { 'table.optimizer.agg-phase-strategy': 'ONE_PHASE' },
  'two phases': { 'table.optimizer.agg-phase-strategy': 'TWO_PHASE' },
  'mini-batch': {
    'table.exec.mini-batch.enabled': true,
    'table.exec.mini-batch.allow-latency': '1s',
    'table.exec.mini-batch.size': 10_000,
  },
  'quick watermarks': { 'pipeline.auto-watermark-interval': '10ms' },
  // This one changes the tables: it reads whole lines and splits them in SQL.
  'raw lines': {},
};

const DEFAULTS = {
  'parallelism.default': 1,
  'pipeline.object-reuse': true,
  'table.local-time-zone': 'UTC',
};

/** A formulation is the name of a statement, followed by those of its tunings. These are the ones that may well win. */
export const SHORTLIST = {
  filter: [['no window'], ['no window', 'two cores']],
  average: [
    ['OVER ROWS', 'two cores', 'mini-batch'],
    ['OVER ROWS', 'two cores', 'quick watermarks'],
    ['LAG, OVER', 'quick watermarks'],
    ['LAG, OVER', 'two cores', 'quick watermarks'],
  ],
  rooms: [
    ['HOP', 'mini-batch'],
    ['HOP', 'two cores'],
    ['HOP', 'two cores', 'mini-batch'],
  ],
};

/** These are right only if no reading is missing, since OVER answers only where there is a row. */
export const isShortcut = ([name]) => name.includes('OVER');

/** Those that may well win on one file, and are right on any readings. */
export const GENERAL_SHORTLIST = {
  filter: SHORTLIST.filter,
  average: [['HOP'], ['HOP', 'two cores'], ['HOP', 'two cores', 'one phase']],
  rooms: [['HOP'], ...SHORTLIST.rooms],
};

/** Each statement on one core and on two, as it is and with each other tuning. */
export function allFormulations(query) {
  const tunings = [[], ...Object.keys(TUNINGS).flatMap((name) => (name === 'two cores' ? [] : [[name]]))];
  const bases = Object.keys(STATEMENTS[query]).flatMap((name) => [[name], [name, 'two cores']]);
  return bases.flatMap((base) => tunings.map((tuning) => [...base, ...tuning]));
}

export const settingsOf = ([, ...tunings]) => Object.assign({}, DEFAULTS, ...tunings.map((name) => TUNINGS[name]));

/** The statements of a job that reads the files in the folder `input`, and writes files to the folder `output`. */
export function statementsOf(query, [name, ...tunings], input, output) {
  const files = (path, format) => `WITH ('connector' = 'filesystem', 'path' = '${path}', ${format})`;
  const cell = (at, type) => `CAST(SPLIT_INDEX(line, ',', ${at}) AS ${type})`;
  const [columns, format] = tunings.includes('raw lines')
    ? [`line STRING, ts AS ${cell(0, 'BIGINT')}, sensor AS ${cell(1, 'INT')}, v AS ${cell(2, 'DOUBLE')}`, RAW]
    : ['ts BIGINT, sensor INT, v DOUBLE', CSV];
  const second = format === RAW ? cell(0, 'BIGINT') : 'ts';
  const time = `rowtime AS TO_TIMESTAMP_LTZ(${second} * 1000, 3),
    WATERMARK FOR rowtime AS rowtime - INTERVAL '0.001' SECOND`;
  return [
    `CREATE TABLE readings (${columns}) ${files(input, format)}`,
    `CREATE TABLE timed (${columns}, ${time}) ${files(input, format)}`,
    `CREATE TABLE answers (instant TIMESTAMP_LTZ(0), iri STRING, figure DOUBLE) ${files(output, CSV)}`,
    `INSERT INTO answers ${STATEMENTS[query][name]}`,
  ];
}
