// What the lowering of one query shares: its syntax, its dataset, fresh names and warnings.

import type * as Tree from 'sparqljs';
import type { ColumnRef, Expr } from '../../../plan/expr.js';
import { variable } from '../../../plan/expr.js';
import { isVisible } from '../../../plan/names.js';
import type { StreamWindow } from '../../../plan/window.js';
import { isWholeHistory, wholeHistory, windowKey } from '../../../plan/window.js';
import { didYouMean } from '../../../values/suggest.js';
import type { Tick } from '../../../values/time.js';
import { DEFAULT_TICK } from '../../../values/time.js';
import type { LastingClauses } from '../clauses/lasting-clauses.js';
import type { SequenceClauses } from '../clauses/sequence-clauses.js';
import type { Token } from '../syntax/scanner.js';
import type { Syntax } from '../syntax/syntax.js';
import { variableName } from '../syntax/syntax.js';
import type { Dataset } from './dataset.js';
import type { Solutions } from './solutions.js';
import type { Warnings } from '../../syntax/warnings.js';
import { matchedIn } from './variables.js';

const OUT_OF_SCOPE =
  'It is bound elsewhere. A FILTER sees only its own braces, a BIND only what is before it in them, ' +
  'and a subquery gives only what it selects.';

/** Any letter is one edit from any other, which makes it no near miss. */
export function nearVariable(name: string, known: Iterable<string>): string | undefined {
  const word = name.slice(1);
  const words = [...known].filter(isVisible).map((each) => each.slice(1));
  const candidates = words.filter((each) => word.length > 1 || each.toLowerCase().includes(word.toLowerCase()));
  return didYouMean(word, candidates, (near) => `?${near}`);
}

export class Context {
  readonly windowsRead = new Set<StreamWindow>();
  /** The blank node labels of the basic graph patterns so far, each with its first use. */
  readonly labels = new Map<string, Tree.BlankTerm>();
  /** For the thread of each AT ?t, that variable. */
  readonly stateVariables = new Map<string, string>();
  lastingClauses: LastingClauses = new Map();
  sequences: SequenceClauses = { within: new Map() };
  /** The windows that only give instants, by their keys. */
  readonly timers = new Map<string, StreamWindow>();
  #matched: ReadonlySet<string> | undefined;
  #helpers = 0;
  #blanks = 0;
  #layers = 0;
  #groups = 0;

  constructor(
    readonly syntax: Syntax,
    readonly dataset: Dataset,
    readonly warnings: Warnings,
    /** Patterns and expressions hold each other, and this is the way back from an expression. */
    readonly lowerExists: (pattern: Tree.Pattern, outer: Solutions) => Expr,
  ) {}

  get tick(): Tick {
    return this.dataset.catalog?.tick ?? DEFAULT_TICK;
  }

  addTimer(window: StreamWindow): void {
    this.timers.set(windowKey(window), window);
  }

  /** A variable that no query can write. `role` tells the reader of `explain` what it holds. */
  helper(role = ''): ColumnRef {
    return variable(`?.${role}${++this.#helpers}`);
  }

  blank(): ColumnRef {
    return variable(`_:b${++this.#blanks}`);
  }

  /** The same object each time, as equal windows are. */
  historyOf(stream: string): StreamWindow {
    const known = [...this.windowsRead].find((window) => window.stream === stream && isWholeHistory(window));
    return known ?? wholeHistory(stream);
  }

  /** Each assignment, OPTIONAL, MINUS or EXISTS wraps the plan once more. */
  countLayer(node: object): void {
    this.syntax.checkDepth(
      node,
      ++this.#layers,
      'the query has more assignments, OPTIONALs, MINUSes and EXISTS tests than',
    );
  }

  /** A group is lowered once for each window that `WINDOW ?w` stands for, so nesting multiplies them. */
  countGroup(node: object): void {
    this.syntax.checkGrowth(node, ++this.#groups, 'groups', 'the query expands to');
  }

  /** `problem` follows the variable's name. */
  warnUnbound(token: Token, problem: string, bound: Iterable<string>): void {
    const name = variableName(token);
    this.#matched ??= matchedIn(this.syntax.query.where ?? [], this.syntax);
    const hint = this.#matched.has(name) ? OUT_OF_SCOPE : nearVariable(name, bound);
    this.warnings.add(token, `${name} ${problem}`, hint);
  }
}
