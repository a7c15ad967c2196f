// A generator and its shrinker, as a fast-check arbitrary.

import fc from 'fast-check';
import { Dice } from './dice.js';

export function arbitrary<T>(make: (dice: Dice) => T, smaller: (value: T) => IterableIterator<T>): fc.Arbitrary<T> {
  return new (class extends fc.Arbitrary<T> {
    generate(random: fc.Random): fc.Value<T> {
      return new fc.Value(make(new Dice(random)), undefined);
    }

    canShrinkWithoutContext(value: unknown): value is T {
      return typeof value === 'object';
    }

    shrink(value: T): fc.Stream<fc.Value<T>> {
      return fc.stream(smaller(value)).map((other) => new fc.Value(other, undefined));
    }
  })();
}
