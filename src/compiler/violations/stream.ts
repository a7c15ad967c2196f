// The built-in stream `violations`: its columns, and the mapping through which other queries read it.

import type { Rule } from '../../mapping/rule.js';
import { extend, scan } from '../../plan/build.js';
import type { Catalog, Source } from '../../plan/catalog.js';
import { TIME_COLUMN } from '../../plan/catalog.js';
import type { Expr } from '../../plan/expr.js';
import { call, column, constant, fill, termConstant } from '../../plan/expr.js';
import type { SourceText } from '../../values/errors.js';
import { SPELLING } from '../../values/functions/reporting.js';
import { iri, IRI_HEAD, RDF_TYPE } from '../../values/term.js';
import { ONTIDE } from '../../values/vocabulary.js';

export const VIOLATIONS = 'violations';

export const FIELDS = ['kind', 'individual', 'property', 'first', 'second', 'facts', 'axiom', 'file', 'line'] as const;

export type Field = (typeof FIELDS)[number];

/** What stands for the text of the query, which is not written in a language. */
export const VIOLATIONS_TEXT: SourceText = {
  name: VIOLATIONS,
  text: '# Built in: the facts that break a constraint of the ontology.',
};

/** A project has it unless one of its own streams, tables or queries has the name. */
export const VIOLATIONS_SOURCE: Source = {
  kind: 'stream',
  name: VIOLATIONS,
  columns: FIELDS.map((name) => ({ name, type: 'term' })),
  aliases: [ONTIDE + VIOLATIONS],
  derived: true,
  builtIn: true,
};

export function hasViolations({ sources }: Catalog): boolean {
  return sources.some(({ builtIn }) => builtIn);
}

function rulesOfStream(): Rule[] {
  const rows = scan(VIOLATIONS_SOURCE, VIOLATIONS);
  const read = (name: string): Expr => column(rows.columns.filter(({ from }) => from === name)[0]);
  const parts = [TIME_COLUMN.name, 'kind', 'facts', 'axiom'].map((name) => call(SPELLING, read(name)));
  const id = { name: `${VIOLATIONS}.id`, type: 'string' } as const;
  const text = call('concat', ...parts.flatMap((part) => [part, constant('string', ' ')]));
  const body = extend(rows, [{ name: id.name, expr: call('sha1', text) }]);
  const subject = fill({ head: IRI_HEAD, texts: [`${ONTIDE}violation:`, ''], types: [id.type], escaped: true }, [
    column(id),
  ]);
  const term = (name: string): Expr => termConstant(iri(ONTIDE + name));
  return [
    { body, subject, predicate: termConstant(RDF_TYPE), object: term('Violation') },
    ...FIELDS.map((field) => ({ body, subject, predicate: term(field), object: read(field) })),
  ];
}

/** Each row is an ontide:Violation, with a property for each column. */
export function violationRules(catalog: Catalog): Rule[] {
  return hasViolations(catalog) ? rulesOfStream() : [];
}
