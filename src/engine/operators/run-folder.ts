// The aggregates of a fold: for each match, over its left row paired with each right row up to the one that completed it.

import { columnsOf } from '../../plan/columns.js';
import { column } from '../../plan/expr.js';
import type { AggregateCall, Plan, Project } from '../../plan/plan.js';
import type { Batch, Vector } from '../../values/batch.js';
import { concat } from '../../values/batch.js';
import type { RowsTest } from '../codegen/pair-test.js';
import { compilePipeline } from '../codegen/pipeline.js';
import { layoutOf } from '../layout.js';
import type { Sink } from '../operator.js';
import { foldFor } from './grouping.js';
import type { Pairs, Side } from './nearest-sides.js';
import { batchOfPairs } from './nearest-sides.js';
import type { Placed, RowLine } from './row-line.js';

const MATCH = column({ name: 'place of the match', type: 'integer' });
const MOST_PAIRS = 4096;

export class RunFolder {
  readonly #sides: readonly Side[];
  readonly #gathers: RowsTest | undefined;
  readonly #width: number;
  readonly #groups: ReturnType<typeof foldFor>;
  readonly #push: Sink;
  readonly #results: Batch[] = [];

  constructor(
    inputs: readonly Plan[],
    sides: readonly Side[],
    gathers: RowsTest | undefined,
    calls: readonly AggregateCall[],
  ) {
    this.#sides = sides;
    this.#gathers = gathers;
    this.#width = 1 + calls.length;
    const pairs: Plan = { kind: 'use', name: 'pairs', columns: [...inputs.flatMap(columnsOf), MATCH] };
    const args = calls.map((call) => call.args.map((expr, i) => ({ name: `${call.name} ${i}`, expr })));
    const input: Project = {
      kind: 'project',
      input: pairs,
      outputs: [{ name: MATCH.name, expr: MATCH }, ...args.flat()],
    };
    const overColumns = calls.map((call, i) => ({
      ...call,
      args: args[i].map(({ name, expr }) => column({ name, type: expr.type })),
    }));
    const plan = { kind: 'aggregate', input, keys: [MATCH], calls: overColumns, total: false } as const;
    this.#groups = foldFor(plan, (rows) => this.#results.push(rows));
    this.#push = compilePipeline(layoutOf(pairs), [input], layoutOf(input), this.#groups.push);
  }

  /** A vector for each aggregate. Each match gathers at least its own right row, so the groups are in their order. */
  fold([lefts, ends]: Pairs, runs: readonly RowLine<Placed>[]): readonly Vector[] {
    let pairs: Pairs = [[], []];
    let matches: number[] = [];
    const flush = (): void => {
      const { size, vectors } = batchOfPairs(pairs, this.#sides);
      this.#push({ size, vectors: [...vectors, matches], sign: 1 });
      [pairs, matches] = [[[], []], []];
    };
    lefts.forEach((left, match) => {
      const run = runs[match];
      const end = run.search(ends[match].position, false);
      for (let place = run.search(left.position, false); place < end; place++) {
        if (this.#gathers?.(left, run.at(place)) === false) continue;
        if (matches.length === MOST_PAIRS) flush();
        pairs[0].push(left);
        pairs[1].push(run.at(place));
        matches.push(match);
      }
    });
    flush();
    this.#groups.close();
    return concat(this.#results.splice(0), this.#width).vectors.slice(1);
  }
}
