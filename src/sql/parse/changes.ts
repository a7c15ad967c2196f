// PipelineDB's `(old).x` and `(new).x`, with which output_of gives the changes of a relation's rows and not the rows.

import type { Token } from '../../languages/syntax/scanner.js';
import type { Parts } from './parts.js';
import { selectAll } from './parts.js';
import type { Kind } from './tokens.js';
import type { Name, NamedTable } from './tree.js';

/** The places of the words in `(old).x`, `(new).x` and `(delta).x`. */
export function sidesIn(tokens: readonly Token<Kind>[]): number[] {
  if (!tokens.some(({ key }) => key === 'OUTPUT_OF')) return [];
  const keyAt = (place: number): string | undefined => tokens.at(place)?.key;
  const isSide = (i: number): boolean =>
    /^(OLD|NEW|DELTA)$/.test(tokens[i].key) && keyAt(i - 1) === '(' && keyAt(i + 1) === ')' && keyAt(i + 2) === '.';
  return [...tokens.keys()].filter(isSide);
}

/** Makes `(new).x` a column of a table called new. */
export function withoutBrackets(tokens: readonly Token<Kind>[], sides: readonly number[]): Token<Kind>[] {
  const places = new Set(sides);
  return tokens
    .map((token, i) => (places.has(i) ? { ...token, offset: tokens[i - 1].offset } : token))
    .filter((_, i) => !places.has(i - 1) && !places.has(i + 1));
}

export function changesOf(view: Name, parts: Parts): NamedTable {
  const content = selectAll({ kind: 'named', path: [view] }, view);
  const [removed, added] = (['dstream', 'istream'] as const).map((op) => parts.nameFor(parts.add(content, op, view)));
  const changes = selectAll({ kind: 'changes', view, removed, added }, view);
  return { kind: 'named', path: [parts.nameFor(parts.add(changes, 'rstream', view))], hasSides: true };
}
