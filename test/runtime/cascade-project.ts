// Queries for cascades over the streams of `liveProject`. Each gives triples like those of its input.

import { PREFIXES } from '../support/project.js';

/** Gives `[] :v total` for each instant of the window, or with `having` for some. */
export function totals(stream: string, window: string, having = ''): string {
  return `${PREFIXES}CONSTRUCT { [] :v ?total } FROM NAMED WINDOW :w ON <${stream}> [${window}]
    WHERE { { SELECT (SUM(?v) AS ?total) WHERE { WINDOW :w { ?o :v ?v } } ${having} } }`;
}

export function sumOf(stream: string, window: string): string {
  return `${PREFIXES}SELECT (SUM(?v) AS ?sum) FROM NAMED WINDOW :w ON <${stream}> [${window}]
    WHERE { WINDOW :w { ?o :v ?v } }`;
}

export const TENS = 'RANGE PT10S STEP PT10S';
export const TWO_TENS = 'RANGE PT20S STEP PT10S CLOSED RIGHT';
