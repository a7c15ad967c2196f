// Boxes that are added between searches. A Flatbush tree cannot grow, so they are kept in runs, each with a tree and
// under half the size of the one before. A box is thus indexed about log n times, and once if all come together.

import Flatbush from 'flatbush';
import type { Box } from '../../values/geometry/shape.js';

/** Up to here, a look at each box costs less than a tree. */
const MOST_SCANNED = 32;
const NODE_SIZE = 6;

interface Run {
  /** The number of its first box. */
  readonly start: number;
  readonly tree: Flatbush;
}

/** Boxes are numbered from 0 as they are added. */
export class BoxIndex {
  readonly #edges: number[] = [];
  readonly #runs: Run[] = [];
  /** How many boxes the runs have. */
  #indexed = 0;

  add({ minX, minY, maxX, maxY }: Box): void {
    this.#edges.push(minX, minY, maxX, maxY);
  }

  /** The boxes that meet this one, in no order. */
  search({ minX, minY, maxX, maxY }: Box): number[] {
    const edges = this.#edges;
    if (edges.length / 4 - this.#indexed > MOST_SCANNED) this.#index();
    const runs = this.#runs;
    const found = runs.length > 0 ? runs[0].tree.search(minX, minY, maxX, maxY) : [];
    for (let run = 1; run < runs.length; run++) {
      const { start, tree } = runs[run];
      for (const place of tree.search(minX, minY, maxX, maxY)) found.push(start + place);
    }
    for (let at = 4 * this.#indexed; at < edges.length; at += 4) {
      if (edges[at] <= maxX && edges[at + 1] <= maxY && edges[at + 2] >= minX && edges[at + 3] >= minY)
        found.push(at / 4);
    }
    return found;
  }

  #index(): void {
    const [edges, runs] = [this.#edges, this.#runs];
    const end = edges.length / 4;
    let start = this.#indexed;
    while (runs.length > 0 && runs[runs.length - 1].tree.numItems <= 2 * (end - start)) ({ start } = runs.pop() as Run);
    const tree = new Flatbush(end - start, NODE_SIZE);
    for (let at = 4 * start; at < edges.length; at += 4)
      tree.add(edges[at], edges[at + 1], edges[at + 2], edges[at + 3]);
    tree.finish();
    runs.push({ start, tree });
    this.#indexed = end;
  }
}
