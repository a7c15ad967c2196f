// RSP-QL and SPARQL, from text to the algebra: scan, take out the stream clauses, parse the rest, and lower it.

import type { Catalog } from '../../plan/catalog.js';
import { columnsOf, namesOf } from '../../plan/columns.js';
import { column } from '../../plan/expr.js';
import type { Form, Query } from '../../plan/plan.js';
import { windowKey } from '../../plan/window.js';
import type { Diagnostic, SourceText } from '../../values/errors.js';
import { locate } from '../../values/errors.js';
import { iri, RDF_TYPE } from '../../values/term.js';
import { Context } from './context.js';
import { Cursor } from './cursor.js';
import { Names } from './names.js';
import { lowerQuery } from './patterns.js';
import type { Token } from './scanner.js';
import { scanTokens } from './scanner.js';
import { readStreamClauses } from './stream-clauses.js';
import { Syntax, variableName } from './syntax.js';
import { lowerTemplate } from './triples.js';

/** The offset at which each variable and IRI is first written. */
function firstMentions(tokens: readonly Token[], names: Names): Map<string, number> {
  const offsets = new Map<string, number>();
  for (const token of tokens.toReversed()) {
    if (token.kind === 'variable') offsets.set(variableName(token), token.offset);
    else if (token.kind === 'iri' || token.kind === 'prefixed') offsets.set(iri(names.iri(token)), token.offset);
    else if (token.text === 'a') offsets.set(RDF_TYPE, token.offset);
  }
  return offsets;
}

export function parseQuery(written: SourceText, catalog: Catalog): { query: Query; warnings: Diagnostic[] } {
  const source = { name: written.name, text: written.text.replace(/^\uFEFF/, '') };
  const names = new Names(source);
  const { operator, alias, windows, rest } = readStreamClauses(new Cursor(source, scanTokens(source)), names, catalog);
  const syntax = new Syntax(source, names, rest);
  const context = new Context(syntax, windows);

  const tree = syntax.query;
  const plan = lowerQuery(tree, context);
  const form: Form =
    tree.queryType === 'CONSTRUCT'
      ? { kind: 'construct', template: lowerTemplate(tree.template ?? [], namesOf(plan), context) }
      : { kind: 'select', variables: columnsOf(plan).map(column) };

  for (const declared of windows.values()) {
    if (context.windowsRead.has(declared)) continue;
    const { text } = declared.name;
    const hint = `Patterns outside WINDOW ${text} { … } see only static data.`;
    context.warn(declared.name, `no pattern reads the window ${text}`, hint);
  }

  const mentions = firstMentions(rest, names);
  const query: Query = {
    plan,
    form,
    operator,
    windows: [...new Map([...windows.values()].map(({ window }) => [windowKey(window), window])).values()],
    alias,
    prefixes: names.prefixes,
    locate: (name) => {
      const offset = mentions.get(name);
      return offset === undefined ? undefined : locate(source, offset);
    },
  };
  return { query, warnings: context.warnings };
}
