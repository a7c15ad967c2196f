// Reading templates backwards: which arguments made a term, and whether two templates can make the same one.

import { parseValue } from './lexical.js';
import type { Template } from './template.js';
import { fillTemplate, UNRESERVED } from './template.js';
import type { Term } from './term.js';
import { headOf, textOf } from './term.js';
import type { Value, ValueType } from './value.js';

const ESCAPED_TEXT = new RegExp(`[${UNRESERVED}%]`, 'u');

/** The characters that a value of each type can put in, escaped or not. */
const ALPHABETS: Partial<Record<ValueType, RegExp>> = {
  integer: /[-\d]/,
  decimal: /[-\d.]/,
  double: /[-+\d.eINFa%B]/,
  boolean: /[a-z]/,
  timestamp: /[-\d:.TZ%A]/,
  date: /[-\d]/,
};

function canHold({ types, escaped }: Template, arg: number, char: string): boolean {
  if (escaped && !ESCAPED_TEXT.test(char)) return false;
  return ALPHABETS[types[arg]]?.test(char) ?? true;
}

/** Takes one argument off an end of the text, at a character of the next fixed text that it cannot hold. */
interface Cut {
  readonly from: 'left' | 'right';
  readonly mark: string;
  /** Where that character is in the fixed text. */
  readonly offset: number;
}

function findCuts(template: Template): Cut[] | undefined {
  const { texts, types } = template;
  // Terms of different kinds can have one text.
  if (types.includes('term')) return undefined;
  const cuts: Cut[] = [];
  for (let first = 0, last = types.length - 1; first < last;) {
    const leftMark = [...texts[first + 1]].find((char) => !canHold(template, first, char));
    const rightMark = [...texts[last]].findLast((char) => !canHold(template, last, char));
    if (leftMark !== undefined) cuts.push({ from: 'left', mark: leftMark, offset: texts[++first].indexOf(leftMark) });
    else if (rightMark === undefined) return undefined;
    else cuts.push({ from: 'right', mark: rightMark, offset: texts[last--].lastIndexOf(rightMark) });
  }
  return cuts;
}

const knownCuts = new WeakMap<Template, Cut[] | undefined>();

function cutsOf(template: Template): Cut[] | undefined {
  if (!knownCuts.has(template)) knownCuts.set(template, findCuts(template));
  return knownCuts.get(template);
}

/** Different arguments always make different terms. `{a}/{b}` is injective, `{a}-{b}` over strings is not. */
export function isInjective(template: Template): boolean {
  return cutsOf(template) !== undefined;
}

function split(template: Template, inner: string): string[] {
  const { texts, types } = template;
  const parts = new Array<string>(types.length);
  let [first, last, rest] = [0, types.length - 1, inner];
  for (const { from, mark, offset } of cutsOf(template) ?? []) {
    if (from === 'left') {
      const at = rest.indexOf(mark) - offset;
      parts[first++] = rest.slice(0, at);
      rest = rest.slice(at + texts[first].length);
    } else {
      const at = rest.lastIndexOf(mark) - offset;
      parts[last] = rest.slice(at + texts[last--].length);
      rest = rest.slice(0, at);
    }
  }
  parts[first] = rest;
  return parts;
}

function unescape(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The arguments with which an injective template makes the term, if any do. */
export function matchTemplate(template: Template, term: Term): Value[] | undefined {
  if (!mayMake(template, term)) return undefined;
  const { texts, types, escaped } = template;
  const text = textOf(term);
  const parts = split(template, text.slice(texts[0].length, text.length - texts[types.length].length));
  const args: Value[] = [];
  for (const [i, type] of types.entries()) {
    const value = type === 'term' ? undefined : parseValue(type, escaped ? unescape(parts[i]) : parts[i]);
    if (value === undefined) return undefined;
    args.push(value);
  }
  // Whatever was cut wrongly or spelt another way shows here.
  return fillTemplate(template, args) === term ? args : undefined;
}

/** False only if no arguments make the term. */
export function mayMake({ head, texts }: Template, term: Term): boolean {
  return term.startsWith(head + texts[0]) && term.endsWith(texts[texts.length - 1]) && headOf(term) === head;
}

/** A stretch of a template: fixed texts, with an argument between each two. */
type Stretch = readonly string[];

function stretchesMayMeet(a: Stretch, b: Stretch): boolean {
  if (a.length === 1 && b.length === 1) return a[0] === b[0];
  const covers = (x: Stretch, y: Stretch): boolean[] => [
    y.length > 1 && x[0].startsWith(y[0]),
    y.length > 1 && x[x.length - 1].endsWith(y[y.length - 1]),
  ];
  const [ab, ba] = [covers(a, b), covers(b, a)];
  return (ab[0] || ba[0]) && (ab[1] || ba[1]);
}

/** An escaped template, cut at the characters that no argument can put in. Those are stretches of their own. */
function delimited({ texts }: Template): Stretch[] {
  const stretches: string[][] = [[]];
  for (const text of texts) {
    stretches[stretches.length - 1].push('');
    for (const char of text) {
      const current = stretches[stretches.length - 1];
      if (ESCAPED_TEXT.test(char)) current[current.length - 1] += char;
      else stretches.push([char], ['']);
    }
  }
  return stretches;
}

/** False only if the two never make the same term. */
export function mayMeet(a: Template, b: Template): boolean {
  if (a.head !== b.head) return false;
  if (!a.escaped || !b.escaped) return stretchesMayMeet(a.texts, b.texts);
  const [x, y] = [delimited(a), delimited(b)];
  return x.length === y.length && x.every((stretch, i) => stretchesMayMeet(stretch, y[i]));
}
