// A short text can stand for a plan of any size. One that does must be refused quickly, and not hold up a server.

import type { Location } from './errors.js';
import { limitOf, PastLimit, type Limited } from './limits.js';

/** How many of each `limits.rewriting` allows for each triple pattern. They cost about the same time. */
const SHARES = {
  'triple patterns': 1,
  'copies of views': 1,
  'written triple patterns': 2,
  'copied operators': 2,
  queries: 20,
  streams: 20,
  tokens: 20,
  groups: 50,
  operations: 200,
  'steps of search': 200,
  'steps of evaluation': 3000,
};

export type Growth = keyof typeof SHARES;

export function roomFor(within: Limited, growth: Growth): number {
  return limitOf(within, 'rewriting') * SHARES[growth];
}

/** `what` is the start of a sentence, as in "this expands to". `remedy` is a clause. */
export function outgrown(
  within: Limited,
  growth: Growth,
  what: string,
  remedy: string,
  location?: Location,
): PastLimit {
  const message = `${what} more than ${roomFor(within, growth)} ${growth}, the most under`;
  return new PastLimit('rewriting', limitOf(within, 'rewriting'), message, remedy, location);
}
