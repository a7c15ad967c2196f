// Some rewritings are exponential by nature. One that is must be refused quickly, and not hold up a server.

import { OntideError } from '../../values/errors.js';

export class Budget {
  #left: number;

  constructor(steps: number) {
    this.#left = steps;
  }

  spend(steps: number): void {
    this.#left -= steps;
    if (this.#left >= 0) return;
    const message = 'the query can match implied individuals in too many ways to be rewritten';
    const hint = 'A variable that is selected or filtered matches only named things. Use some of those in the pattern.';
    throw new OntideError('limit', message, undefined, hint);
  }
}
