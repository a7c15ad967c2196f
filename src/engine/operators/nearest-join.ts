// Joins each left row with the nearest right rows that match it. For each key, both sides are kept in order of
// position, and a left row knows where its matches lie.

import type { Nearest } from '../../plan/temporal.js';
import { spend } from '../../values/effort.js';
import { negateInteger } from '../../values/integer.js';
import type { Integer } from '../../values/value.js';
import { Items, itemsAs } from '../../values/weight.js';
import type { RowsTest } from '../codegen/pair-test.js';
import type { Change, Sink } from '../operator.js';
import type { KeyTable } from '../state/key-table.js';
import { keyTable } from '../state/key-table.js';
import type { Pairs, Side } from './nearest-sides.js';
import { batchOfPairs, sidesOf, testOf } from './nearest-sides.js';
import type { Placed } from './row-line.js';
import { RowLine } from './row-line.js';

interface Left extends Placed {
  /** The position of its matches, or Infinity. -Infinity once it has been retracted. */
  reach: Integer;
  isListed: boolean;
}

interface Lines {
  readonly lefts: RowLine<Left>;
  readonly rights: RowLine<Placed>;
  /** Under a test, a right row from here on need only try the `open` rows, which include all that reach this far. */
  frontier: Integer;
  open: Left[];
}

export class NearestJoin {
  readonly sides: readonly Side[];
  /** Positions are negated, so that "nearest" is always the next. */
  readonly #isBackwards: boolean;
  readonly #test: RowsTest | undefined;
  readonly #sink: Sink;
  readonly #keys: KeyTable;
  readonly #lines: (Lines | undefined)[] = [];
  #come: Pairs = [[], []];
  #gone: Pairs = [[], []];

  constructor(plan: Nearest, sink: Sink) {
    const { sides, rest } = sidesOf(plan);
    this.sides = sides;
    this.#isBackwards = plan.side === 'earlier';
    this.#test = testOf(sides, rest);
    this.#sink = sink;
    this.#keys = keyTable(sides[0].keys.length);
  }

  push(side: number, { vectors, size, sign }: Change): void {
    const input = this.sides[side];
    const keyVectors = input.keys.map((place) => vectors[place]);
    const keys = this.#keys.intern(keyVectors, size);
    for (let row = 0; row < size; row++) {
      const lines = (this.#lines[keys[row]] ??= newLines());
      const written = vectors[input.position][row] as Integer;
      const position = this.#isBackwards ? negateInteger(written) : written;
      if (side === 0 && sign > 0) this.#addLeft(lines, { position, vectors, row, reach: Infinity, isListed: false });
      else if (side === 0) this.#removeLeft(lines, lines.lefts.remove(position, vectors, row));
      else if (sign > 0) this.#addRight(lines, { position, vectors, row });
      else this.#removeRight(lines, lines.rights.remove(position, vectors, row));
      if (lines.lefts.end + lines.rights.end > 0) continue;
      this.#lines[keys[row]] = undefined;
      this.#keys.remove(keys[row]);
    }
    // A pair may come and go within one change, so the retractions follow.
    const [come, gone] = [this.#come, this.#gone];
    if (come[0].length + gone[0].length === 0) return;
    this.#come = [[], []];
    this.#gone = [[], []];
    this.#give(come, 1);
    this.#give(gone, -1);
  }

  held(): unknown {
    return [
      this.#keys,
      itemsAs(this.#lines, ({ lefts, rights }) => [lefts, rights]),
      new Items(this.#come[0].length + this.#gone[0].length, 32),
    ];
  }

  #addLeft(lines: Lines, left: Left): void {
    lines.lefts.add(left);
    this.#seek(lines, left, left.position);
  }

  #removeLeft(lines: Lines, left: Left): void {
    this.#pairAll(lines, left, this.#gone);
    left.reach = -Infinity;
    if (lines.open.length > 2 * (lines.lefts.end - lines.lefts.start)) moveFrontier(lines, lines.frontier);
  }

  #addRight(lines: Lines, right: Placed): void {
    if (this.#test && right.position > lines.frontier) moveFrontier(lines, right.position);
    for (const left of this.#reaching(lines, right)) {
      if (left.reach > right.position) this.#pairAll(lines, left, this.#gone);
      left.reach = right.position;
      this.#come[0].push(left);
      this.#come[1].push(right);
    }
    lines.rights.add(right);
  }

  #removeRight(lines: Lines, right: Placed): void {
    for (const left of this.#reaching(lines, right)) {
      this.#gone[0].push(left);
      this.#gone[1].push(right);
      if (this.#pairAll(lines, left, undefined) === 0) this.#seek(lines, left, right.position);
    }
  }

  /** The left rows that this one matches, and that have no nearer match. */
  #reaching({ lefts, open, frontier }: Lines, right: Placed): Left[] {
    const [test, { position }] = [this.#test, right];
    if (test && position >= frontier) {
      return open.filter((left) => left.position < position && left.reach >= position && test(left, right));
    }
    const found: Left[] = [];
    for (let place = lefts.search(position, true) - 1; place >= lefts.start; place--) {
      spend(1);
      const left = lefts.at(place);
      if (left.reach >= position && (!test || test(left, right))) found.push(left);
      // With no test, what is nearer for one row is nearer for all before it.
      else if (!test) break;
    }
    return found;
  }

  /** Finds a left row's matches among those beyond a position. */
  #seek(lines: Lines, left: Left, beyond: Integer): void {
    const { rights } = lines;
    const first = rights.search(beyond, false);
    let place = first;
    while (place < rights.end && this.#test?.(left, rights.at(place)) === false) place++;
    spend(place - first);
    left.reach = place < rights.end ? rights.at(place).position : Infinity;
    this.#pairAll(lines, left, this.#come);
    if (!this.#test || left.isListed || left.reach < lines.frontier) return;
    left.isListed = true;
    lines.open.push(left);
  }

  /** Counts a left row's matches at its reach, and lists them in `pairs`. */
  #pairAll({ rights }: Lines, left: Left, pairs: Pairs | undefined): number {
    let count = 0;
    for (let place = rights.search(left.reach, true); place < rights.end; place++) {
      spend(1);
      const right = rights.at(place);
      if (right.position !== left.reach) break;
      if (this.#test?.(left, right) === false) continue;
      count++;
      pairs?.[0].push(left);
      pairs?.[1].push(right);
    }
    return count;
  }

  #give(pairs: Pairs, sign: 1 | -1): void {
    if (pairs[0].length === 0) return;
    const { size, vectors } = batchOfPairs(pairs, this.sides);
    this.#sink({ size, vectors, sign });
  }
}

function newLines(): Lines {
  return { lefts: new RowLine(), rights: new RowLine(), frontier: -Number.MAX_VALUE, open: [] };
}

function moveFrontier(lines: Lines, position: Integer): void {
  lines.frontier = position;
  lines.open = lines.open.filter((left) => (left.isListed = left.reach >= position));
}
