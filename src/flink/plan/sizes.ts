// Flink's planner merges a view into its reader, and copies a column's expression to each place that names it. Its time
// grows with the square of what comes of that, so a script keeps count.

import type { Block } from '../../sql/write/plans.js';
import { Refusal } from './refusal.js';

/** In characters. Flink plans a SELECT of this size in some seconds. */
const MOST_MERGED = 10_000;
/** And one of this size in minutes. */
const MOST_WRITTEN = 60_000;
const CONSTANT_ARRAY = /ARRAY\[(?:'[^']*'|[^\]'])*\]/g;
const TOKEN = /'[^']*'|(?:`[^`]*`)+|\w+/g;

/** By the names of a view's columns, how much the planner adds for each. */
export type Sizes = ReadonlyMap<string, number>;

/** Constants are built once, and cost little. */
function written(text: string): number {
  return text.replace(CONSTANT_ARRAY, '').length;
}

function added(text: string, sizes: Sizes | undefined): number {
  return sizes ? (text.match(TOKEN) ?? []).reduce((sum, token) => sum + (sizes.get(token) ?? 0), 0) : 0;
}

export function mergedSize(text: string, sizes: Sizes | undefined): number {
  return written(text) + added(text, sizes);
}

/** Whether the block is too large once the view that it reads is merged into it. Refuses one that is so by itself. */
export function needsFence({ columns, where, from }: Block, sizes: Sizes | undefined): boolean {
  const text = [...Array.from(columns.values(), (sql) => sql.text), ...where, from].join(' ');
  if (written(text) > MOST_WRITTEN) {
    const hint = 'Work it out in several steps, each with a BIND or a subquery, or cast its operands to their types.';
    throw new Refusal('an expression whose SQL is too long to plan', { words: ['BIND', 'FILTER', 'HAVING'], hint });
  }
  return added(text, sizes) > MOST_MERGED;
}
