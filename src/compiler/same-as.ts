// Reads owl:sameAs from the static data, before any query is compiled.

import { evaluate } from '../engine/dataflow.js';
import type { Tables } from '../engine/program.js';
import type { RdfDocument } from '../languages/rdf/document.js';
import type { Rule } from '../mapping/rule.js';
import { otherNames, rulesUnderOtherNames } from '../mapping/same-as.js';
import { SaturatedMappings } from '../mapping/saturate.js';
import { unfold } from '../mapping/unfold/unfold.js';
import { Equality, SAME_AS } from '../ontology/equality.js';
import type { Hierarchy } from '../ontology/hierarchy.js';
import { readsResident, residentScans } from '../plan/analyses/resident.js';
import { streamScans } from '../plan/analyses/streams.js';
import { project, union } from '../plan/build.js';
import { OTHER_NAMES } from '../plan/catalog.js';
import { call, constantTerm, FALSE, termConstant, variable } from '../plan/expr.js';
import { optimise } from '../plan/optimise.js';
import type { Plan } from '../plan/plan.js';
import { isOneOf } from '../plan/same-term.js';
import { rowsOf } from '../values/batch.js';
import type { Diagnostic, Location } from '../values/errors.js';
import type { Term } from '../values/term.js';
import type { Tick } from '../values/time.js';

/** From the default graph and the named ones alike. */
function statedEquality(mappings: SaturatedMappings, tables: Tables, tick: Tick): Equality {
  if (mappings.matching(SAME_AS, undefined).every(({ body }) => streamScans(body).length > 0)) return new Equality();
  const triples = [{ subject: variable('?a'), predicate: termConstant(SAME_AS), object: variable('?b') }];
  const inGraphs = [undefined, variable('?g')].map((graph): Plan => ({
    kind: 'pattern',
    triples,
    scope: { windows: [], data: true, graph },
  }));
  const { plan, outputs } = unfold(union(inGraphs), ['?a', '?b'], { mappings, graphs: [] });
  const terms = outputs.map(({ name, expr }) => ({ name, expr: call('term', expr) }));
  return new Equality(rowsOf(evaluate(optimise(project(plan, terms)), tables, tick)) as [Term, Term][]);
}

/** A triple that links one of these names, or else a mapping that may. */
function placeOfLink(
  names: ReadonlySet<Term>,
  documents: readonly RdfDocument[],
  mappings: SaturatedMappings,
): Location | undefined {
  const { forward, backward } = mappings.hierarchy.belowProperty(SAME_AS);
  for (const { triples, locate } of documents) {
    const link = triples.find(
      ({ subject, predicate }) => (forward.has(predicate) || backward.has(predicate)) && names.has(subject),
    );
    if (link) return locate(link, 'predicate');
  }
  const mayLink = ({ body, subject, predicate, location }: Rule): boolean =>
    location !== undefined &&
    streamScans(body).length === 0 &&
    isOneOf(predicate, new Set([...forward, ...backward])) !== FALSE &&
    isOneOf(subject, names) !== FALSE;
  return mappings.rules.find(mayLink)?.location;
}

export interface Equated {
  readonly equality: Equality;
  /** Those given, and more that make each static fact hold under each name. */
  readonly rules: readonly Rule[];
  /** Those given, and the one that the new rules read. */
  readonly tables: Tables;
}

export function equated(
  rules: readonly Rule[],
  hierarchy: Hierarchy,
  tables: Tables,
  tick: Tick,
  documents: readonly RdfDocument[],
): Equated {
  const atHand = rules.filter(({ body }) => !readsResident(body));
  const mappings = new SaturatedMappings(atHand, hierarchy);
  const equality = statedEquality(mappings, tables, tick);
  if (equality.names.size === 0) return { equality, rules, tables };
  const rows = otherNames(equality, (names) => placeOfLink(new Set(names), documents, mappings));
  return {
    equality,
    rules: [...rules, ...rulesUnderOtherNames(rules, equality, hierarchy)],
    tables: new Map(tables).set(OTHER_NAMES.name, rows),
  };
}

export function unappliedSameAs({ rules, hierarchy }: SaturatedMappings): Diagnostic[] {
  const { forward, backward } = hierarchy.belowProperty(SAME_AS);
  return rules.flatMap(({ body, predicate, location }) => {
    const [stream, property] = [streamScans(body).at(0), constantTerm(predicate)];
    if (property === undefined || !(forward.has(property) || backward.has(property))) return [];
    if (!stream) {
      return residentScans(body)
        .slice(0, 1)
        .map(({ source }) => ({
          message: `owl:sameAs from table ${source.name} is not applied, since the table stays in its database`,
          location,
          hint: 'Set "load: always" on it, or map the equal names from a view that has only those.',
        }));
    }
    const message = `owl:sameAs from stream ${stream.source.name} is not applied: it is a triple like any other`;
    return [{ message, location, hint: 'State equal names in static data: an RDF file, or a mapping of a table.' }];
  });
}
