// The output of a query, as a stream that other queries and mappings can read.

import { outlineOf } from '../compiler/languages.js';
import type { Outline } from '../languages/sparql/index.js';
import { isMonitor } from '../monitors/index.js';
import { verdictStream } from '../monitors/query/outline.js';
import { GRAPH_COLUMNS } from '../plan/catalog.js';
import type { Source } from '../plan/catalog.js';
import { isSql, unsettledOutput } from '../sql/views.js';
import { OntideError } from '../values/errors.js';
import type { SourceText } from '../values/errors.js';

/**
 * Undefined for a query that cannot be outlined. It reports its fault when it is compiled.
 * That of a view has no columns until `withViewsSettled`.
 */
export function outputSource(name: string, source: SourceText): Source | undefined {
  if (isMonitor(source)) return verdictStream(name, source);
  if (isSql(source)) return unsettledOutput(name, source);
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

/** A column that is not declared stays a term. */
export function declaredAs(output: Source, { columns, key }: Pick<Source, 'columns' | 'key'>): Source {
  const typed = output.columns.map((column) => columns.find(({ name }) => name === column.name) ?? column);
  return { ...output, columns: typed, key };
}

/** What the project declares of a query's output holds for every text that takes the query's place. */
export function redeclared(output: Source, original: Source): Source {
  const declared = original.columns.filter(({ name, type }) => type !== 'term' || original.key?.includes(name));
  const missing = declared.find(({ name }) => output.rdf || !output.columns.some((column) => column.name === name));
  if (!missing && !output.rdf) return declaredAs(output, original);
  const wanted = missing ? `the column ${missing.name}` : 'columns';
  const message = `query ${output.name} must give ${wanted}, since the project file declares its output`;
  throw new OntideError('invalid', message, undefined, 'Use another name, or change its entry under "queries".');
}

/** Whether what was compiled to read `old` can read `output` too. */
export function canStandFor(old: Source, output: Source): boolean {
  const shape = ({ rdf = false, columns }: Source): string => JSON.stringify([rdf, columns]);
  const { key } = old;
  return shape(old) === shape(output) && (!key || output.key?.every((name) => key.includes(name)) === true);
}

export function describeShape({ rdf, columns, key, view, monitor }: Source): string {
  if (rdf) return 'triples';
  const names = columns.map(({ name, type }) => ((view ?? monitor) ? `${name} ${type}` : name));
  return `the columns ${names.join(', ')}${view && key ? `, with the key ${key.join(', ')}` : ''}`;
}
