// A STARQL query as text, in the spellings of its authors' parser, of Optique's query builder and of the papers.

import type { Triple } from '../../reference/scenario.js';
import type { Expression, Formula, Pulse, Quantified, StarqlQuery, Variable } from '../../reference/starql/query.js';
import { conjuncts, freeIn, guardOf, isIndex, mentions, partsOf } from '../../reference/starql/variables.js';
import { isBlank, isVariable, isoTime } from '../../reference/terms.js';

export const HABITS = [
  'colons',
  'ordered indexes',
  'marked indexes',
  'few brackets',
  'lower case',
  'typed literals',
  'braces',
  'named pulse',
  'macros',
  'reused names',
  'no IF',
] as const;
export type Habit = (typeof HABITS)[number];

/** How tightly each binds. A quantifier with a colon, like IF, reaches to the end. */
const LEVELS: Partial<Record<Formula['kind'], number>> = { IF: 0, OR: 1, AND: 2, SINCE: 3, UNTIL: 3 };
const UNARY = 4;

type Names = Readonly<Record<Variable, Variable>>;

class Writer {
  readonly #query: StarqlQuery;
  readonly #habits: readonly Habit[];
  readonly #macros: string[] = [];

  constructor(query: StarqlQuery, habits: readonly Habit[]) {
    this.#query = query;
    this.#habits = habits;
  }

  text(): string {
    const { head, windows, pulse, where, stretch, having } = this.#query;
    const formula = this.#formula(having, {}, 0, true);
    const isNamed = this.#has('named pulse');
    const read = windows.map(({ name, stream, from, to, slide, lag }) => {
      const [start, end] = [from, to].map((length) => (length ? `NOW-${this.#length(length)}` : 'NOW'));
      const lagged = `${stream} ${lag ? `${this.#length(lag)} <- ` : ''}[${start}, ${end}]`;
      return `${lagged}${slide ? `->${this.#length(slide)}` : ''}${windows.length > 1 ? ` AS ${name}` : ''}`;
    });
    const lines = [
      pulse && isNamed && `CREATE PULSE beat ${this.#pulse(pulse)}`,
      ...this.#macros,
      `CREATE STREAM q AS ${this.#head()}`,
      `FROM ${this.#has('colons') ? '' : 'STREAM '}${read.join(', ')}`,
      pulse && `USING PULSE ${isNamed ? 'beat' : this.#pulse(pulse)}`,
      where.length > 0 && `WHERE ${this.#triples(where, {})}`,
      `SEQUENCE BY ${stretch ? `Stretch(${this.#length(stretch)})` : 'StdSeq'} AS seq`,
      `HAVING ${formula}`,
      head.kind === 'select' && head.groupBy?.length && `GROUP BY ${head.groupBy.join(' ')}`,
      head.kind === 'select' && head.having && `HAVING AGGREGATE ${head.having}`,
    ];
    const text = `${lines.filter(Boolean).join('\n')}\n`;
    const lower = (word: string): string => (/^[<"]\S/.test(word) ? word : word.toLowerCase());
    return this.#has('lower case') ? text.replace(/<\S+>|"[^"]*"|\b[A-Z]{2,}\b/g, lower) : text;
  }

  #has(habit: Habit): boolean {
    return this.#habits.includes(habit);
  }

  #length(seconds: number): string {
    return this.#has('typed literals') ? `"PT${seconds}S"^^xsd:duration` : `${seconds}s`;
  }

  #pulse({ start, end, frequency }: Pulse): string {
    const time = (name: string, value?: number): string =>
      value === undefined
        ? ''
        : `${name} = "${isoTime(value)}"${this.#has('typed literals') ? '^^xsd:dateTime' : ''}, `;
    return `WITH ${time('START', start)}${time('END', end)}FREQUENCY = ${this.#length(frequency)}`;
  }

  #head(): string {
    const { head } = this.#query;
    if (head.kind === 'construct') return `CONSTRUCT GRAPH NOW ${this.#triples(head.template, {})}`;
    const [open, close] = this.#has('braces') ? ['', ''] : ['(', ')'];
    const columns = head.columns
      .map(({ variable, expression }) => (expression ? `${open}${expression} AS ${variable}${close}` : variable))
      .join(' ');
    return `SELECT ${head.distinct ? 'DISTINCT ' : ''}${this.#has('braces') ? `{ ${columns} }` : columns}`;
  }

  #triples(triples: readonly Triple[], names: Names): string {
    const blanks = [...new Set(triples.flat().filter(isBlank))];
    const spell = (part: string): string =>
      isBlank(part) && this.#has('reused names') ? `_:b${blanks.indexOf(part)}` : (names[part] ?? part);
    return `{ ${triples.map((triple) => triple.map(spell).join(' ')).join(' . ')} }`;
  }

  #expression(expression: Expression, names: Names): string {
    if (typeof expression === 'number') return String(expression);
    if (typeof expression === 'string') {
      return (names[expression] ?? expression).replace(/^#/, this.#has('marked indexes') ? '?' : '');
    }
    const { left, operator, right } = expression;
    const space = this.#has('few brackets') ? '' : ' ';
    return [this.#expression(left, names), operator, this.#expression(right, names)].join(space);
  }

  /** `level` is how tightly its place binds, and `isLast` that nothing follows it within its brackets. */
  #formula(formula: Formula, names: Names, level: number, isLast: boolean): string {
    if (formula.kind === 'GRAPH') {
      const { index, window, triples } = formula;
      const state = index === undefined ? '' : `${this.#expression(index, names)} ${window ? `IN ${window} ` : ''}`;
      return `GRAPH ${state}${this.#triples(triples, names)}`;
    }
    if (formula.kind === 'test') {
      return `${this.#expression(formula.left, names)} ${formula.operator} ${this.#expression(formula.right, names)}`;
    }
    if (this.#has('macros') && ['FORALL', 'OR'].includes(formula.kind) && freeIn(formula).length > 0) {
      return this.#macro(formula, names);
    }
    const isOpen = 'variables' in formula && this.#has('colons');
    const isLoose = (LEVELS[formula.kind] ?? UNARY) < level || (isOpen && !isLast);
    const hasBrackets = isLoose || (level > 0 && !this.#has('few brackets'));
    const text = this.#compound(formula, names, hasBrackets || isLast);
    return hasBrackets ? `(${text})` : text;
  }

  #compound(formula: Formula, names: Names, isLast: boolean): string {
    if ('variables' in formula) return this.#quantified(formula, names);
    const parts = partsOf(formula).map((part, at, { length }) => {
      const level = Math.min(UNARY, (LEVELS[formula.kind] ?? UNARY) + 1);
      return this.#formula(part, names, level, isLast && at === length - 1);
    });
    if (formula.kind === 'IF') return `IF ${parts[0]} THEN ${parts[1]}`;
    return (parts.length > 1 ? parts : ['', ...parts]).join(` ${formula.kind} `).trim();
  }

  #macro(formula: Formula, names: Names): string {
    const free = freeIn(formula);
    const parameters = Object.fromEntries(free.map((variable, at) => [variable, `${variable[0]}p${at}`]));
    const list = (inside: Names): string => free.map((variable) => this.#expression(variable, inside)).join(', ');
    const body = this.#compound(formula, parameters, true);
    const name = `macro${this.#macros.length}`;
    this.#macros.push(`CREATE AGGREGATE OPERATOR ${name}(${list(parameters)}) AS ${body}`);
    return `${name}(${list(names)})`;
  }

  /** Each variable takes the first name that hides nothing which the body needs. */
  #renamed(quantified: Quantified, outer: Names): Names {
    const names = { ...outer };
    const taken = freeIn(quantified).map((variable) => outer[variable] ?? variable);
    for (const variable of this.#has('reused names') ? quantified.variables : []) {
      const pool = isIndex(variable) ? ['#m', '#n', '#h'] : ['?s', '?u', '?v', '?w'];
      names[variable] = pool.find((name) => !taken.includes(name)) ?? variable;
      taken.push(names[variable]);
    }
    return names;
  }

  #quantified(quantified: Quantified, outer: Names): string {
    const names = this.#renamed(quantified, outer);
    const list = (variables: Variable[], by = ', '): string =>
      variables.map((variable) => this.#expression(variable, names)).join(by);
    const [indexes, values] = [isIndex, isVariable].map((kind) => quantified.variables.filter(kind));
    const unordered = this.#has('ordered indexes') ? withoutOrder(quantified) : undefined;
    const [body] = (this.#has('no IF') ? withoutIf(unordered ?? quantified) : (unordered ?? quantified)).parts;
    const declared = [indexes.length > 0 && `${list(indexes, unordered ? ' < ' : ', ')} IN seq`, list(values)];
    const text = this.#formula(body, names, 0, true);
    if (this.#has('colons')) return `${quantified.kind} ${declared.filter(Boolean).join(', ')}: ${text}`;
    return `${quantified.kind} ${declared.filter(Boolean).join(' ')} ( ${text} )`;
  }
}

/** Without the first condition, if that is `i < j` of its two indexes. */
function withoutOrder(quantified: Quantified): Quantified | undefined {
  const guard = guardOf(quantified);
  if (guard?.kind !== 'AND' || guard.parts[0].kind !== 'test') return undefined;
  const { left, operator, right } = guard.parts[0];
  const [i, j, more] = quantified.variables.filter(isIndex);
  if (left !== i || operator !== '<' || right !== j || more) return undefined;
  const rest: Formula = { kind: 'AND', parts: guard.parts.slice(1) };
  const premise = rest.parts.length > 1 ? rest : rest.parts[0];
  const [body] = quantified.parts;
  return {
    ...quantified,
    parts: [body.kind === 'IF' && body !== guard ? { ...body, parts: [premise, body.parts[1]] } : premise],
  };
}

/** `FORALL ?x (atoms AND test)`, where that cannot be read in two ways. */
function withoutIf(quantified: Quantified): Quantified {
  const [body] = quantified.parts;
  if (quantified.kind !== 'FORALL' || body.kind !== 'IF' || body.parts[1].kind !== 'test') return quantified;
  const values = quantified.variables.filter(isVariable);
  const atoms = conjuncts(body.parts[0]);
  const binds = (it: Formula): boolean => it.kind === 'GRAPH' && mentions(it).some((name) => values.includes(name));
  return atoms.every(binds)
    ? { ...quantified, parts: [{ kind: 'AND', parts: [...atoms, body.parts[1]] }] }
    : quantified;
}

export const starqlText = (query: StarqlQuery, habits: readonly Habit[]): string => new Writer(query, habits).text();
