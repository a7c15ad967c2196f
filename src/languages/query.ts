// A query in any language, which its text tells.

import type { Form, Query } from '../plan/plan.js';
import type { Diagnostic, SourceText } from '../values/errors.js';
import type { GivenGraphs } from './sparql/index.js';
import { outlineQuery, parseQuery } from './sparql/index.js';
import { isStarql, parseStarql } from './starql/index.js';
import type { Surroundings } from './starql/lower/inputs.js';

/** What can be told of a query's output without knowing its inputs. */
export interface Outline {
  readonly form: Form['kind'];
  /** Those that a SELECT gives, without their `?`. */
  readonly variables: readonly string[];
  readonly alias?: string;
  readonly aliasIri?: string;
}

/** `name` chooses among the streams of a STARQL script. */
export function readQuery(
  name: string,
  source: SourceText,
  catalog: Surroundings,
  graphs?: GivenGraphs,
): { query: Query; warnings: Diagnostic[] } {
  return isStarql(source) ? parseStarql(name, source, catalog) : parseQuery(source, catalog, graphs);
}

export function outlineOf(name: string, source: SourceText): Outline {
  if (!isStarql(source)) return outlineQuery(source);
  const { form, alias } = parseStarql(name, source).query;
  const variables = form.kind === 'select' ? form.variables.map((each) => each.name.slice(1)) : [];
  return { form: form.kind, variables, alias };
}
