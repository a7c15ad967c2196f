// Finds a group's basic graph patterns, as SPARQL's translation to algebra does.

import type { Pattern, Triple } from './scenario.js';
import { isBlank } from './terms.js';

/** At each `separator` that is in no brackets. */
function split(path: string, separator: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const token of path.match(/<[^>]*>|./g) ?? []) {
    depth += Number(token === '(') - Number(token === ')');
    if (token === separator && depth === 0) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts;
}

/** Sequences and inverses are plain triples, each alternative is a pattern of its own, and the rest stay paths. */
function unfolded([subject, path, object]: Triple, fresh: () => string): Pattern[] {
  const [arms, steps] = [split(path, '|'), split(path, '/')];
  if (arms.length > 1) {
    return [{ kind: 'union', branches: arms.map((arm) => [{ kind: 'triples', triples: [[subject, arm, object]] }]) }];
  }
  if (steps.length > 1) {
    const nodes = [subject, ...steps.slice(1).map(fresh), object];
    return steps.flatMap((step, at) => unfolded([nodes[at], step, nodes[at + 1]], fresh));
  }
  if (path.startsWith('^')) return unfolded([object, path.slice(1), subject], fresh);
  if (/^!|[+*?]$/.test(path)) return [{ kind: 'text', text: `${subject} ${path} ${object} .` }];
  if (path.startsWith('(')) return unfolded([subject, path.slice(1, -1), object], fresh);
  return [{ kind: 'triples', triples: [[subject, path, object]] }];
}

export const isFilter = (pattern: Pattern): boolean =>
  pattern.kind === 'filter' || (pattern.kind === 'exists' && pattern.sparql.startsWith('FILTER'));

/** Each `triples` of the result is a whole basic graph pattern, with variables in place of its blank nodes. */
export function withBasicPatterns(where: readonly Pattern[], fresh: () => string): Pattern[] {
  const result: Pattern[] = [];
  let open: Triple[] | undefined;
  const variable = (part: string): string => (isBlank(part) ? `?_${part.slice(2)}` : part);
  for (const pattern of where) {
    if (pattern.kind !== 'triples') {
      if (!isFilter(pattern)) open = undefined;
      result.push(pattern);
      continue;
    }
    if (!open) result.push({ kind: 'triples', triples: (open = []) });
    for (const [subject, path, object] of pattern.triples) {
      for (const part of unfolded([variable(subject), path, variable(object)], fresh)) {
        if (part.kind === 'triples') open.push(...part.triples);
        else result.push(part);
      }
    }
  }
  return result;
}
