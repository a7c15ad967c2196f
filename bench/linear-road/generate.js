// The command that writes events.csv and toll-history.csv for examples/linear-road.

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { writeEvents, writeHistory } from './files.js';
import { readShape, SHAPE_OPTIONS } from './shape.js';

const USAGE = `Usage: node bench/linear-road/generate.js DIR [--expressways 1] [--minutes 180] [--density 1] \
[--segments 100] [--seed 1]
A small run with tolls and accidents: --minutes 25 --density 0.3 --segments 10`;

let folder, shape;
try {
  const { values, positionals } = parseArgs({ options: SHAPE_OPTIONS, allowPositionals: true });
  if (positionals.length !== 1) throw new Error('Name one folder for the files.');
  [folder] = positionals;
  shape = readShape(values);
} catch (error) {
  console.error(`${error.message}\n${USAGE}`);
  process.exit(2);
}

mkdirSync(folder, { recursive: true });
for (const [name, write] of Object.entries({ 'events.csv': writeEvents, 'toll-history.csv': writeHistory })) {
  const path = join(folder, name);
  console.log(`${path}: ${(await write(path, shape)).toLocaleString('en')} rows`);
}
