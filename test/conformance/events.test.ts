// How a graph is spread over the events of a stream.

import { Parser } from 'n3';
import { describe, expect, it } from 'vitest';
import { spread } from '../../conformance/w3c/events.js';

/** The predicates of each event's triples, by its time. */
function dealt(turtle: string): Record<number, string> {
  const events = spread(new Parser().parse(turtle), [1, 2, 3]);
  return Object.fromEntries(
    events.map(({ second, triples }) => [second, triples.map(({ predicate }) => predicate.value).join('')]),
  );
}

describe('a graph spread over events', () => {
  it('has its triples dealt out in turn, and one of them repeated last', () => {
    expect(dealt('<s> <a> 1 ; <b> 2 ; <c> 3 ; <d> 4 .')).toEqual({ 1: 'ad', 2: 'b', 3: 'ca' });
  });

  it('keeps together the triples that blank nodes link, and repeats none of those', () => {
    expect(dealt('_:x <a> 1 . _:y <b> 2 . _:x <c> _:y . _:z <d> 3 .')).toEqual({ 1: 'abc', 2: 'd' });
  });
});
