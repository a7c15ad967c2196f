// What each type of a database becomes, in a source whose zone is Europe/Berlin.

import type { TypeCase } from './support.js';

const LOCAL_TIMES = [
  ["'2026-06-01 08:00:00.000001'", '2026-06-01T06:00:00.000001Z'],
  ["'2026-10-25 02:30'", '2026-10-25T00:30:00Z'],
  ["'2026-10-25 03:30'", '2026-10-25T02:30:00Z'],
  ["'2026-03-29 02:30'", '2026-03-29T01:30:00Z'],
] as const;

const DECIMALS = [
  ['12345678901234567890.123456789', '12345678901234567890.123456789'],
  ['1.50', '1.5'],
] as const;

export const POSTGRES_PRELUDE = "CREATE TYPE mood AS ENUM ('sad', 'ok'); CREATE DOMAIN amount AS int8";

export const POSTGRES_TYPES: readonly TypeCase[] = [
  ['bigint', 'integer', ['9223372036854775807', '9223372036854775807'], ['-1', '-1']],
  ['amount', 'integer', ['7', '7']],
  ['numeric', 'decimal', ...DECIMALS, ["'NaN'", null], ["'-Infinity'", null]],
  ['real', 'double', ['0.1', '0.1'], ["'NaN'", 'NaN']],
  ['float8', 'double', ['0.30000000000000004', '0.30000000000000004'], ["'-Infinity'", '-INF'], ['1e300', '1e+300']],
  ['boolean', 'boolean', ['true', 'true'], ['false', 'false']],
  [
    'timestamptz',
    'timestamp',
    ["'2026-06-01 08:00:00.123456+02'", '2026-06-01T06:00:00.123456Z'],
    ["'infinity'", null],
  ],
  ['timestamp', 'timestamp', ...LOCAL_TIMES, ["'-infinity'", null]],
  ['date', 'date', ["'2026-01-02'", '2026-01-02'], ["'infinity'", null], ["'0044-03-15 BC'", null]],
  ['text', 'string', ["''", ''], ["'Kühl 🧊 '", 'Kühl 🧊 '], ["'NaN'", 'NaN']],
  ['char(5)', 'string', ["'ab'", 'ab']],
  ['uuid', 'string', ["'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'", 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11']],
  ['mood', 'string', ["'ok'", 'ok']],
  ['jsonb', 'string', [`'{"a":9007199254740993}'`, '{"a": 9007199254740993}']],
  ['bytea', 'string', [String.raw`'\x00ff'`, '00FF']],
  ['inet', 'string', ["'192.0.2.1'", '192.0.2.1']],
  ['int[]', 'string', ["'{1,2}'", '{1,2}']],
  ['interval', 'string', ["'90 minutes'", 'PT1H30M']],
];

export const MYSQL_TYPES: readonly TypeCase[] = [
  ['bigint unsigned', 'integer', ['18446744073709551615', '18446744073709551615']],
  ['bigint', 'integer', ['-9223372036854775807', '-9223372036854775807']],
  ['int(5) zerofill', 'integer', ['42', '42']],
  ['tinyint', 'integer', ['-3', '-3']],
  ['tinyint(1)', 'boolean', ['1', 'true'], ['0', 'false'], ['2', 'true']],
  ['bit(1)', 'boolean', ['1', 'true'], ['0', 'false']],
  ['bit(9)', 'integer', ['300', '300']],
  ['year', 'integer', ['2026', '2026']],
  ['decimal(40, 10)', 'decimal', ...DECIMALS],
  ['float', 'double', ['0.1', '0.1'], ['1234.5677', '1234.5677']],
  ['double', 'double', ['0.30000000000000004e0', '0.30000000000000004']],
  ['timestamp(6) NULL', 'timestamp', ["'2026-06-01 01:00:00.123456'", '2026-06-01T06:00:00.123456Z'], ['0', null]],
  ['datetime(6)', 'timestamp', ...LOCAL_TIMES, ["'0000-00-00'", null]],
  ['date', 'date', ["'2026-01-02'", '2026-01-02'], ["'0000-00-00'", null], ["'2026-00-00'", null]],
  ['varchar(9)', 'string', ["''", ''], ["'Kühl 🧊 '", 'Kühl 🧊 ']],
  ['text CHARACTER SET latin1', 'string', ["'Kühl'", 'Kühl']],
  ['char(5)', 'string', ["'ab'", 'ab']],
  ["enum('sad', 'ok')", 'string', ["'ok'", 'ok']],
  ['json', 'string', [`'{"a":9007199254740993}'`, '{"a":9007199254740993}']],
  ['blob', 'string', ["x'00ff'", '00FF']],
  ['time', 'string', ["'08:30'", '08:30:00']],
  ['point', 'geometry', ['POINT(1, 2)', 'POINT(1 2)']],
];
