// Reads the clauses of one CREATE STREAM.

import type { WrittenSpan } from '../../sparql/clauses/duration.js';
import type { Cursor } from '../../sparql/syntax/cursor.js';
import type { Token } from '../../sparql/syntax/scanner.js';
import { isIri } from '../../sparql/syntax/scanner.js';
import type { WrittenFormula } from './having.js';
import { readFormula } from './having.js';
import type { WrittenHead } from './head.js';
import { readHead } from './head.js';
import type { WrittenPulse, WrittenWindow } from './times.js';
import { isWindowAt, readLength, readPulse, readWindow } from './times.js';
import { readGroup, readName, readNameOrIri } from './tokens.js';

export interface StreamInput {
  readonly kind: 'stream';
  readonly name: Token;
  readonly window: WrittenWindow;
  /** After AS. */
  readonly label?: Token;
}

export type Input = StreamInput | { readonly kind: 'static' | 'temporal' | 'tbox'; readonly name: Token };

interface Sequence {
  readonly stretch?: WrittenSpan;
  readonly name?: Token;
}

export interface WrittenStream {
  readonly name: Token;
  readonly head: WrittenHead;
  readonly inputs: readonly Input[];
  /** Or the name of one. */
  readonly pulse?: WrittenPulse | Token;
  /** With its braces. */
  readonly where?: readonly Token[];
  readonly sequence: Sequence;
  readonly having?: WrittenFormula;
  readonly groupBy: readonly Token[];
  readonly condition?: WrittenFormula;
}

/** Longer spellings come first. */
const KINDS: readonly (readonly [keywords: string, kind: Input['kind']])[] = [
  ['STATIC ABOX', 'static'],
  ['STATIC DATA', 'static'],
  ['STATIC ONTOLOGY', 'tbox'],
  ['TEMPORAL ABOX', 'temporal'],
  ['STREAM', 'stream'],
  ['ABOX', 'static'],
  ['DATA', 'static'],
  ['TBOX', 'tbox'],
  ['ONTOLOGY', 'tbox'],
];

const CLAUSES = ['FROM', 'USING', 'WHERE', 'SEQUENCE', 'HAVING', 'GROUP', 'CREATE'];

/** A stream may be called `data`. */
function acceptKind(cursor: Cursor): Input['kind'] | undefined {
  const found = KINDS.find(([keywords]) => cursor.sees(...keywords.split(' ')) && !isWindowAt(cursor, 1));
  if (found) cursor.accept(...found[0].split(' '));
  return found?.[1];
}

function readInputs(cursor: Cursor): Input[] {
  const inputs: Input[] = [];
  for (let kind = acceptKind(cursor) ?? 'stream'; ;) {
    const name = readNameOrIri(cursor, kind === 'stream' ? 'the name of a stream' : 'an IRI');
    if (kind === 'stream' || isWindowAt(cursor, 0)) {
      const window = readWindow(cursor);
      const label = cursor.accept('AS') ? readName(cursor, 'a name for the window') : undefined;
      inputs.push({ kind: 'stream', name, window, label });
    } else {
      inputs.push({ kind, name });
    }
    const hasComma = cursor.accept(',');
    const next = acceptKind(cursor);
    // The papers put each stream on a line of its own, with no comma.
    const isStream = (cursor.peek().kind === 'word' || isIri(cursor.peek())) && isWindowAt(cursor, 1);
    const isClause = CLAUSES.includes(cursor.peek().key);
    if (!next && !(hasComma ? isStream || !isClause : isStream && !isClause)) return inputs;
    kind = next ?? kind;
  }
}

function readSequence(cursor: Cursor): Sequence {
  cursor.expect('BY');
  const strategy = readName(cursor, 'a strategy such as StdSeq');
  let stretch: WrittenSpan | undefined;
  if (strategy.key === 'STRETCH') {
    cursor.expect('(');
    stretch = readLength(cursor);
    cursor.expect(')');
  } else if (!['STDSEQ', 'STANDARDSEQUENCING'].includes(strategy.key)) {
    const hint = 'StdSeq makes a state of each timestamp, and Stretch(10s) one of each stretch of that length.';
    throw cursor.unsupported(`the sequencing strategy ${strategy.text}`, strategy, hint);
  }
  return { stretch, name: cursor.accept('AS') ? readName(cursor, 'a name for the sequence') : undefined };
}

function readGroupBy(cursor: Cursor): Token[] {
  cursor.expect('BY');
  const keys: Token[][] = [];
  while (cursor.peek().kind === 'variable' || cursor.sees('(')) {
    keys.push(cursor.sees('(') ? readGroup(cursor, '(') : [cursor.next()]);
    cursor.accept(',');
  }
  return keys.flat();
}

/** The papers have these three in any order. */
function readSources(cursor: Cursor): Pick<WrittenStream, 'inputs' | 'pulse' | 'where'> {
  const inputs: Input[][] = [];
  let pulse: WrittenStream['pulse'];
  let where: Token[] | undefined;
  for (;;) {
    if (cursor.accept('FROM')) {
      inputs.push(readInputs(cursor));
    } else if (!pulse && cursor.accept('USING')) {
      cursor.expect('PULSE');
      pulse = cursor.sees('WITH') ? readPulse(cursor) : readName(cursor, 'the name of a pulse, or WITH,');
    } else if (!where && cursor.accept('WHERE')) {
      where = readGroup(cursor, '{');
    } else {
      if (inputs.length === 0) throw cursor.expected('FROM', ['FROM']);
      return { inputs: inputs.flat(), pulse, where };
    }
  }
}

function checkEnd(cursor: Cursor, isAfterFormula: boolean): void {
  const token = cursor.peek();
  if (token.kind === 'end' || cursor.sees('CREATE') || cursor.sees(';') || cursor.sees('PREFIX')) return;
  if (cursor.sees('ORDER') || cursor.sees('LIMIT')) {
    const feature = `${cursor.sees('ORDER') ? 'ORDER BY' : 'LIMIT'} in STARQL`;
    throw cursor.unsupported(feature, token, 'An RSP-QL query can read this stream, and order it.');
  }
  const order = 'The clauses are FROM, USING PULSE, WHERE, SEQUENCE BY, HAVING, GROUP BY and HAVING AGGREGATE.';
  const expected = `${isAfterFormula ? 'AND, OR, ' : ''}the next clause or CREATE`;
  throw cursor.expected(expected, isAfterFormula ? ['AND', 'OR', 'SINCE', 'UNTIL', ...CLAUSES] : CLAUSES, order);
}

/** After CREATE STREAM. */
export function readStream(cursor: Cursor, variables: ReadonlySet<string>): WrittenStream {
  const name = readName(cursor, 'a name for the stream');
  cursor.expect('AS');
  const head = readHead(cursor, variables);
  const sources = readSources(cursor);
  if (!sources.inputs.some(({ kind }) => kind === 'stream')) {
    const hint = 'Add one, as in FROM STREAM readings [NOW-10s, NOW]->1s.';
    throw cursor.fault('invalid', `${name.text} reads no stream`, name, hint);
  }
  const sequence = cursor.accept('SEQUENCE') ? readSequence(cursor) : {};
  const having = !cursor.sees('HAVING', 'AGGREGATE') && cursor.accept('HAVING') ? readFormula(cursor) : undefined;
  const groupBy = cursor.accept('GROUP') ? readGroupBy(cursor) : [];
  let condition: WrittenFormula | undefined;
  if (cursor.accept('HAVING')) {
    cursor.accept('AGGREGATE');
    condition = readFormula(cursor);
  }
  checkEnd(cursor, (condition ?? (groupBy.length > 0 ? undefined : having)) !== undefined);
  return { name, head, ...sources, sequence, having, groupBy, condition };
}
