// The keys that a project file may have, and the form of their values.

// This entry point loads several times faster than the main one, and every command waits for it.
import { z } from 'zod/v3';
import type { OntideError } from '../../values/errors.js';
import { isAbsoluteIri } from '../../values/iri.js';
import { LIMIT_KEYS } from '../../values/limits.js';
import { choices, didYouMean } from '../../values/suggest.js';
import type { Path, ProjectText } from './text.js';

/** A key with nothing after it counts as absent. */
function toObject(value: unknown): unknown {
  if (!(value instanceof Map)) return value ?? {};
  return Object.fromEntries([...(value as Map<string, unknown>)].map(([key, item]) => [key, item ?? undefined]));
}

type Schema<Output> = z.ZodType<Output, z.ZodTypeDef, unknown>;

/** `short` is the key that a plain value stands for, as `time: ts` does for `time: { column: ts }`. */
function section<Shape extends z.ZodRawShape>(shape: Shape, short?: string): Schema<z.infer<z.ZodObject<Shape>>> {
  // The message of an issue with unknown keys carries the known ones.
  const object = z.object(shape).strict(Object.keys(shape).join());
  return z.preprocess((value) => (short && typeof value === 'string' ? { [short]: value } : toObject(value)), object);
}

function list<Item>(item: Schema<Item>): Schema<Item[] | undefined> {
  return z.preprocess((value): unknown => (Array.isArray(value) ? value : [value]), z.array(item)).optional();
}

function named<Item>(item: Schema<Item>): Schema<Map<string, Item> | undefined> {
  return z.map(z.string(), item).optional();
}

const text = z.string();
const optionalText = text.optional();

const SOURCE_KEYS = {
  from: list(text),
  format: optionalText,
  header: optionalText,
  nulls: list(text),
  separator: optionalText,
  encoding: optionalText,
  skip: optionalText,
  decimal: optionalText,
  dates: optionalText,
  columns: named(text),
  key: list(text),
  zone: optionalText,
  user: optionalText,
  password: optionalText,
  table: optionalText,
};

const TABLE = section({ ...SOURCE_KEYS, load: optionalText }, 'from');

const HISTORY = z.preprocess(
  (value) => (Array.isArray(value) ? { from: value } : value),
  section(
    { from: list(text), format: optionalText, table: optionalText, user: optionalText, password: optionalText },
    'from',
  ),
);

const TLS = section({ enabled: optionalText, ca: optionalText, cert: optionalText, key: optionalText }, 'enabled');

export const BROKER_KEYS = {
  topic: list(text),
  metadata: section({ topic: optionalText, time: optionalText, key: optionalText }).optional(),
  start: optionalText,
  tls: TLS.optional(),
  client: optionalText,
  stream: optionalText,
  sasl: optionalText,
};

const STREAM = section(
  {
    ...SOURCE_KEYS,
    ...BROKER_KEYS,
    time: section(
      { column: optionalText, clock: optionalText, unit: optionalText, zone: optionalText, property: optionalText },
      'column',
    ).optional(),
    lateness: optionalText,
    idle: optionalText,
    future: optionalText,
    retain: optionalText,
    history: HISTORY.optional(),
    slot: optionalText,
    publication: optionalText,
    iri: optionalText,
  },
  'from',
);

const OUTPUT_KEYS = { headers: named(text), user: optionalText, password: optionalText, tls: TLS.optional() };

const OUTPUT = section({ query: optionalText, to: text, ...OUTPUT_KEYS }, 'to');

const QUERY = section(
  {
    from: text,
    columns: named(text),
    key: list(text),
    on: optionalText,
    origin: optionalText,
    to: optionalText,
    ...OUTPUT_KEYS,
  },
  'from',
);

const FLINK = section({
  folder: optionalText,
  answers: section(
    {
      to: text,
      user: optionalText,
      password: optionalText,
      table: optionalText,
      sasl: optionalText,
      tls: TLS.optional(),
    },
    'to',
  ).optional(),
  settings: named(text),
  streams: list(text),
});

const ACCESS = section({
  tokens: section({ read: list(text), push: list(text), admin: list(text) }).optional(),
  origins: list(text),
  hosts: list(text),
});

const PROJECT = section({
  tick: optionalText,
  streams: named(STREAM),
  tables: named(TABLE),
  mappings: list(text),
  ontologies: list(text),
  data: list(section({ from: text, graph: optionalText }, 'from')),
  queries: list(QUERY),
  outputs: named(OUTPUT),
  flink: FLINK.optional(),
  access: ACCESS.optional(),
  limits: section(Object.fromEntries(LIMIT_KEYS.map((key) => [key, optionalText]))).optional(),
});

export type TableSettings = z.infer<typeof TABLE>;
/** Only a stream's declaration in SQL gives `references`: by column, the IRI of its reference system. */
export type StreamSettings = z.infer<typeof STREAM> & { readonly references?: ReadonlyMap<string, string> };
export type OutputSettings = z.infer<typeof OUTPUT>;
export type ProjectSettings = z.infer<typeof PROJECT>;

const FORMS: Partial<Record<z.ZodParsedType, string>> = {
  null: 'nothing',
  string: 'a single value',
  array: 'a list',
  map: 'keys with values',
  object: 'keys with values',
};

/** Zod leads into a Map by an entry's place and then `key` or `value`. The file's own path has the entry's key. */
function pathOf(issue: z.ZodIssue, content: unknown): Path {
  const path: PropertyKey[] = [];
  let value = content;
  for (let i = 0; i < issue.path.length; i++) {
    let step = issue.path[i];
    if (value instanceof Map) {
      const entries = value as Map<string, unknown>;
      const side = issue.path[i + 1];
      if (typeof step === 'number' && (side === 'key' || side === 'value'))
        step = [...entries.keys()][issue.path[i++] as number];
      if (typeof step === 'string') value = entries.get(step);
    } else if (Array.isArray(value)) {
      value = value[step as number];
    }
    path.push(step);
  }
  return path;
}

function errorOf(issue: z.ZodIssue, file: ProjectText): OntideError {
  const path = pathOf(issue, file.content);
  if (issue.code === 'unrecognized_keys') {
    const [key] = issue.keys;
    const known = issue.message.split(',');
    const hint = `The keys here are: ${known.join(', ')}. ${didYouMean(key, known) ?? ''}`.trimEnd();
    // A token may stand where its role should.
    const message = path.join('.') === 'access.tokens' ? 'unknown role' : `unknown key ${key}`;
    return file.keyError('unknown', [...path, key], message, hint);
  }
  const name = path.findLast((step) => typeof step === 'string') ?? 'a project file';
  if (issue.code !== 'invalid_type') return file.error('invalid', path, `${name} is not valid: ${issue.message}`);
  if (issue.received === 'undefined') return file.error('invalid', path, `${name} is missing here`);
  return file.error(
    'invalid',
    path,
    `${name} takes ${FORMS[issue.expected]}, but has ${FORMS[issue.received] ?? issue.received}`,
  );
}

export function readSettings(file: ProjectText): ProjectSettings {
  const result = PROJECT.safeParse(file.content);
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

export function checkIri(file: ProjectText, path: Path, iri: string): void {
  if (isAbsoluteIri(iri)) return;
  const hint = 'Write it in full and without brackets, as in http://example.org/name.';
  throw file.error('invalid', path, `${iri} is not an absolute IRI`, hint);
}
