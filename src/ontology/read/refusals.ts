// The temporal axioms that no stream reasoner can use. A file still loads with one, but a live change cannot add one.

import { OntideError } from '../../values/errors.js';
import type { Usage } from './usage.js';

function refusedIn(usages: readonly Usage[]): Usage[] {
  return usages.filter(({ omissions }) => omissions.some(({ isRefused }) => isRefused));
}

export function assertNoneRefused(before: readonly Usage[], after: readonly Usage[]): void {
  const known = new Set(refusedIn(before).map(({ statement }) => statement.text));
  const added = refusedIn(after).find(({ statement }) => !known.has(statement.text));
  if (!added) return;
  const part = added.omissions.find(({ isRefused }) => isRefused)?.part;
  const hint =
    'Say what follows from the past: put ontide:was, ontide:hasBeen or ontide:from on the left of rdfs:subClassOf.';
  throw new OntideError('unsupported', `an axiom cannot have ${part}`, added.statement.location, hint);
}
