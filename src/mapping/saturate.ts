// Compiles the ontology into the mappings (Ontop's T-mappings): for a class or a property, the rules that give it
// directly or by entailment. A hierarchy over a column becomes one set test, not a rule for each subclass.

import { Equality } from '../ontology/equality.js';
import { THING } from '../ontology/axiom.js';
import { isHelper } from '../ontology/helper-terms.js';
import type { Hierarchy } from '../ontology/hierarchy.js';
import type { ValueRange } from '../ontology/thresholds.js';
import { notNullColumns } from '../plan/analyses/not-null.js';
import { streamScans } from '../plan/analyses/streams.js';
import { join } from '../plan/build.js';
import type { Expr } from '../plan/expr.js';
import {
  and,
  call,
  column,
  conjuncts,
  constant,
  exprKey,
  FALSE,
  member,
  or,
  termConstant,
  TRUE,
  UNBOUND,
} from '../plan/expr.js';
import { TYPE_SLOT } from '../plan/patterns.js';
import type { Plan, Values } from '../plan/plan.js';
import { narrowed, sameTerm } from '../plan/same-term.js';
import { simplifyCondition } from '../plan/simplify.js';
import { IS_VALUE_OF } from '../values/functions/reporting.js';
import type { Term } from '../values/term.js';
import { RDF_TYPE } from '../values/term.js';
import type { PeeledRule } from './peel.js';
import { peelAll } from './peel.js';
import type { Rule } from './rule.js';

/** A rule that holds for the rows that meet its conditions, under which none of its terms is null. */
export interface Derivation extends Omit<Rule, 'location' | 'vocabulary'> {
  readonly conditions: readonly Expr[];
}

type Triple = readonly [Expr, Expr, Expr];

function mayUse({ vocabulary }: PeeledRule, term: Term): boolean {
  return vocabulary?.has(term) ?? !isHelper(term);
}

/** For the rule's predicate, or the class that it states. */
function isAmong(rule: PeeledRule, term: Expr, terms: ReadonlySet<Term>): Expr {
  // Most rules name their class or property, and a large project has thousands of them.
  if (term.kind === 'constant' && term.type === 'term') return terms.has(term.value as Term) ? TRUE : FALSE;
  const possible = [...terms].filter((candidate) => mayUse(rule, candidate));
  return possible.length === 0 ? FALSE : member(call('term', term), possible);
}

/** Whether a variable class or property takes this value when it is entailed. */
function isListed(term: Term): boolean {
  return term !== THING && !isHelper(term);
}

/** An ontology can put an individual in a class expression, which is then a helper class in the static data. */
function showsNoHelper({ object, vocabulary = new Set() }: PeeledRule): Expr[] {
  const helpers = [...vocabulary].filter(isHelper);
  return helpers.length === 0 ? [] : [call('!', member(object, helpers))];
}

function canBeSubject(term: Expr): Expr {
  return call('!', call('isliteral', term));
}

function inRange(term: Expr, { datatype, bounds = [] }: ValueRange): Expr[] {
  const tests = bounds.map(({ operator, value }) => call(operator, term, narrowed(termConstant(value))));
  return datatype === undefined ? tests : [call(IS_VALUE_OF, term, constant('string', datatype)), ...tests];
}

/** The rule's rows give `triple` where they give the rule's own, and the conditions hold. */
function derive(rule: PeeledRule, triple: Triple, conditions: readonly Expr[], body = rule.body): Derivation[] {
  if (conditions.includes(FALSE)) return [];
  const graph = streamScans(body).length === 0 ? rule.graph : undefined;
  const own = [rule.subject, rule.predicate, rule.object, ...(graph ? [graph] : [])].map((term) => call('bound', term));
  const condition = simplifyCondition(and([...rule.conditions, ...conditions, ...own]), notNullColumns(body));
  const [subject, predicate, object] = triple;
  return condition === FALSE ? [] : [{ body, subject, predicate, object, graph, conditions: conjuncts(condition) }];
}

/** (a ∧ b) ∨ (a ∧ c) = a ∧ (b ∨ c), and a ∨ (a ∧ b) = a. */
function either(alternatives: readonly (readonly Expr[])[]): Expr[] {
  const keyed = alternatives.map((conditions) => new Map(conditions.map((test) => [exprKey(test), test])));
  const shared = [...keyed[0]].filter(([key]) => keyed.every((conditions) => conditions.has(key)));
  for (const conditions of keyed) for (const [key] of shared) conditions.delete(key);
  const rests = keyed.map((conditions) => [...conditions.values()]);
  const rest = rests.some(({ length }) => length === 0) ? [] : [or(rests.map(and))];
  return [...shared.map(([, test]) => test), ...rest];
}

/** Derivations that make the same triple of the same row become one, so that the row is read once. */
function merged(derivations: readonly Derivation[]): Derivation[] {
  const bodies = new Map<Plan, number>();
  const groups = new Map<string, Derivation[]>();
  for (const derivation of derivations) {
    const { body, subject, predicate, object, graph = UNBOUND } = derivation;
    if (!bodies.has(body)) bodies.set(body, bodies.size);
    const key = [bodies.get(body), ...[subject, predicate, object, graph].map(exprKey)].join(' ');
    groups.set(key, [...(groups.get(key) ?? []), derivation]);
  }
  return Array.from(groups.values(), (group) => ({ ...group[0], conditions: either(group.map((d) => d.conditions)) }));
}

const ENTAILED = column({ name: 'ontology.entailed', type: 'term' });
const STATED = column({ name: 'ontology.stated', type: 'term' });

export class SaturatedMappings {
  readonly rules: readonly Rule[];
  readonly hierarchy: Hierarchy;
  /** The static rules hold under each of its names already. */
  readonly equality: Equality;
  readonly #peeled: readonly PeeledRule[];
  readonly #known = new Map<string, Derivation[]>();

  constructor(rules: readonly Rule[], hierarchy: Hierarchy, equality = new Equality()) {
    this.rules = rules;
    this.#peeled = peelAll(rules);
    this.equality = equality;
    this.hierarchy = hierarchy;
  }

  /** Every derivation that may give a triple with this predicate and object. Undefined stands for any. */
  matching(predicate: Term | undefined, object: Term | undefined): readonly Derivation[] {
    if (predicate === undefined) {
      const types = object === undefined ? this.#anyClass : (rule: PeeledRule) => this.#inClass(rule, object);
      return this.#saturate(`any ${object}`, (rule) => [...this.#anyProperty(rule), ...types(rule)]);
    }
    if (predicate !== RDF_TYPE) return this.#saturate(predicate, (rule) => this.#hasProperty(rule, predicate));
    if (object !== undefined) return this.#saturate(`a ${object}`, (rule) => this.#inClass(rule, object));
    return this.#saturate('a', (rule) => [
      ...this.#hasProperty(rule, RDF_TYPE, showsNoHelper(rule)),
      ...this.#anyClass(rule),
    ]);
  }

  #saturate(key: string, from: (rule: PeeledRule) => Derivation[]): Derivation[] {
    let derivations = this.#known.get(key);
    if (!derivations) this.#known.set(key, (derivations = merged(this.#peeled.flatMap(from))));
    return derivations;
  }

  #hasProperty(rule: PeeledRule, property: Term, conditions: readonly Expr[] = []): Derivation[] {
    const { subject, predicate, object } = rule;
    const { forward, backward } = this.hierarchy.belowProperty(property);
    return [
      ...derive(rule, [subject, termConstant(property), object], [isAmong(rule, predicate, forward), ...conditions]),
      ...derive(
        rule,
        [object, termConstant(property), subject],
        [isAmong(rule, predicate, backward), canBeSubject(object)],
      ),
      ...(this.hierarchy.reflexive.has(property)
        ? this.#ofIndividuals(rule, (each) => [each, termConstant(property), each])
        : []),
    ];
  }

  /** A triple for each individual in the rule's own. A class is none. */
  #ofIndividuals(rule: PeeledRule, about: (individual: Expr) => Triple): Derivation[] {
    const isValue = [call('!', this.#statesType(rule)), canBeSubject(rule.object)];
    return [...derive(rule, about(rule.subject), []), ...derive(rule, about(rule.object), isValue)];
  }

  #statesType(rule: PeeledRule): Expr {
    return isAmong(rule, rule.predicate, this.hierarchy.belowProperty(RDF_TYPE).forward);
  }

  #inClass(rule: PeeledRule, iri: Term): Derivation[] {
    const { subject, predicate, object } = rule;
    const { classes, forward, backward } = this.hierarchy.belowClass(iri);
    const typed = (term: Expr): Triple => [term, TYPE_SLOT, termConstant(iri)];
    if (classes.has(THING)) return this.#ofIndividuals(rule, typed);
    const statesType = this.#statesType(rule);
    return [
      ...(statesType === FALSE ? [] : derive(rule, typed(subject), [statesType, isAmong(rule, object, classes)])),
      ...derive(rule, typed(subject), [isAmong(rule, predicate, forward)]),
      ...this.#byDatatype(rule, (sup) => (classes.has(sup) ? [iri] : [])),
      ...derive(rule, typed(object), [isAmong(rule, predicate, backward), canBeSubject(object)]),
    ];
  }

  /** The subject's classes by the datatype or the size of its value. `wanted` picks them, given the one that an axiom names. */
  #byDatatype(rule: PeeledRule, wanted: (sup: Term) => Term[]): Derivation[] {
    return this.hierarchy.typedDomains.flatMap((test) =>
      wanted(test.sup).flatMap((iri) =>
        derive(
          rule,
          [rule.subject, TYPE_SLOT, termConstant(iri)],
          [
            isAmong(rule, rule.predicate, this.hierarchy.belowProperty(test.property).forward),
            ...inRange(rule.object, test),
          ],
        ),
      ),
    );
  }

  #anyProperty(rule: PeeledRule): Derivation[] {
    const { subject, predicate, object } = rule;
    const above = (property: Term, inverse: boolean): Term[] =>
      [...this.hierarchy.aboveRole({ property, inverse }).forward].filter(
        (entailed) => inverse || entailed !== property,
      );
    const { subproperties } = this.hierarchy;
    const reflexive = [...this.hierarchy.reflexive].filter(isListed);
    return [
      ...derive(rule, [subject, predicate, object], showsNoHelper(rule)),
      ...reflexive.flatMap((property) => this.#ofIndividuals(rule, (each) => [each, termConstant(property), each])),
      ...entailing(rule, predicate, subproperties, (p) => above(p, false), [subject, ENTAILED, object]),
      ...entailing(
        rule,
        predicate,
        subproperties,
        (p) => above(p, true),
        [object, ENTAILED, subject],
        canBeSubject(object),
      ),
    ];
  }

  /** The entailed types, without those that the rule states itself. */
  readonly #anyClass = (rule: PeeledRule): Derivation[] => {
    const { subject, predicate, object } = rule;
    const hierarchy = this.hierarchy;
    const { subclasses, subproperties } = hierarchy;
    const superclasses = (iri: Term): Term[] => [...hierarchy.aboveClass(iri).classes];
    const ends = (inverse: boolean) => (property: Term) => [...hierarchy.aboveHolder({ property, inverse }).classes];
    const universal = superclasses(THING).filter(isListed);
    return [
      ...universal.flatMap((iri) => this.#ofIndividuals(rule, (each) => [each, TYPE_SLOT, termConstant(iri)])),
      ...this.#byDatatype(rule, (sup) => superclasses(sup).filter(isListed)),
      ...entailing(rule, object, subclasses, superclasses, [subject, TYPE_SLOT, ENTAILED], this.#statesType(rule)),
      ...entailing(rule, predicate, subproperties, ends(false), [subject, TYPE_SLOT, ENTAILED]),
      ...entailing(rule, predicate, subproperties, ends(true), [object, TYPE_SLOT, ENTAILED], canBeSubject(object)),
    ];
  };
}

/** Joins a rule with a table of what each value of its `stated` term entails, which `triple` reads as ENTAILED. */
function entailing(
  rule: PeeledRule,
  stated: Expr,
  candidates: readonly Term[],
  entailedBy: (term: Term) => Term[],
  triple: Triple,
  ...conditions: Expr[]
): Derivation[] {
  if (derive(rule, triple, conditions).length === 0) return [];
  const possible = candidates.filter((term) => mayUse(rule, term) && sameTerm(stated, termConstant(term)) !== FALSE);
  const rows = possible.flatMap((term) =>
    entailedBy(term)
      .filter(isListed)
      .map((entailed) => [term, entailed]),
  );
  if (rows.length === 0) return [];
  const table: Values = { kind: 'values', columns: [STATED, ENTAILED], rows };
  return derive(rule, triple, [...conditions, call('sameTerm', stated, STATED)], join([rule.body, table]));
}
