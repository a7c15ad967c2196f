// Warns where values of unlike types are compared, or text is used as a number. SPARQL makes that an error, and
// drops the row without a word.

import type { Expr } from '../../plan/expr.js';
import { argsOf, columnsIn, COMPARISONS, constant, isCall, isNull } from '../../plan/expr.js';
import { stemOf } from '../../plan/names.js';
import type { Query } from '../../plan/plan.js';
import { ExprPrinter } from '../../plan/print-expr.js';
import { knownHead } from '../../plan/same-term.js';
import { exprsOf, nodesOf } from '../../plan/walk.js';
import { rankOf } from '../../values/numeric.js';
import { datatypeOf, kindOf, withHead } from '../../values/term.js';
import { XSD } from '../../values/vocabulary.js';
import type { Finding } from './finding.js';
import type { Matches } from './matches.js';

const ROUNDINGS = new Set(['abs', 'round', 'floor', 'ceil']);
const ARITHMETIC = new Set(['+', '-', '*', '/', ...ROUNDINGS]);

const [NUMBER, STRING, DATE_TIME, DURATION] = ['a number', 'a string', 'an xsd:dateTime', 'a duration'];

const SPELLINGS = new Map([
  [NUMBER, '20'],
  [DATE_TIME, '"2026-03-01T10:00:00Z"^^xsd:dateTime'],
  [DURATION, '"PT10S"^^xsd:dayTimeDuration'],
  ['an xsd:date', '"2026-03-01"^^xsd:date'],
  ['an IRI', '<http://example.org/a>'],
]);

/** Values of one sort can be compared. Undefined if the sort is not known. */
function sortOf(term: Expr): string | undefined {
  const head = knownHead(term);
  if (head === undefined || kindOf(head) !== 'literal') return head && (kindOf(head) === 'iri' ? 'an IRI' : undefined);
  if (rankOf(withHead(head, '')) !== undefined) return NUMBER;
  const name = datatypeOf(head)?.replace(XSD, '') ?? '';
  if (/^\w*duration$/i.test(name)) return DURATION;
  return name === 'string' ? STRING : ['boolean', 'date', 'dateTime'].includes(name) ? `an xsd:${name}` : undefined;
}

class Checker {
  readonly warnings = new Map<string, Finding>();
  readonly #query: Query;
  /** What the mappings, or the query itself, give each variable. */
  readonly #values = new Map<string, Expr[]>();

  constructor(query: Query, matches: Matches) {
    this.#query = query;
    const note = (name: string, value: Expr): void => {
      const isSelf = value.kind === 'column' && value.name === name;
      if (!isSelf && !isNull(value)) this.#values.set(name, [...(this.#values.get(name) ?? []), value]);
    };
    for (const way of [...matches.values()].flatMap(({ ways }) => ways))
      for (const [name, term] of way) note(name, term);
    for (const node of nodesOf(query.plan)) {
      if (node.kind === 'clock') note(node.name, constant('timestamp', 0));
      if (node.kind === 'project') for (const { name, expr } of node.outputs) note(name, expr);
    }
  }

  visit(expr: Expr): void {
    for (const arg of argsOf(expr)) this.visit(arg);
    if (expr.kind !== 'call') return;
    if (ARITHMETIC.has(expr.name)) for (const arg of expr.args) this.asNumber(arg, ROUNDINGS.has(expr.name));
    if (COMPARISONS.has(expr.name)) this.#comparison(expr.args[0], expr.args[1]);
  }

  asNumber(used: Expr, onlyNumbers: boolean): void {
    if (this.#textColumn(used, NUMBER) || !onlyNumbers || this.#sort(used) !== DURATION) return;
    const hint = 'Divide it by "PT1S"^^xsd:dayTimeDuration to get its seconds.';
    this.#warn(`${this.#spell(used)} is a duration, and is used where only a number can be`, used, hint);
  }

  #comparison(a: Expr, b: Expr): void {
    const [x, y] = [this.#sort(a), this.#sort(b)];
    if (this.#textColumn(a, y) || this.#textColumn(b, x) || !x || !y || x === y) return;
    const wanted = a.kind === 'constant' ? y : x;
    const hint = SPELLINGS.has(wanted) ? `Write ${wanted} like ${SPELLINGS.get(wanted)}, or cast one side.` : undefined;
    const message = `${this.#spell(a)} is ${x} and ${this.#spell(b)} is ${y}, so they are never equal and have no order`;
    this.#warn(message, a.kind === 'constant' ? b : a, hint);
  }

  /** Warns if the variable comes from a column of strings, where some other literal is wanted. */
  #textColumn(used: Expr, wanted: string | undefined): boolean {
    const terms = used.kind === 'column' ? (this.#values.get(used.name) ?? []) : [];
    const text = terms.find((term) => term.kind === 'column' && term.type === 'string');
    if (text?.kind !== 'column' || wanted === undefined || wanted === STRING || wanted === 'an IRI') return false;
    const message = `${this.#spell(used)} is used as ${wanted}, but column ${stemOf(text.name)} holds strings, which never match`;
    this.#warn(message, used, "Declare the column's type under `columns`, or cast it in the query.");
    return true;
  }

  #sort(expr: Expr, seen: readonly string[] = []): string | undefined {
    if (isCall(expr, 'term')) return this.#sort(expr.args[0], seen);
    if (isCall(expr, '-') && expr.args.length === 2) {
      return expr.args.every((arg) => this.#sort(arg, seen) === DATE_TIME) ? DURATION : undefined;
    }
    if (expr.kind !== 'column' || expr.type !== 'term') return sortOf(expr);
    if (seen.includes(expr.name) || seen.length > 3) return undefined;
    const sorts = new Set(this.#values.get(expr.name)?.map((value) => this.#sort(value, [...seen, expr.name])));
    return sorts.size === 1 ? [...sorts][0] : undefined;
  }

  #spell(expr: Expr): string {
    return new ExprPrinter(this.#query.prefixes).print(expr).replace(/\?\.now\d+/g, 'NOW()');
  }

  #warn(message: string, at: Expr, hint: string | undefined): void {
    this.warnings.set(message, {
      code: 'type-mismatch',
      message,
      location: this.#query.locate(columnsIn(at)[0]?.name ?? ''),
      hint,
    });
  }
}

export function mismatchedTypes(query: Query, matches: Matches): Finding[] {
  const checker = new Checker(query, matches);
  for (const node of nodesOf(query.plan)) {
    for (const expr of exprsOf(node)) checker.visit(expr);
    if (node.kind !== 'aggregate') continue;
    for (const { fn, args } of node.calls) if (fn === 'sum' || fn === 'avg') checker.asNumber(args[0], true);
  }
  return [...checker.warnings.values()];
}
