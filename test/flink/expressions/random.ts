// Random nests of functions. They are where Flink's planner finds something to rewrite.

import type { Expr } from '../../../src/plan/expr.js';
import { call, constant, member } from '../../../src/plan/expr.js';
import type { ValueType } from '../../../src/values/value.js';
import { XSD } from '../../../src/values/vocabulary.js';
import type { Dice } from '../../laws/generate/dice.js';
import * as V from './values.js';

const LEAVES = { string: V.TEXT, integer: V.SMALL, decimal: V.SHORT_DECIMAL, double: V.DOUBLE, boolean: V.BOOLEAN };
type Type = keyof typeof LEAVES & ValueType;

export const TYPES = Object.keys(LEAVES) as Type[];

export function randomExpr(dice: Dice, type: Type, depth: number): Expr {
  const of = (wanted: Type) => randomExpr(dice, wanted, dice.chance(0.7) ? depth - 1 : 0);
  const some = (names: string, ...types: Type[]) =>
    [1, () => call(dice.pick(names.split(' ')), ...types.map(of))] as const;
  if (depth <= 0) {
    const pool = dice.pick(LEAVES[type]);
    return dice.chance(0.7) ? pool : constant(type, dice.pick(pool.values));
  }
  const any = dice.pick(TYPES);
  const own = {
    string: [some('concat strbefore strafter', type, type), some('substr sql:left', type, 'integer'), some('str', any)],
    integer: [some('+ - * sql:divide sql:remainder', type, type), some('abs -', type), some('strlen', 'string')],
    decimal: [some('+ - *', type, type), some('+ *', 'integer', type), some('abs round floor -', type)],
    double: [
      some('+ - * /', type, type),
      some('+ /', 'integer', type),
      some('abs round ceil -', type),
      some(`${XSD}double`, any),
    ],
    boolean: [
      ...[any, 'double' as const].map((each) => some('= != < <= > >= sameTerm', each, each)),
      ...[some('&&', type, type), some('||', type, type), some('!', type), some('bound ebv', any)],
      some('contains strstarts strends', 'string', 'string'),
      [1, () => member(of(any), dice.some(1, 4, LEAVES[any][0].values))] as const,
    ],
  };
  return dice.weighted(...own[type], some('if', 'boolean', type, type), some('coalesce', type, type));
}
