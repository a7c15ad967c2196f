// What several replies and messages are made of. A schema with an `id` is a component of the OpenAPI document.

import * as z from 'zod';
import type { Problem } from '../../client/protocol.js';

export const time = z.string().meta({ id: 'Time', description: 'ISO 8601. The server gives it in UTC.' });
export const count = z.int().nonnegative();
export const names = z.array(z.string());
export const version = count.describe('Of the ontology and static data.');

export const place = { file: z.string().optional(), line: count.optional(), column: count.optional() };

export const remark = z
  .object({ message: z.string().describe('With what to do about it.'), ...place })
  .meta({ id: 'Remark', description: 'A warning or a fault. Lines and columns count from 1.' });

export const errorCode = z
  .enum([
    'syntax',
    'invalid',
    'unknown',
    'unsupported',
    'limit',
    'io',
    'unauthorized',
    'forbidden',
    'removed',
    'replaced',
    'stopped',
    'internal',
  ])
  .meta({ id: 'ErrorCode' });

export const problem = z
  .object({
    type: z.literal('about:blank'),
    title: z.string(),
    status: z.int(),
    detail: z.string(),
    code: errorCode,
    line: count.optional(),
    column: count.optional(),
  })
  .meta({ id: 'Problem', description: 'As in RFC 9457.' }) satisfies z.ZodType<Problem>;

const term = z
  .object({
    type: z.enum(['uri', 'literal', 'bnode']),
    value: z.string(),
    datatype: z.string().optional(),
    'xml:lang': z.string().optional(),
  })
  .meta({ id: 'Term' });

export const binding = z
  .record(z.string(), term)
  .meta({ id: 'Binding', description: "Terms by variable, as in SPARQL's JSON results." });
