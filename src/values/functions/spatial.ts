// How a function on parsed geometries becomes overloads on values, for PostGIS's functions and GeoSPARQL's alike.

import { arrayOf, elementsOf } from '../array.js';
import { finite, noted, requireGeometry, valueOf } from '../geometry/cache.js';
import type { Geometry } from '../geometry/geometry.js';
import { PAIR_FUNCTIONS } from '../geometry/proximity.js';
import { GeometryError } from '../geometry/shape.js';
import { booleanOf } from '../lexical.js';
import { numericOf, rankOf } from '../numeric.js';
import { spellTerm } from '../spell.js';
import type { Term } from '../term.js';
import { textOf } from '../term.js';
import type { Value, ValueType } from '../value.js';
import type { Overload } from './overload.js';
import type { FunctionTable } from './table.js';

interface Parsed {
  geometry: Geometry;
  /** Without its nulls. */
  'geometry[]': readonly Geometry[];
  double: number;
  integer: number;
  string: string;
  boolean: boolean;
  term: Term;
}

type Kind = keyof Parsed;
type Arguments<Params extends readonly Kind[]> = { -readonly [I in keyof Params]: Parsed[Params[I]] };
type Reader = (value: never) => unknown;

function numberIn(term: Term): number {
  const rank = rankOf(term);
  const value = rank && numericOf(term, rank);
  if (value === undefined) throw new GeometryError(`${spellTerm(term)} is not a number`);
  return Number(value);
}

function geometriesIn(array: string): Geometry[] {
  return elementsOf('geometry', array).flatMap((each) => (each === null ? [] : requireGeometry('geometry', each)));
}

const same = (value: unknown): unknown => value;

/** From a value of the type itself, and from a term. */
const READERS: Readonly<Record<Kind, readonly [Reader, Reader]>> = {
  geometry: [(value: string) => requireGeometry('geometry', value), (term: Term) => requireGeometry('term', term)],
  'geometry[]': [geometriesIn, (term: Term) => geometriesIn(textOf(term))],
  double: [same, numberIn],
  integer: [Number, numberIn],
  string: [same, textOf],
  boolean: [same, booleanOf],
  term: [same, same],
};

const WRITERS: Partial<Record<Kind, (result: never) => Value>> = {
  geometry: valueOf,
  'geometry[]': (all: readonly Geometry[]) => arrayOf('geometry', all.map(valueOf)),
  double: (value: number) => value + 0,
};

/** Each geometry typed or as a term, since making a term of a long one is slow. The rest are typed all or none. */
function signatures(params: readonly Kind[]): ValueType[][] {
  const choices = (areTyped: boolean): ValueType[][] =>
    params.reduce<ValueType[][]>(
      (starts, param) => {
        const types: ValueType[] = param === 'geometry' ? [param, 'term'] : [areTyped ? param : 'term'];
        return starts.flatMap((start) => types.map((type) => [...start, type]));
      },
      [[]],
    );
  const hasOthers = params.some((param) => param !== 'geometry' && param !== 'term');
  return hasOthers ? [...choices(true), ...choices(false)] : choices(true);
}

/** A `GeometryError` is noted, and gives null. */
function applied(
  work: (...args: unknown[]) => never,
  readers: readonly Reader[],
  write?: (result: never) => unknown,
): Overload['apply'] {
  const [first, second] = readers;
  return (...args: never[]): Value => {
    try {
      const result =
        args.length === 2 ? work(first(args[0]), second(args[1])) : work(...args.map((arg, i) => readers[i](arg)));
      return write && result !== null ? (write(result) as Value) : result;
    } catch (error) {
      return noted(error);
    }
  };
}

export function spatial<const Params extends readonly Kind[], Result extends Kind>(
  kinds: Params,
  returns: Result,
  work: (...args: Arguments<Params>) => Parsed[Result] | null,
): Overload[] {
  const run = work as unknown as (...args: unknown[]) => never;
  const isGeometry = kinds.map((kind) => kind === 'geometry');
  return signatures(kinds).map((params) => {
    const readers = kinds.map((kind, i) => READERS[kind][params[i] === kind ? 0 : 1]);
    const others = readers.map((reader, i) => (isGeometry[i] ? same : reader));
    const parsed = { isGeometry, apply: applied(run, others, returns === 'geometry' ? finite : WRITERS[returns]) };
    return { params, returns, apply: applied(run, readers, WRITERS[returns]), parsed };
  });
}

/** The relations and distances whose names start so. */
export function pairFunctions(prefix: string): FunctionTable {
  const entries = [...PAIR_FUNCTIONS].filter(([name]) => name.startsWith(prefix));
  return Object.fromEntries(
    entries.map(([name, { role, apply }]) => {
      const params: Kind[] = role === 'within' ? ['geometry', 'geometry', 'double'] : ['geometry', 'geometry'];
      return [name, spatial(params, role === 'distance' ? 'double' : 'boolean', apply as () => never)];
    }),
  );
}
