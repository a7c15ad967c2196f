import { parseQuery } from '../../../src/languages/sparql/index.js';
import type { Catalog } from '../../../src/plan/catalog.js';

const CATALOG: Catalog = {
  tick: 1000,
  sources: [
    { kind: 'stream', name: 'readings', columns: [], aliases: ['http://e/streams/r'] },
    { kind: 'stream', name: 'alarms', columns: [] },
    { kind: 'table', name: 'sensors', columns: [] },
  ],
};

export const WINDOW = 'FROM NAMED WINDOW :w ON <readings> [RANGE PT10S STEP PT5S]';

/** The query starts on line 2, after its prefixes. */
export function parse(text: string): ReturnType<typeof parseQuery> {
  const prefixes = 'PREFIX : <http://e/> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#> PREFIX sosa: <http://sosa/>';
  return parseQuery({ name: 'q.rq', text: `\uFEFF${prefixes}\r\n${text}` }, CATALOG);
}
