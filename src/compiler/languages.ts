// A query in any language, which its text tells.

import type { GivenGraphs } from '../languages/sparql/index.js';
import { outlineQuery, parseQuery } from '../languages/sparql/index.js';
import { isStarql, parseStarql, streamsCreatedBy } from '../languages/starql/index.js';
import type { Surroundings } from '../languages/starql/lower/inputs.js';
import type { Form, Query } from '../plan/plan.js';
import { parseScript } from '../sql/parse/script.js';
import { isSql, readView } from '../sql/views.js';
import type { Diagnostic, OntideError, SourceText } from '../values/errors.js';

/** What can be told of a query's output without knowing its inputs. */
export interface Outline {
  readonly form: Form['kind'];
  /** Those that a SELECT gives, without their `?`. */
  readonly variables: readonly string[];
  readonly alias?: string;
  readonly aliasIri?: string;
}

/** `name` chooses among the queries of a script. */
export function readQuery(
  name: string,
  source: SourceText,
  catalog: Surroundings,
  graphs?: GivenGraphs,
): { query: Query; warnings: Diagnostic[] } {
  if (isSql(source)) return readView(name, source, catalog);
  return isStarql(source) ? parseStarql(name, source, catalog) : parseQuery(source, catalog, graphs);
}

/** Not for SQL, whose columns depend on its inputs. */
export function outlineOf(name: string, source: SourceText): Outline {
  if (!isStarql(source)) return outlineQuery(source);
  const { form, alias } = parseStarql(name, source).query;
  const variables = form.kind === 'select' ? form.variables.map((each) => each.name.slice(1)) : [];
  return { form: form.kind, variables, alias };
}

/** The names in a script ignore case. */
export function isScript(source: SourceText): boolean {
  return isSql(source) || isStarql(source);
}

/** The names of a text's queries, even of those with faults. A query that has none is called `unnamed`. */
export function queriesIn(source: SourceText, unnamed: string): string[] {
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
  const main = queries.find((query) => query.toLowerCase() === name.toLowerCase()) ?? queries.at(-1);
  return queries.filter((query) => query !== main);
}

/** A fault in a script that lies in no view, and so may hide the names of some. */
export function faultOfScript(source: SourceText): OntideError | undefined {
  return isSql(source) ? parseScript(source).fault : undefined;
}

/** Whether a view has made this query for its own use. */
export function isPart({ name, source }: { readonly name: string; readonly source: SourceText }): boolean {
  if (!name.includes('#') || !isSql(source)) return false;
  return parseScript(source).views.some((view) => view.isPart && view.name.text === name);
}
