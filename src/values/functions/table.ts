// How the files of this folder list their functions.

import type { Representation, ValueType } from '../value.js';
import type { Overload } from './overload.js';

/** Overloads by function name, with those on terms last. */
export type FunctionTable = Readonly<Record<string, readonly Overload[]>>;

type Arguments<Params extends readonly ValueType[]> = { -readonly [I in keyof Params]: Representation[Params[I]] };

/** An overload that may give an error. */
export function partial<const Params extends readonly ValueType[], Result extends ValueType>(
  params: Params,
  returns: Result,
  apply: (...args: Arguments<Params>) => Representation[Result] | null,
): Overload {
  return { params, returns, apply: apply as unknown as Overload['apply'] };
}

/** An overload that always gives a value. The source that `inline` gives can stand anywhere in an expression. */
export function total<const Params extends readonly ValueType[], Result extends ValueType>(
  params: Params,
  returns: Result,
  apply: (...args: Arguments<Params>) => Representation[Result],
  inline?: Overload['inline'],
): Overload {
  return { ...partial(params, returns, apply), inline, total: true };
}

export function volatile(overload: Overload): Overload {
  return { ...overload, volatile: true };
}

export function identity(type: ValueType): Overload {
  return total(
    [type],
    type,
    (value) => value,
    (value) => value,
  );
}
