// The keys that a project file may have, and the form of their values.

import { z } from 'zod';
import type { OntideError } from '../values/errors.js';
import { choices, didYouMean } from '../values/suggest.js';
import type { Path, ProjectText } from './project-text.js';

/** A key with nothing after it counts as absent. */
function toObject(value: unknown): unknown {
  if (!(value instanceof Map)) return value ?? {};
  return Object.fromEntries([...(value as Map<string, unknown>)].map(([key, item]) => [key, item ?? undefined]));
}

/** `short` is the key that a plain value stands for, as `time: ts` does for `time: { column: ts }`. */
function section<Shape extends z.ZodRawShape>(shape: Shape, short?: string): z.ZodType<z.infer<z.ZodObject<Shape>>> {
  // The message of an issue with unknown keys carries the known ones.
  const object = z.strictObject(shape, { error: () => Object.keys(shape).join() });
  return z.preprocess((value) => (short && typeof value === 'string' ? { [short]: value } : toObject(value)), object);
}

function list<Item>(item: z.ZodType<Item>): z.ZodType<Item[] | undefined> {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item)).optional();
}

function named<Item>(item: z.ZodType<Item>): z.ZodType<Map<string, Item> | undefined> {
  return z.map(z.string(), item).optional();
}

const text = z.string();
const optionalText = text.optional();

const SOURCE_KEYS = {
  from: list(text),
  format: optionalText,
  header: optionalText,
  nulls: list(text),
  columns: named(text),
  key: list(text),
  zone: optionalText,
};

const TABLE = section(SOURCE_KEYS, 'from');

const STREAM = section(
  {
    ...SOURCE_KEYS,
    time: section(
      { column: optionalText, unit: optionalText, zone: optionalText, property: optionalText },
      'column',
    ).optional(),
    lateness: optionalText,
    idle: optionalText,
    future: optionalText,
    retain: optionalText,
    history: z.unknown().optional(),
    iri: optionalText,
  },
  'from',
);

const PROJECT = section({
  tick: optionalText,
  streams: named(STREAM),
  tables: named(TABLE),
  mappings: list(text),
  ontologies: list(text),
  data: list(section({ from: text, graph: optionalText }, 'from')),
  queries: list(section({ from: text, on: optionalText }, 'from')),
});

export type TableSettings = z.infer<typeof TABLE>;
export type StreamSettings = z.infer<typeof STREAM>;
export type ProjectSettings = z.infer<typeof PROJECT>;

function formOf(value: unknown): string {
  if (value === null) return 'nothing';
  return Array.isArray(value) ? 'a list' : typeof value === 'object' ? 'keys with values' : 'a single value';
}

function errorOf(issue: z.core.$ZodIssue, file: ProjectText): OntideError {
  const { path } = issue;
  if (issue.code === 'unrecognized_keys') {
    const [key] = issue.keys;
    const known = issue.message.split(',');
    const hint = `The keys here are: ${known.join(', ')}. ${didYouMean(key, known) ?? ''}`.trimEnd();
    return file.keyError('unknown', [...path, key], `unknown key ${key}`, hint);
  }
  if (issue.code !== 'invalid_type') return file.error('invalid', path, 'a key must be a plain name');
  const name = path.findLast((step) => typeof step === 'string') ?? 'a project file';
  if (issue.input === undefined) return file.error('invalid', path, `${name} is missing here`);
  const expected = issue.expected === 'string' ? 'a single value' : 'keys with values';
  return file.error('invalid', path, `${name} takes ${expected}, but has ${formOf(issue.input)}`);
}

export function readSettings(file: ProjectText): ProjectSettings {
  const result = PROJECT.safeParse(file.content, { reportInput: true, jitless: true });
  if (result.success) return result.data;
  // A misspelt key is the cause of the key that is then missing.
  const { issues } = result.error;
  throw errorOf(issues.find((issue) => issue.code === 'unrecognized_keys') ?? issues[0], file);
}

/** The member of `options` that `word` is. `what` is the noun for them. */
export function oneOf<Option extends string>(
  file: ProjectText,
  path: Path,
  what: string,
  word: string,
  options: readonly Option[],
): Option {
  const option = options.find((candidate) => candidate === word);
  if (option !== undefined) return option;
  throw file.error('unknown', path, `unknown ${what} ${word}`, choices(`The ${what}s are`, word, options));
}
