// Makes each static fact hold under each name of its subject and object, by joining its rule with a table of names.

import type { Equality } from '../ontology/equality.js';
import { SAME_AS } from '../ontology/equality.js';
import { isHelper } from '../ontology/helper-terms.js';
import type { Hierarchy } from '../ontology/hierarchy.js';
import { notNullColumns } from '../plan/analyses/not-null.js';
import { streamScans } from '../plan/analyses/streams.js';
import { join, scan } from '../plan/build.js';
import { OTHER_NAMES } from '../plan/catalog.js';
import type { Expr } from '../plan/expr.js';
import { and, call, column, exprKey, FALSE, member, termConstant } from '../plan/expr.js';
import type { Plan } from '../plan/plan.js';
import { isOneOf } from '../plan/same-term.js';
import { simplifyCondition } from '../plan/simplify.js';
import type { Batch } from '../values/batch.js';
import { batchOf } from '../values/batch.js';
import { OntideError, type Location } from '../values/errors.js';
import { spellTerm } from '../values/spell.js';
import type { Term } from '../values/term.js';
import { RDF_TYPE } from '../values/term.js';
import type { Rule } from './rule.js';

/** An individual with n names has n² facts for each one about itself. */
const MOST_NAMES = 1000;

/** The rows of OTHER_NAMES. `placeOf` tells where some names are said to be the same. */
export function otherNames({ classes }: Equality, placeOf: (names: readonly Term[]) => Location | undefined): Batch {
  const crowd = classes.find(({ length }) => length > MOST_NAMES);
  if (crowd) {
    const message = `owl:sameAs gives ${spellTerm(crowd[0], {})} ${crowd.length} names, and the limit is ${MOST_NAMES}`;
    const hint = 'Look for a placeholder, such as an empty id, that many individuals are said to be the same as.';
    throw new OntideError('limit', message, placeOf(crowd), hint);
  }
  const rows = classes.flatMap((names) => names.flatMap((a) => names.filter((b) => a !== b).map((b) => [a, b])));
  return batchOf(rows, OTHER_NAMES.columns.length);
}

/** The rules to add to these. */
export function rulesUnderOtherNames(rules: readonly Rule[], { names }: Equality, hierarchy: Hierarchy): Rule[] {
  const bodies = new Map<Plan, Map<string, Plan>>();
  const named = new Map<string, boolean>();
  const mayBeNamed = (term: Expr): boolean => {
    const key = exprKey(term);
    if (!named.has(key)) named.set(key, isOneOf(term, names) !== FALSE);
    return named.get(key) as boolean;
  };

  const renamed = (rule: Rule, place: 'subject' | 'object', except: Iterable<Term>): Rule[] => {
    if (!mayBeNamed(rule[place])) return [];
    const table = scan(OTHER_NAMES, `_${place}`);
    const [name, other] = table.columns.map(column);
    const tests = [call('!', member(call('term', rule.predicate), except)), call('sameTerm', rule[place], name)];
    const condition = simplifyCondition(and(tests), notNullColumns(join([rule.body, table])));
    if (condition === FALSE) return [];
    // Rules that shared a body still do.
    const joins = bodies.get(rule.body) ?? new Map<string, Plan>();
    const body = joins.get(exprKey(condition)) ?? join([rule.body, table], condition);
    bodies.set(rule.body, joins.set(exprKey(condition), body));
    return [{ ...rule, body, [place]: other }];
  };

  const typing = hierarchy.belowProperty(RDF_TYPE).forward;
  const stated = rules.filter(({ body }) => streamScans(body).length === 0);
  const copies = stated.flatMap((rule) => {
    const bySubject = renamed(rule, 'subject', [SAME_AS]);
    return [...bySubject, ...[rule, ...bySubject].flatMap((each) => renamed(each, 'object', [SAME_AS, ...typing]))];
  });
  const body = scan(OTHER_NAMES, 'same');
  const [subject, object] = body.columns.map(column);
  // What links a thing to itself links each of its names to the others.
  const reflexive = [...hierarchy.reflexive].filter((property) => !isHelper(property)).map(termConstant);
  const links = [termConstant(SAME_AS), ...reflexive].map((predicate) => ({ body, subject, predicate, object }));
  // In a named graph, it does so of the things that the graph has.
  const inGraphs = (reflexive.length > 0 ? stated : [])
    .filter(({ graph }) => graph !== undefined)
    .flatMap((rule) => [
      ...renamed(rule, 'subject', []).map((copy) => ({ copy, other: copy.subject })),
      ...renamed(rule, 'object', typing).map((copy) => ({ copy, other: copy.object })),
    ])
    .flatMap(({ copy, other }) => {
      const complete = [copy.subject, copy.predicate, copy.object].map((term) => call('bound', term));
      const pairs = join([copy.body, body], and([call('sameTerm', other, subject), ...complete]));
      return reflexive.flatMap((predicate) => [
        { body: pairs, subject, predicate, object, graph: copy.graph },
        { body: pairs, subject: object, predicate, object: subject, graph: copy.graph },
      ]);
    });
  return [...copies, ...links, ...inGraphs];
}
