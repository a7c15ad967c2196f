// What the lowering of one query shares: its syntax, its dataset, fresh names and warnings.

import type * as Tree from 'sparqljs';
import type { ColumnRef, Expr } from '../../../plan/expr.js';
import { variable } from '../../../plan/expr.js';
import type { StreamWindow } from '../../../plan/window.js';
import type { Diagnostic } from '../../../values/errors.js';
import { locate } from '../../../values/errors.js';
import { didYouMean } from '../../../values/suggest.js';
import type { Token } from '../syntax/scanner.js';
import type { Syntax } from '../syntax/syntax.js';
import { variableName } from '../syntax/syntax.js';
import type { Dataset } from './dataset.js';
import type { Solutions } from './solutions.js';

const MOST_WARNINGS = 50;
/** Each assignment, OPTIONAL, MINUS or EXISTS wraps the plan once more, and later stages recurse over it. */
const MOST_LAYERS = 500;
/** A group is lowered once for each window that `WINDOW ?w` stands for, so nesting multiplies them. */
const MOST_GROUPS = 50_000;

/** Whether a column is a variable that the query's writer can name. */
export function isVisible(name: string): boolean {
  return name.startsWith('?') && !name.startsWith('?.');
}

export class Context {
  readonly windowsRead = new Set<StreamWindow>();
  /** The blank node labels of the basic graph patterns so far, each with its first use. */
  readonly labels = new Map<string, Tree.BlankTerm>();
  #helpers = 0;
  #blanks = 0;
  #layers = 0;
  #groups = 0;

  constructor(
    readonly syntax: Syntax,
    readonly dataset: Dataset,
    readonly warnings: Diagnostic[],
    /** Patterns and expressions hold each other, and this is the way back from an expression. */
    readonly lowerExists: (pattern: Tree.Pattern, outer: Solutions) => Expr,
  ) {}

  /** A variable that no query can write. */
  helper(): ColumnRef {
    return variable(`?.${++this.#helpers}`);
  }

  blank(): ColumnRef {
    return variable(`_:b${++this.#blanks}`);
  }

  countLayer(node: object): void {
    if (++this.#layers > MOST_LAYERS) {
      throw this.syntax.fault(
        node,
        'limit',
        `the query has more than ${MOST_LAYERS} assignments, OPTIONALs, MINUSes and EXISTS tests`,
      );
    }
  }

  countGroup(node: object): void {
    if (++this.#groups > MOST_GROUPS) throw this.syntax.fault(node, 'limit', 'the query has too many groups');
  }

  warn(token: Token, message: string, hint?: string): void {
    if (this.warnings.length >= MOST_WARNINGS || this.warnings.some((given) => given.message === message)) return;
    this.warnings.push({ message, location: locate(this.syntax.source, token.offset), hint });
  }

  /** `problem` follows the variable's name. */
  warnUnbound(token: Token, problem: string, bound: Iterable<string>): void {
    const name = variableName(token);
    const candidates = [...bound].filter(isVisible).map((each) => each.slice(1));
    this.warn(
      token,
      `${name} ${problem}`,
      didYouMean(name.slice(1), candidates, (near) => `?${near}`),
    );
  }
}
