// Plain SPARQL over a dataset, by Oxigraph, in a fresh store each time.

import { Store, parse } from 'oxigraph';
import type { Dataset } from './dataset.js';
import type { Pattern, Select, Solution, Term } from './scenario.js';
import { type JsonTerm, fromJson, literal } from './terms.js';

/** The separator of every GROUP_CONCAT. No value holds it. */
export const SEPARATOR = '|';

function patternText(pattern: Pattern): string {
  switch (pattern.kind) {
    case 'text':
      return pattern.text;
    case 'window':
      return `GRAPH ${pattern.name} ${groupText(pattern.where)}`;
    case 'union':
      return pattern.branches.map(groupText).join(' UNION ');
    case 'select':
      return `{ ${selectText(pattern)} }`;
  }
}

export function groupText(where: readonly Pattern[]): string {
  return `{ ${where.map(patternText).join(' ')} }`;
}

function selectText({ distinct, columns, where, groupBy, having }: Select): string {
  const projection = columns.map(({ variable, expression }) =>
    // SPARQL leaves SAMPLE's choice open; Ontide takes the least term.
    expression ? `(${expression.replace('SAMPLE(', 'MIN(')} AS ${variable})` : variable,
  );
  // Oxigraph loses the one group of an aggregate over a pattern that it can prove empty. This hides the proof.
  const body = groupBy?.length === 0 ? `{ ${groupText(where)} UNION { ?none <urn:none> ?none } }` : groupText(where);
  return [
    `SELECT ${distinct ? 'DISTINCT ' : ''}${projection.join(' ') || '?none'} WHERE ${body}`,
    groupBy?.length ? `GROUP BY ${groupBy.join(' ')}` : '',
    having ? `HAVING (${having})` : '',
  ].join(' ');
}

export function ask(dataset: Dataset, query: string): Solution[] {
  const quads = [...dataset.static, ...[...dataset.windows].flatMap(([name, graph]) => graph.map((t) => [...t, name]))];
  // Unlike `load`, `parse` keeps the labels of blank nodes, which must agree from one instant to the next.
  const store = new Store(parse(quads.map((quad) => `${quad.join(' ')} .\n`).join(''), { format: 'nq' }));
  const json = store.query(query, { results_format: 'json' }) as string;
  // The types leave out `free`. Without it, WebAssembly memory grows until the garbage collector happens to run.
  (store as Store & { free(): void }).free();
  const { results } = JSON.parse(json) as { results: { bindings: Record<string, JsonTerm>[] } };
  return results.bindings.map((binding) =>
    Object.fromEntries(Object.entries(binding).map(([name, term]) => [`?${name}`, fromJson(term)])),
  );
}

/** SPARQL leaves GROUP_CONCAT's order open; Ontide goes by the order of terms. */
function inTermOrder(concatenation: Term): Term {
  const parts = (JSON.parse(concatenation) as string).split(SEPARATOR);
  return literal(parts.sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))).join(SEPARATOR));
}

export function select(dataset: Dataset, query: Select): Solution[] {
  const concatenated = query.columns.filter(({ expression }) => expression?.startsWith('GROUP_CONCAT'));
  return ask(dataset, selectText(query)).map((solution) => {
    const ordered = { ...solution };
    for (const { variable } of concatenated) {
      if (variable in solution) ordered[variable] = inTermOrder(solution[variable]);
    }
    return ordered;
  });
}
