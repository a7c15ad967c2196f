// FROM names a graph of the project, and never fetches one.

import type { Dataset } from '../mapping/unfold/unfold.js';
import { FALSE, termConstant } from '../plan/expr.js';
import type { Query } from '../plan/plan.js';
import { sameTerm } from '../plan/same-term.js';
import { OntideError } from '../values/errors.js';
import { choices } from '../values/suggest.js';
import type { Term } from '../values/term.js';
import { textOf } from '../values/term.js';

export function checkDataset({ dataset = [], locate }: Query, { mappings, graphs }: Dataset): void {
  const mapped = mappings.rules.flatMap(({ graph, location }) => (graph && location ? [graph] : []));
  const isKnown = (name: Term): boolean =>
    graphs.includes(name) || mapped.some((graph) => sameTerm(graph, termConstant(name)) !== FALSE);
  const unknown = dataset.find((name) => !isKnown(name));
  if (unknown === undefined) return;
  const iri = textOf(unknown);
  const known = choices('This project has', iri, graphs.map(textOf), (name) => `<${name}>`);
  const hint = `${known} A graph is never fetched: list its file under data, as { from: FILE, graph: "${iri}" }.`;
  throw new OntideError('unknown', `unknown graph <${iri}>`, locate(unknown), hint);
}
