// Class expressions as trees, and the nearest ones that reasoning can use on each side of an inclusion.

import { unreachable } from '../../values/errors.js';
import type { Term } from '../../values/term.js';
import type { Role, TemporalOperator } from '../axiom.js';
import { THING } from '../axiom.js';
import { SAME_AS } from '../equality.js';
import { helper } from '../helper-terms.js';
import { owl } from '../owl-vocabulary.js';
import { COMPANIONS } from '../temporal/vocabulary.js';
import type { Bound } from '../thresholds.js';

type Simple =
  | { readonly kind: 'class'; readonly term: Term }
  | { readonly kind: 'someLiteral'; readonly role: Role; readonly datatype?: Term; readonly bounds?: readonly Bound[] }
  | { readonly kind: 'value'; readonly role: Role; readonly value: Term };

interface And<Part> {
  readonly kind: 'and';
  readonly members: readonly Part[];
}
interface Some<Part> {
  readonly kind: 'some';
  readonly role: Role;
  readonly filler: Part;
}
interface Or<Part> {
  readonly kind: 'or';
  readonly members: readonly Part[];
}
interface OneOf {
  readonly kind: 'oneOf';
  readonly individuals: readonly Term[];
}
interface Not<Part> {
  readonly kind: 'not';
  readonly operand: Part;
}
interface AtMostOne {
  readonly kind: 'atMostOne';
  readonly role: Role;
}
interface InTime<Part> {
  readonly kind: 'temporal';
  readonly operator: TemporalOperator;
  readonly operands: readonly Part[];
  readonly duration?: string;
}

export type Subclass = Simple | And<Subclass> | Some<Subclass> | Or<Subclass> | OneOf | InTime<Subclass>;
export type Superclass = Simple | And<Superclass> | Some<Superclass> | Not<Subclass> | AtMostOne;

export type Expression =
  | Simple
  | And<Expression>
  | Some<Expression>
  | Or<Expression>
  | OneOf
  | Not<Expression>
  | AtMostOne
  | InTime<Expression>
  /** Some literal of a data range that is not built in. */
  | { readonly kind: 'someTyped'; readonly role: Role }
  /** `gives` are the classes and properties of the facts that could follow from it as a superclass. */
  | {
      readonly kind: 'other';
      readonly words: string;
      readonly gives: readonly Term[];
      readonly only?: Only;
      readonly isFuture?: boolean;
    };

/** A universal restriction. */
interface Only {
  readonly role: Role;
  readonly filler: Expression;
}

/** What must hold of something for a part of an axiom to conclude anything. */
export interface Premise {
  readonly classes: readonly Term[];
  /** It has a value for this role. */
  readonly role?: Role;
  /** All that follows is a class of that value, or with no role, of the thing itself. */
  readonly isDirect: boolean;
}

/** A part of an axiom that reasoning does not use. */
export interface Omission {
  /** In words, such as "a union as a superclass". */
  readonly part: string;
  /** The classes and properties about which it could have concluded something. */
  readonly terms: readonly Term[];
  /** Only a pattern that goes on from an implied individual can miss it. */
  readonly isOnlyOnward?: boolean;
  readonly premise?: Premise;
  /** It could only be used by changing answers that have been given. */
  readonly isRefused?: boolean;
}

export const NOTHING = owl('Nothing');

export function named(term: Term): { kind: 'class'; term: Term } {
  return { kind: 'class', term };
}

export function other(words: string, gives: readonly Term[] = []): Expression {
  return { kind: 'other', words, gives };
}

export function isClass(expression: Expression, term: Term): boolean {
  return expression.kind === 'class' && expression.term === term;
}

/** The classes and properties of the facts that can follow from being in the class. */
export function givenBy(expression: Expression): Term[] {
  switch (expression.kind) {
    case 'class':
      return expression.term === THING || expression.term === NOTHING ? [] : [expression.term];
    case 'and':
    case 'or':
      return expression.members.flatMap(givenBy);
    case 'some':
      return [expression.role.property, ...givenBy(expression.filler)];
    case 'someLiteral':
    case 'someTyped':
    case 'value':
      return [expression.role.property];
    case 'temporal':
      return expression.operands.flatMap(givenBy);
    case 'oneOf':
      return [SAME_AS];
    case 'not':
    case 'atMostOne':
      return [];
    case 'other':
      return [...expression.gives];
    default:
      return unreachable(expression);
  }
}

function isOfClasses(expression: Expression): boolean {
  return 'members' in expression ? expression.members.every(isOfClasses) : expression.kind === 'class';
}

/** As far as named classes say it. `part` is a conjunct of the superclass. */
export function premiseOf(sub: Expression, part: Expression): Premise {
  const classes = conjuncts(sub).flatMap((each) => (each.kind === 'class' ? each.term : []));
  const only = part.kind === 'other' ? part.only : undefined;
  return { classes, role: only?.role, isDirect: isOfClasses(only?.filler ?? part) };
}

export function conjuncts<Part extends Expression>(expression: Part): readonly Part[] {
  return expression.kind === 'and' ? (expression.members as readonly Part[]) : [expression];
}

/** The class itself, or the helper that stands for the expression. */
export function nameOf(expression: Subclass | Superclass): Term {
  const joined = (terms: readonly Term[], word: string): Term =>
    helper(...[...terms].sort().flatMap((term, i) => (i === 0 ? [{ term }] : [word, { term }])));
  switch (expression.kind) {
    case 'class':
      return expression.term;
    case 'and':
    case 'or':
      return joined(expression.members.map(nameOf), expression.kind);
    case 'some':
      return helper(expression.role, 'some', { term: nameOf(expression.filler) });
    case 'someLiteral': {
      const { role, datatype, bounds = [] } = expression;
      const limits = bounds.flatMap(({ operator, value }) => [operator, { term: value }]);
      return helper(role, 'some', datatype ? { term: datatype } : 'literal', ...limits);
    }
    case 'temporal': {
      const { operator, operands, duration } = expression;
      const [first, second] = operands.map((operand) => ({ term: nameOf(operand) }));
      return helper(operator, first, COMPANIONS[operator], duration ?? second);
    }
    case 'value':
      return helper(expression.role, 'value', { term: expression.value });
    case 'oneOf':
      return helper('one of', ...[...expression.individuals].sort().map((term) => ({ term })));
    case 'not':
      return helper('not', { term: nameOf(expression.operand) });
    case 'atMostOne':
      return helper(expression.role, 'max 1');
    default:
      return unreachable(expression);
  }
}

/** The members of an intersection or a union, with nested ones opened and without the class that changes nothing. */
function flatten<Part extends Expression>(kind: 'and' | 'or', parts: readonly Part[]): Part[] {
  const members = parts.flatMap((part) => (part.kind === kind ? (part.members as readonly Part[]) : [part]));
  return members.filter((member) => !isClass(member, kind === 'and' ? THING : NOTHING));
}

function wordsFor(expression: Expression): string {
  if (expression.kind === 'other') return expression.words;
  const words: Partial<Record<Expression['kind'], string>> = {
    or: 'a union (owl:unionOf)',
    not: 'a complement (owl:complementOf)',
    oneOf: 'an enumeration (owl:oneOf)',
    someTyped: 'a restriction to a defined datatype',
  };
  return words[expression.kind] ?? 'a cardinality restriction';
}

function partsOf(expression: Expression): readonly Expression[] {
  if ('members' in expression) return expression.members;
  if (expression.kind === 'temporal') return expression.operands;
  if (expression.kind === 'other') return expression.only ? [expression.only.filler] : [];
  return expression.kind === 'some' ? [expression.filler] : expression.kind === 'not' ? [expression.operand] : [];
}

type Lack = Pick<Omission, 'part' | 'isRefused'>;

/** What is wrong with an expression that cannot stand on its side. */
function lackOf(expression: Expression, side: 'subclass' | 'superclass'): Lack {
  const all = [expression];
  for (const each of all) all.push(...partsOf(each));
  const future = all.find((each) => each.kind === 'other' && each.isFuture);
  const past = side === 'superclass' ? all.find((each) => each.kind === 'temporal') : undefined;
  const refused = future
    ? `a future operator (${wordsFor(future)})`
    : past && `a temporal operator (ontide:${past.operator}) as a superclass`;
  if (!refused) return { part: `${wordsFor(expression)} as a ${side}` };
  return { part: `${refused}, since answers already given would have to change`, isRefused: true };
}

/** The most that falls under the expression and can be a subclass. `omit` hears of each part that is left out. */
export function asSubclass(expression: Expression, omit: (lack: Lack) => void): Subclass {
  switch (expression.kind) {
    case 'class':
    case 'someLiteral':
    case 'value':
    case 'oneOf':
      return expression;
    case 'and':
    case 'or': {
      const { kind } = expression;
      const parts = expression.members.map((member) => asSubclass(member, omit));
      const members = flatten(kind, parts);
      if (kind === 'and' && members.some((member) => isClass(member, NOTHING))) return named(NOTHING);
      return members.length > 1 ? { kind, members } : (members[0] ?? named(kind === 'and' ? THING : NOTHING));
    }
    case 'some': {
      const filler = asSubclass(expression.filler, omit);
      return isClass(filler, NOTHING) ? filler : { ...expression, filler };
    }
    case 'temporal': {
      // Less of an operand is not less of the whole: a fact would then end too late, or a sample fail.
      const lacks: Lack[] = [];
      const operands = expression.operands.map((operand) => asSubclass(operand, (lack) => lacks.push(lack)));
      lacks.forEach((lack) => omit(lack));
      const isSound = lacks.length === 0 || expression.operator === 'was';
      return isSound && !isClass(operands[0], NOTHING) ? { ...expression, operands } : named(NOTHING);
    }
    default:
      omit(lackOf(expression, 'subclass'));
      return named(NOTHING);
  }
}

/** The least that the expression falls under and that can be a superclass. */
export function asSuperclass(expression: Expression, omit: (omission: Omission) => void): Superclass {
  switch (expression.kind) {
    case 'class':
    case 'someLiteral':
    case 'value':
    case 'atMostOne':
      return expression;
    case 'someTyped':
      return { kind: 'someLiteral', role: expression.role };
    case 'and': {
      const parts = expression.members.map((member) => asSuperclass(member, omit));
      const members = flatten('and', parts);
      return members.length > 1 ? { kind: 'and', members } : (members[0] ?? named(THING));
    }
    case 'some':
      return { ...expression, filler: asSuperclass(expression.filler, omit) };
    case 'not': {
      const operand = asSubclass(expression.operand, (lack) =>
        omit({ ...lack, part: lack.isRefused ? lack.part : `${lack.part} of a complement`, terms: [] }),
      );
      return isClass(operand, NOTHING) ? named(THING) : { kind: 'not', operand };
    }
    default:
      if (expression.kind === 'or') {
        const members = flatten('or', expression.members);
        if (members.some((member) => isClass(member, THING))) return named(THING);
        if (members.length < 2) return asSuperclass(members[0] ?? named(NOTHING), omit);
      }
      omit({ ...lackOf(expression, 'superclass'), terms: givenBy(expression) });
      return named(THING);
  }
}
