// What a query with a sequence pattern reads, if it declares no window.

import type { Catalog } from '../../../plan/catalog.js';
import { NOW_WINDOW } from '../../../plan/window.js';
import { iri } from '../../../values/term.js';
import { DEFAULT_TICK } from '../../../values/time.js';
import type { SequenceClauses } from '../clauses/sequence-clauses.js';
import type { StreamClauses } from '../clauses/stream-clauses.js';
import { fault, unsupported } from '../syntax/cursor.js';
import type { Token } from '../syntax/scanner.js';
import { describeToken, isIri } from '../syntax/scanner.js';
import type { Syntax } from '../syntax/syntax.js';
import type { DeclaredWindow } from './dataset.js';
import { findStream, streamNamed, streamsOf } from './dataset.js';
import type { Declarations } from './declarations.js';
import type { Warnings } from '../../syntax/warnings.js';
import { boundingWindow } from './windowless.js';

function readsHistory({ rest }: StreamClauses, { names }: Syntax, catalog: Catalog): boolean {
  const graphs = rest.filter((name, index) => index > 0 && rest[index - 1].key === 'GRAPH' && isIri(name));
  return graphs.some((name) => !catalog.graphs?.includes(iri(names.iri(name))) && findStream(name, names, catalog));
}

/** These would speak at instants that only the bound, and no match, gives. */
function checkForm({ operator, rest: [form] }: StreamClauses, { source, query }: Syntax): void {
  const feature = ['ASK', 'DESCRIBE'].includes(query.queryType) ? query.queryType : operator === 'dstream' && 'DSTREAM';
  if (!feature) return;
  const hint = 'Each match is given once, at its end. Use SELECT or CONSTRUCT, or match it inside a WINDOW.';
  throw unsupported(source, form, `${feature} of a sequence pattern with no window`, hint);
}

/** Each with the token that messages point at. */
function streamsRead(clauses: StreamClauses, first: Token, syntax: Syntax, catalog: Catalog): Map<string, Token> {
  const { source, names } = syntax;
  const named = clauses.streams.map(({ name }) => [streamNamed(name, source, names, catalog), name] as const);
  const all = streamsOf(catalog).flatMap(({ name, derived }) => (derived ? [] : [[name, first] as const]));
  if (named.length + all.length > 0) return new Map(named.length > 0 ? named : all);
  throw fault(source, first, 'invalid', `${first.text} needs a stream, and this project has none`);
}

export function withSequenceWindows(
  declared: Declarations,
  clauses: StreamClauses,
  setting: { readonly syntax: Syntax; readonly sequences: SequenceClauses; readonly warnings: Warnings },
): Declarations {
  const { syntax, sequences, warnings } = setting;
  const { first, besideUnion } = sequences;
  const { catalog } = declared;
  if (besideUnion) {
    const message = `the UNION beside ${besideUnion.text} is taken first, as one of its two patterns`;
    warnings.add(besideUnion, message, 'Add braces to say which is meant.');
  }
  if (first && catalog && catalog.tick % DEFAULT_TICK !== 0) {
    throw unsupported(syntax.source, first, 'a sequence pattern with a tick finer than a microsecond');
  }
  if (!first || declared.windows.length > 0 || (catalog && readsHistory(clauses, syntax, catalog))) {
    const next = clauses.streams.at(0)?.next;
    if (!next) return declared;
    const hint =
      'A window is written like [RANGE PT1M STEP PT10S]. ' +
      'Only a sequence pattern, in a query with no other window, needs none.';
    throw fault(syntax.source, next, 'syntax', `expected '[' but found ${describeToken(next)}`, hint);
  }

  checkForm(clauses, syntax);
  // While a query is only outlined, any window will do.
  const streams = catalog ? streamsRead(clauses, first, syntax, catalog) : new Map([['', first]]);
  const window = catalog ? boundingWindow(first, { ...setting, dataset: declared, tick: catalog.tick }) : NOW_WINDOW;
  const windows = Array.from(streams, ([stream, name]): DeclaredWindow => ({
    kind: 'stream',
    name,
    iri: stream,
    window: { stream, window },
    isDefault: true,
  }));
  return { ...declared, windows, timed: windows.map((each) => each.window), isWindowless: true };
}
