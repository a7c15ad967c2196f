// Choices drawn from fast-check's seeded generator.

import type { Random } from 'fast-check';

export class Dice {
  readonly #random: Random;

  constructor(random: Random) {
    this.#random = random;
  }

  /** Both ends included. */
  between(low: number, high: number): number {
    return this.#random.nextInt(low, high);
  }

  chance(probability: number): boolean {
    return this.between(0, 999) < probability * 1000;
  }

  pick<const T>(options: readonly T[]): T {
    return options[this.between(0, options.length - 1)];
  }

  /** Runs one of the choices, each as often as its weight says. */
  weighted<T>(...choices: (readonly [weight: number, make: () => T])[]): T {
    return this.pick(choices.flatMap(([weight, make]) => Array.from({ length: weight }, () => make)))();
  }

  list<T>(low: number, high: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.between(low, high) }, (_, index) => make(index));
  }

  /** Between `low` and `high` different options, as far as there are so many, in a random order. */
  some<T>(low: number, high: number, options: readonly T[]): T[] {
    const rest = [...options];
    const take = (): T => rest.splice(this.between(0, rest.length - 1), 1)[0];
    return this.list(Math.min(low, rest.length), Math.min(high, rest.length), take);
  }
}
