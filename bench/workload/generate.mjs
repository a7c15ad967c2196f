#!/usr/bin/env node
// Writes the sensor workload: 1,000 sensors, each with one reading a second.  node generate.mjs SECONDS FILE
import { closeSync, openSync, writeSync } from 'node:fs';

const [seconds, file] = process.argv.slice(2),
  start = 1_700_000_400,
  out = openSync(file, 'w');
const values = Array.from({ length: 10_000 }, (_, cents) => (cents / 100).toFixed(2));
let seed = 1;
writeSync(out, 'ts,sensor,value\n');
for (let t = start; t < start + Number(seconds); t++) {
  let lines = '';
  for (let sensor = 0; sensor < 1000; sensor++)
    lines += `${t},${sensor},${values[(seed = (seed * 48271) % 2147483647) % 10_000]}\n`;
  writeSync(out, lines);
}
closeSync(out);
