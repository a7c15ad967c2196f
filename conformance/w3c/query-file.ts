// A case's query: its text, and what the harness must know of it. That is read by sparqljs, not by Ontide.

import { readFileSync } from 'node:fs';
import { Parser, type Query } from 'sparqljs';

/** The latitude that a query's results have. */
export interface Latitude {
  /** The keys of the outermost ORDER BY: a variable, or the variables of a longer expression. */
  readonly order: readonly (string | readonly string[])[];
  readonly reduced: boolean;
  /** Variables that an expression binds. SPARQL leaves open how a number is spelled there. */
  readonly computed: ReadonlySet<string>;
}

export interface QueryFacts extends Latitude {
  readonly givesGraph: boolean;
  /** The graphs of FROM and FROM NAMED. */
  readonly dataset: readonly string[];
  readonly hasGraphPattern: boolean;
}

/** With the file's URL as its base, on the first line so that line numbers hold. */
export function readQuery(url: string): string {
  return `BASE <${url}> ${readFileSync(new URL(url), 'utf8')}`;
}

type Node = Readonly<Record<string, unknown>>;

function nodesOf(tree: unknown): Node[] {
  return typeof tree === 'object' && tree !== null ? [tree as Node, ...Object.values(tree).flatMap(nodesOf)] : [];
}

function variablesOf(tree: unknown): string[] {
  return nodesOf(tree).flatMap(({ termType, value }) => (termType === 'Variable' ? [String(value)] : []));
}

export function factsOf(text: string): QueryFacts {
  const query = new Parser({ skipValidation: true } as object).parse(text) as Query;
  const select = query.queryType === 'SELECT' ? query : undefined;
  const nodes = nodesOf(query);
  return {
    order: (select?.order ?? []).map(({ expression }) =>
      'termType' in expression && expression.termType === 'Variable' ? expression.value : variablesOf(expression),
    ),
    reduced: select?.reduced ?? false,
    computed: new Set(nodes.flatMap(({ expression, variable }) => (expression ? variablesOf(variable) : []))),
    givesGraph: query.queryType === 'CONSTRUCT' || query.queryType === 'DESCRIBE',
    dataset: [...(query.from?.default ?? []), ...(query.from?.named ?? [])].map(({ value }) => value),
    hasGraphPattern: nodes.some(({ type }) => type === 'graph'),
  };
}
