// Writes what each stateless operator does to one row. The code runs in a loop, and drops the row by `continue`.

import type { Expr } from '../../plan/expr.js';
import { conjuncts, isCall } from '../../plan/expr.js';
import type { Output, Unnest } from '../../plan/plan.js';
import { elementsOf } from '../../values/array.js';
import { newValues } from '../../values/batch.js';
import { Code } from '../../values/code.js';
import { ROWS_A_LOOK, spend } from '../../values/effort.js';
import { unreachable } from '../../values/errors.js';
import type { ArrayType } from '../../values/value.js';
import { elementType } from '../../values/value.js';
import type { Layout } from '../layout.js';
import type { SpatialLookup } from '../spatial/spatial-lookup.js';
import { ABSENT } from '../state/key-table.js';
import type { RowIndex } from '../state/static-index.js';
import type { Slot } from './expression.js';
import { ExpressionWriter } from './expression.js';

interface Lookup {
  readonly keys: readonly Expr[];
  readonly index: RowIndex;
  readonly layout: Layout;
  /** Picks among the rows of the key, and has the `next` of those that it picks. */
  readonly spatial?: SpatialLookup;
}

export type Stage =
  | { readonly kind: 'filter'; readonly condition: Expr }
  | { readonly kind: 'project'; readonly outputs: readonly Output[] }
  | Omit<Unnest, 'input'>
  | (Lookup & { readonly kind: 'lookup' })
  | (Lookup & { readonly kind: 'optional'; readonly condition: Expr })
  | (Lookup & { readonly kind: 'exists'; readonly condition: Expr; readonly name: string });

/** Where a value is read from, as names in the code. */
export interface Cell {
  readonly vector: string;
  readonly row: string;
}

export class StageWriter {
  readonly code = new Code();
  slots = new Map<string, Slot>();
  /** A lookup leaves its loop over matches open, and `unnest` that over elements, for the later stages. */
  openLoops = 0;
  /** The slots that only read a vector, by name. They do so where they are used, so an unused one costs nothing. */
  readonly cells = new Map<string, Cell>();

  /** What is worked out once for a batch, before its loop. */
  readonly #beforeLoop: string[] = [];
  /** No stage so far drops a row. */
  #seesEveryRow = true;
  #turns: string | undefined;

  get beforeLoop(): string {
    return this.#beforeLoop.join('\n');
  }

  load({ columns, notNull }: Layout, vectors: readonly string[], row: string): void {
    columns.forEach(({ name }, i) => {
      const source = `${vectors[i]}[${row}]`;
      this.cells.set(source, { vector: vectors[i], row });
      this.slots.set(name, { name: source, nullable: !notNull.has(name) });
    });
  }

  write(stage: Stage): void {
    this.#writeStage(stage);
    if (stage.kind === 'filter' || stage.kind === 'lookup') this.#seesEveryRow = false;
  }

  #writeStage(stage: Stage): void {
    switch (stage.kind) {
      case 'filter':
        return this.#require(stage.condition);
      case 'project':
        this.slots = new Map(stage.outputs.map(({ name, expr }) => [name, this.#value(expr)]));
        return;
      case 'unnest':
        this.openLoops++;
        return this.#eachElement(stage);
      case 'lookup':
        if (stage.index.isUnique) return this.#onlyMatch(stage);
        this.openLoops++;
        return this.#eachMatch(stage);
      case 'optional':
        this.openLoops++;
        return this.#optional(stage, stage.condition);
      case 'exists':
        return this.#exists(stage, stage.condition, stage.name);
      default:
        return unreachable(stage);
    }
  }

  #once(source: string): string {
    const name = this.code.fresh();
    this.#beforeLoop.push(`const ${name} = ${source};`);
    return name;
  }

  /** A loop may turn without end and give no row. */
  #countTurn(): void {
    if (!this.#turns) this.#beforeLoop.push(`let ${(this.#turns = this.code.fresh())} = 0;`);
    const turns = this.#turns;
    this.code.line(`if (++${turns} === ${ROWS_A_LOOK}) { ${this.code.refer(spend)}(${turns}); ${turns} = 0; }`);
  }

  #value(expr: Expr): Slot {
    return new ExpressionWriter(this.code, this.slots).write(expr);
  }

  #require(condition: Expr): void {
    for (const test of conjuncts(condition)) {
      this.code.line(`if (${this.#value(test).name} !== true) continue;`);
      const tested = isCall(test, 'bound') ? test.args[0] : undefined;
      if (tested?.kind === 'column') this.slots.set(tested.name, { ...this.#value(tested), nullable: false });
    }
  }

  #eachElement({ arrays, position, outer }: Omit<Unnest, 'input'>): void {
    const { code } = this;
    const lists = arrays.map(({ expr }) => {
      const [array, type] = [this.#value(expr).name, code.refer(elementType(expr.type as ArrayType))];
      return code.define(`${array} === null ? [] : ${code.refer(elementsOf)}(${type}, ${array})`);
    });
    const longest = code.define(`Math.max(${lists.map((list) => `${list}.length`).join(', ')})`);
    const at = code.fresh();
    code.line(`for (let ${at} = 0; ${at} < ${longest}${outer ? ` || ${at} === 0` : ''}; ${at}++) {`);
    this.#countTurn();
    arrays.forEach(({ name }, i) =>
      this.slots.set(name, { name: code.define(`${lists[i]}[${at}] ?? null`), nullable: true }),
    );
    if (position)
      this.slots.set(position, { name: code.define(`${longest} > 0 ? ${at} + 1 : null`), nullable: !!outer });
  }

  #firstMatch(lookup: Lookup): string {
    const [{ code }, { spatial }] = [this, lookup];
    if (!spatial) return this.#firstOfKey(lookup);
    const [{ geometry, bound }] = spatial.key.sides;
    const head = code.define(this.#firstOfKey(lookup));
    const own = [new ExpressionWriter(code, this.slots).writeGeometry(geometry), this.#value(bound)];
    return `${code.refer(spatial)}.first(${head}, ${own.map(({ name }) => name).join(', ')})`;
  }

  #nextMatches({ index, spatial }: Lookup): string {
    return this.#once(`${this.code.refer(spatial ?? index)}.next`);
  }

  #firstOfKey({ keys, index }: Lookup): string {
    const { code } = this;
    const values = keys.map((part) => this.#value(part).name);
    const columns = values.flatMap((value) => this.cells.get(value) ?? []).filter(({ row }) => row === 'row');
    if (index.firsts && !index.direct && this.#seesEveryRow && columns.length === keys.length) {
      const vectors = columns.map(({ vector }) => vector).join(', ');
      return `${this.#once(`${code.refer(index)}.firsts([${vectors}], change.size)`)}[row]`;
    }
    const parts = values.map((value) => code.define(value));
    if (index.direct) {
      const [[value], direct] = [parts, code.refer(index.direct)];
      const place = code.define(`typeof ${value} === 'number' ? ${value} | 0 : -1`);
      return `${place} >= 0 && ${place} < ${direct}.length && ${place} === ${value} ? ${direct}[${place}] : ${ABSENT}`;
    }
    const key = code.refer(newValues(keys.length));
    return `(${parts.map((part, i) => `${key}[${i}] = ${part}, `).join('')}${code.refer(index)}.first(${key}))`;
  }

  #onlyMatch(lookup: Lookup): void {
    const match = this.code.define(this.#firstMatch(lookup));
    this.code.line(`if (${match} === ${ABSENT}) continue;`);
    this.#loadMatch(lookup, match);
  }

  #loadMatch({ index, layout }: Lookup, match: string): void {
    const vectors = index.vectors.map((_, i) => this.#once(`${this.code.refer(index)}.vectors[${i}]`));
    this.load(layout, vectors, match);
  }

  #eachMatch(lookup: Lookup): void {
    const { code } = this;
    const [match, first, next] = [code.fresh(), this.#firstMatch(lookup), this.#nextMatches(lookup)];
    code.line(`for (let ${match} = ${first}; ${match} !== ${ABSENT}; ${match} = ${next}[${match}]) {`);
    if (!lookup.index.isUnique) this.#countTurn();
    this.#loadMatch(lookup, match);
  }

  #exists(lookup: Lookup, condition: Expr, name: string): void {
    const outer = new Map(this.slots);
    const found = this.code.fresh();
    this.code.line(`let ${found} = false;`);
    this.#eachMatch(lookup);
    this.#require(condition);
    this.code.line(`${found} = true; break; }`);
    this.slots = outer.set(name, { name: found, nullable: false });
  }

  /** The loop turns once for each match, and once more with nulls if there was none. */
  #optional(lookup: Lookup, condition: Expr): void {
    const { code } = this;
    const outer = new Map(this.slots);
    const [upcoming, given, first] = [code.fresh(), code.fresh(), this.#firstMatch(lookup)];
    const values = lookup.layout.columns.map(({ name }) => [name, code.fresh()]);
    code.line(`for (let ${upcoming} = ${first}, ${given} = false; ${upcoming} !== ${ABSENT} || !${given}; ) {`);
    for (const [, value] of values) code.line(`let ${value} = null;`);
    code.line(`if (${upcoming} !== ${ABSENT}) {`);
    if (!lookup.index.isUnique) this.#countTurn();
    const match = code.define(upcoming);
    code.line(`${upcoming} = ${this.#nextMatches(lookup)}[${match}];`);
    this.#loadMatch(lookup, match);
    this.#require(condition);
    for (const [name, value] of values) code.line(`${value} = ${this.slots.get(name)?.name};`);
    code.line(`} ${given} = true;`);
    this.slots = outer;
    for (const [name, value] of values) outer.set(name, { name: value, nullable: true });
  }
}
