// The last step from solutions to an answer, wherever they were worked out.

import { TRIPLE_COLUMNS } from '../../plan/catalog.js';
import type { TimedBatch } from '../../values/batch.js';
import type { Answer, FreshAnswer } from '../answer.js';
import { Construct } from './construct.js';
import { asTerms, difference } from './difference.js';
import type { Program } from '../program.js';

/** As much of a program as this step needs. */
export interface Finish extends Pick<Program, 'name' | 'operator' | 'template'> {
  readonly outputs: readonly { readonly name: string }[];
}

export class Finisher {
  readonly #operator: Program['operator'];
  readonly #construct: Construct | undefined;
  readonly #hasKey: FreshAnswer['hasKey'];

  constructor({ name, operator, template, outputs }: Finish, hasKey?: FreshAnswer['hasKey']) {
    const variables = outputs.map((output) => output.name);
    this.#operator = operator;
    this.#construct = template && new Construct(template, variables, name);
    this.#hasKey = hasKey;
  }

  /** With `before`, ISTREAM and DSTREAM let out the difference from it. Otherwise all the solutions leave. */
  answer(solutions: Answer, time: number, before?: Answer, pastEnd = false): FreshAnswer {
    const { columns, rows } =
      before && this.#operator !== 'rstream'
        ? difference(before, solutions)[this.#operator === 'istream' ? 'added' : 'removed']
        : solutions;
    const construct = this.#construct;
    const events = (): TimedBatch => {
      // A SELECT's output stream holds terms, whatever types the plan happens to have.
      const { size, vectors } = construct?.events(rows, time) ?? asTerms(rows, columns);
      return { size, vectors, times: new Float64Array(size).fill(time) };
    };
    // Rows that have gone since `before` are another plan's.
    if (!construct) return { time, columns, rows, events, pastEnd, hasKey: before ? undefined : this.#hasKey };
    return { time, columns: TRIPLE_COLUMNS, rows: construct.triples(rows, time), events, pastEnd };
  }
}
