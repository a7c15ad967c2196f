// Finds where a query has the clause that a node of its plan came from. A plan keeps no places, so it goes by words.

import { nesting, scanTokens } from '../../languages/sparql/syntax/scanner.js';
import type { Location, SourceText } from '../../values/errors.js';
import { locate } from '../../values/errors.js';

/** Of the clauses that start with one of the keywords, the one that has most of the words in `text`, and least else. */
export function clauseLike(source: SourceText, keywords: readonly string[], text: string): Location | undefined {
  const tokens = scanTokens(source);
  const wanted = new Set(text.split(/[\s(),{}]+/));
  let best: { readonly offset: number; readonly score: number } | undefined;
  tokens.forEach((start, at) => {
    if (!keywords.includes(start.key)) return;
    const words = new Set<string>();
    for (let depth = 0, next = at + 1; next < tokens.length; next++) {
      const change = nesting(tokens[next]);
      if (change === 0) words.add(tokens[next].text);
      depth += change;
      if (change < 0 && depth <= 0) break;
    }
    const shared = [...words].filter((word) => wanted.has(word)).length;
    const score = shared + shared / (words.size + 1);
    if (!best || score > best.score) best = { offset: start.offset, score };
  });
  return best && locate(source, best.offset);
}
