// What the functions give for each form of their arguments, as their overloads on terms do.

import { durationOf } from '../../../values/duration.js';
import { headFor } from '../../../values/lexical.js';
import type { Term } from '../../../values/term.js';
import { datatypeHead } from '../../../values/term.js';
import { MICROSECONDS } from '../../../values/functions/time-axis.js';
import { INTEGER_RANGES } from '../../../values/numeric.js';
import { XSD } from '../../../values/vocabulary.js';
import { truthOf } from '../comparisons.js';
import type { Form, Kind, Operand } from './held.js';
import { decline } from './held.js';
import { constantOf } from './literals.js';
import { onIntegers } from './numbers.js';
import { cases, cast, joined, present, replaced, stringOf } from './phrases.js';
import { parsed, spelled } from './spelling.js';
import { chosen, derivedInteger, DURATION_HEAD, packed, sameText, termOf, textIn } from './terms.js';
import { dateOf, microsOf, moved, readDate, readDateTime, spellDuration, spellTime, startOf } from './times.js';
import { typedCall } from './typed-calls.js';

/** Undefined for an error. It is also given the arguments themselves. */
export type Rule = (
  forms: readonly Form[],
  name: string,
  args: readonly Operand[],
  test: boolean,
) => Operand | undefined;

const isNumber = ({ kind }: Form): boolean => kind === 'integer' || kind === 'decimal' || kind === 'double';
const isText = ({ kind }: Form): boolean => kind === 'string' || kind === 'tagged';
const isSimple = ({ kind }: Form): boolean => kind === 'string';
const valuesOf = (forms: readonly Form[]): Operand[] => forms.map(({ value }) => value);

function spaceOf(form: Form): Kind {
  return isNumber(form) ? 'double' : form.kind;
}

/** For a function that knows the values of more datatypes than Flink can be taught. */
function sure(rule: Rule): Rule {
  return (forms, ...rest) =>
    forms.some(({ kind }) => kind === 'unsure') ? decline('on a literal of this datatype') : rule(forms, ...rest);
}

function always(truth: boolean, forms: readonly Form[]): Operand {
  return truthOf(cases([present(...valuesOf(forms)), truth ? 'TRUE' : 'FALSE']));
}

const ordered: Rule = (forms, name, _, test) =>
  spaceOf(forms[0]) === spaceOf(forms[1]) && !['iri', 'blank', 'tagged', 'opaque'].includes(forms[0].kind)
    ? typedCall(name, valuesOf(forms), test)
    : undefined;

const equal: Rule = (forms, _, args, test) => {
  const same = sameText(packed(args[0]), packed(args[1]));
  if (forms.some(({ kind }) => kind === 'iri' || kind === 'blank' || kind === 'tagged')) return truthOf(same);
  if (forms.some(({ kind }) => kind === 'unsure')) return decline('on a literal of this datatype');
  if (forms.some(({ kind }) => kind === 'opaque')) return truthOf(cases([same, 'TRUE']));
  const byValue = ordered(forms, '=', args, test);
  if (!byValue) return always(false, forms);
  return forms.every(({ isRead }) => isRead) ? truthOf(`COALESCE(${byValue.text}, ${cases([same, 'TRUE'])})`) : byValue;
};

const truth: Rule = ([form]) => {
  if (!isNumber(form) && !isText(form) && form.kind !== 'boolean') return undefined;
  const value = typedCall('ebv', [form.value]) as Operand;
  return form.isRead ? truthOf(`COALESCE(${value.text}, FALSE)`) : value;
};

function negated(rule: Rule): Rule {
  return (forms, name, args) => {
    const value = rule(forms, name, args, false);
    return value && truthOf(`(NOT ${value.text})`);
  };
}

function durationTerm(micros: Operand): Operand {
  return {
    ...termOf(DURATION_HEAD, stringOf(spellDuration(micros.text))),
    forms: [{ when: [], kind: 'duration', value: micros }],
  };
}

/** On its own wall clock. */
function localTime({ value, zone }: Pick<Form, 'value' | 'zone'>): Operand {
  return zone ? { text: `(${value.text} + ${zone.offset})`, type: 'timestamp' } : value;
}

function canonicalZone({ zone }: Pick<Form, 'zone'>): string {
  return zone ? replaced(zone.text, '.00:00', 'Z') : "'Z'";
}

function dateTimeTerm({ value, zone }: Pick<Form, 'value' | 'zone'>): Operand {
  if (!zone) return packed(value);
  const text = canonicalZone({ zone });
  const term = termOf(headFor('timestamp'), stringOf(joined(spellTime(localTime({ value, zone }).text), text)));
  return { ...term, forms: [{ when: [], kind: 'timestamp', value, zone: { ...zone, text } }] };
}

/** An xsd:duration with no months is as good as an xsd:dayTimeDuration, except in the datatype of a sum of two. */
function asDuration(form: Form, { value }: Operand): Form {
  const duration = form.kind === 'unsure' && typeof value === 'string' ? durationOf(value as Term) : undefined;
  const micros = duration?.kind === 'duration' && duration.months === 0 ? Number(duration.seconds) * 1e6 : NaN;
  return Number.isSafeInteger(micros) && Number.isInteger(duration?.seconds)
    ? { ...form, kind: 'duration', value: constantOf('integer', micros) }
    : form;
}

function withDurations(rule: Rule): Rule {
  return (forms, name, args, test) => {
    const isSum = name.length === 1 && '+-'.includes(name) && !forms.some(({ kind }) => kind === 'timestamp');
    return rule(isSum ? forms : forms.map((form, i) => asDuration(form, args[i])), name, args, test);
  };
}

const arithmetic: Rule = (forms, name) => {
  if (forms.every(isNumber)) return typedCall(name, valuesOf(forms));
  if (forms.length === 1) return undefined;
  const [a, b] = name === '+' && forms[0].kind === 'duration' ? forms.toReversed() : forms;
  if (name !== '+' && name !== '-') {
    return forms.every((form) => isNumber(form) || form.kind === 'duration') ? decline('on a duration') : undefined;
  }
  if (b.kind === 'duration') {
    if (a.kind === 'duration') return durationTerm(onIntegers(name, a.value, b.value));
    if (a.kind === 'timestamp') return dateTimeTerm({ value: moved(a.value, name, b.value), zone: a.zone });
    return a.kind === 'date'
      ? { text: dateOf(moved(startOf(a.value.text), name, b.value).text), type: 'date' }
      : undefined;
  }
  if (name === '+' || a.kind !== b.kind || (a.kind !== 'timestamp' && a.kind !== 'date')) return undefined;
  const [end, start] = [a, b].map(({ kind, value }) => microsOf(kind === 'date' ? startOf(value.text) : value));
  return durationTerm(onIntegers('-', end, start));
};

const timePart: Rule = ([form], name) =>
  form.kind === 'timestamp' || form.kind === 'date' ? typedCall(name, [localTime(form)]) : undefined;

/** A text in the language of a form. */
function inLanguage({ kind, head }: Form, text: Operand): Operand {
  if (kind === 'string') return text;
  const form = { when: [], kind, head, value: text };
  return { text: joined(head as string, text.text), type: 'term', forms: [form] };
}

/** The first argument may have a language, and the others must be simple or else integers. */
function onText(keepsLanguage: boolean): Rule {
  return ([first, ...others], name) => {
    const isFit = isText(first) && others.every(({ kind }) => kind === (name === 'substr' ? 'integer' : 'string'));
    const result = isFit ? typedCall(name, valuesOf([first, ...others])) : undefined;
    return result && keepsLanguage ? inLanguage(first, result) : result;
  };
}

/** SPARQL's argument compatibility. */
const onTwoTexts: Rule = ([a, b], name) => {
  if (!isText(a) || !isText(b) || (isSimple(a) && !isSimple(b))) return undefined;
  const when = isSimple(b) ? [] : [`${a.head} = ${b.head}`];
  const result = typedCall(name, [a.value, b.value]) as Operand;
  if (result.type === 'boolean' || isSimple(a)) return chosen([[when, result]], result.type);
  // Where the mark is not found, the empty text has no language.
  const found = (typedCall('contains', [a.value, b.value]) as Operand).text;
  return chosen(
    [
      [[...when, found], inLanguage(a, result)],
      [[...when, `NOT ${found}`], result],
    ],
    'term',
  );
};

const concat: Rule = (forms) => {
  const text = forms.every(isText) ? typedCall('concat', valuesOf(forms)) : undefined;
  if (!text || forms.some(isSimple)) return text;
  const isShared = `(${forms.map(({ head }) => `${head} = ${forms[0].head}`).join(' AND ')})`;
  return chosen(
    [
      [[isShared], inLanguage(forms[0], text)],
      [[`NOT ${isShared}`], text],
    ],
    'term',
  );
};

const onSimple: Rule = (forms, name) => (forms.every(isSimple) ? typedCall(name, valuesOf(forms)) : undefined);

const toNumber: Rule = ([form], name) => {
  if (form.kind === 'boolean')
    return typedCall(name, [{ text: cast(form.value.text, 'BIGINT'), type: 'integer', bits: 1 }]);
  return isNumber(form) || isSimple(form) ? typedCall(name, [form.value]) : undefined;
};

const toBoolean: Rule = ([form]) => {
  if (isSimple(form)) return parsed('boolean', form.value.text, true);
  return isNumber(form) || form.kind === 'boolean' ? typedCall('ebv', [form.value]) : undefined;
};

const toText: Rule = ([form], _, [term]) => {
  const { kind, value, isRead } = form;
  if (kind === 'blank') return undefined;
  const canonical =
    kind === 'timestamp'
      ? textIn(dateTimeTerm(form))
      : kind === 'duration'
        ? stringOf(spellDuration(value.text))
        : spelled(value);
  return isRead ? stringOf(`COALESCE(${canonical.text}, ${textIn(term).text})`) : canonical;
};

function trimmed({ value }: Form): string {
  return replaced(value.text, '\\A[ \\t\\r\\n]+|[ \\t\\r\\n]+\\z');
}

const toDateTime: Rule = ([form]) => {
  if (form.kind === 'date') return dateTimeTerm({ value: startOf(form.value.text), zone: { text: "''", offset: '0' } });
  return isSimple(form)
    ? dateTimeTerm(readDateTime(trimmed(form)))
    : form.kind === 'timestamp'
      ? dateTimeTerm(form)
      : undefined;
};

const toDate: Rule = ([form]) => {
  if (form.kind !== 'timestamp')
    return isSimple(form) ? readDate(trimmed(form)) : form.kind === 'date' ? form.value : undefined;
  return termOf(headFor('date'), stringOf(joined(dateOf(localTime(form).text), canonicalZone(form))));
};

const toDerivedInteger: Rule = (forms, name, ...rest) => {
  const integer = toNumber(forms, `${XSD}integer`, ...rest);
  return integer && derivedInteger(datatypeHead(name), integer);
};

const zoneText: Rule = ([{ kind, value, zone }]) =>
  kind === 'timestamp' || kind === 'date'
    ? stringOf(cases([present(value), kind === 'date' ? "''" : (zone?.text ?? "'Z'")]))
    : undefined;

const zoneDuration: Rule = ([{ kind, value, zone }]) => {
  const when = [...present(value), ...(zone ? [`${zone.text} <> ''`] : [])];
  const micros = { text: cases([when, cast(zone?.offset ?? '0', 'BIGINT')]), type: 'integer', bits: 36 } as const;
  return kind === 'timestamp' ? durationTerm(micros) : undefined;
};

const isNumeric: Rule = ([form]) => {
  if (form.isRead) return truthOf(isNumber(form) ? `(${form.value.text} IS NOT NULL)` : 'FALSE');
  return always(isNumber(form), [form]);
};

const inMicros: Rule = ([form], name) => {
  if (form.kind === 'timestamp') return typedCall(name, [form.value]);
  return isNumber(form) ? typedCall('*', [form.value, constantOf('double', 1e6)]) : undefined;
};

const GROUPS: readonly (readonly [Rule, ...string[]])[] = [
  [withDurations(equal), '='],
  [withDurations(negated(equal)), '!='],
  [withDurations(sure(ordered)), '<', '<=', '>', '>='],
  [sure(truth), 'ebv'],
  [sure(negated(truth)), '!'],
  [withDurations(sure(arithmetic)), '+', '-', '*', '/', 'abs', 'round', 'ceil', 'floor'],
  [sure(timePart), 'year', 'month', 'day', 'hours', 'minutes', 'seconds'],
  [sure(zoneText), 'tz'],
  [sure(zoneDuration), 'timezone'],
  [sure(isNumeric), 'isnumeric'],
  [sure(inMicros), MICROSECONDS],
  [onText(false), 'strlen', 'encode_for_uri', 'regex'],
  [onText(true), 'substr', 'ucase', 'lcase', 'replace'],
  [onTwoTexts, 'strstarts', 'strends', 'contains', 'strbefore', 'strafter'],
  [concat, 'concat'],
  [onSimple, 'langmatches', 'md5', 'sha1', 'sha256', 'sha384', 'sha512'],
  [sure(toNumber), `${XSD}integer`, `${XSD}decimal`, `${XSD}double`],
  [sure(toDerivedInteger), ...Array.from(INTEGER_RANGES.keys(), (name) => XSD + name)],
  [sure(toBoolean), `${XSD}boolean`],
  [sure(toText), `${XSD}string`],
  [sure(toDateTime), `${XSD}dateTime`],
  [sure(toDate), `${XSD}date`],
];

export const RULES: ReadonlyMap<string, Rule> = new Map(
  GROUPS.flatMap(([rule, ...names]) => names.map((name) => [name, rule] as const)),
);
