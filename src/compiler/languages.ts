// A query in any language, which its text tells.

import type { GivenGraphs, Outline } from '../languages/sparql/index.js';
import { outlineQuery, parseQuery } from '../languages/sparql/index.js';
import { isStarql, parseStarql, streamsCreatedBy } from '../languages/starql/index.js';
import type { Surroundings } from '../languages/starql/lower/inputs.js';
import { isMonitor, languageOf } from '../monitors/index.js';
import { lowerMonitor } from '../monitors/query/lower.js';
import { faultOfMonitor, queriesOf } from '../monitors/query/outline.js';
import type { QuerySource } from '../plan/catalog.js';
import type { Query } from '../plan/plan.js';
import { parseScript } from '../sql/parse/script.js';
import { isSql, readView } from '../sql/views.js';
import type { Diagnostic, OntideError, SourceText } from '../values/errors.js';
import { locate } from '../values/errors.js';
import { withinStack } from '../values/nesting.js';

/** `name` chooses among the queries of a script. */
export function readQuery(
  name: string,
  source: QuerySource,
  catalog: Surroundings,
  graphs?: GivenGraphs,
): { query: Query; warnings: Diagnostic[] } {
  if (isMonitor(source)) return lowerMonitor(name, source, catalog);
  if (isSql(source)) return readView(name, source, catalog);
  return isStarql(source) ? parseStarql(name, source, catalog) : parseQuery(source, catalog, graphs);
}

/** Not for SQL or a monitor, whose columns have types of their own. */
export function outlineOf(name: string, source: SourceText): Outline {
  if (!isStarql(source)) return outlineQuery(source);
  const { form, alias } = withinStack(
    source,
    () => parseStarql(name, source).query,
    () => locate(source, 0),
  );
  const variables = form.kind === 'select' ? form.variables.map((each) => each.name.slice(1)) : [];
  return { form: form.kind, variables, alias };
}

/** `sparql` stands for all of its dialects. */
export function queryLanguage(source: SourceText): 'sparql' | 'starql' | 'sql' | 'tessla' | 'rtlola' {
  return languageOf(source) ?? (isSql(source) ? 'sql' : isStarql(source) ? 'starql' : 'sparql');
}

/** The names in a script ignore case. */
export function isScript(source: SourceText): boolean {
  return !isMonitor(source) && (isSql(source) || isStarql(source));
}

/** The names of a text's queries, even of those with faults. A query that has none is called `unnamed`. */
export function queriesIn(source: QuerySource, unnamed: string): string[] {
  if (isMonitor(source)) return faultOfMonitor(source) ? [unnamed] : queriesOf(source).map(({ name }) => name);
  if (!isSql(source)) {
    const streams = streamsCreatedBy(source);
    return streams.length > 0 ? streams : [unnamed];
  }
  const { views, streams, fault } = parseScript(source);
  if (views.length > 0) return views.map(({ name }) => name.text || unnamed);
  return streams.length > 0 && !fault ? [] : [unnamed];
}

/** A script's queries, but for the one that goes by `name`: that of the same name, or else the last. */
export function otherQueries(name: string, source: SourceText): string[] {
  const queries = queriesIn(source, name);
  const isNamed = (query: string): boolean =>
    isMonitor(source) ? query === name : query.toLowerCase() === name.toLowerCase();
  const main = queries.find(isNamed) ?? queries.at(-1);
  return queries.filter((query) => query !== main);
}

/** A fault that may hide the names of some of a text's queries: any in a monitor, or one in a script that is in no view. */
export function faultOfScript(source: SourceText): OntideError | undefined {
  if (isMonitor(source)) return faultOfMonitor(source);
  return isSql(source) ? parseScript(source).fault : undefined;
}

/** Whether a view has made this query for its own use. */
export function isPart({ name, source }: { readonly name: string; readonly source: SourceText }): boolean {
  if (!name.includes('#') || !isSql(source)) return false;
  return parseScript(source).views.some((view) => view.isPart && view.name.text === name);
}
