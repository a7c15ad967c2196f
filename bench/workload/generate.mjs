#!/usr/bin/env node
// Writes the sensor workload, in which each sensor has one reading a second.
//   node generate.mjs SECONDS FILE [SENSORS] [text]
// With `text`, times are ISO 8601 and a sensor's id is such as TT-00042.
import { closeSync, openSync, writeSync } from 'node:fs';

const START = 1_700_000_400;

const [seconds, file, sensors = 1000, form] = process.argv.slice(2);
const isText = form === 'text';
const ids = Array.from({ length: Number(sensors) }, (_, id) => (isText ? `TT-${`${id}`.padStart(5, '0')}` : id));
const values = Array.from({ length: 10_000 }, (_, cents) => (cents / 100).toFixed(2));
const out = openSync(file, 'w');
let seed = 1;
writeSync(out, 'ts,sensor,value\n');
for (let second = START; second < START + Number(seconds); second++) {
  const time = isText ? new Date(second * 1000).toISOString() : second;
  let lines = '';
  for (const id of ids) lines += `${time},${id},${values[(seed = (seed * 48271) % 2147483647) % 10_000]}\n`;
  writeSync(out, lines);
}
closeSync(out);
