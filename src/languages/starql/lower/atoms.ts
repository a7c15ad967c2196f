// Makes a `Formula` of an expanded one: gives its variables their columns, and lowers its triples and tests.

import type * as Tree from 'sparqljs';
import type { ColumnRef, Expr } from '../../../plan/expr.js';
import { call, COMPARISONS, constant, isVolatile, termConstant, truth, variable } from '../../../plan/expr.js';
import type { Clock, Slot, TriplePattern } from '../../../plan/plan.js';
import { locate } from '../../../values/errors.js';
import type { Term } from '../../../values/term.js';
import { literal, textOf } from '../../../values/term.js';
import { XSD } from '../../../values/vocabulary.js';
import { lowerExpression } from '../../sparql/lower/expressions.js';
import { fault, unsupported } from '../../sparql/syntax/cursor.js';
import type { Token } from '../../sparql/syntax/scanner.js';
import type { Formula } from '../formula.js';
import { indexVariable, LAST_STATE, writtenName } from '../formula.js';
import type { WrittenFormula } from '../syntax/having.js';
import { bracketed, implied } from '../syntax/tokens.js';
import type { Expansion, Variable } from './expansion.js';
import type { Fragments } from './fragment.js';

export const NOW: Clock = { kind: 'clock', name: '?.now' };

function stemOf({ token }: Variable): string {
  return token.text.replace(/^[?$]/, '');
}

function firstStep(path: Tree.PropertyPath | Tree.IriTerm): Tree.IriTerm {
  return 'items' in path ? firstStep(path.items[0]) : path;
}

function asInteger(expr: Expr): Expr {
  if (expr.kind !== 'constant' || expr.type !== 'term' || expr.value === null) return expr;
  const text = textOf(expr.value as Term);
  const isSmall = /^[+-]?\d{1,15}$/.test(text) && expr.value === literal(text, `${XSD}integer`);
  return isSmall ? constant('integer', Number(text) || 0) : expr;
}

/** Arithmetic on indexes is on integers, and not on terms. */
function withIntegers(expr: Expr): Expr {
  if (expr.kind !== 'call') return expr;
  const args = expr.args.map(withIntegers);
  const integers = args.map(asInteger);
  const isOnIndexes = COMPARISONS.has(expr.name) || ['+', '-', '*'].includes(expr.name);
  return call(expr.name, ...(isOnIndexes && integers.every(({ type }) => type === 'integer') ? integers : args));
}

export class Atoms {
  /** A test reads NOW(), from the column of `NOW`. */
  readsClock = false;
  readonly #expansion: Expansion;
  readonly #fragments: Fragments;
  readonly #windowNamed: (name: Token) => number | undefined;
  readonly #columns = new Map<Variable, ColumnRef>();
  #blanks = 0;

  /** `outer` are WHERE's variables. */
  constructor(
    expansion: Expansion,
    outer: ReadonlySet<string>,
    fragments: Fragments,
    windowNamed: (name: Token) => number | undefined,
  ) {
    this.#expansion = expansion;
    this.#fragments = fragments;
    this.#windowNamed = windowNamed;
    const taken = new Set(outer);
    const all = [...new Set(expansion.variables.values())].filter((each) => each !== 'max');
    for (const each of [...all.filter(({ isFree }) => isFree), ...all.filter(({ isFree }) => !isFree)]) {
      const stem = stemOf(each);
      if (each.isFree && each.isIndex && each.token.kind === 'variable' && outer.has(`?${stem}`)) {
        const message = `?${stem} is bound by WHERE, so it cannot number a state`;
        throw fault(fragments.script.source, each.token, 'invalid', message, 'Compare it with an index instead.');
      }
      const named = (name: string): ColumnRef => (each.isIndex ? indexVariable(name) : variable(`?${name}`));
      let column = named(stem);
      for (let count = 1; !each.isFree && taken.has(column.name); count++) column = named(`${stem}.${count}`);
      taken.add(column.name);
      this.#columns.set(each, column);
      fragments.mention(column.name, each.token);
    }
  }

  /** As the head would write them. */
  get quantified(): Set<string> {
    return new Set([...this.#columns.keys()].filter(({ isFree }) => !isFree).map((each) => `?${stemOf(each)}`));
  }

  lower(written: WrittenFormula = this.#expansion.formula): Formula {
    const location = locate(this.#fragments.script.source, written.token.offset);
    switch (written.kind) {
      case 'graph': {
        const index = written.index.length > 0 ? this.#index(written.index) : undefined;
        const window = written.window && this.#windowNamed(written.window);
        return { kind: 'graph', location, index, window, triples: this.#triples(written.triples) };
      }
      case 'test':
        return { kind: 'test', location, condition: truth(this.#expression(written.tokens)) };
      case 'exists':
      case 'forall': {
        const variables = written.variables.map(({ token }) => this.#columnOf(token));
        return { kind: written.kind, location, variables, body: this.lower(written.body) };
      }
      case 'and':
      case 'or':
        return { kind: written.kind, location, parts: written.parts.map((part) => this.lower(part)) };
      case 'if':
        return {
          kind: 'if',
          location,
          premise: this.lower(written.parts[0]),
          conclusion: this.lower(written.parts[1]),
        };
      case 'since':
      case 'until':
        return {
          kind: written.kind,
          location,
          left: this.lower(written.parts[0]),
          right: this.lower(written.parts[1]),
        };
      default:
        return { kind: written.kind, location, body: this.lower(written.body) };
    }
  }

  #columnOf(token: Token): ColumnRef {
    const meaning = this.#expansion.variables.get(token) as Variable | 'max';
    return meaning === 'max' ? LAST_STATE : (this.#columns.get(meaning) as ColumnRef);
  }

  #triples(tokens: readonly Token[]): TriplePattern[] {
    const syntax = this.#fragments.parse([...implied('ASK', tokens[0]), ...tokens]);
    const blanks = new Map<string, ColumnRef>();
    const slot = (term: Tree.Term | Tree.PropertyPath): Slot => {
      if (!('termType' in term)) {
        const hint = 'Write each step as a triple.';
        throw syntax.fault(
          firstStep(term),
          'unsupported',
          'a property path in the triples of a state is not supported',
          hint,
        );
      }
      if (term.termType === 'BlankNode') {
        const key = syntax.labelOf(term) ?? term.value;
        if (!blanks.has(key)) blanks.set(key, variable(`_:s${++this.#blanks}`));
        return blanks.get(key) as ColumnRef;
      }
      if (term.termType !== 'Variable') return termConstant(syntax.termOf(term as Tree.IriTerm | Tree.LiteralTerm));
      const column = this.#columnOf(syntax.tokenOf(term));
      if (column.type === 'term') return column;
      const message = `?${writtenName(column)} numbers a state, so it cannot stand in a triple`;
      throw syntax.fault(term, 'invalid', message, 'Indexes come before IN, and other variables after the sequence.');
    };
    return (syntax.query.where ?? []).flatMap((pattern) => {
      if (pattern.type === 'bgp') {
        return pattern.triples.map(({ subject, predicate, object }) => {
          return { subject: slot(subject), predicate: slot(predicate), object: slot(object) };
        });
      }
      const hint = 'Write the rest outside the braces, with AND, OR and NOT.';
      throw syntax.fault(pattern, 'unsupported', "anything but triples in a state's GRAPH is not supported", hint);
    });
  }

  #index(tokens: readonly Token[]): Expr {
    const index = asInteger(this.#expression(tokens));
    if (index.type === 'integer') return index;
    const hint = 'Write an index, max or a whole number, or their sum or difference.';
    throw fault(this.#fragments.script.source, tokens[0], 'invalid', 'this is not the number of a state', hint);
  }

  #expression(tokens: readonly Token[]): Expr {
    const [first, last] = [tokens[0], tokens[tokens.length - 1]];
    const syntax = this.#fragments.parse([
      ...implied('ASK { FILTER', first),
      ...bracketed(tokens),
      ...implied('}', last),
    ]);
    const refuse = (feature: string, hint?: string) => (): never => {
      throw unsupported(syntax.source, first, `${feature} in HAVING`, hint);
    };
    const random = refuse('RAND, UUID or BNODE');
    const [{ expression }] = syntax.query.where as Tree.FilterPattern[];
    const lowered = lowerExpression(expression, {
      syntax,
      variable: (node) => this.#columnOf(syntax.tokenOf(node)),
      aggregate: (node) => {
        throw syntax.fault(node, 'invalid', 'aggregates cannot be used inside HAVING', 'Test it in HAVING AGGREGATE.');
      },
      exists: refuse("SPARQL's EXISTS", 'Write EXISTS i IN seq: GRAPH i { … }.'),
      clock: (_, edge) => {
        if (edge) return refuse("a window's edge", 'Subtract from NOW().')();
        this.readsClock = true;
        return { kind: 'column', name: NOW.name, type: 'timestamp' };
      },
      timestamp: refuse('timestamp()', 'Map the time to a property, and read that.'),
      solution: random,
      once: random,
    });
    return isVolatile(lowered) ? random() : withIntegers(lowered);
  }
}
