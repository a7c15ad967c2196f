// Turns a term map, in whatever format it was written, into the expression that makes its term from a row.

import type { Expr } from '../../plan/expr.js';
import { call, constant, fill, termConstant } from '../../plan/expr.js';
import type { Location } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { isAbsoluteIri } from '../../values/iri.js';
import { headFor } from '../../values/lexical.js';
import type { Head } from '../../values/term.js';
import { datatypeOf, IRI_HEAD, STRING_HEAD, withHead } from '../../values/term.js';
import { isNumeric } from '../../values/value.js';
import { XSD } from '../../values/vocabulary.js';

/** Where a term map is written, and the base IRI there. */
export interface Setting {
  readonly location: Location;
  readonly base: string | undefined;
}

export interface TemplateText {
  /** One more than there are names. */
  readonly texts: readonly string[];
  readonly names: readonly string[];
}

const SCHEME = /^[A-Za-z][A-Za-z\d+.-]*:/;
const NUMERIC_CASTS = [`${XSD}double`, `${XSD}decimal`];

/** `{name}` is a column. A backslash makes the brace or backslash after it plain text. */
export function parseTemplate(template: string, location: Location): TemplateText {
  const malformed = (problem: string): OntideError =>
    new OntideError(
      'syntax',
      `this template has ${problem}`,
      location,
      'In a Turtle string, a plain brace is written \\\\{ or \\\\}.',
    );
  const texts: string[] = [];
  const names: string[] = [];
  let piece = '';
  for (const [token] of template.matchAll(/\\[{}\\]|[^]/g)) {
    const inName = texts.length > names.length;
    if (token === '{') {
      if (inName) throw malformed("a '{' inside a column's name");
      texts.push(piece);
      piece = '';
    } else if (token === '}') {
      if (!inName) throw malformed("a '}' with no '{' before it");
      if (piece === '') throw malformed('no column between { and }');
      names.push(piece);
      piece = '';
    } else {
      piece += token.slice(-1);
    }
  }
  if (texts.length > names.length) throw malformed("a '{' that is not closed");
  return { texts: [...texts, piece], names };
}

function filled(head: Head, texts: readonly string[], args: readonly Expr[], escaped: boolean): Expr {
  if (args.length === 0) return termConstant(withHead(head, texts[0]));
  return fill({ head, texts, types: args.map(({ type }) => type), escaped }, args);
}

/** R2RML puts the base in front of a value that is not an absolute IRI. It does not resolve it. */
function absoluteIri(text: Expr, base: string | undefined): Expr {
  const asIs = call('iri', text);
  return base === undefined
    ? asIs
    : call('coalesce', asIs, call('iri', call('concat', constant('string', base), text)));
}

/** With no `head`, it is the column's natural literal. */
export function columnTerm(value: Expr, head: Head | undefined, { location, base }: Setting): Expr {
  const { type } = value;
  if (head === undefined || (type !== 'term' && head === headFor(type))) return value;
  if (head !== IRI_HEAD) {
    const cast = NUMERIC_CASTS.find((datatype) => datatype === datatypeOf(head));
    return cast && isNumeric(type) ? call(cast, value) : filled(head, ['', ''], [value], false);
  }
  if (type === 'string') return absoluteIri(value, base);
  if (type === 'term') return absoluteIri(call('str', value), base);
  if (base === undefined) {
    const hint = 'Use an rr:template such as "http://example.org/thing/{id}", or declare an @base.';
    throw new OntideError('invalid', `a column of type ${type} cannot hold an absolute IRI`, location, hint);
  }
  return absoluteIri(call('str', value), base);
}

export function templateTerm(
  texts: readonly string[],
  args: readonly Expr[],
  head: Head,
  { location, base }: Setting,
): Expr {
  if (head !== IRI_HEAD) return filled(head, texts, args, false);

  // Values are escaped, so only the fixed texts can bring a colon, or a character that an IRI cannot have.
  const sample = texts.join('x');
  if (!isAbsoluteIri(`x:${sample}`)) {
    const hint = 'Percent-encode it, or add rr:termType rr:Literal if this is to be a text.';
    throw new OntideError(
      'invalid',
      'this template has a space or another character that an IRI cannot have',
      location,
      hint,
    );
  }
  if (SCHEME.test(texts[0])) return filled(head, texts, args, true);
  if (SCHEME.test(sample)) return absoluteIri(filled(STRING_HEAD, texts, args, true), base);
  if (base === undefined || !isAbsoluteIri(base)) {
    const hint =
      'Start it with a scheme such as http://, or declare an @base. ' +
      'For a column that holds whole IRIs use rr:column, and for a text add rr:termType rr:Literal.';
    throw new OntideError('invalid', 'this template makes relative IRIs, and the mapping has no @base', location, hint);
  }
  return filled(head, [base + texts[0], ...texts.slice(1)], args, true);
}
