// The small languages inside cells and literals. A text that is no value gives none, and nothing is thrown.

import { readTime } from '../../../dist/runtime/clock.js';
import { parseAddress, redact } from '../../../dist/sources/address.js';
import { MQTT_TOPICS, NATS_SUBJECTS, TopicPattern } from '../../../dist/sources/brokers/topics.js';
import { resultValue } from '../../../dist/sources/databases/cells.js';
import { DATE_ORDERS, DECIMAL_MARKS, respell } from '../../../dist/sources/dialect.js';
import { readTimeUnit } from '../../../dist/sources/trace/times.js';
import { splitArray, splitPairs } from '../../../dist/values/array-text.js';
import { formatXsdDuration, parseXsdDuration } from '../../../dist/values/duration.js';
import { resolveFunction } from '../../../dist/values/functions/registry.js';
import { writeGeoJson } from '../../../dist/values/geometry/geojson.js';
import { geometryProblem, parseGeometry, readGeometry } from '../../../dist/values/geometry/read.js';
import { resolveIri } from '../../../dist/values/iri.js';
import { lexical, parseValue } from '../../../dist/values/lexical.js';
import { parseSize } from '../../../dist/values/limits.js';
import { formatMoment, parseMoment } from '../../../dist/values/moment.js';
import { formatByPattern, parseByPattern, patternFault } from '../../../dist/values/time-pattern.js';
import { parseDuration, parseZone } from '../../../dist/values/time.js';
import { COLUMN_TYPES, sameValue } from '../../../dist/values/value.js';
import { demand } from '../judge.js';

const BERLIN = parseZone('Europe/Berlin');
const MOMENT_KINDS = ['dateTime', 'date', 'time'];
const DURATION_KINDS = ['duration', 'dayTimeDuration', 'yearMonthDuration'];

/** What is read is written in a form that reads as the same. */
function roundTrip(what, text, read, write, judge) {
  const value = read(text);
  if (value === undefined) return;
  const written = write(value);
  // An offset can move a time out of the years 0 to 9999, which are all that a cell may state.
  if (what === 'timestamp' && !/^\d{4}-/.test(written)) return;
  const again = read(written);
  demand(again !== undefined && sameValue(write(again), written), `a ${what} that cannot be read back`, written);
  judge.way += what;
}

export async function value({ text }, judge) {
  for (const type of COLUMN_TYPES) {
    const write = (read) => lexical(type, read);
    roundTrip(type, text, (each) => parseValue(type, each, BERLIN), write, judge);
    resultValue(type, text);
    for (const dates of DATE_ORDERS) for (const decimal of DECIMAL_MARKS) respell(type, text, { dates, decimal });
  }
  for (const kind of MOMENT_KINDS) roundTrip(kind, text, (each) => parseMoment(each, kind), formatMoment, judge);
  for (const kind of DURATION_KINDS) {
    roundTrip(kind, text, (each) => parseXsdDuration(each, kind), formatXsdDuration, judge);
  }
  for (const read of [parseDuration, parseZone, parseSize, readTimeUnit, splitArray, splitPairs]) read(text);
  await judge.attempt(() => readTime(text, 'the time', 1000), true);
  // Any text is a string.
  judge.isRefused = false;
}

/** A pattern, a tab, and a time. */
export function timePattern({ text }, judge) {
  const [pattern, time = ''] = text.split('\t');
  judge.isRefused = patternFault(pattern) !== undefined;
  const micros = parseByPattern(time, pattern);
  demand(micros === null || typeof micros === 'bigint' || Number.isSafeInteger(micros), 'a time that is no integer');
  parseByPattern(formatByPattern(micros ?? 1_772_359_200_123_456, pattern) ?? '', pattern);
}

export function geometry({ text }, judge) {
  const problem = geometryProblem(text);
  judge.isRefused = problem !== undefined;
  if (problem !== undefined) return judge.remark({ message: problem });
  roundTrip('geometry', text, parseGeometry, String, judge);
  writeGeoJson(readGeometry(text), String);
}

function call(name, ...args) {
  return resolveFunction(
    name,
    args.map((each) => typeof each),
  ).apply(...args);
}

/** A pattern, its flags, a text and a replacement, with tabs between. */
export function regex({ text }, judge) {
  const [pattern, flags = '', whole = '', replacement = ''] = text.split('\t');
  // Finding every match may take the square of the text's length, which is for a query's time limit to stop.
  const subject = whole.slice(0, 200);
  judge.isRefused = call('regex', subject, pattern, flags) === null;
  call('replace', subject, pattern, replacement, flags);
  call('sql:regexp_match', subject, pattern, flags);
  call('sql:regexp_split', subject, pattern, flags);
  call('sql:regexp_replace', subject, pattern, flags, replacement, true);
}

export async function address({ text }, judge) {
  const read = parseAddress(text);
  redact(text, read);
  resolveIri(text, 'http://e/a/b?c');
  resolveIri('../x', text);
  for (const syntax of read ? [MQTT_TOPICS, NATS_SUBJECTS] : []) {
    await judge.attempt(() => new TopicPattern(read.path, syntax).match('plant/a/b'), true);
  }
  judge.isRefused = !read;
}
