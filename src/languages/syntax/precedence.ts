// Parses expressions by precedence climbing, over a language's tables of operators. A higher power binds tighter.

import type { Token } from './scanner.js';
import type { TokenCursor } from './token-cursor.js';

export interface Prefix<Kind extends string, Node> {
  readonly power: number;
  readonly build: (operand: Node, token: Token<Kind>) => Node;
}

/** An operator that follows its first operand. It groups to the left. */
export interface Infix<Kind extends string, Node> {
  readonly power: number;
  /** Reads whatever follows the token. `operand` reads one operand, and a postfix operator does not call it. */
  readonly build: (left: Node, token: Token<Kind>, operand: () => Node) => Node;
}

/** Operators are listed by the keys of their tokens. */
export interface Operators<Kind extends string, Node> {
  readonly prefix: ReadonlyMap<string, Prefix<Kind, Node>>;
  readonly infix: ReadonlyMap<string, Infix<Kind, Node>>;
  readonly primary: () => Node;
}

/** The longest expression whose operators all bind tighter than `above`. */
export function parseOperators<Kind extends string, Node>(
  cursor: TokenCursor<Kind>,
  operators: Operators<Kind, Node>,
  above = 0,
): Node {
  const operand = (power: number): Node => cursor.nested(() => parseOperators(cursor, operators, power));
  const prefix = operators.prefix.get(cursor.peek().key);
  const first = prefix && cursor.next();
  let left = first ? prefix.build(operand(prefix.power), first) : operators.primary();
  for (let links = 0; ; links++) {
    const infix = operators.infix.get(cursor.peek().key);
    if (!infix || infix.power <= above) return left;
    const token = cursor.next();
    left = cursor.nested(() => infix.build(left, token, () => operand(infix.power)), links);
  }
}
