// The order in which a step works its streams out: each after those whose event of the same step it reads.

import type { Specification, Stream, Term } from '../../plan/monitor/specification.js';
import { inDependencyOrder } from '../../values/collections.js';
import { OntideError } from '../../values/errors.js';
import { subterms } from './terms.js';

/** Timers are set and instances closed when the step is over, so their terms wait for nothing. */
function awaited(stream: Stream): number[] {
  if (stream.kind !== 'equation') return [];
  const spawn = stream.instances?.spawn;
  const terms: Term[] = stream.cases.flatMap(({ when, value }) => [when, value]);
  return subterms(spawn ? [spawn.when, ...spawn.values, ...terms] : terms).flatMap((term) =>
    'target' in term && (term.kind === 'window' || term.back === 0 || term.back === 'latest')
      ? [term.target.stream]
      : [],
  );
}

const HINTS = {
  tessla: 'Recursion must pass through the first argument of last or of delay.',
  rtlola: 'Recursion must pass through an earlier value, as in x.offset(by: -1).defaults(to: 0).',
};

function illFounded({ language }: Specification, cycle: readonly Stream[]): OntideError {
  const named = cycle.some(({ isHelper }) => !isHelper) ? cycle.filter(({ isHelper }) => !isHelper) : cycle;
  const first = named.reduce((a, b) =>
    a.location.file === b.location.file && b.location.line < a.location.line ? b : a,
  );
  const start = cycle.indexOf(first);
  const names = [...cycle.slice(start), ...cycle.slice(0, start)].map(({ name }) => name);
  const path = [...new Set(names), first.name].join(' -> ');
  const message = `ill-founded recursion: ${first.name} depends on its own present value (${path})`;
  return new OntideError('invalid', message, first.location, HINTS[language]);
}

/** Throws where there is no such order. */
export function orderStreams(specification: Specification): number[] {
  const { streams } = specification;
  const ofCycle = (cycle: number[]): Error =>
    illFounded(
      specification,
      cycle.map((stream) => streams[stream]),
    );
  return inDependencyOrder(streams.keys(), (stream) => awaited(streams[stream]), ofCycle);
}
