// The part of a specification that some of its outputs need.

import type { Specification, Term } from '../../plan/monitor/specification.js';
import { reachedFrom } from '../../values/collections.js';
import { mapChildren, mapTerms, streamsIn, termsOf } from './terms.js';

/**
 * `outputs` are places among the specification's. Inputs that they do not need go too. Streams are numbered as they are
 * reached from the outputs, so an edit elsewhere changes nothing but locations.
 */
export function sliceFor(specification: Specification, outputs: readonly number[]): Specification {
  const chosen = outputs.map((output) => specification.outputs[output]);
  const roots = chosen.map(({ stream }) => stream);
  const kept = [...reachedFrom(roots, (stream) => streamsIn(termsOf(specification.streams[stream])))];
  const places = new Map(kept.map((stream, place) => [stream, place]));
  const placeOf = (stream: number): number => places.get(stream) as number;
  const renumber = (old: Term): Term => {
    const term = mapChildren(old, renumber);
    return 'target' in term ? { ...term, target: { ...term.target, stream: placeOf(term.target.stream) } } : term;
  };
  return {
    ...specification,
    streams: kept.map((stream) => mapTerms(specification.streams[stream], renumber)),
    outputs: chosen.map((output) => ({ ...output, stream: placeOf(output.stream) })),
  };
}
