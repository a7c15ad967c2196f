// Reads the list of a suite's cases that are known to fail.

import { existsSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';

/** The reason for each, by the name of the case. */
export type Exceptions = ReadonlyMap<string, string>;

/** A suite with no such file has no exceptions. */
export function readExceptions(file: string): Exceptions {
  const listed: unknown = existsSync(file) ? parse(readFileSync(file, 'utf8'), { mapAsMap: true }) : null;
  if (listed === null) return new Map();
  if (!(listed instanceof Map)) throw new Error(`${file} must give "case: reason" for each exception`);
  const exceptions = new Map<string, string>();
  for (const [name, reason] of listed) {
    if (typeof reason !== 'string' || reason.trim() === '') throw new Error(`${file} gives no reason for ${name}`);
    exceptions.set(String(name), reason.trim());
  }
  return exceptions;
}
