// Some rewritings are exponential by nature. This counts one towards `limits.rewriting`.

import { outgrown, roomFor, type Growth } from '../../values/growth.js';
import type { Limited } from '../../values/limits.js';

const WHAT = 'the query can match implied individuals in too many ways: its rewriting takes';
const REMEDY = 'A variable that is selected or filtered matches only named things. Use some of those in the pattern';

export class Budget {
  readonly #within: Limited;
  readonly #growth: Growth;
  #left: number;

  constructor(within: Limited, growth: Growth) {
    this.#within = within;
    this.#growth = growth;
    this.#left = roomFor(within, growth);
  }

  spend(steps: number): void {
    if ((this.#left -= steps) < 0) throw outgrown(this.#within, this.#growth, WHAT, REMEDY);
  }
}
