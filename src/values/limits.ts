// What a project's `limits` may set, and how a refusal names it.

import { OntideError, type Location } from './errors.js';

export const [KIB, MIB, GIB] = [2 ** 10, 2 ** 20, 2 ** 30];
const [SECOND, MINUTE] = [1000, 60_000];

interface Limit {
  /** Sizes are in bytes, and durations in milliseconds. */
  readonly measure: 'size' | 'duration' | 'count';
  readonly usual: number;
  readonly least: number;
  /** Beyond this, a string, a timer or the stack would give out first. */
  readonly most: number;
}

export const LIMITS = {
  body: { measure: 'size', usual: 128 * MIB, least: KIB, most: 500 * MIB },
  message: { measure: 'size', usual: 32 * MIB, least: KIB, most: 500 * MIB },
  line: { measure: 'size', usual: 64 * MIB, least: KIB, most: 256 * MIB },
  document: { measure: 'size', usual: 256 * MIB, least: KIB, most: 500 * MIB },
  query: { measure: 'size', usual: 4 * MIB, least: KIB, most: 64 * MIB },
  nesting: { measure: 'count', usual: 500, least: 16, most: 2000 },
  rewriting: { measure: 'count', usual: 1000, least: 10, most: 100_000 },
  time: { measure: 'duration', usual: 2 * MINUTE, least: 1, most: 24 * 60 * MINUTE },
  busy: { measure: 'duration', usual: 20 * SECOND, least: 100, most: 24 * 60 * MINUTE },
  /** A project's usual one follows the memory of its process. */
  state: { measure: 'size', usual: 4 * GIB, least: MIB, most: 1024 * GIB },
  subscriptions: { measure: 'count', usual: 1000, least: 1, most: 1_000_000 },
} as const satisfies Record<string, Limit>;

export type LimitKey = keyof typeof LIMITS;
export type Limits = Readonly<Record<LimitKey, number>>;

export const LIMIT_KEYS = Object.keys(LIMITS) as LimitKey[];
export const USUAL_LIMITS = Object.fromEntries(LIMIT_KEYS.map((key) => [key, LIMITS[key].usual])) as Limits;

/** A text, a catalog or anything else that knows its project's limits. One of no project has the usual ones. */
export interface Limited {
  readonly limits?: Limits;
}

export function limitOf({ limits = USUAL_LIMITS }: Limited, key: LimitKey): number {
  return limits[key];
}

const UNITS = {
  size: { GiB: GIB, MiB: MIB, KiB: KIB, GB: 1e9, MB: 1e6, kB: 1e3, B: 1 },
  duration: { h: 60 * MINUTE, min: MINUTE, s: SECOND, ms: 1 },
  count: { '': 1 },
};

/** As a project file would have it. */
export function formatLimit(key: LimitKey, value: number): string {
  const units = Object.entries(UNITS[LIMITS[key].measure]).filter(([, size]) => value % size === 0);
  const [unit, size] = units.sort((a, b) => b[1] - a[1]).at(0) ?? ['', 1];
  return `${value / size}${unit}`;
}

/** The bytes in `64MiB`, `1.5 GB` or `4096`. */
export function parseSize(text: string): number | undefined {
  const [, count, unit] = /^(\d+(?:\.\d+)?)\s*([a-z]*)$/i.exec(text.trim()) ?? [];
  const found = Object.entries(UNITS.size).find(([name]) => name.toLowerCase() === (unit || 'B').toLowerCase());
  return count && found ? Math.round(Number(count) * found[1]) : undefined;
}

export function limitName(key: LimitKey, value: number): string {
  return `limits.${key} (${formatLimit(key, value)})`;
}

/** A refusal by one of the limits that a project may set. */
export class PastLimit extends OntideError {
  /** `what` ends where the limit's name goes, as in "the body is larger than". `remedy` is a clause. */
  constructor(
    readonly key: LimitKey,
    value: number,
    what: string,
    remedy: string,
    location?: Location,
  ) {
    const hint = value < LIMITS[key].most ? `${remedy}, or raise the limit in the project file.` : `${remedy}.`;
    super('limit', `${what} ${limitName(key, value)}`, location, hint);
  }
}

const LESS = {
  body: 'Send the rows in several parts',
  message: 'Send it in several parts',
  line: 'Look for a quote or a bracket that is not closed',
  document: 'Split it into several documents',
  query: 'Keep a long list of values in a table',
} satisfies Partial<Record<LimitKey, string>>;

export type SizeKey = keyof typeof LESS;

export function isSizeKey(key: LimitKey): key is SizeKey {
  return key in LESS;
}

/** `what` is the thing that is too large, as in "the body". */
export function tooLarge(within: Limited, key: SizeKey, what: string, location?: Location): PastLimit {
  return new PastLimit(key, limitOf(within, key), `${what} is larger than`, LESS[key], location);
}

export function tooManySubscriptions(within: Limited, client: string): PastLimit {
  const what = `${client} has as many subscriptions as`;
  return new PastLimit('subscriptions', limitOf(within, 'subscriptions'), what, 'End one of them');
}

export function checkSize(within: Limited, key: SizeKey, what: string, bytes: number, location?: Location): void {
  if (bytes > limitOf(within, key)) throw tooLarge(within, key, what, location);
}
