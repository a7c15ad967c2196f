// Expressions as a user would write them.

import { toTerm } from '../values/lexical.js';
import { listSome } from '../values/phrases.js';
import { spellTerm } from '../values/spell.js';
import type { Template } from '../values/template.js';
import { kindOf, withHead } from '../values/term.js';
import type { Value, ValueType } from '../values/value.js';
import { GEOF, XSD } from '../values/vocabulary.js';
import type { Call, Expr } from './expr.js';
import { stemOf } from './names.js';

const INFIX = new Set(['&&', '||', '=', '!=', '<', '<=', '>', '>=', '+', '-', '*', '/', 'sameTerm']);
const WORDS = new Map([
  ['&&', 'and'],
  ['||', 'or'],
  ['sameTerm', 'is'],
]);

export class ExprPrinter {
  readonly #prefixes: Readonly<Record<string, string>>;
  readonly #spell: typeof spellTerm;
  /** The columns seen so far, by stem, with their numbers. */
  readonly #seen = new Map<string, Map<string, number>>();
  readonly #copies = new Map<string, string>();

  constructor(prefixes: Readonly<Record<string, string>>, spell = spellTerm) {
    this.#spell = spell;
    this.#prefixes = prefixes;
  }

  /** A column that is a plain copy of one with its stem is printed as that one. */
  noteCopy(name: string, source: string): void {
    if (name !== source && stemOf(name) === stemOf(source) && !this.#copies.has(name)) this.#copies.set(name, source);
  }

  /** Columns with one stem are numbered in the order in which they are met. */
  name(written: string): string {
    let name = written;
    for (let source; (source = this.#copies.get(name));) name = source;
    const stem = stemOf(name);
    const alike = this.#seen.get(stem) ?? new Map<string, number>();
    this.#seen.set(stem, alike);
    const number = alike.get(name) ?? alike.size + 1;
    alike.set(name, number);
    return number === 1 ? stem : `${stem}#${number}`;
  }

  value(type: ValueType, value: Value): string {
    if (type === 'double' && Number.isFinite(value)) return /e/.test(String(value)) ? String(value) : `${value}e0`;
    return value === null ? 'unbound' : this.#spell(toTerm(type, value), this.#prefixes);
  }

  print(expr: Expr): string {
    switch (expr.kind) {
      case 'column':
        return this.name(expr.name);
      case 'constant':
        return this.value(expr.type, expr.value);
      case 'fill':
        return this.#template(expr.template, (i) => this.print(expr.args[i]));
      case 'unfill': {
        const template = this.#template(expr.template, (i) => (i === expr.index ? 'x' : '…'));
        return `(the x that makes ${template} ${this.print(expr.args[0])})`;
      }
      case 'member': {
        const values = Array.from(expr.values, (value) => this.value(expr.args[0].type, value));
        return `${this.#operand(expr.args[0])} in (${listSome(values)})`;
      }
      case 'call':
        return this.#call(expr);
    }
  }

  #template({ head, texts }: Template, arg: (index: number) => string): string {
    const text = texts.map((fixed, i) => (i === 0 ? fixed : `{${arg(i - 1)}}${fixed}`)).join('');
    if (kindOf(head) === 'literal') return spellTerm(withHead(head, text), this.#prefixes);
    return kindOf(head) === 'iri' ? `<${text}>` : `_:${text}`;
  }

  #call({ name, args }: Call): string {
    if (name === 'term' || name === 'ebv') return this.print(args[0]);
    if (args.length > 1 && INFIX.has(name)) {
      const isLogic = name === '&&' || name === '||';
      return args.map((arg) => this.#operand(arg, isLogic)).join(` ${WORDS.get(name) ?? name} `);
    }
    if (name === '!' || INFIX.has(name)) return (name === '!' ? 'not ' : name) + this.#operand(args[0]);
    const spelled = name.startsWith(XSD) ? `xsd:${name.slice(XSD.length)}` : name.replace(GEOF, 'geof:');
    return `${spelled}(${args.map((arg) => this.print(arg)).join(', ')})`;
  }

  #operand(expr: Expr, inLogic = false): string {
    const isInfix = expr.kind === 'call' && expr.args.length > 1 && INFIX.has(expr.name);
    const isLoose = isInfix && (!inLogic || expr.name === '&&' || expr.name === '||');
    return isLoose ? `(${this.print(expr)})` : this.print(expr);
  }
}
