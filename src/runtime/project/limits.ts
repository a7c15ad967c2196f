// The `limits` of a project file.

import { totalmem } from 'node:os';
import { HEAP_BYTES } from '../../values/heap.js';
import type { LimitKey, Limits } from '../../values/limits.js';
import { formatLimit, LIMIT_KEYS, LIMITS, MIB, parseSize, USUAL_LIMITS } from '../../values/limits.js';
import { parseDuration } from '../../values/time.js';
import type { ProjectSettings } from './schema.js';
import type { ProjectText } from './text.js';

const NANOS_IN_MILLI = 1e6;

const MEASURES = {
  size: { noun: 'a size', hint: 'Write it as 512KiB, 64MiB or 2GiB.', read: parseSize },
  duration: {
    noun: 'a duration',
    hint: 'Write it as 500ms, 30s or 5min.',
    read: (text: string): number | undefined => {
      const nanos = parseDuration(text);
      return nanos === undefined ? undefined : Math.ceil(Number(nanos) / NANOS_IN_MILLI);
    },
  },
  count: {
    noun: 'a whole number',
    hint: undefined,
    read: (text: string): number | undefined => (/^\d+$/.test(text) ? Number(text) : undefined),
  },
};

/** Most state lies in typed arrays, outside the heap. A container's limit is its memory. */
function usualState(): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.round(Math.min(HEAP_BYTES, memory / 3) / MIB) * MIB;
}

function readLimit(file: ProjectText, key: LimitKey, text: string): number {
  const { measure, least, most } = LIMITS[key];
  const { noun, hint, read } = MEASURES[measure];
  const value = read(text);
  if (value === undefined) throw file.error('invalid', ['limits', key], `${text} is not ${noun}`, hint);
  if (value >= least && value <= most) return value;
  const message = `limits.${key} may be from ${formatLimit(key, least)} to ${formatLimit(key, most)}`;
  throw file.error('invalid', ['limits', key], message, /\d$/.test(text) ? hint : undefined);
}

export function readLimits(file: ProjectText, { limits: written = {} }: ProjectSettings): Limits {
  const limits = { ...USUAL_LIMITS, state: usualState() };
  for (const key of LIMIT_KEYS) if (written[key] !== undefined) limits[key] = readLimit(file, key, written[key]);
  return limits;
}
