// Expands a formula's macros, and settles which variable each name in it means. A macro sees its parameters and its
// own quantifiers' variables and no others, so none is ever captured.

import { locate } from '../../../values/errors.js';
import { outgrown, roomFor } from '../../../values/growth.js';
import { limitOf } from '../../../values/limits.js';
import { tooDeep } from '../../../values/nesting.js';
import { counted } from '../../../values/phrases.js';
import { choices } from '../../../values/suggest.js';
import { fault } from '../../sparql/syntax/cursor.js';
import { AGGREGATES, BUILT_INS } from '../../sparql/syntax/keywords.js';
import type { Token } from '../../sparql/syntax/scanner.js';
import { nesting, tokenAt } from '../../sparql/syntax/scanner.js';
import { variableName } from '../../sparql/syntax/syntax.js';
import type { WrittenFormula, WrittenQuantifier } from '../syntax/having.js';
import type { Macro, Script } from '../syntax/script.js';
import { bracketed, isSameName, splitAt } from '../syntax/tokens.js';
import { STATISTIC_WORDS } from './fragment.js';

export interface Variable {
  /** Where it is quantified, or else first met. */
  readonly token: Token;
  readonly isFree: boolean;
  readonly isInMacro?: boolean;
  isIndex: boolean;
}

interface Argument {
  readonly tokens: readonly Token[];
  readonly scope: Scope;
}

interface Scope {
  readonly meanings: ReadonlyMap<string, Variable | Argument>;
  /** Those that are being expanded, the innermost last. */
  readonly macros: readonly Macro[];
}

type Place = 'triples' | 'index' | 'test';

const WORDS = new Set(['IN', 'NOT', 'TRUE', 'FALSE', 'DISTINCT', 'AND', 'OR']);

function keyOf(token: Token): string {
  return token.kind === 'variable' ? variableName(token) : token.text;
}

function isOneTerm(tokens: readonly Token[]): boolean {
  return tokens.length === 1 || (tokens[0].kind === 'string' && tokens.length === (tokens[1].text === '^^' ? 3 : 2));
}

/** The arguments, if the test is nothing but a call. */
function argumentsOf(tokens: readonly Token[]): Token[][] | undefined {
  if (tokens.at(1)?.text !== '(' || !['word', 'prefixed'].includes(tokens[0].kind)) return undefined;
  let depth = 0;
  if (tokens.findIndex((token, i) => i > 0 && (depth += nesting(token)) === 0) < tokens.length - 1) return undefined;
  return tokens.length === 3 ? [] : splitAt(tokens.slice(2, -1), (keyword) => keyword === ',').runs;
}

export class Expansion {
  readonly formula: WrittenFormula;
  /** For each token of `formula` that is a variable or an index. */
  readonly variables = new Map<Token, Variable | 'max'>();
  readonly #free = new Map<string, Variable>();
  readonly #script: Script;
  readonly #sequence: Token | undefined;
  #size = 0;

  /** `sequence` is the name after SEQUENCE BY … AS. */
  constructor(written: WrittenFormula, script: Script, sequence: Token | undefined) {
    this.#script = script;
    this.#sequence = sequence;
    this.formula = this.#expand(written, { meanings: new Map(), macros: [] }, 0);
    const stray = [...this.#free.values()].find(({ token, isIndex }) => token.kind === 'word' && !isIndex);
    if (stray) {
      const hint = `Quantify it, as in EXISTS ${stray.token.text} IN seq. A variable starts with ?, and a name needs a prefix.`;
      throw fault(script.source, stray.token, 'unknown', `unknown index ${stray.token.text}`, hint);
    }
  }

  #expand(formula: WrittenFormula, scope: Scope, depth: number): WrittenFormula {
    const { source } = this.#script;
    if (depth > limitOf(source, 'nesting')) throw tooDeep(source, locate(source, formula.token.offset));
    const inner = (part: WrittenFormula): WrittenFormula => this.#expand(part, scope, depth + 1);
    switch (formula.kind) {
      case 'graph':
        return {
          ...formula,
          index: this.#substitute(formula.index, scope, 'index'),
          triples: this.#substitute(formula.triples, scope, 'triples'),
        };
      case 'test': {
        const called = this.#call(formula.tokens, scope);
        if (called) return this.#expand(called.body, called.scope, depth + 1);
        return { ...formula, tokens: this.#substitute(formula.tokens, scope, 'test') };
      }
      case 'exists':
      case 'forall':
        return { ...formula, ...this.#quantify(formula, scope, depth) };
      default:
        return 'parts' in formula
          ? { ...formula, parts: formula.parts.map(inner) }
          : { ...formula, body: inner(formula.body) };
    }
  }

  #checkDistinct(tokens: readonly Token[]): void {
    const seen = new Set<string>();
    const again = tokens.find((token) => seen.size === seen.add(keyOf(token)).size);
    if (again) throw fault(this.#script.source, again, 'invalid', `${again.text} is listed twice`);
  }

  #quantify(written: WrittenQuantifier, scope: Scope, depth: number): Pick<WrittenQuantifier, 'variables' | 'body'> {
    this.#checkDistinct(written.variables.map(({ token }) => token));
    const meanings = new Map(scope.meanings);
    const own = this.#sequence;
    const variables = written.variables.map(({ token, sequence }) => {
      // In a macro, any name is the caller's sequence.
      if (sequence && own && scope.macros.length === 0 && !isSameName(sequence.text, own.text)) {
        const hint = `This stream's sequence is ${own.text}.`;
        throw fault(this.#script.source, sequence, 'unknown', `unknown sequence ${sequence.text}`, hint);
      }
      const isIndex = token.kind === 'word' || sequence !== undefined;
      const variable = { token, isFree: false, isInMacro: scope.macros.length > 0, isIndex };
      meanings.set(keyOf(token), variable);
      return { token: this.#occurrence(token, variable) };
    });
    return { variables, body: this.#expand(written.body, { ...scope, meanings }, depth + 1) };
  }

  #call(tokens: readonly Token[], scope: Scope): { body: WrittenFormula; scope: Scope } | undefined {
    const { source, macros } = this.#script;
    const [name] = tokens;
    const given = argumentsOf(tokens);
    if (!given) return undefined;
    const macro = macros.get(name.text.toLowerCase());
    if (!macro) {
      if (this.#isFunction(name)) return undefined;
      const known = [...macros.values()].map((each) => each.name.text);
      const hint = known.length > 0 ? choices('This script has', name.text, known) : undefined;
      const remedy = hint ?? 'Define it in this script, with CREATE AGGREGATE OPERATOR.';
      throw fault(source, name, 'unknown', `unknown macro or function ${name.text}`, remedy);
    }
    if (scope.macros.includes(macro)) {
      const path = [...scope.macros.slice(scope.macros.indexOf(macro) + 1), macro].map((each) => each.name.text);
      const message = `macros cannot be recursive: ${macro.name.text} calls ${path.join(', which calls ')}`;
      throw fault(source, name, 'invalid', message, 'To repeat over states, use FORALL, SINCE or UNTIL.');
    }
    const { parameters, body } = macro;
    const count = given.filter((run) => run.length > 0).length;
    if (given.length !== parameters.length || count < given.length) {
      const wanted = counted(parameters.length, 'argument');
      throw fault(source, name, 'invalid', `${macro.name.text} takes ${wanted}, not ${Math.min(count, given.length)}`);
    }
    this.#checkDistinct(parameters);
    const meanings = new Map(parameters.map((parameter, i) => [keyOf(parameter), { tokens: given[i], scope }]));
    return { body, scope: { meanings, macros: [...scope.macros, macro] } };
  }

  #isFunction(name: Token): boolean {
    if (name.kind === 'prefixed') return name.text.split(':')[0] in this.#script.names.prefixes;
    return [BUILT_INS, AGGREGATES, STATISTIC_WORDS].some((words) => words.has(name.key));
  }

  #substitute(tokens: readonly Token[], scope: Scope, place: Place): Token[] {
    const { source, macros } = this.#script;
    return tokens.flatMap((token, i) => {
      // Macros that call others twice grow exponentially.
      if (++this.#size > roomFor(source, 'tokens')) {
        const what = 'with its macros expanded, the formula has';
        throw outgrown(source, 'tokens', what, 'Split it into several streams', locate(source, token.offset));
      }
      const isCall = place !== 'triples' && tokens.at(i + 1)?.text === '(';
      if (isCall && macros.has(token.text.toLowerCase())) {
        const hint = 'Join it to the rest with AND, OR or NOT.';
        throw fault(source, token, 'invalid', `the macro ${token.text} is a formula, and has no value`, hint);
      }
      if (token.kind === 'variable') return this.#resolve(token, scope, place);
      if (token.kind !== 'word' || isCall || WORDS.has(token.key)) return token;
      const meaning = scope.meanings.get(token.text);
      return place !== 'triples' || (meaning && 'tokens' in meaning) ? this.#resolve(token, scope, place) : token;
    });
  }

  #resolve(token: Token, scope: Scope, place: Place): Token[] {
    const { source } = this.#script;
    const key = keyOf(token);
    if (token.key === 'MAX') return [this.#occurrence(token, 'max')];
    // The papers write one index both as i and as ?i.
    const other = scope.meanings.get(token.kind === 'word' ? `?${key}` : key.slice(1));
    const isSame = other && 'isIndex' in other && other.isIndex && (token.kind === 'word' || place === 'index');
    const meaning = scope.meanings.get(key) ?? (isSame ? other : this.#freeVariable(token, scope));
    if ('isIndex' in meaning) {
      if (place === 'index') meaning.isIndex = true;
      return [this.#occurrence(token, meaning)];
    }
    const tokens = this.#substitute(meaning.tokens, meaning.scope, place);
    if (isOneTerm(tokens)) return tokens;
    if (place !== 'triples') return bracketed(tokens);
    const message = `${token.text} stands in a triple, so its argument must be a variable, an IRI or a literal`;
    throw fault(source, tokens[0], 'invalid', message);
  }

  #freeVariable(token: Token, { macros }: Scope): Variable {
    const macro = macros.at(-1);
    if (macro) {
      const message = `${token.text} is neither a parameter of ${macro.name.text} nor quantified in it`;
      throw fault(this.#script.source, token, 'invalid', message, 'Pass it as an argument, or bind it with EXISTS.');
    }
    const variable = this.#free.get(keyOf(token)) ?? { token, isFree: true, isIndex: false };
    this.#free.set(keyOf(token), variable);
    return variable;
  }

  #occurrence(written: Token, variable: Variable | 'max'): Token {
    const token = tokenAt('variable', written.kind === 'word' ? `#${written.text}` : written.text, written);
    this.variables.set(token, variable);
    return token;
  }
}
