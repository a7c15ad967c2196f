// Near misses, for the "Did you mean" of an error.

import { listSome } from './phrases.js';

/** Edits between two words, with a swap of neighbours counting as one. */
export function distance(a: string, b: string): number {
  let older: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j], older[j - 2] + 1);
    }
    [older, last] = [last, row];
  }
  return last[b.length];
}

const MOST_EDITS = 3;
const LONGEST_WORD = 500;

export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > LONGEST_WORD) return undefined;
  let best: string | undefined;
  let least = Math.min(MOST_EDITS, Math.max(1, Math.round(word.length / 3))) + 1;
  for (const candidate of candidates) {
    if (candidate === word || Math.abs(candidate.length - word.length) >= least) continue;
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    // A word that keeps none of its letters is no near miss.
    if (edits < least && edits < Math.max(word.length, candidate.length)) [best, least] = [candidate, edits];
  }
  return best;
}

type Spelling = (name: string) => string;

export function didYouMean(word: string, candidates: Iterable<string>, spell: Spelling = String): string | undefined {
  const near = nearest(word, candidates);
  return near === undefined ? undefined : `Did you mean ${spell(near)}?`;
}

/** For `intro` "This project has": "This project has: readings, alarms. Did you mean <readings>?" */
export function choices(intro: string, word: string, candidates: readonly string[], spell?: Spelling): string {
  const list = candidates.length === 0 ? `${intro} none.` : `${intro}: ${listSome(candidates)}.`;
  const near = didYouMean(word, candidates, spell);
  return near ? `${list} ${near}` : list;
}
