// A column's name as a path into nested JSON: `payload.temp`, `values[0]`. A key may itself hold dots and brackets, and
// the longest key that leads to a value wins.

import { isJsonObject } from '../../languages/json.js';

/** The ways to read what is left of a name. */
type Steps = readonly { readonly key: string | number; readonly rest?: Steps }[];

/** Undefined where the row has nothing at the path. */
export type PathReader = (row: Readonly<Record<string, unknown>>) => unknown;

const INDEX = /^\[(0|[1-9]\d*)\]$/;

function stepsOf(name: string): Steps {
  const parts = name.split(/(?=\.|\[\d+\])/);
  const from: Steps[] = [];
  for (let start = parts.length - 1; start >= 0; start--) {
    const index = start > 0 ? INDEX.exec(parts[start]) : null;
    const keyTo = (end: number): string =>
      parts
        .slice(start, end)
        .join('')
        .slice(start > 0 ? 1 : 0);
    const ends = parts.slice(start).map((_, shorter) => parts.length - shorter);
    if (index) from[start] = [{ key: Number(index[1]), rest: from[start + 1] }];
    else if (start > 0 && !parts[start].startsWith('.')) from[start] = [];
    else from[start] = ends.map((end) => ({ key: keyTo(end), rest: from[end] }));
  }
  return from[0];
}

function follow(value: unknown, steps: Steps): unknown {
  for (const { key, rest } of steps) {
    const fits = typeof key === 'number' ? Array.isArray(value) : isJsonObject(value);
    if (!fits || !Object.hasOwn(value as object, key)) continue;
    const inner = (value as Record<string, unknown>)[key];
    const found = rest ? follow(inner, rest) : inner;
    if (found !== undefined) return found;
  }
  return undefined;
}

export function pathReader(name: string): PathReader {
  if (!/[.[]/.test(name) && !(name in Object.prototype)) return (row) => row[name];
  const steps = stepsOf(name);
  return (row) => follow(row, steps);
}
