// What the lowering of one query shares: its syntax, its windows, fresh names and warnings.

import type { ColumnRef } from '../../plan/expr.js';
import { variable } from '../../plan/expr.js';
import type { Diagnostic } from '../../values/errors.js';
import { locate } from '../../values/errors.js';
import { didYouMean } from '../../values/suggest.js';
import type { Token } from './scanner.js';
import type { DeclaredWindow } from './stream-clauses.js';
import type { Syntax } from './syntax.js';
import { variableName } from './syntax.js';

const MOST_WARNINGS = 50;
/** Each assignment wraps the plan once more, and later stages recurse over it. */
const MOST_ASSIGNMENTS = 500;

/** Whether a column is a variable that the query's writer can name. */
export function isVisible(name: string): boolean {
  return name.startsWith('?') && !name.startsWith('?.');
}

export class Context {
  readonly warnings: Diagnostic[] = [];
  readonly windowsRead = new Set<DeclaredWindow>();
  /** The blank node labels of the basic graph patterns so far. */
  readonly labels = new Set<string>();
  readonly #warned = new Set<string>();
  #helpers = 0;
  #blanks = 0;
  #assignments = 0;

  constructor(
    readonly syntax: Syntax,
    readonly windows: ReadonlyMap<string, DeclaredWindow>,
  ) {}

  /** A variable that no query can write. */
  helper(): ColumnRef {
    return variable(`?.${++this.#helpers}`);
  }

  blank(): ColumnRef {
    return variable(`_:b${++this.#blanks}`);
  }

  countAssignment(node: object): void {
    if (++this.#assignments > MOST_ASSIGNMENTS) {
      throw this.syntax.fault(node, 'limit', `the query assigns more than ${MOST_ASSIGNMENTS} expressions`);
    }
  }

  warn(token: Token, message: string, hint?: string): void {
    if (this.#warned.has(message) || this.warnings.length >= MOST_WARNINGS) return;
    this.#warned.add(message);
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
