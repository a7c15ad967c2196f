// A sequence pattern as plain data, and as SPARQL. Lengths are seconds.

import type { Triple } from '../../reference/scenario.js';
import { XSD } from '../../reference/terms.js';

export const OPERATORS = ['SEQ', 'EQUALS', 'OPTIONALSEQ', 'EQUALSOPTIONAL', 'NEXT', 'NOT FOLLOWED BY'] as const;
export type Operator = (typeof OPERATORS)[number];

export interface Sequence {
  readonly kind: 'sequence';
  readonly operator: Operator;
  readonly first: Group;
  readonly second: Group;
  readonly within?: number;
}

export type Member =
  | Sequence
  | { readonly kind: 'triples'; readonly triples: readonly Triple[] }
  /** Matched in one state. */
  | { readonly kind: 'at'; readonly variable: string; readonly triples: readonly Triple[] }
  | { readonly kind: 'union'; readonly branches: readonly Group[] }
  | { readonly kind: 'optional'; readonly group: Group };

export type Filter =
  | { readonly kind: 'duration'; readonly operator: '<' | '<=' | '>'; readonly length: number }
  | { readonly kind: 'different'; readonly variables: readonly [string, string] }
  | { readonly kind: 'unbound'; readonly variable: string }
  /** Its variables are all bound where it stands. */
  | { readonly kind: 'absent'; readonly triples: readonly Triple[] };

export interface Group {
  readonly members: readonly Member[];
  readonly filters: readonly Filter[];
}

function triplesText(triples: readonly Triple[]): string {
  return triples.map((triple) => `${triple.join(' ')} .`).join(' ');
}

function memberText(member: Member): string {
  switch (member.kind) {
    case 'triples':
      return triplesText(member.triples);
    case 'at':
      return `AT ${member.variable} { ${triplesText(member.triples)} }`;
    case 'union':
      return member.branches.map(groupText).join(' UNION ');
    case 'optional':
      return `OPTIONAL ${groupText(member.group)}`;
    case 'sequence': {
      const { first, operator, second, within } = member;
      // A chain needs no braces.
      const isChain = first.filters.length === 0 && first.members.length === 1 && first.members[0].kind === 'sequence';
      const left = isChain ? memberText(first.members[0]) : groupText(first);
      return `${left}\n${operator} ${groupText(second)}${within === undefined ? '' : ` WITHIN PT${within}S`}`;
    }
  }
}

function filterText(filter: Filter): string {
  switch (filter.kind) {
    case 'duration':
      return `FILTER (getDURATION() ${filter.operator} "PT${filter.length}S"^^<${XSD}duration>)`;
    case 'different':
      return `FILTER (!sameTerm(${filter.variables.join(', ')}))`;
    case 'unbound':
      return `FILTER (!BOUND(${filter.variable}))`;
    case 'absent':
      return `FILTER NOT EXISTS { ${triplesText(filter.triples)} }`;
  }
}

export function groupText({ members, filters }: Group): string {
  return `{\n${[...members.map(memberText), ...filters.map(filterText)].join('\n').replace(/^/gm, '  ')}\n}`;
}
