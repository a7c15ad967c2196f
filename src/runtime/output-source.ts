// The output of a query, as a stream that other queries and mappings can read.

import { outlineOf, type Outline } from '../languages/query.js';
import { GRAPH_COLUMNS } from '../plan/catalog.js';
import type { Source } from '../plan/catalog.js';
import { OntideError } from '../values/errors.js';
import type { SourceText } from '../values/errors.js';

/** Undefined for a query that cannot be outlined. It reports its fault when it is compiled. */
export function outputSource(name: string, source: SourceText): Source | undefined {
  let outline: Outline;
  try {
    outline = outlineOf(name, source);
  } catch (error) {
    if (error instanceof OntideError) return undefined;
    throw error;
  }
  const { form, variables, alias, aliasIri } = outline;
  const aliases = [...new Set([alias ?? name, aliasIri ?? name])].filter((other) => other !== name);
  const stream = { kind: 'stream', name, aliases, derived: true } as const;
  if (form === 'construct') return { ...stream, rdf: true, columns: GRAPH_COLUMNS };
  const names = form === 'ask' ? ['boolean'] : variables;
  return { ...stream, columns: names.map((variable) => ({ name: variable, type: 'term' })) };
}
