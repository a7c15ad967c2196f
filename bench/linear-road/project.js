// examples/linear-road with other sources. Its mapping, ontology and queries are read where they are.

import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'yaml';
import { writeProject } from '../workload.js';

const EXAMPLE = join(import.meta.dirname, '../../examples/linear-road');

const located = (entry) => (entry.from ? { ...entry, from: located(entry.from) } : resolve(EXAMPLE, entry));

/** `history` is a pattern of Parquet files. Without `events`, a file in time order or `-`, the stream is pushed. */
export function roadProject(folder, history, events) {
  const settings = parse(readFileSync(join(EXAMPLE, 'ontide.yaml'), 'utf8'));
  for (const section of ['mappings', 'ontologies', 'data', 'queries']) {
    settings[section] &&= [settings[section]].flat().map(located);
  }
  // With a lateness, a file is not read once more to sort it.
  Object.assign(settings.streams.events, { from: events, format: 'csv', lateness: 'PT0S' });
  Object.assign(settings.tables.tollHistory, { from: history, header: undefined });
  return writeProject(folder, settings, {});
}
