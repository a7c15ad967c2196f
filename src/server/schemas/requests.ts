// What several requests and messages are made of.

import * as z from 'zod';
import { choices } from '../../values/suggest.js';
import { fault, quoted } from '../reading.js';

export function named(what: string): z.ZodObject<{ name: z.ZodString }> {
  return z.object({ name: z.string().describe(`The name of ${what}.`) });
}

/** On with no value too. */
export function flag(name: string): z.ZodType<boolean, string> {
  const error = ({ input }: { input: unknown }): string =>
    fault(`${name} cannot be ${quoted(input)}`, `Write ?${name} alone.`);
  return z.stringbool({ truthy: ['', 'true', '1', 'yes'], falsy: ['false', '0', 'no'], error });
}

const MODES = ['results', 'changes'] as const;

export const mode = z
  .enum(MODES, {
    error: ({ input }) => fault(`unknown mode ${quoted(input)}`, choices('The modes are', String(input), MODES)),
  })
  .describe('Whole answers, or a snapshot and then what is added and removed.');

export const after = z.string().describe('Gives every instant after this time, or from the "start", and goes on live.');
export const watermark = z.string().describe('A time that follows the rows: no earlier row will come.');

export const textName = z
  .string()
  .max(200)
  .describe('What answers call the text. It chooses among the queries of a script.');
export const on = z.string().describe('The stream that a monitor reads.');
export const origin = z.string().describe("A monitor's time 0.");

/** The decoder judges each row, so this looks at none. */
export function rows(error?: string): z.ZodType<unknown[]> {
  return z.custom<unknown[]>(Array.isArray, error).meta({ type: 'array', items: { type: 'object' } });
}
