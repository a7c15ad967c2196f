// Breaks one written axiom into the normal form, with a helper for each nested expression, and notes what is left out.

import type { Triple } from '../../languages/rdf/document.js';
import { unreachable } from '../../values/errors.js';
import type { Term } from '../../values/term.js';
import { RDF_TYPE, textOf } from '../../values/term.js';
import { canonical } from '../../values/value-spaces.js';
import type { Implication, Prohibition, Role } from '../axiom.js';
import { forward, sameRole, THING } from '../axiom.js';
import { helper } from '../helper-terms.js';
import { owl } from '../owl-vocabulary.js';
import type { ValueRange } from '../thresholds.js';
import type { Expression, Omission, Subclass, Superclass } from './expression.js';
import {
  asSubclass,
  asSuperclass,
  conjuncts,
  givenBy,
  isClass,
  named,
  nameOf,
  NOTHING,
  premiseOf,
} from './expression.js';
import { TOP_PROPERTIES } from './expression-reader.js';

const BOTTOM_PROPERTIES = new Set([owl('bottomObjectProperty'), owl('bottomDataProperty')]);

const EMPTY = named(NOTHING);

function rangeOf({ datatype, bounds }: Extract<Expression, { kind: 'someLiteral' }>): ValueRange {
  return { datatype: datatype && textOf(datatype), bounds };
}

export class NormalForm {
  readonly axioms: Implication[] = [];
  readonly constraints: Prohibition[] = [];
  readonly facts: Triple[] = [];
  readonly omissions: Omission[] = [];

  omit(part: string, terms: readonly Term[] = []): void {
    this.omissions.push({ part, terms });
  }

  subclass(sub: Expression, sup: Expression): void {
    if (isClass(sub, NOTHING) || isClass(sup, THING)) return;
    const left = asSubclass(sub, (lack) =>
      this.omissions.push({ ...lack, terms: givenBy(sup), premise: premiseOf(sub, sup) }),
    );
    const right = conjuncts(sup).flatMap((part) =>
      conjuncts(asSuperclass(part, (omission) => this.omissions.push({ ...omission, premise: premiseOf(sub, part) }))),
    );
    if (isClass(left, NOTHING)) return;
    for (const part of right) {
      if (part.kind === 'class' && part.term !== NOTHING) this.#below(left, part.term);
      else if (isClass(part, NOTHING) && left.kind === 'and' && left.members.length === 2) this.#apart(left.members);
      else this.#above(this.#subclassName(left), part);
    }
  }

  equivalentClasses(a: Expression, b: Expression): void {
    this.subclass(a, b);
    this.subclass(b, a);
  }

  disjointClasses(classes: readonly Expression[]): void {
    const usable = classes.map((member) => asSubclass(member, (lack) => this.omissions.push({ ...lack, terms: [] })));
    this.#apart(usable.filter((member) => !isClass(member, NOTHING)));
  }

  member(individual: Term, type: Expression): void {
    for (const part of conjuncts(asSuperclass(type, (omission) => this.omissions.push(omission)))) {
      if (isClass(part, THING)) continue;
      if (part.kind === 'value') {
        const [subject, object] = part.role.inverse ? [part.value, individual] : [individual, part.value];
        this.facts.push({ subject, predicate: part.role.property, object });
      } else {
        this.facts.push({ subject: individual, predicate: RDF_TYPE, object: this.#superclassName(part) });
      }
    }
  }

  subrole(sub: Role, sup: Role): void {
    if (TOP_PROPERTIES.has(sup.property) || BOTTOM_PROPERTIES.has(sub.property)) return;
    if (TOP_PROPERTIES.has(sub.property)) this.omit('the universal property as a subproperty', [sup.property]);
    else if (!BOTTOM_PROPERTIES.has(sup.property)) this.axioms.push({ kind: 'subrole', sub, sup });
    else this.#above(this.#subclassName({ kind: 'some', role: sub, filler: named(THING) }), EMPTY);
  }

  chain(roles: readonly Role[], sup: Role): void {
    if (roles.length === 1) return this.subrole(roles[0], sup);
    const path = (steps: readonly Role[]): Role => {
      if (steps.length === 1) return steps[0];
      const whole = forward(helper(...steps.flatMap((step, i) => (i === 0 ? [step] : ['then', step]))));
      this.chain(steps, whole);
      return whole;
    };
    // Where the chain starts with its own conclusion, that stays out of the helper, which is then not recursive.
    const cut = sameRole(roles[0], sup) ? 1 : roles.length - 1;
    const [first, second] = [path(roles.slice(0, cut)), path(roles.slice(cut))];
    this.axioms.push({ kind: 'chain', first, second, sup });
  }

  #apart(members: readonly Subclass[]): void {
    if (members.length < 2) return;
    const names = members.map((member) => this.#subclassName(member));
    const classes = [...new Set(names)];
    if (classes.length > 1) this.constraints.push({ kind: 'disjointClasses', classes });
    if (classes.length === names.length) return;
    for (const twice of names.filter((name, i) => names.indexOf(name) < i)) this.#above(twice, EMPTY);
  }

  /** A class that the expression falls under, and that holds nothing else. */
  #subclassName(expression: Subclass): Term {
    const name = nameOf(expression);
    if (expression.kind !== 'class') this.#below(expression, name);
    return name;
  }

  /** A class that falls under the expression. */
  #superclassName(expression: Superclass): Term {
    const name = isClass(expression, NOTHING) ? helper('nothing') : nameOf(expression);
    if (!isClass(expression, name)) this.#above(name, expression);
    return name;
  }

  #below(sub: Subclass, sup: Term): void {
    if (sup === THING) return;
    switch (sub.kind) {
      case 'class':
        if (sub.term !== sup) this.axioms.push({ kind: 'subclass', sub: sub.term, sup });
        return;
      case 'or':
        return sub.members.forEach((member) => this.#below(member, sup));
      case 'and': {
        const classes = [...new Set(sub.members.map((member) => this.#subclassName(member)))];
        this.axioms.push(
          classes.length > 1 ? { kind: 'conjunction', classes, sup } : { kind: 'subclass', sub: classes[0], sup },
        );
        return;
      }
      case 'some':
      case 'someLiteral': {
        const { role } = sub;
        if (sub.kind === 'someLiteral' && (sub.datatype ?? sub.bounds)) {
          this.axioms.push({ kind: 'typedDomain', property: role.property, ...rangeOf(sub), sup });
          return;
        }
        const filler = sub.kind === 'some' ? this.#subclassName(sub.filler) : THING;
        this.axioms.push(filler === THING ? { kind: 'domain', role, sup } : { kind: 'qualified', role, filler, sup });
        return;
      }
      case 'value':
        // Editors write "3"^^xsd:int or "1.0"^^xsd:double, which no column spells so.
        for (const value of new Set([sub.value, canonical(sub.value)])) {
          this.axioms.push({ kind: 'ifValue', role: sub.role, value, sup });
        }
        return;
      case 'temporal': {
        const operands = sub.operands.map((operand) => this.#subclassName(operand));
        this.axioms.push({ ...sub, operands, sup: nameOf(sub) });
        return this.#below(named(nameOf(sub)), sup);
      }
      case 'oneOf':
        for (const subject of sub.individuals) this.facts.push({ subject, predicate: RDF_TYPE, object: sup });
        return;
      default:
        unreachable(sub);
    }
  }

  #above(sub: Term, sup: Superclass): void {
    switch (sup.kind) {
      case 'class':
        if (sup.term !== NOTHING) this.#below(named(sub), sup.term);
        else this.constraints.push({ kind: 'disjointClasses', classes: [sub, THING] });
        return;
      case 'and':
        return sup.members.forEach((member) => this.#above(sub, member));
      case 'some':
      case 'someLiteral': {
        const filler = sup.kind === 'some' ? this.#superclassName(sup.filler) : 'literal';
        const range = sup.kind === 'someLiteral' ? rangeOf(sup) : {};
        this.axioms.push({ kind: 'existential', sub, role: sup.role, filler, ...range });
        return;
      }
      case 'value':
        this.axioms.push({ kind: 'thenValue', sub, role: sup.role, value: sup.value });
        return;
      case 'not': {
        const other = this.#subclassName(sup.operand);
        this.constraints.push({ kind: 'disjointClasses', classes: [sub, other === sub ? THING : other] });
        return;
      }
      case 'atMostOne':
        this.constraints.push({ kind: 'functional', role: sup.role, of: sub });
        return;
      default:
        unreachable(sup);
    }
  }
}
