// What the syntax alone tells of a pattern's variables, which decides how much of its surroundings it needs.

import type * as Tree from 'sparqljs';
import type { SequenceOperator } from '../syntax/keywords.js';
import { SEQUENCE_OPERATORS, TIMESTAMP } from '../syntax/keywords.js';
import type { Token } from '../syntax/scanner.js';
import type { Syntax } from '../syntax/syntax.js';

export function isVariable(node: object): node is Tree.VariableTerm {
  return 'termType' in node && node.termType === 'Variable';
}

export function isWildcard(node: object): boolean {
  return 'termType' in node && node.termType === 'Wildcard';
}

export function filtersOf(group: readonly Tree.Pattern[]): Tree.Expression[] {
  return group.flatMap((pattern) => (pattern.type === 'filter' ? [pattern.expression] : []));
}

/** Two groups with a sequence operator between them. */
export interface Sequence {
  readonly block: Tree.GraphPattern;
  readonly keyword: Token;
  readonly operator: SequenceOperator;
  readonly first: readonly Tree.Pattern[];
  readonly second: readonly Tree.Pattern[];
}

export function sequenceOf(block: Tree.Pattern, syntax: Syntax): Sequence | undefined {
  if (block.type !== 'graph') return undefined;
  const keyword = syntax.tokenOf(block.name, -1);
  if (!SEQUENCE_OPERATORS.has(keyword.text)) return undefined;
  const [first, second] = (block.patterns as Tree.GroupPattern[]).map(({ patterns }) => patterns);
  return { block, keyword, operator: keyword.text as SequenceOperator, first, second };
}

/** The parts of these expressions that pass a test, in the order written. It does not look inside a part that is `opaque`. */
export function findIn<Found extends Tree.Expression>(
  roots: readonly Tree.Expression[],
  test: (node: Tree.Expression) => node is Found,
  opaque: (node: Tree.Expression) => boolean = test,
): Found[] {
  const found: Found[] = [];
  const pending = roots.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (test(node)) found.push(node);
    if (opaque(node)) continue;
    const children = Array.isArray(node) ? node : 'args' in node ? (node.args as Tree.Expression[]) : [];
    for (const child of children.toReversed()) pending.push(child);
  }
  return found;
}

/** EXISTS and timestamp, which match patterns of their own. */
export function readsGraph(node: Tree.Expression, syntax: Syntax): boolean {
  if ('function' in node) return syntax.iriOf(node.function as Tree.IriTerm) === TIMESTAMP;
  return 'operator' in node && ['exists', 'notexists', 'timestamp'].includes(node.operator);
}

/** Every variable in a part of the tree, but for those that a subquery keeps to itself. */
export function mentionedIn(root: object, syntax: Syntax): Set<string> {
  const names = new Set<string>();
  const pending: unknown[] = [root];
  while (pending.length > 0) {
    const node = pending.pop();
    if (typeof node !== 'object' || node === null) continue;
    const { variables, values } = node as Partial<Tree.SelectQuery>;
    if (isVariable(node)) {
      names.add(syntax.nameOf(node));
    } else if (variables && !variables.some(isWildcard)) {
      for (const item of variables) pending.push('variable' in item ? item.variable : item);
    } else {
      if (Array.isArray(values)) for (const { name } of syntax.headerOf(values)) names.add(name);
      for (const child of Object.values(node)) pending.push(child);
    }
  }
  return names;
}

/** The variables that some triple, BIND, VALUES or block among these patterns binds, whatever its scope. */
export function matchedIn(patterns: readonly Tree.Pattern[], syntax: Syntax): Set<string> {
  const binders = (pattern: Tree.Pattern): object[] => {
    if (pattern.type === 'filter') return [];
    if (pattern.type === 'bind') return [pattern.variable];
    if (pattern.type === 'query') return (pattern.where ?? []).flatMap(binders);
    if (!('patterns' in pattern)) return [pattern];
    return [...('name' in pattern ? [pattern.name] : []), ...pattern.patterns.flatMap(binders)];
  };
  return mentionedIn(patterns.flatMap(binders), syntax);
}

function hasEmptyStep(path: Tree.Triple['predicate']): boolean {
  if (!('pathType' in path) || path.pathType === '!') return false;
  return path.pathType === '*' || path.pathType === '?' || path.items.some(hasEmptyStep);
}

/** Variables that every solution of the pattern binds. There may be more. */
export function certainIn(pattern: Tree.Pattern, syntax: Syntax): string[] {
  if (pattern.type === 'bgp') return [...mentionedIn(pattern, syntax)];
  if (pattern.type !== 'group' && pattern.type !== 'graph') return [];
  const parts = pattern.patterns.map((part) => certainIn(part, syntax));
  const keyword = pattern.type === 'graph' ? syntax.tokenOf(pattern.name, -1).key : '';
  if (keyword === 'OPTIONALSEQ') return parts[1];
  return ['EQUALSOPTIONAL', 'NOT FOLLOWED BY', 'HOLDS'].includes(keyword) ? parts[0] : parts.flat();
}

/**
 * Whether to join a group's solutions with outer values afterwards is the same as to substitute them first.
 * It is when every use of an outer variable but a match comes where the group has bound that variable itself.
 */
export function joinSubstitutes(
  patterns: readonly Tree.Pattern[],
  outer: ReadonlySet<string>,
  syntax: Syntax,
): boolean {
  const certain = new Set<string>();
  const outerIn = (node: object): string[] => [...mentionedIn(node, syntax)].filter((name) => outer.has(name));
  const hasOwnValues = (node: object): boolean => outerIn(node).every((name) => certain.has(name));
  const agrees = (pattern: Tree.Pattern): boolean => {
    const sequence = sequenceOf(pattern, syntax);
    if (sequence) {
      // The other operand is as an OPTIONAL to the main one.
      const { operator, first, second } = sequence;
      const [main, other] = operator === 'OPTIONALSEQ' ? [second, first] : [first, second];
      return joinSubstitutes(
        [
          { type: 'group', patterns: [...main] },
          { type: 'optional', patterns: [...other] },
        ],
        outer,
        syntax,
      );
    }
    switch (pattern.type) {
      case 'bgp':
        // A path of no steps leads from a substituted term to itself, even if the graph lacks that term.
        return pattern.triples.every((triple) => !hasEmptyStep(triple.predicate) || hasOwnValues(triple));
      case 'values':
      case 'filter':
        return true;
      case 'group':
      case 'graph':
        return joinSubstitutes(pattern.patterns, outer, syntax);
      case 'union':
        return pattern.patterns.every((branch) => joinSubstitutes([branch], outer, syntax));
      case 'bind':
      case 'optional':
        return hasOwnValues(pattern);
      default:
        return outerIn(pattern).length === 0;
    }
  };
  for (const pattern of patterns) {
    const plain = pattern.type === 'bgp' ? pattern.triples.filter(({ predicate }) => 'termType' in predicate) : [];
    for (const name of mentionedIn(plain, syntax)) certain.add(name);
    if (!agrees(pattern)) return false;
    for (const name of certainIn(pattern, syntax)) certain.add(name);
  }
  return patterns.every((pattern) => pattern.type !== 'filter' || hasOwnValues(pattern));
}
