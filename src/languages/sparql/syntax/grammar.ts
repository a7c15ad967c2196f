// The one place that runs sparqljs. Only its grammar is used: it is fed our own tokens, and each term's text is just
// the token's number. So positions are exact, no term is rewritten on the way, and its partial checks never fire.
// This leans on the inside of its generated parser, which is why the version is pinned.

import sparqljs from 'sparqljs';
import type { Query } from 'sparqljs';
import { spend } from '../../../values/effort.js';
import { AGGREGATES, BLOCKS, BUILT_INS } from './keywords.js';
import type { Token } from './scanner.js';
import { isIri } from './scanner.js';

/** A token as the grammar knows it. */
export interface Terminal {
  readonly name: string;
  readonly text: string;
  /** The token's number. */
  readonly index: number;
}

type Outcome =
  | { readonly kind: 'parsed'; readonly query: Query; readonly starts: WeakMap<object, number> }
  /** No rule allows the terminal at `position`. */
  | { readonly kind: 'stuck'; readonly position: number }
  /** A row of the VALUES block that starts at token `index` has the wrong length. */
  | { readonly kind: 'ragged'; readonly index: number };

/** Any built-in function: its rule takes any number of arguments, which leaves counting them to us. */
export const FUNCTION = 'CONCAT';
export const UNKNOWN = 'INVALID';
export const IRI_SCHEME = 'token:';

const SAME_NAME = new Set(
  (
    'SELECT CONSTRUCT WHERE DISTINCT REDUCED AS FROM GROUP BY HAVING VALUES UNDEF UNION FILTER BIND IN NOT COUNT ' +
    'ASK DESCRIBE NAMED OPTIONAL MINUS EXISTS ORDER ASC DESC LIMIT OFFSET ' +
    'GROUP_CONCAT SEPARATOR { } ( ) [ ] . , ; * / + - ! ? ^ | ^^ || && = != < > <= >='
  ).split(' '),
);

function keywordTerminal(token: Token): string {
  const keyword = token.key;
  if (SAME_NAME.has(keyword)) return keyword;
  if (token.text === 'a') return 'a';
  if (BLOCKS.has(keyword)) return 'GRAPH';
  if (AGGREGATES.has(keyword)) return 'FUNC_AGGREGATE';
  return BUILT_INS.has(keyword) ? FUNCTION : UNKNOWN;
}

function nameAndText(token: Token, index: number): [name: string, text: string] {
  switch (token.kind) {
    case 'iri':
    case 'prefixed':
      return ['IRIREF', `<${IRI_SCHEME}${index}>`];
    case 'variable':
      return ['VAR', `?${index}`];
    case 'blank':
      return ['BLANK_NODE_LABEL', `_:${index}`];
    case 'string':
      return ['STRING_LITERAL2', `"${index}"`];
    case 'language':
      return ['LANGTAG', token.text];
    case 'number':
      if (token.text.startsWith('-')) return ['INTEGER_NEGATIVE', `-${index}`];
      return token.text.startsWith('+') ? ['INTEGER_POSITIVE', `+${index}`] : ['INTEGER', `${index}`];
    case 'word':
    case 'symbol':
      return /^(true|false)$/i.test(token.text) ? ['BOOLEAN', `${index}`] : [keywordTerminal(token), token.text];
    case 'end':
      return ['EOF', ''];
  }
}

const EMPTY_PAIRS = new Map([
  ['()', 'NIL'],
  ['[]', 'ANON'],
]);

export function terminalsOf(tokens: readonly Token[]): Terminal[] {
  const terminals: Terminal[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const isTime = index > 0 && tokens[index - 1].key === 'AT' && tokens[index].kind === 'string';
    if (isTime) {
      // GRAPH takes no literal, so the time passes as an IRI.
      terminals.push({ name: 'IRIREF', text: `<${IRI_SCHEME}${index}>`, index });
      if (tokens[index + 1].text === '^^' && isIri(tokens[index + 2])) index += 2;
      continue;
    }
    const [name, text] = nameAndText(tokens[index], index);
    const pair = tokens[index].kind === 'symbol' ? EMPTY_PAIRS.get(text + tokens[index + 1].text) : undefined;
    terminals.push({ name: pair ?? name, text, index });
    if (pair) index++;
  }
  return terminals;
}

interface Reduction {
  $: unknown;
  readonly _$: { readonly first_line: number };
}

interface Lexer {
  yytext?: string;
  yylloc?: object;
  setInput(): void;
  lex(this: Lexer): string;
}

interface GeneratedParser {
  lexer: Lexer;
  performAction: (this: Reduction, ...args: unknown[]) => unknown;
  parse(text: string): Query;
}

/** The rule for `[ :p ?o ]` as a subject in a template, whose action fails when no predicate follows. */
const TEMPLATE_NODE_RULE = 103;

export function runGrammar(terminals: readonly Terminal[]): Outcome {
  const parser = new sparqljs.Parser({ skipValidation: true } as object) as unknown as GeneratedParser;
  const starts = new WeakMap<object, number>();
  let position = -1;
  let reducing = 0;

  parser.lexer = {
    setInput: () => undefined,
    lex() {
      spend(1);
      const terminal = terminals.at(++position);
      this.yytext = terminal?.text;
      this.yylloc = { first_line: terminal?.index };
      return terminal?.name ?? '';
    },
  };
  const act = parser.performAction;
  parser.performAction = function (...args) {
    reducing = this._$.first_line;
    const [rule, values] = args.slice(4) as [number, unknown[]];
    if (rule === TEMPLATE_NODE_RULE) values[values.length - 1] ??= [];
    const result = act.apply(this, args);
    if (typeof this.$ === 'object' && this.$ !== null && !starts.has(this.$)) starts.set(this.$, reducing);
    return result;
  };

  try {
    return { kind: 'parsed', query: parser.parse(''), starts };
  } catch (error) {
    if (error instanceof Error && 'hash' in error) return { kind: 'stuck', position };
    if (error instanceof Error && error.message.includes('VALUES')) return { kind: 'ragged', index: reducing };
    throw error;
  }
}
