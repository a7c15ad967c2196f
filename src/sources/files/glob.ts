// Finds the files that a pattern names. `*` and `?` match within a name, and `**` any number of folders. Wildcards skip
// hidden names, and `**` enters neither node_modules nor links, which could lead in a circle.

import { readdirSync, statSync } from 'node:fs';
import { join, parse, resolve, sep } from 'node:path';

export function isGlob(pattern: string): boolean {
  return /[*?]/.test(pattern);
}

/** Only the latest `*` is ever tried again, where a regular expression would try all of them with each other. */
function matches(part: string, name: string): boolean {
  if (name.startsWith('.') && !part.startsWith('.')) return false;
  const [pattern, text] = [Array.from(part), Array.from(name)];
  let [next, star, taken] = [0, -1, 0];
  for (let at = 0; at < text.length;) {
    if (pattern[next] === '*') [star, taken] = [next++, at];
    else if (pattern[next] === '?' || pattern[next] === text[at]) [next, at] = [next + 1, at + 1];
    else if (star >= 0) [next, at] = [star + 1, ++taken];
    else return false;
  }
  return pattern.slice(next).every((sign) => sign === '*');
}

function* walk(path: string, parts: readonly string[]): Generator<string> {
  if (parts.length === 0) {
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) yield path;
    return;
  }
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  const [part, ...rest] = parts;
  if (part === '**') {
    yield* walk(path, rest.length > 0 ? rest : ['*']);
    for (const entry of readdirSync(path, { withFileTypes: true })) {
      const { name } = entry;
      if (entry.isDirectory() && !name.startsWith('.') && name !== 'node_modules') yield* walk(join(path, name), parts);
    }
  } else if (isGlob(part)) {
    for (const name of readdirSync(path)) if (matches(part, name)) yield* walk(join(path, name), rest);
  } else {
    yield* walk(join(path, part), rest);
  }
}

/** Absolute paths, sorted by code unit so that the host's locale has no say. */
export function expandGlob(folder: string, pattern: string): string[] {
  const { root } = parse(pattern);
  const parts = pattern.slice(root.length).split(sep === '/' ? '/' : /[\\/]/);
  return [...new Set(walk(resolve(folder, root), parts))].sort();
}
