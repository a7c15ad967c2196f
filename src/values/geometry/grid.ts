// A grid for shapes whose edges all but coincide. On it they coincide exactly, since an edge is given each vertex that
// it passes close to.

import { uniqueBy } from '../collections.js';
import type { Path } from './shape.js';
import { boxOf, distanceToEdge } from './shape.js';

/** In cells. */
const CLOSE = 2;

export class Grid {
  /** Cells to a unit. */
  readonly scale: number;
  /** In order of x. */
  readonly #vertices: readonly Path[];

  /** It keeps so many `digits` of the largest coordinate. */
  constructor(paths: readonly Path[], digits: number) {
    const { minX = 0, minY = 0, maxX = 0, maxY = 0 } = boxOf(paths) ?? {};
    this.scale = 10 ** (digits - Math.ceil(Math.log10(Math.max(-minX, -minY, maxX, maxY) || 1)));
    const vertices = paths.flatMap((path) => this.#positions(path));
    this.#vertices = uniqueBy(vertices, (each) => each.join()).sort(([a], [b]) => a - b);
  }

  place(path: Path): Path {
    return this.#positions(path).flatMap((end, i, all) => (i === 0 ? end : [...this.#passed(all[i - 1], end), ...end]));
  }

  #positions(path: Path): Path[] {
    const rounded = path.map((ordinate) => Math.round(ordinate * this.scale) / this.scale);
    return Array.from({ length: path.length / 2 }, (_, i) => rounded.slice(2 * i, 2 * i + 2));
  }

  #firstFrom(x: number): number {
    let [low, high] = [0, this.#vertices.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#vertices[middle][0] < x) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The vertices along an edge, without its ends. */
  #passed([ax, ay]: Path, [bx, by]: Path): Path {
    const close = CLOSE / this.scale;
    const along = ([x, y]: Path): number => (x - ax) * (bx - ax) + (y - ay) * (by - ay);
    const whole = along([bx, by]);
    return this.#vertices
      .slice(this.#firstFrom(Math.min(ax, bx) - close), this.#firstFrom(Math.max(ax, bx) + close))
      .filter(
        (each) => distanceToEdge(ax, ay, bx, by, each[0], each[1]) < close && along(each) > 0 && along(each) < whole,
      )
      .sort((a, b) => along(a) - along(b))
      .flat();
  }
}
