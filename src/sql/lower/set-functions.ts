// Functions that give several rows. Each comes to arrays, whose elements at one position make a row.

import type { Expr } from '../../plan/expr.js';
import { column, exprKey } from '../../plan/expr.js';
import type { Output, Plan } from '../../plan/plan.js';
import type { ArrayType } from '../../values/value.js';
import { elementType } from '../../values/value.js';
import { asArray, ranking } from './arrays.js';
import type { Context } from './context.js';
import { DUMP } from './geometry.js';
import type { Invocation, SqlFunction } from './signature.js';
import { byName } from './signature.js';
import { REGEXP_SPLIT, STRING_TO_ARRAY } from './strings.js';

export interface SetFunction extends Pick<SqlFunction, 'arity'> {
  readonly arrays: (invocation: Invocation) => Expr[];
  /** The names of its columns, if they are not its own. */
  readonly columns?: readonly string[];
}

function elementsOf({ arity, lower }: SqlFunction): SetFunction {
  return { arity, arrays: (invocation) => [lower(invocation)] };
}

export const SET_FUNCTIONS = byName<SetFunction>({
  UNNEST: { arity: [1, Infinity], arrays: ({ context, name, args }) => args.map((arg) => asArray(context, arg, name)) },
  STRING_TO_TABLE: elementsOf(STRING_TO_ARRAY),
  REGEXP_SPLIT_TO_TABLE: elementsOf(REGEXP_SPLIT),
  ST_DUMP: { ...elementsOf(DUMP), columns: ['geom'] },
  TOPK: {
    arity: [1, 1],
    arrays: (invocation) => ['sql:topk_values', 'sql:topk_freqs'].map((part) => ranking(part).lower(invocation)),
    columns: ['value', 'frequency'],
  },
});

export function elementColumn({ name, expr }: Output): Expr {
  return column({ name, type: elementType(expr.type as ArrayType) });
}

/** The arrays that one select list takes apart, side by side. */
export class Unnesting {
  readonly #context: Context;
  readonly #arrays = new Map<string, Output>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** Unless it `adds`, an array that is new stays out, and nothing gives its column. */
  elementOf(array: Expr, adds: boolean): Expr {
    const output = this.#arrays.get(exprKey(array)) ?? { name: this.#context.names.fresh('element'), expr: array };
    if (adds) this.#arrays.set(exprKey(array), output);
    return elementColumn(output);
  }

  readonly addTo = (input: Plan): Plan => ({ kind: 'unnest', input, arrays: [...this.#arrays.values()] });
}
