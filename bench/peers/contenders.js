// Ontide and those of its peers that are Node programs.

import { existsSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { measure } from '../measure.js';
import { runOntide, WORKLOAD } from '../workload.js';

const program = (name) => join(import.meta.dirname, `${name}.js`);
const printing = (name) => (query, input, output) => measure([program(name), query, input], output);

export const ONTIDE = { label: 'Ontide', run: (...job) => runOntide(WORKLOAD, ...job) };

/**
 * `run` times a query from one CSV file to another. `least` is the target: Ontide's rate over the peer's. A slow peer has
 * its own `seconds` of the workload for the short run and the long one, and may have fewer `sensors` and `rounds`.
 * Flink's `run` comes from flink/flink.js.
 */
export const PEERS = {
  'typed-arrays': { label: 'Typed-array loop', run: printing('typed-arrays') },
  duckdb: {
    label: 'DuckDB, as a batch',
    run: (query, input, output) => measure([program('duckdb'), query, input, output], devNull),
  },
  script: { label: 'Plain script', least: 2, run: printing('script') },
  flink: { label: 'Flink SQL', least: 2, rounds: 2, seconds: { average: [200, 1000] } },
  oxigraph: {
    label: 'Oxigraph',
    least: 100,
    rounds: 1,
    seconds: { filter: [60, 240], average: [60, 100], rooms: [60, 180] },
    run: printing('oxigraph'),
  },
  'rsp-js': {
    label: 'rsp-js',
    rounds: 1,
    sensors: 20,
    seconds: { filter: [60, 240], average: [10, 30], rooms: [60, 150] },
    run: (query, input, output, { rspJs }) => measure([program('rsp-js'), query, input, rspJs], output),
  },
};

/** Why rsp-js cannot run, or undefined. */
export function rspJsLack(folder) {
  if (folder && existsSync(join(folder, 'node_modules/rsp-js'))) return undefined;
  const lack = folder ? `it is not installed in ${folder}` : 'its folder is not given';
  return `${lack}. Run \`npm install --prefix DIR rsp-js@1.3.5\`, then give --rsp-js DIR or set RSP_JS_HOME`;
}
