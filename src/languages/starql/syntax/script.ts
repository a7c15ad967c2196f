// Reads a script: its prefixes, then pulses, macros and streams in any order.

import type { SourceText } from '../../../values/errors.js';
import { RDF, XSD } from '../../../values/vocabulary.js';
import { Cursor, fault } from '../../sparql/syntax/cursor.js';
import { Names } from '../../sparql/syntax/names.js';
import type { Token } from '../../sparql/syntax/scanner.js';
import { variableName } from '../../sparql/syntax/syntax.js';
import type { WrittenFormula } from './having.js';
import { readFormula } from './having.js';
import type { WrittenStream } from './stream.js';
import { readStream } from './stream.js';
import type { WrittenPulse } from './times.js';
import { readPulse } from './times.js';
import { readName, scanScript } from './tokens.js';

export interface Macro {
  readonly name: Token;
  readonly parameters: readonly Token[];
  readonly body: WrittenFormula;
}

/** Its parts go by their names in lower case. */
export interface Script {
  readonly source: SourceText;
  readonly names: Names;
  readonly pulses: ReadonlyMap<string, WrittenPulse & { readonly name: Token }>;
  readonly macros: ReadonlyMap<string, Macro>;
  readonly streams: ReadonlyMap<string, WrittenStream>;
}

/** Each stream is compiled from the whole text. */
export const MOST_STREAMS = 100;

/** After CREATE AGGREGATE. */
function readMacro(cursor: Cursor): Macro {
  cursor.accept('OPERATOR');
  if (!['word', 'prefixed'].includes(cursor.peek().kind)) throw cursor.expected('a name for the macro');
  const name = cursor.next();
  const parameters: Token[] = [];
  cursor.expect('(');
  while (!cursor.accept(')')) {
    if (parameters.length > 0) cursor.expectAny(',', ')');
    if (!['variable', 'word'].includes(cursor.peek().kind)) throw cursor.expected('a parameter such as $sensor');
    parameters.push(cursor.next());
  }
  cursor.expect('AS');
  cursor.accept('HAVING');
  return { name, parameters, body: readFormula(cursor) };
}

export function readScript(source: SourceText): Script {
  const tokens = scanScript(source);
  const variables = new Set(tokens.filter(({ kind }) => kind === 'variable').map(variableName));
  const cursor = new Cursor(source, tokens);
  const names = new Names(source);
  // Real files use these without declaring them.
  Object.assign(names.prefixes, { rdf: RDF, xsd: XSD });
  names.declare(cursor);

  const pulses = new Map<string, WrittenPulse & { readonly name: Token }>();
  const macros = new Map<string, Macro>();
  const streams = new Map<string, WrittenStream>();
  function add<Part extends { readonly name: Token }>(parts: Map<string, Part>, what: string, part: Part): void {
    const { text } = part.name;
    if (parts.has(text.toLowerCase())) {
      throw fault(source, part.name, 'invalid', `the ${what} ${text} is created twice`, 'Names ignore case.');
    }
    parts.set(text.toLowerCase(), part);
  }
  while (cursor.peek().kind !== 'end') {
    if (!cursor.accept('CREATE')) {
      const hint = cursor.sees('PREFIX') ? 'Prefixes are declared at the start of the script.' : undefined;
      throw cursor.expected('CREATE', ['CREATE'], hint);
    }
    const kind = cursor.expectAny('STREAM', 'PULSE', 'AGGREGATE');
    if (kind === 'STREAM' && streams.size === MOST_STREAMS) {
      throw fault(source, cursor.peek(), 'limit', `a script may create ${MOST_STREAMS} streams at most`, 'Split it.');
    }
    if (kind === 'STREAM') add(streams, 'stream', readStream(cursor, variables));
    else if (kind === 'AGGREGATE') add(macros, 'macro', readMacro(cursor));
    else add(pulses, 'pulse', { name: readName(cursor, 'a name for the pulse'), ...readPulse(cursor) });
    cursor.accept(';');
  }
  if (streams.size === 0) throw cursor.expected('CREATE STREAM', [], 'Pulses and macros belong to their own script.');
  return { source, names, pulses, macros, streams };
}
