// FROM and GRAPH name graphs of the project, and never fetch one.

import type { Dataset } from '../mapping/unfold/unfold.js';
import type { Catalog } from '../plan/catalog.js';
import { DEFAULT_GRAPH } from '../plan/catalog.js';
import { FALSE, termConstant } from '../plan/expr.js';
import { patternsOf } from '../plan/patterns.js';
import type { Query } from '../plan/plan.js';
import { sameTerm } from '../plan/same-term.js';
import type { Diagnostic } from '../values/errors.js';
import { OntideError } from '../values/errors.js';
import { choices, didYouMean } from '../values/suggest.js';
import type { Term } from '../values/term.js';
import { textOf } from '../values/term.js';

/** Whether static data has a graph of this name, or a mapping may make one. */
export function hasGraph({ mappings, graphs }: Dataset, name: Term): boolean {
  const mapped = mappings.rules.flatMap(({ graph, location }) => (graph && location ? [graph] : []));
  return graphs.includes(name) || mapped.some((graph) => sameTerm(graph, termConstant(name)) !== FALSE);
}

function faultsIn(names: readonly Term[], { locate }: Query, dataset: Dataset, catalog: Catalog): Diagnostic[] {
  const { graphs } = dataset;
  const streams = catalog.sources.filter(({ kind }) => kind === 'stream').map(({ name }) => name);
  return [...new Set(names)]
    .filter((name) => name !== DEFAULT_GRAPH && !hasGraph(dataset, name))
    .map((name) => {
      const iri = textOf(name);
      const stream = didYouMean(iri, streams, (other) => `the stream <${other}>`);
      const known = choices('This project has', iri, graphs.map(textOf), (other) => `<${other}>`);
      const hint =
        stream ?? `${known} A graph is never fetched: list its file under data, as { from: FILE, graph: "${iri}" }.`;
      return { message: `unknown graph <${iri}>`, location: locate(name), hint };
    });
}

export function checkDataset(query: Query, dataset: Dataset, catalog: Catalog): void {
  const [fault] = faultsIn(query.dataset ?? [], query, dataset, catalog);
  if (fault) throw new OntideError('unknown', fault.message, fault.location, fault.hint);
}

/** After GRAPH, SPARQL takes a graph that is not there to have no matches, so it is only a warning. */
export function unknownGraphs(query: Query, dataset: Dataset, catalog: Catalog): Diagnostic[] {
  const names = patternsOf(query).flatMap(({ scope }) => scope.graphs ?? []);
  return faultsIn(names, query, dataset, catalog);
}
