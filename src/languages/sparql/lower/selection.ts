// Lowers a window's PARTITION BY and WHERE, which are matched in each event's own graph.

import { join } from '../../../plan/build.js';
import { termConstant } from '../../../plan/expr.js';
import type { Plan } from '../../../plan/plan.js';
import { eventScope } from '../../../plan/scope.js';
import type { Selection } from '../../../plan/window.js';
import { iri, RDF_TYPE } from '../../../values/term.js';
import type { WrittenWindow } from '../clauses/window-clause.js';
import type { Names } from '../syntax/names.js';
import type { Token } from '../syntax/scanner.js';
import { isIri, tokenAt } from '../syntax/scanner.js';
import { Syntax } from '../syntax/syntax.js';
import { Context } from './context.js';
import { warnOfLiterals } from './literals.js';
import { lowerExists, lowerGroup } from './patterns.js';
import type { Setting } from './window.js';

/** As written, on one line and without comments. */
function spell(tokens: readonly Token[]): string {
  const touches = (i: number): boolean =>
    i === 0 || tokens[i - 1].offset + tokens[i - 1].text.length === tokens[i].offset;
  return tokens.map(({ text }, i) => (touches(i) ? text : ` ${text}`)).join('');
}

/** The grammar reads whole queries only. */
function asQuery(group: readonly Token[], offset: number): Token[] {
  const empty = ['{', '}'].map((text) => tokenAt('symbol', text, { offset }));
  return [tokenAt('word', 'ASK', { offset }), ...(group.length > 0 ? group : empty), tokenAt('end', '', { offset })];
}

export function lowerSelection(
  { start, partition, where = [] }: WrittenWindow,
  stream: string,
  names: Names,
  { source, warnings }: Setting,
): Selection | undefined {
  if (partition.length === 0 && where.length === 0) return undefined;
  const syntax = new Syntax(source, names, asQuery(where, start.offset));
  const context = new Context(syntax, { windows: [] }, warnings, lowerExists);
  const scope = eventScope(stream);
  warnOfLiterals(where, syntax, warnings);

  const triples = partition.map((property) => ({
    subject: context.blank(),
    predicate: termConstant(isIri(property) ? iri(names.iri(property)) : RDF_TYPE),
    object: context.helper(),
  }));
  const parts: Plan[] = triples.length > 0 ? [{ kind: 'pattern', triples, scope }] : [];
  if (where.length > 0) parts.push(lowerGroup(syntax.query.where ?? [], { scope }, context));

  const meanings = (tokens: readonly Token[]): string[] =>
    tokens.map((token) => (isIri(token) ? `<${names.iri(token)}>` : token.text));
  return {
    plan: join(parts),
    partition: triples.map(({ object }) => object),
    key: JSON.stringify([meanings(partition), meanings(where), names.base]),
    partitionText: partition.map(({ text }) => text).join(', ') || undefined,
    whereText: spell(where) || undefined,
  };
}
