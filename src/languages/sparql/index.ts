// SPARQL, RSP-QL and their dialects, from text to the algebra: scan, take out the stream clauses, parse the rest,
// and lower it.

import type { Catalog } from '../../plan/catalog.js';
import type { Form, Query } from '../../plan/plan.js';
import { windowKey } from '../../plan/window.js';
import type { Diagnostic, SourceText } from '../../values/errors.js';
import { locate } from '../../values/errors.js';
import { withinStack } from '../../values/nesting.js';
import { iri, RDF_TYPE } from '../../values/term.js';
import { withoutByteOrderMark } from '../syntax/lexemes.js';
import { readLastingClauses } from './clauses/lasting-clauses.js';
import { readSequenceClauses } from './clauses/sequence-clauses.js';
import type { StreamClauses } from './clauses/stream-clauses.js';
import { readStreamClauses } from './clauses/stream-clauses.js';
import { Context } from './lower/context.js';
import { lowerDeclarations } from './lower/declarations.js';
import { lowerForm } from './lower/forms.js';
import { warnOfLiterals } from './lower/literals.js';
import { lowerExists } from './lower/patterns.js';
import { withSequenceWindows } from './lower/sequence-dataset.js';
import { Warnings } from '../syntax/warnings.js';
import { Cursor, unsupported } from './syntax/cursor.js';
import { Names } from './syntax/names.js';
import type { Token } from './syntax/scanner.js';
import { isIri, scanTokens, tokenAt } from './syntax/scanner.js';
import { Syntax, variableName } from './syntax/syntax.js';

/** What can be told of a query's output without knowing its inputs. */
export interface Outline {
  readonly form: Form['kind'];
  /** Those that a SELECT gives, without their `?`. */
  readonly variables: readonly string[];
  /** The name after REGISTER, without its namespace. */
  readonly alias?: string;
  /** That name in full, if it is an IRI. */
  readonly aliasIri?: string;
}

/** IRIs, or names of streams, that a request gives in place of the query's FROM and FROM NAMED. */
export interface GivenGraphs {
  readonly defaults: readonly string[];
  readonly named: readonly string[];
}

function withGraphs(clauses: StreamClauses, given: GivenGraphs | undefined): StreamClauses {
  if (!given) return clauses;
  const token = (name: string): Token => tokenAt('iri', `<${name}>`, clauses.rest[0]);
  const defaults = given.defaults.map((name) => ({ kind: 'graph' as const, name: token(name) }));
  const named = given.named.map((name) => ({ kind: 'namedGraph' as const, name: token(name) }));
  return { ...clauses, graphs: [...defaults, ...named] };
}

/** The offset at which each variable and IRI is first written. */
function firstMentions({ rest, windows }: StreamClauses, names: Names): Map<string, number> {
  const selecting = windows.flatMap(({ written }): Token[] => [...written.partition, ...(written.where ?? [])]);
  const offsets = new Map<string, number>();
  for (const token of [...rest, ...selecting].toReversed()) {
    if (token.kind === 'variable') offsets.set(variableName(token), token.offset);
    else if (isIri(token)) offsets.set(iri(names.iri(token)), token.offset);
    else if (token.text === 'a') offsets.set(RDF_TYPE, token.offset);
  }
  return offsets;
}

function warnOfUnreadWindows(context: Context): void {
  for (const { kind, name, window, isDefault } of context.dataset.windows) {
    if (context.windowsRead.has(window)) continue;
    const block = `${kind === 'window' ? 'WINDOW' : 'GRAPH'} ${name.text} { … }`;
    const hint = isDefault || kind === 'block' ? undefined : `Patterns outside ${block} see only static data.`;
    context.warnings.add(name, `no pattern reads the window ${name.text}`, hint);
  }
}

function checkTemplateGraph(keyword: Token, context: Context): void {
  if (context.dataset.windows.length === 0) {
    throw unsupported(context.syntax.source, keyword, 'GRAPH in the template of a query that reads no stream');
  }
  const hint = 'Each solution is one event, with all of the triples, stamped with the instant.';
  context.warnings.add(keyword, "the name of a template's GRAPH is not kept", hint);
}

function read(
  written: SourceText,
  catalog?: Catalog,
  given?: GivenGraphs,
): { query: Query; warnings: Diagnostic[]; aliasIri?: string } {
  const source = withoutByteOrderMark(written);
  const names = new Names(source);
  const lasting = readLastingClauses(new Cursor(source, scanTokens(source)));
  const clauses = withGraphs(readStreamClauses(new Cursor(source, lasting.tokens), names), given);
  const warnings = new Warnings(source);
  const { tokens, clauses: sequences } = readSequenceClauses(source, clauses.rest);
  const syntax = new Syntax(source, names, tokens);
  const declared = lowerDeclarations(clauses, source, names, warnings, catalog);
  const declarations = withSequenceWindows(declared, clauses, { syntax, sequences, warnings });
  const context = new Context(syntax, declarations, warnings, lowerExists);
  context.lastingClauses = lasting.clauses;
  context.sequences = sequences;

  if (clauses.templateGraph) checkTemplateGraph(clauses.templateGraph, context);
  const lowered = lowerForm(context);
  warnOfUnreadWindows(context);
  warnOfLiterals(clauses.rest, syntax, warnings);

  const { timed, defaultGraphs, namedGraphs = [] } = declarations;
  const mentions = firstMentions(clauses, names);
  for (const { name, window } of declarations.windows.toReversed()) mentions.set(windowKey(window), name.offset);
  const query: Query = {
    ...lowered,
    // With no window, every match is new, though it look like the one before.
    operator: declarations.isWindowless ? 'rstream' : clauses.operator,
    // By the protocol, a graph that is not there is empty.
    dataset: given ? undefined : defaultGraphs && [...new Set([...defaultGraphs, ...namedGraphs])],
    windows: [...timed, ...context.timers.values()],
    alias: clauses.alias,
    prefixes: names.prefixes,
    locate: (name) => {
      const offset = mentions.get(name);
      return offset === undefined ? undefined : locate(source, offset);
    },
  };
  return { query, warnings: warnings.list, aliasIri: clauses.aliasIri };
}

export function parseQuery(
  source: SourceText,
  catalog: Catalog,
  given?: GivenGraphs,
): { query: Query; warnings: Diagnostic[] } {
  const { query, warnings } = read(source, catalog, given);
  return { query, warnings };
}

/** A query's output is a stream in the catalog, so this cannot wait for one. */
export function outlineQuery(source: SourceText): Outline {
  const { query, aliasIri } = withinStack(
    source,
    () => read(source),
    () => locate(source, 0),
  );
  const { form, alias } = query;
  const variables = form.kind === 'select' ? form.variables.map(({ name }) => name.slice(1)) : [];
  return { form: form.kind, variables, alias, aliasIri };
}
