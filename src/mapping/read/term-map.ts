// Turns a term map, in whatever format it was written, into the expression that makes its term from a row.

import type { Expr } from '../../plan/expr.js';
import { call, constant, fill, termConstant, UNBOUND } from '../../plan/expr.js';
import type { Location } from '../../values/errors.js';
import { OntideError, unreachable } from '../../values/errors.js';
import { isAbsoluteIri } from '../../values/iri.js';
import { GEOJSON_HEAD } from '../../values/geometry/cache.js';
import { headFor } from '../../values/lexical.js';
import type { Head, Term } from '../../values/term.js';
import { BLANK_HEAD, datatypeOf, IRI_HEAD, kindOf, STRING_HEAD, textOf, withHead } from '../../values/term.js';
import { isNumeric } from '../../values/value.js';
import { GEOF, XSD } from '../../values/vocabulary.js';
import type { Reference, TermMap, ValueMap } from './triples-map.js';

/** What a term map can ask of a row. */
export interface Row {
  value(reference: Reference): Expr;
  /** Values that tell it from every other row. */
  identity(location: Location): Expr[];
}

const SCHEME = /^[A-Za-z][A-Za-z\d+.-]*:/;
const LANGUAGE_TAG = /^([a-z]{2,3}|[ix](?=-))(-[a-z\d]{1,8})*$/i;
const NUMERIC_CASTS = [`${XSD}double`, `${XSD}decimal`];
/** As in `2026-06-01 08:00:00+02` and `t`. */
const SPELT_OTHERWISE_IN_SQL = ['timestamp', 'boolean'] as const;

export function isLanguageTag(text: string): boolean {
  return LANGUAGE_TAG.test(text);
}

export function constantMap(term: Term, location: Location): TermMap {
  return { kind: kindOf(term), value: { kind: 'constant', term, location } };
}

function filled(head: Head, texts: readonly string[], args: readonly Expr[], escaped = false): Expr {
  if (args.length === 0) return termConstant(withHead(head, texts[0]));
  return fill({ head, texts, types: args.map(({ type }) => type), escaped }, args);
}

export function asText(value: Expr): Expr {
  return value.type === 'string' ? value : call('str', value);
}

/** R2RML puts the base in front of a value that is not an absolute IRI. It does not resolve it. */
function absoluteIri(text: Expr, base: string | undefined): Expr {
  const asIs = call('iri', text);
  return base === undefined
    ? asIs
    : call('coalesce', asIs, call('iri', call('concat', constant('string', base), text)));
}

function referencedIri(value: Expr, { value: { location }, base, keepsTerms }: TermMap): Expr {
  const { type } = value;
  if (type !== 'string' && type !== 'term' && base === undefined) {
    const hint = 'Use a template such as "http://example.org/thing/{id}", or declare an @base.';
    throw new OntideError('invalid', `a column of type ${type} cannot hold an absolute IRI`, location, hint);
  }
  const iri = absoluteIri(asText(value), base);
  if (type !== 'term') return iri;
  return keepsTerms ? call('if', call('isliteral', value), iri, value) : call('if', call('isiri', value), value, iri);
}

/** A value keeps its text, unless that is not how the datatype would spell it. */
function withDatatype(value: Expr, head: Head): Expr {
  const { type } = value;
  if (type !== 'term' && head === headFor(type)) return value;
  const datatype = datatypeOf(head) ?? '';
  if (isNumeric(type) && NUMERIC_CASTS.includes(datatype)) return call(datatype, value);
  if (type === 'timestamp' && head === headFor('date')) return call('sql:to_date', value);
  if (type === 'date' && head === headFor('timestamp')) return call('sql:to_timestamp', value);
  if (type === 'geometry' && head === GEOJSON_HEAD) return call(`${GEOF}asGeoJSON`, value);
  const asWritten = filled(head, ['', ''], [value]);
  const meant = SPELT_OTHERWISE_IN_SQL.find((each) => head === headFor(each));
  if (type !== 'string' || !meant) return asWritten;
  const isWellFormed = call('bound', call(datatype, value));
  return call('if', isWellFormed, asWritten, call('term', call(`sql:to_${meant}`, value)));
}

function referencedTerm(value: Expr, map: TermMap): Expr {
  const { type } = value;
  const { kind, head, keepsTerms } = map;
  if (kind === 'iri') return referencedIri(value, map);
  if (kind === 'blank') return filled(BLANK_HEAD, ['', ''], [value]);
  if (head === undefined) {
    if (type !== 'term' || keepsTerms) return value;
    return call('if', call('isliteral', value), value, call('if', call('isiri', value), call('str', value), UNBOUND));
  }
  return withDatatype(value, head);
}

function templateIri(texts: readonly string[], values: readonly Expr[], map: TermMap): Expr {
  const { base, encoding } = map;
  const { location } = map.value;
  const escaped = encoding === undefined;
  const args = encoding === 'uri' ? values.map((value) => call('encode_for_uri', asText(value))) : values;

  // Where values are escaped, only the fixed texts can bring a colon, or a character that an IRI cannot have.
  const sample = texts.join('x');
  if (!isAbsoluteIri(`x:${sample}`)) {
    const message = 'this template has a space or another character that an IRI cannot have';
    throw new OntideError('invalid', message, location, 'Percent-encode it, or make the term a literal.');
  }
  if (SCHEME.test(texts[0])) return filled(IRI_HEAD, texts, args, escaped);
  if (SCHEME.test(sample) || encoding === 'none') return absoluteIri(filled(STRING_HEAD, texts, args, escaped), base);
  if (base === undefined || !isAbsoluteIri(base)) {
    const hint =
      'Start it with a scheme such as http://, or declare an @base. ' +
      'For a column that holds whole IRIs name the column alone, and for a text make the term a literal.';
    throw new OntideError('invalid', 'this template makes relative IRIs, and the mapping has no @base', location, hint);
  }
  return filled(IRI_HEAD, [base + texts[0], ...texts.slice(1)], args, escaped);
}

function argumentsOf({ names, location }: Extract<ValueMap, { kind: 'template' }>, row: Row): Expr[] {
  return names.map((name) => row.value({ name, location }));
}

/** A reference's value with its own type, and anything else as a string. */
export function valueOf(value: ValueMap, row: Row): Expr {
  if (value.kind === 'reference') return row.value(value);
  if (value.kind === 'constant') return constant('string', textOf(value.term));
  return call('str', termOf({ kind: 'literal', value }, row));
}

export function termOf(map: TermMap, row: Row): Expr {
  const { value, kind, head, datatype, language } = map;
  if (datatype) return call('strdt', asText(valueOf(value, row)), termOf(datatype, row));
  if (language) return call('strlang', asText(valueOf(value, row)), asText(valueOf(language, row)));
  switch (value.kind) {
    case 'constant':
      return termConstant(value.term);
    case 'reference':
      return referencedTerm(row.value(value), map);
    case 'template': {
      const args = argumentsOf(value, row);
      if (kind === 'iri') return templateIri(value.texts, args, map);
      return filled(kind === 'blank' ? BLANK_HEAD : (head ?? STRING_HEAD), value.texts, args);
    }
    case 'row': {
      const parts = row.identity(value.location);
      return filled(BLANK_HEAD, [`${value.label}/`, ...parts.slice(1).map(() => '/'), ''], parts, true);
    }
    default:
      return unreachable(value);
  }
}
