// Joins each left row with the nearest right rows that match it. For each key, both sides are kept in order of
// position, and a left row knows where its matches lie.

import { columnsOf } from '../../plan/columns.js';
import { conjuncts } from '../../plan/expr.js';
import { keyedBy, splitJoin } from '../../plan/join-keys.js';
import type { Plan } from '../../plan/plan.js';
import type { Nearest } from '../../plan/temporal.js';
import type { Vector } from '../../values/batch.js';
import { negateInteger } from '../../values/integer.js';
import type { Integer } from '../../values/value.js';
import { compileTest } from '../codegen/pipeline.js';
import type { KeyTable } from '../key-table.js';
import { keyTable } from '../key-table.js';
import { layoutOf, placesIn, sideBySide } from '../layout.js';
import type { Change, Sink } from '../operator.js';
import type { JoinInput } from './join-side.js';
import type { PairTest } from './outer-join.js';
import type { Placed } from './row-line.js';
import { columnsOfPlaced, RowLine } from './row-line.js';

interface Input extends JoinInput {
  readonly position: number;
  /** How many of its columns are passed on. The others are keys that were worked out. */
  readonly given: number;
}

interface Left extends Placed {
  /** The position of its matches, or Infinity. */
  reach: Integer;
}

interface Lines {
  readonly lefts: RowLine<Left>;
  readonly rights: RowLine<Placed>;
}

type Pairs = readonly [lefts: Placed[], rights: Placed[]];

class NearestJoin {
  readonly #inputs: readonly Input[];
  /** Positions are negated, so that "nearest" is always the next. */
  readonly #isBackwards: boolean;
  readonly #test: PairTest | undefined;
  readonly #sink: Sink;
  readonly #keys: KeyTable;
  readonly #lines: (Lines | undefined)[] = [];
  #come: Pairs = [[], []];
  #gone: Pairs = [[], []];

  constructor(inputs: readonly Input[], isBackwards: boolean, test: PairTest | undefined, sink: Sink) {
    this.#inputs = inputs;
    this.#isBackwards = isBackwards;
    this.#test = test;
    this.#sink = sink;
    this.#keys = keyTable(inputs[0].keys.length);
  }

  push(side: number, { vectors, size, sign }: Change): void {
    const input = this.#inputs[side];
    const keyVectors = input.keys.map((place) => vectors[place]);
    const keys = this.#keys.intern(keyVectors, size);
    for (let row = 0; row < size; row++) {
      const lines = (this.#lines[keys[row]] ??= { lefts: new RowLine(), rights: new RowLine() });
      const written = vectors[input.position][row] as Integer;
      const position = this.#isBackwards ? negateInteger(written) : written;
      if (side === 0 && sign > 0) this.#addLeft(lines, { position, vectors, row, reach: Infinity });
      else if (side === 0) this.#pairAll(lines, lines.lefts.remove(position, vectors, row), this.#gone);
      else if (sign > 0) this.#addRight(lines, { position, vectors, row });
      else this.#removeRight(lines, lines.rights.remove(position, vectors, row));
      if (lines.lefts.end + lines.rights.end > 0) continue;
      this.#lines[keys[row]] = undefined;
      this.#keys.remove(keys[row]);
    }
    // A pair may come and go within one change, so the retractions follow.
    const [come, gone] = [this.#come, this.#gone];
    this.#come = [[], []];
    this.#gone = [[], []];
    this.#give(come, 1);
    this.#give(gone, -1);
  }

  #addLeft(lines: Lines, left: Left): void {
    lines.lefts.add(left);
    this.#seek(lines, left, left.position);
  }

  #addRight(lines: Lines, right: Placed): void {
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
  #reaching({ lefts }: Lines, right: Placed): Left[] {
    const found: Left[] = [];
    for (let place = lefts.search(right.position, true) - 1; place >= lefts.start; place--) {
      const left = lefts.at(place);
      if (left.reach >= right.position) found.push(left);
      // With no test, what is nearer for one row is nearer for all before it.
      else if (!this.#test) break;
    }
    if (!this.#test || found.length === 0) return found;
    return this.#test(this.#batch([found, found.map(() => right)], 'width')).map((pair) => found[pair]);
  }

  /** Finds a left row's matches among those beyond a position. */
  #seek(lines: Lines, left: Left, beyond: Integer): void {
    const { rights } = lines;
    for (let place = rights.search(beyond, false); place < rights.end; place = rights.search(left.reach, false)) {
      left.reach = rights.at(place).position;
      if (this.#pairAll(lines, left, this.#come) > 0) return;
    }
    left.reach = Infinity;
  }

  /** Counts a left row's matches at its reach, and lists them in `pairs`. */
  #pairAll({ rights }: Lines, left: Left, pairs: Pairs | undefined): number {
    let count = 0;
    for (let place = rights.search(left.reach, true); place < rights.end; place++) {
      const right = rights.at(place);
      if (right.position !== left.reach) break;
      if (this.#test?.(this.#batch([[left], [right]], 'width')).length === 0) continue;
      count++;
      pairs?.[0].push(left);
      pairs?.[1].push(right);
    }
    return count;
  }

  #batch(pairs: Pairs, columns: 'width' | 'given'): { size: number; vectors: Vector[] } {
    const vectors = pairs.flatMap((rows, side) => columnsOfPlaced(rows, this.#inputs[side][columns]));
    return { size: pairs[0].length, vectors };
  }

  #give(pairs: Pairs, sign: 1 | -1): void {
    if (pairs[0].length > 0) this.#sink({ ...this.#batch(pairs, 'given'), sign });
  }
}

export function connectNearest(plan: Nearest, connect: (input: Plan, sink: Sink) => void, sink: Sink): void {
  const { left, right, leftKeys, rightKeys, rest } = splitJoin(plan);
  const keyed = [keyedBy(left, leftKeys, true), keyedBy(right, rightKeys, true)];
  const inputs = keyed.map(({ plan: input, keys }, side) => ({
    width: columnsOf(input).length,
    given: columnsOf(plan.inputs[side]).length,
    keys,
    position: placesIn(input, [plan.positions[side]])[0],
  }));
  const [a, b] = keyed.map((side) => layoutOf(side.plan));
  const test = conjuncts(rest).length > 0 ? compileTest(sideBySide(a, b), rest) : undefined;
  const join = new NearestJoin(inputs, plan.side === 'earlier', test, sink);
  keyed.forEach((input, side) => connect(input.plan, (change) => join.push(side, change)));
}
