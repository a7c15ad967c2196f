// A parsed query: sparqljs's tree, and the way back from its nodes to the tokens and terms that they stand for.

import type * as Tree from 'sparqljs';
import type { ErrorCode, OntideError, SourceText } from '../../../values/errors.js';
import { locate } from '../../../values/errors.js';
import { outgrown, roomFor, type Growth } from '../../../values/growth.js';
import { limitOf } from '../../../values/limits.js';
import { tooDeep } from '../../../values/nesting.js';
import type { Term } from '../../../values/term.js';
import { iri, languageLiteral, literal } from '../../../values/term.js';
import { XSD } from '../../../values/vocabulary.js';
import { numeralType } from '../../syntax/lexemes.js';
import { fault } from './cursor.js';
import { IRI_SCHEME, runGrammar, terminalsOf } from './grammar.js';
import type { Names } from './names.js';
import { stringOf } from './names.js';
import type { Token } from './scanner.js';
import { syntaxError } from './syntax-error.js';

export function variableName(token: Token): string {
  return `?${token.text.slice(1)}`;
}

function numberLiteral(text: string): Term {
  return literal(text, XSD + numeralType(text));
}

export class Syntax {
  readonly query: Tree.Query;
  readonly #tokens: readonly Token[];
  readonly #starts: WeakMap<object, number>;

  constructor(
    readonly source: SourceText,
    readonly names: Names,
    tokens: readonly Token[],
  ) {
    const terminals = terminalsOf(tokens);
    const outcome = runGrammar(terminals);
    if (outcome.kind === 'stuck') throw syntaxError(source, tokens, terminals, outcome.position);
    if (outcome.kind === 'ragged') {
      const message = 'each row of VALUES needs one value for each variable';
      throw fault(source, tokens[outcome.index], 'syntax', message, 'Write UNDEF where a row has no value.');
    }
    this.query = outcome.query;
    this.#starts = outcome.starts;
    this.#tokens = tokens;
  }

  #indexOf(node: object): number {
    const { termType, value } = node as Partial<Tree.VariableTerm | Tree.LiteralTerm | Tree.IriTerm>;
    if (termType === 'NamedNode' && value?.startsWith(IRI_SCHEME)) return Number(value.slice(IRI_SCHEME.length));
    const isNumbered = termType === 'Variable' || termType === 'Literal';
    return isNumbered ? Math.abs(Number(value)) : (this.#starts.get(node) ?? 0);
  }

  /** The first token of a node, or one so many places from it. */
  tokenOf(node: object, shift = 0): Token {
    return this.#tokens[this.#indexOf(node) + shift];
  }

  /** The number after LIMIT or OFFSET, for which the tree has that of its token. */
  countOf(index: number): number {
    const token = this.#tokens[index];
    if (/^\d+$/.test(token.text)) return Math.min(Number(token.text), Number.MAX_SAFE_INTEGER);
    throw fault(this.source, token, 'syntax', `expected a whole number but found ${token.text}`);
  }

  fault(node: object, code: ErrorCode, message: string, hint?: string): OntideError {
    return fault(this.source, this.tokenOf(node), code, message, hint);
  }

  checkDepth(node: object, depth: number, what: string): void {
    const { source } = this;
    if (depth > limitOf(source, 'nesting')) throw tooDeep(source, locate(source, this.tokenOf(node).offset), what);
  }

  checkGrowth(node: object, count: number, growth: Growth, what: string): void {
    const { source } = this;
    if (count <= roomFor(source, growth)) return;
    throw outgrown(source, growth, what, 'Split the query into several', locate(source, this.tokenOf(node).offset));
  }

  /** With its `?`, though it be written with `$`. */
  nameOf(variable: Tree.VariableTerm): string {
    return variableName(this.tokenOf(variable));
  }

  /** The variables of a VALUES block, which the tree lacks when there are no rows, each with its key in a row. */
  headerOf(
    rows: readonly Tree.ValuePatternRow[],
  ): { readonly key: string; readonly name: string; readonly token: Token }[] {
    const header = [];
    for (let index = this.#indexOf(rows); this.#tokens[index].text !== '{'; index++) {
      const token = this.#tokens[index];
      if (token.kind === 'variable') header.push({ key: `?${index}`, name: variableName(token), token });
    }
    return header;
  }

  /** Undefined for a blank node that is written with brackets. */
  labelOf(node: Tree.BlankTerm): string | undefined {
    return node.value.startsWith('e_') ? this.tokenOf(node).text : undefined;
  }

  /** The grammar makes some IRIs itself, for `a` and for lists. */
  iriOf({ value }: Tree.IriTerm): string {
    return value.startsWith(IRI_SCHEME) ? this.names.iri(this.#tokens[Number(value.slice(IRI_SCHEME.length))]) : value;
  }

  /** The text of the string whose token has this number. */
  textOf(index: string): string {
    return stringOf(this.source, this.#tokens[Number(index)]);
  }

  termOf(node: Tree.IriTerm | Tree.LiteralTerm): Term {
    if (node.termType === 'NamedNode') return iri(this.iriOf(node));
    const { kind, text } = this.tokenOf(node);
    if (kind === 'word') return literal(text.toLowerCase(), `${XSD}boolean`);
    // In `?v-2` the grammar takes the sign off the number, as the operator.
    if (kind === 'number') return numberLiteral(node.value.startsWith('-') ? text : text.replace(/^-/, ''));
    const string = this.textOf(node.value);
    return node.language ? languageLiteral(string, node.language) : literal(string, this.iriOf(node.datatype));
  }
}
