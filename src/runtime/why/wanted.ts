// Reads the answer that a question names. A value may be written in any of the ways in which Ontide prints one, and
// some of those lose the datatype, so each becomes a test that several terms may pass.

import type { Wanted } from '../../compiler/why/demand.js';
import { shortTerm } from '../../compiler/why/wording.js';
import type { Expr } from '../../plan/expr.js';
import { and, call, constant, isMissing, member, or, termConstant } from '../../plan/expr.js';
import { OntideError } from '../../values/errors.js';
import { fromTerm, parseValue, toTerm } from '../../values/lexical.js';
import { spellTerm } from '../../values/spell.js';
import { iriSafe } from '../../values/template.js';
import type { Term } from '../../values/term.js';
import { blank, iri, languageLiteral, literal } from '../../values/term.js';
import { isNumeric } from '../../values/value.js';
import { OWL, RDF, RDFS, XSD } from '../../values/vocabulary.js';

type Prefixes = Readonly<Record<string, string>>;

const KNOWN: Prefixes = { rdf: RDF, rdfs: RDFS, owl: OWL, xsd: XSD };
const QUOTED = /^(?:"(.*)"|'(.*)')(?:@([A-Za-z][\w-]*)|\^\^(\S+))?$/s;

/** A fault in the question, as opposed to one in the project. */
export class QuestionError extends OntideError {
  constructor(message: string, hint?: string) {
    super('invalid', message, undefined, hint);
  }
}

function isUnbound(value: Expr): Expr {
  return isMissing(value);
}

/** Numbers and times are compared as values, since their spellings vary. */
function equalTo(term: Term, value: Expr): Expr[] {
  const { type } = fromTerm(term);
  return isNumeric(type) || type === 'timestamp' ? [call('=', value, termConstant(term))] : [];
}

function exactly(term: Term, prefixes: Prefixes): Wanted {
  const test = (value: Expr): Expr => or([call('sameTerm', value, termConstant(term)), ...equalTo(term, value)]);
  return { text: shortTerm(spellTerm(term, prefixes)), term, test };
}

/** The inverse of `blankLabel`. */
function blankOf(label: string): Term {
  const text = label.replace(/_([0-9a-f]{1,4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
  return blank(label === '_' ? '' : text);
}

function expanded(text: string, prefixes: Prefixes): string | undefined {
  if (/^<.*>$/s.test(text)) return text.slice(1, -1);
  const [, prefix, local] = /^([^\s:/]*):(.*)$/s.exec(text) ?? [];
  const all = { ...KNOWN, ...prefixes };
  return prefix !== undefined && Object.hasOwn(all, prefix) ? all[prefix] + local.replace(/\\(.)/g, '$1') : undefined;
}

function unescaped(text: string): string {
  try {
    return JSON.parse(`"${text}"`) as string;
  } catch {
    return text;
  }
}

/** A literal of any datatype with this text, or an IRI that ends in it. */
function bare(text: string): Wanted {
  const types = ['integer', 'decimal', 'double', 'timestamp'] as const;
  const [typed] = types.flatMap((type) => {
    const value = parseValue(type, text);
    return value === undefined ? [] : [toTerm(type, value)];
  });
  const endsIn = (value: Expr, mark: string): Expr =>
    call('strends', call('str', value), constant('string', mark + iriSafe(text)));
  const test = (value: Expr): Expr =>
    or([
      and([call('isliteral', value), call('=', call('str', value), constant('string', text))]),
      ...(typed ? equalTo(typed, value) : []),
      ...(text === '' ? [] : [and([call('isiri', value), or([endsIn(value, '/'), endsIn(value, '#')])])]),
    ]);
  return { text: shortTerm(text), term: typed ?? literal(text), test };
}

function ofText(text: string, prefixes: Prefixes): Wanted {
  if (text === '') return { text: 'unbound', test: (value) => or([isUnbound(value), bare('').test(value)]) };
  if (text.startsWith('_:')) return exactly(blankOf(text.slice(2)), prefixes);
  const [quoted, double, single, language, datatype] = QUOTED.exec(text) ?? [];
  if (quoted) {
    const value = unescaped(double ?? single);
    const type = datatype && (expanded(datatype, prefixes) ?? datatype);
    return exactly(language ? languageLiteral(value, language) : literal(value, type), prefixes);
  }
  const name = expanded(text, prefixes) ?? (/^[a-z][a-z0-9+.-]*:\S*$/i.test(text) ? text : undefined);
  if (name === undefined) return bare(text);
  const terms = [iri(name), literal(text), literal(text, `${XSD}anyURI`)];
  return { ...exactly(terms[0], prefixes), test: (value) => member(call('term', value), terms) };
}

/** A term as in SPARQL's JSON results, or as RDF/JS has it. */
function termOf(given: Readonly<Record<string, unknown>>): Term | undefined {
  const { value, datatype } = given;
  const [type, language] = [given.type ?? given.termType, given['xml:lang'] ?? given.language];
  if (typeof value !== 'string') return undefined;
  if (type === 'uri' || type === 'iri' || type === 'NamedNode') return iri(value);
  if (type === 'bnode' || type === 'BlankNode') return blankOf(value);
  if (type !== 'literal' && type !== 'typed-literal' && type !== 'Literal') return undefined;
  if (typeof language === 'string' && language !== '') return languageLiteral(value, language);
  const name = typeof datatype === 'object' && datatype !== null && 'value' in datatype ? datatype.value : datatype;
  return literal(value, typeof name === 'string' ? name : undefined);
}

export function readWanted(name: string, given: unknown, prefixes: Prefixes): Wanted {
  if (given === null) return { text: 'unbound', test: isUnbound };
  if (typeof given === 'string' || typeof given === 'number' || typeof given === 'boolean') {
    return ofText(String(given), prefixes);
  }
  const fields = given as Readonly<Record<string, unknown>>;
  const term = termOf(fields);
  if (term) return exactly(term, prefixes);
  if (typeof fields.value === 'string' && fields.type === undefined) return ofText(fields.value, prefixes);
  const hint = 'Give a string, a number, or an object such as { "type": "uri", "value": "http://…" }.';
  throw new QuestionError(`the value of ${name} in the answer is not a term`, hint);
}
