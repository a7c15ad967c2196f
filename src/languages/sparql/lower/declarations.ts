// Makes a query's dataset of its FROM clauses and STREAM blocks.

import type { Catalog } from '../../../plan/catalog.js';
import type { StreamWindow } from '../../../plan/window.js';
import { NOW_WINDOW, wholeHistory, windowKey } from '../../../plan/window.js';
import type { SourceText } from '../../../values/errors.js';
import type { Term } from '../../../values/term.js';
import { iri } from '../../../values/term.js';
import type { StreamClauses, WindowClause } from '../clauses/stream-clauses.js';
import { fault } from '../syntax/cursor.js';
import type { Names } from '../syntax/names.js';
import type { Token } from '../syntax/scanner.js';
import { isIri } from '../syntax/scanner.js';
import type { Dataset, DeclaredWindow } from './dataset.js';
import { findStream, isNameOf, streamNamed } from './dataset.js';
import { lowerSelection } from './selection.js';
import type { Warnings } from '../../syntax/warnings.js';
import { computedEvery, lowerWindow } from './window.js';

export interface Declarations extends Dataset {
  /** Every window that gives instants, once. */
  readonly timed: readonly StreamWindow[];
}

/** A named stream is in the default graph unless a GRAPH block reads it. SPARQLStream's, after NOW, always is. */
function isInDefaultGraph(clause: WindowClause, blocks: readonly Token[], names: Names, catalog?: Catalog): boolean {
  if (clause.kind !== 'namedStream') return clause.kind === 'stream';
  const reads = (name: Token): boolean => !isIri(name) || isNameOf(name, clause, names, catalog);
  return clause.written.start.key === 'NOW' || !blocks.some(reads);
}

function checkClauses(clauses: StreamClauses, source: SourceText, names: Names): void {
  const seen = new Set<string>();
  for (const { name } of clauses.windows.filter(({ kind }) => kind === 'window')) {
    if (seen.has(names.iri(name))) throw fault(source, name, 'invalid', `the window ${name.text} is declared twice`);
    seen.add(names.iri(name));
  }
  if (clauses.period && clauses.windows.length === 0) {
    throw fault(source, clauses.period.token, 'invalid', 'COMPUTED EVERY needs a query that reads a stream');
  }
}

/** Without a catalog there are no streams and no tick, so each window is only a stand-in. */
export function lowerDeclarations(
  clauses: StreamClauses,
  source: SourceText,
  names: Names,
  warnings: Warnings,
  catalog?: Catalog,
): Declarations {
  checkClauses(clauses, source, names);
  const timed = new Map<string, StreamWindow>();
  const once = (window: StreamWindow): StreamWindow => {
    const key = windowKey(window);
    const first = timed.get(key) ?? window;
    timed.set(key, first);
    return first;
  };
  const lower = ({ stream: token, written }: WindowClause): StreamWindow => {
    if (!catalog) return once({ stream: '', window: NOW_WINDOW });
    const stream = streamNamed(token, source, names, catalog);
    const setting = { source, tick: catalog.tick, tickIsSet: catalog.tickIsSet, warnings };
    const [window, pulse] = clauses.period
      ? computedEvery(clauses.period, written, setting)
      : [lowerWindow(written, setting)];
    if (pulse) once({ stream, window: pulse });
    return once({ stream, window: { ...window, selection: lowerSelection(written, stream, names, setting) } });
  };

  const graphBlocks = clauses.rest.filter((_, index) => index > 0 && clauses.rest[index - 1].key === 'GRAPH');
  const windows = clauses.windows.map((clause): DeclaredWindow => {
    const { kind, name } = clause;
    return {
      kind,
      name,
      iri: names.iri(name),
      window: lower(clause),
      isDefault: isInDefaultGraph(clause, graphBlocks, names, catalog),
    };
  });
  // A stream's history comes on top of the static data, as a window does.
  const histories = clauses.graphs.flatMap(({ kind, name }): DeclaredWindow[] => {
    const stream = catalog && !catalog.graphs?.includes(iri(names.iri(name))) && findStream(name, names, catalog);
    if (!stream) return [];
    const isDefault = kind === 'graph';
    const window = wholeHistory(stream.name);
    return [{ kind: isDefault ? 'stream' : 'namedStream', name, iri: names.iri(name), window, isDefault }];
  });
  const statics = clauses.graphs.filter(({ name }) => !histories.some((history) => history.name === name));
  const graphs = (wanted: 'graph' | 'namedGraph'): Term[] | undefined => {
    const given = statics.filter(({ kind }) => kind === wanted).map(({ name }) => iri(names.iri(name)));
    return statics.length > 0 ? [...new Set(given)] : undefined;
  };
  return {
    windows: [...windows, ...histories],
    timed: [...timed.values()],
    defaultGraphs: graphs('graph'),
    namedGraphs: graphs('namedGraph'),
    catalog,
  };
}
