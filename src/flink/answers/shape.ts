// What a job's records hold, and all that their reader needs to make answers of them without the query's program.
//
// A job writes two kinds of record. A *row* is one solution: its instant, then its cells as text. A *mark* has an
// instant, the number of rows there, and the marked instant before it, which the job's first mark lacks. An instant with
// no mark has the solutions that the query has when all its windows are empty.

import { z } from 'zod';
import { OntideError } from '../../values/errors.js';
import { COLUMN_TYPES, COMPOUND_TYPES } from '../../values/value.js';

const TYPE = z.enum([...COLUMN_TYPES, ...COMPOUND_TYPES, 'term']);

const PART = z.union([
  z.object({ kind: z.literal('column'), name: z.string(), type: TYPE }),
  z.object({ kind: z.literal('constant'), type: TYPE, value: z.string() }),
]);

export const SHAPE = z.object({
  name: z.string(),
  tick: z.number(),
  operator: z.enum(['rstream', 'istream', 'dstream']),
  /** As the program names them. They are the first cells. */
  outputs: z.array(z.object({ name: z.string() })),
  template: z.array(z.object({ subject: PART, predicate: PART, object: PART })).optional(),
  /** Their names differ, and do not begin with `_`. One that `mayVary` can be rounded otherwise after a recovery. */
  cells: z.array(z.object({ name: z.string(), type: TYPE, mayVary: z.boolean().optional() })),
  /** No two rows of an instant agree on all the cells that cannot vary. */
  isKeyed: z.boolean(),
  /** Ties go by all the cells. */
  order: z.array(z.object({ place: z.int().nonnegative(), descending: z.boolean() })),
  /** Packed. They give the instants. */
  windows: z.string(),
  /** Packed: a plan of the cells at an instant with no mark. Absent if there are no rows then. */
  whenEmpty: z.string().optional(),
  /** Where they are known: the query's first and last instant, and the time of the first event at its sources. */
  first: z.number().optional(),
  last: z.number().optional(),
  began: z.number().optional(),
});

export type Shape = z.infer<typeof SHAPE>;

/** Parts of a plan as text. JSON alone has no sets, large integers or infinities. */
export function pack(parts: unknown): string {
  return JSON.stringify(parts, (_, value: unknown) => {
    if (typeof value === 'bigint') return { $integer: String(value) };
    if (typeof value === 'number' && !Number.isFinite(value)) return { $number: String(value) };
    return value instanceof Set ? { $set: [...(value as Set<unknown>)] } : value;
  });
}

export function unpack(text: string): unknown {
  try {
    return JSON.parse(text, (_, value: unknown) => {
      const { $integer, $number, $set } = (value ?? {}) as { $integer?: string; $number?: string; $set?: unknown[] };
      if ($integer !== undefined) return BigInt($integer);
      if ($number !== undefined) return Number($number);
      return $set ? new Set($set) : value;
    });
  } catch {
    throw new OntideError('invalid', 'the record of a deployment is damaged', undefined, 'Deploy the query again.');
  }
}
