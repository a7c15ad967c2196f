// Calls that take terms. Those that need a term's value are written for each form that it may have.

import { isAbsoluteIri } from '../../../values/iri.js';
import type { Head, Term, TermKind } from '../../../values/term.js';
import {
  datatypeHead,
  datatypeOf,
  DOUBLE_HEAD,
  IRI_HEAD,
  kindOf,
  languageHead,
  languageOf,
  textOf,
} from '../../../values/term.js';
import type { ValueType } from '../../../values/value.js';
import { RDF } from '../../../values/vocabulary.js';
import { truthOf } from '../comparisons.js';
import type { Form, Operand } from './held.js';
import { decline, Declined, JAVA_DOUBLE_HEAD } from './held.js';
import { constantOf, quoted } from './literals.js';
import type { Branch } from './phrases.js';
import { cases, extracted, failure, matches, otherwise, present, stringOf } from './phrases.js';
import { RULES } from './term-rules.js';
import type { Choice } from './terms.js';
import { chosen, formsOf, mayHave, onlyHead, packed, sameText, termOf, textIn } from './terms.js';

const MOST_COMBINATIONS = 400;
const SHORT_HEADS = ['"', 'i', 'c', 'd', JAVA_DOUBLE_HEAD, 'b', 't'] as Head[];
const SCHEME = String.raw`^[A-Za-z][A-Za-z\d+.-]*:`;
const ABSOLUTE = String.raw`${SCHEME}[^\p{Cc} <>"{}|^\x60\\]*\z`;

/** The tests that a term is bound, which need not build it. */
export function isBound(term: Operand): string[] {
  const [form, other] = term.forms ?? [];
  return form && !other && !form.isRead && form.when.length === 0 ? present(form.value) : present(term);
}

function ifBound(term: Operand, result: Operand): Operand {
  return chosen([[isBound(term), result]], result.type);
}

function isKind(kind: TermKind): (term: Operand) => Operand {
  const pattern = { iri: '^<', blank: '^_', literal: '^[^<_]' }[kind];
  return (term) => {
    const head = onlyHead(term);
    return head ? ifBound(term, constantOf('boolean', kindOf(head) === kind)) : truthOf(matches(term.text, pattern));
  };
}

function datatypeIn(term: Operand): Operand {
  const iriUnder = (head: Head): Operand =>
    constantOf('string', datatypeOf(head === JAVA_DOUBLE_HEAD ? DOUBLE_HEAD : head) ?? null);
  const head = onlyHead(term);
  if (head) return ifBound(term, termOf(IRI_HEAD, iriUnder(head)));
  const short = [...SHORT_HEADS, '@' as Head].map((each): Branch => [
    `STARTSWITH(${term.text}, ${quoted(each)})`,
    iriUnder(each).text,
  ]);
  return termOf(IRI_HEAD, stringOf(cases(...short, otherwise(extracted(term.text, '^\\^([^ ]*)')))));
}

function languageIn(term: Operand): Operand {
  const head = onlyHead(term);
  if (head) return ifBound(term, constantOf('string', kindOf(head) === 'literal' ? languageOf(head) : null));
  return stringOf(extracted(term.text, '^(?![<_])@?((?<=@)[^ ]*|)'));
}

function textOrNull(term: Operand): Operand {
  const text = textIn(term);
  return mayHave(term, (kind) => kind === 'blank')
    ? stringOf(cases([`NOT STARTSWITH(${term.text}, '_')`, text.text]))
    : text;
}

/** For each form, a term or else an error. */
function byForm(term: Operand, make: (form: Form) => Operand | undefined): Operand {
  return chosen(
    formsOf(term).map((form) => [form.when, make(form) ?? constantOf('term', null)]),
    'term',
  );
}

function iriOf(term: Operand, base?: Operand): Operand {
  return byForm(term, ({ kind, value }) => {
    if (kind !== 'string') return kind === 'iri' ? termOf(IRI_HEAD, value) : undefined;
    const relative = failure('a relative IRI cannot be resolved', value.text, 'string');
    const others: Branch[] = base && base.value !== '' ? [[`NOT ${matches(value.text, SCHEME)}`, relative]] : [];
    return termOf(IRI_HEAD, stringOf(cases([matches(value.text, ABSOLUTE), value.text], ...others)));
  });
}

function underHead(term: Operand, { value }: Operand, headFor: (given: Term) => Head | false): Operand {
  const head = value === undefined ? decline('with a second argument that is not constant') : headFor(value as Term);
  return byForm(term, (form) => (head && form.kind === 'string' ? termOf(head, form.value) : undefined));
}

/** Those that need only a term's head and text. */
const ON_TEXTS: Readonly<Record<string, (...terms: Operand[]) => Operand>> = {
  isiri: isKind('iri'),
  isuri: isKind('iri'),
  isblank: isKind('blank'),
  isliteral: isKind('literal'),
  str: textOrNull,
  lang: languageIn,
  datatype: datatypeIn,
  iri: (term, base) => iriOf(term, base && textIn(base)),
  uri: (term, base) => iriOf(term, base && textIn(base)),
  strdt: (term, datatype) =>
    underHead(term, datatype, (given) => {
      const text = textOf(given);
      return kindOf(given) === 'iri' && isAbsoluteIri(text) && text !== `${RDF}langString` && datatypeHead(text);
    }),
  strlang: (term, tag) =>
    underHead(term, tag, (given) => /^"[a-z]+(?:-[a-z\d]+)*$/i.test(given) && languageHead(textOf(given))),
};

function combinations(args: readonly Operand[]): Form[][] {
  return args.reduce<Form[][]>(
    (sofar, arg) => {
      const forms = formsOf(arg);
      if (sofar.length * forms.length > MOST_COMBINATIONS) decline('of so many values whose types are not known');
      return sofar.flatMap((some) => forms.map((form) => [...some, form]));
    },
    [[]],
  );
}

/** A combination that cannot be written fails the job when it comes. If none can be, the call is refused. */
export function termCall(name: string, args: readonly Operand[], type: ValueType, test: boolean): Operand {
  if (Object.hasOwn(ON_TEXTS, name)) return ON_TEXTS[name](...args.map(packed));
  const terms = args.map(packed);
  if (
    (name === '=' || name === '!=') &&
    terms.some((term) => !mayHave(term, (kind) => !['iri', 'blank', 'tagged'].includes(kind)))
  ) {
    const same = sameText(terms[0], terms[1]);
    return truthOf(name === '=' ? same : `(NOT ${same})`);
  }
  const rule = RULES.get(name) ?? decline();
  const all = combinations(terms);
  const declined: Declined[] = [];
  const choices = all.flatMap((forms): Choice[] => {
    const when = forms.flatMap((form) => form.when);
    try {
      const result = rule(forms, name, terms, test && when.length === 0);
      return result ? [[when, result]] : [];
    } catch (error) {
      if (!(error instanceof Declined)) throw error;
      declined.push(error);
      const culprit =
        terms[
          Math.max(
            0,
            forms.findIndex(({ kind }) => kind === 'unsure'),
          )
        ];
      const text = failure(`${name} cannot be done ${error.message}`, culprit.text, type);
      return [[when, { text, type, heads: [], forms: [{ when: [], kind: 'unsure', value: stringOf(text) }] }]];
    }
  });
  if (declined.length > 0 && declined.length === choices.length) throw declined[0];
  return chosen(choices, type);
}
