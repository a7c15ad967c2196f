// Reads what a client sends by its schema, and words the first fault.

import * as z from 'zod';
import { OntideError } from '../values/errors.js';
import { shortened } from '../values/phrases.js';
import { choices } from '../values/suggest.js';

/** How a fault speaks of what is not known. */
interface Wording {
  /** Such as "parameter". */
  readonly noun: string;
  /** Introduces those that are known. */
  readonly intro: string;
}

/** As a schema's `error`. */
export function fault(message: string, hint: string): string {
  return `${message}\n${hint}`;
}

export function quoted(value: unknown): string {
  return JSON.stringify(shortened(String(value)));
}

/** For the faults that a schema has no words of its own for. */
function plainly(issue: z.core.$ZodRawIssue): string | undefined {
  const subject = issue.path?.length ? `"${issue.path.map(String).join('.')}"` : 'the body';
  if (issue.code === 'too_big' && issue.origin === 'string')
    return `${subject} may have ${issue.maximum} characters at most`;
  if (issue.code !== 'invalid_type') return undefined;
  if (issue.input === undefined) return `${subject} is missing`;
  return `${subject} must be a ${issue.expected === 'object' ? 'JSON object' : issue.expected}`;
}

/** A key that is not known comes first, since it is likely to be the one that is missing. */
export function read<Schema extends z.ZodObject>(
  schema: Schema,
  value: unknown,
  { noun, intro }: Wording,
): z.output<Schema> {
  const result = schema.safeParse(value, { error: plainly });
  if (result.success) return result.data;
  const { issues } = result.error;
  const stray = issues.find((issue) => issue.code === 'unrecognized_keys')?.keys[0];
  if (stray !== undefined) {
    const hint = choices(intro, stray, Object.keys(schema.shape));
    throw new OntideError('invalid', `unknown ${noun} ${noun === 'key' ? quoted(stray) : stray}`, undefined, hint);
  }
  const [message, hint] = issues[0].message.split('\n');
  throw new OntideError(issues[0].code === 'too_big' ? 'limit' : 'invalid', message, undefined, hint);
}

/** One that the schema has as an array may be repeated. Of any other, the last counts. */
export function readParameters<Schema extends z.ZodObject>(
  schema: Schema,
  parameters: URLSearchParams,
): z.output<Schema> {
  const values: Record<string, unknown> = Object.fromEntries(parameters);
  for (const [name, field] of Object.entries<unknown>(schema.shape)) {
    if (field instanceof z.ZodDefault && field.unwrap() instanceof z.ZodArray) values[name] = parameters.getAll(name);
  }
  return read(schema, values, { noun: 'parameter', intro: 'This route has' });
}
