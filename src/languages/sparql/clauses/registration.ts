// The REGISTER clause, in RSP-QL's spellings and C-SPARQL's.

import type { StreamOperator } from '../../../plan/plan.js';
import { STREAM_OPERATORS } from '../../../plan/plan.js';
import type { Cursor } from '../syntax/cursor.js';
import type { Names } from '../syntax/names.js';
import { refuseUnsupported } from '../syntax/refusals.js';
import type { Token } from '../syntax/scanner.js';
import { isIri } from '../syntax/scanner.js';
import type { WrittenSpan } from './duration.js';
import { readSpan } from './duration.js';

export interface Registration {
  readonly operator?: StreamOperator;
  /** The name, without its namespace. */
  readonly alias?: string;
  readonly aliasIri?: string;
  /** After COMPUTED EVERY. */
  readonly period?: WrittenSpan;
}

export function acceptOperator(cursor: Cursor): StreamOperator | undefined {
  const operator = STREAM_OPERATORS.get(cursor.peek().key);
  if (operator) cursor.next();
  return operator;
}

function aliasOf(name: Token, iri: string): string | undefined {
  const local = name.kind === 'prefixed' ? name.text.slice(name.text.indexOf(':') + 1).replaceAll('\\', '') : '';
  return local || iri.split(/[/#:]/).findLast((part) => part !== '');
}

/** Reads the prefixes too, which RSP-QL has before the clause and C-SPARQL after it. */
export function readRegistration(cursor: Cursor, names: Names): Registration {
  names.declare(cursor);
  if (!cursor.accept('REGISTER')) return {};
  const operator = STREAM_OPERATORS.get(cursor.expectAny(...STREAM_OPERATORS.keys(), 'STREAM', 'QUERY'));
  const name = cursor.peek();
  const isPlain = name.kind === 'number' || (name.kind === 'word' && !cursor.sees('AS'));
  const written = isPlain
    ? cursor.nextRun()
    : cursor.expectIri("a name for the query's output, such as <alarms>,").text;

  let period: WrittenSpan | undefined;
  if (cursor.accept('COMPUTED')) {
    cursor.expect('EVERY');
    period = readSpan(cursor);
  }
  refuseUnsupported(cursor);
  cursor.expect('AS');
  names.declare(cursor);
  if (!isIri(name)) return { operator, alias: written, period };
  names.allowAsLabel(name);
  const aliasIri = names.iri(name);
  return { operator, alias: aliasOf(name, aliasIri), aliasIri, period };
}
