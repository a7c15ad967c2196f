// The shape of a built-in function. A function is a list of overloads, from the most specific to one on terms.

import type { Value, ValueType } from '../value.js';

export interface Overload {
  readonly params: readonly ValueType[];
  /** The type of any further arguments. */
  readonly rest?: ValueType;
  readonly returns: ValueType;
  /** Never given null, which makes the call null. Returns null for an error, and throws only `MixedReferences`. */
  readonly apply: (...args: never[]) => Value;
  /** The same as JavaScript source, over the names of variables, for hot operators. */
  readonly inline?: (...args: string[]) => string;
  /**
   * The same, with a `Geometry` for each argument that `isGeometry`, and for a result of that type. It spares nested
   * calls the text between them.
   */
  readonly parsed?: { readonly isGeometry: readonly boolean[]; readonly apply: (...args: never[]) => unknown };
  /** It never returns null. */
  readonly total?: boolean;
  /** Equal arguments may give different results. */
  readonly volatile?: boolean;
}
