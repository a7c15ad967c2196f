// STARQL, from a script to the algebra. Each CREATE STREAM of a script is a query.

import type { Query } from '../../plan/plan.js';
import type { Diagnostic, SourceText } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { withoutByteOrderMark } from '../syntax/lexemes.js';
import { Warnings } from '../syntax/warnings.js';
import { Cursor } from '../sparql/syntax/cursor.js';
import { Names } from '../sparql/syntax/names.js';
import type { Surroundings } from './lower/inputs.js';
import { lowerStream } from './lower/stream.js';
import { MOST_STREAMS, readScript } from './syntax/script.js';
import { readName, scanScript } from './syntax/tokens.js';

/** After the prefixes. Undefined for a text with a fault up to there, which compiling reports. */
function statementsOf(written: SourceText): Cursor | undefined {
  if (!/\bCREATE\b/i.test(written.text)) return undefined;
  const source = withoutByteOrderMark(written);
  try {
    const cursor = new Cursor(source, scanScript(source));
    new Names(source).declare(cursor);
    return cursor;
  } catch (error) {
    if (error instanceof OntideError) return undefined;
    throw error;
  }
}

export function isStarql(source: SourceText): boolean {
  if (/\.starql$/i.test(source.name)) return true;
  const cursor = statementsOf(source);
  return ['STREAM', 'PULSE', 'AGGREGATE'].some((keyword) => cursor?.sees('CREATE', keyword));
}

/** The streams that a text creates, even if they have faults. None for a text in another language. */
export function streamsCreatedBy(source: SourceText): string[] {
  const cursor = isStarql(source) ? statementsOf(source) : undefined;
  const names = new Map<string, string>();
  while (cursor && cursor.peek().kind !== 'end' && names.size < MOST_STREAMS) {
    if (!cursor.accept('CREATE')) cursor.next();
    else if (cursor.accept('STREAM') && cursor.peek().kind === 'word') {
      const { text } = readName(cursor, 'a name');
      if (!names.has(text.toLowerCase())) names.set(text.toLowerCase(), text);
    }
  }
  return [...names.values()];
}

/** Without a catalog, only the query's form is of use. */
export function parseStarql(
  name: string,
  source: SourceText,
  catalog?: Surroundings,
): { query: Query; warnings: Diagnostic[] } {
  const script = readScript(withoutByteOrderMark(source));
  const streams = [...script.streams.values()];
  const stream = script.streams.get(name.toLowerCase()) ?? streams[streams.length - 1];
  const warnings = new Warnings(script.source);
  const query = lowerStream(stream, script, warnings, catalog);
  return { query: { ...query, alias: query.alias === name ? undefined : query.alias }, warnings: warnings.list };
}
