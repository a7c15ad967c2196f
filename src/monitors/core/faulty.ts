// What can fail. The step function checks for faults only there.

import type { Specification, Term } from '../../plan/monitor/specification.js';
import { groupBy, reachedFrom } from '../../values/collections.js';
import { operationFor } from '../operations/index.js';
import { subterms } from './terms.js';

/** Whether a term can fail though all its parts have values. */
function isRisky(term: Term): boolean {
  if (term.kind !== 'call') return term.kind === 'apply' || (term.kind === 'window' && term.using === 'product');
  const types = term.args.map(({ type }) => type);
  return operationFor(term.name, types, term.type)?.canFail ?? true;
}

/** The streams whose events may have a fault as their value. */
export function faultyStreams({ streams }: Specification): Set<number> {
  const terms = streams.map((stream) =>
    stream.kind === 'equation' ? subterms(stream.cases.map(({ value }) => value)) : [],
  );
  const reads = terms.flatMap((each, reader) =>
    each.flatMap((term) => (term.kind === 'read' || term.kind === 'window' ? [[term.target.stream, reader]] : [])),
  );
  const readers = groupBy(reads, ([read]) => read);
  const risky = terms.flatMap((each, stream) => (each.some(isRisky) ? [stream] : []));
  return reachedFrom(risky, (stream) => readers.get(stream)?.map(([, reader]) => reader) ?? []);
}
