// Lowers GeoSPARQL's functions, and checks the geometries and units that a query spells out.

import type * as Tree from 'sparqljs';
import type { Expr } from '../../../plan/expr.js';
import { call, constant, constantTerm } from '../../../plan/expr.js';
import { checked, checkReferences, folded } from '../../../plan/geometry.js';
import { locate, OntideError } from '../../../values/errors.js';
import { GEOSPARQL, GEOSPARQL_AGGREGATES } from '../../../values/functions/geosparql.js';
import { GEOJSON_HEAD, requireGeometry, WKT_HEAD } from '../../../values/geometry/cache.js';
import { TOPOLOGICAL_NAMES } from '../../../values/geometry/proximity.js';
import { sharedInSparql } from '../../../values/geometry/reference.js';
import { checkPattern } from '../../../values/geometry/relate.js';
import { unitOf } from '../../../values/geometry/units.js';
import { counted } from '../../../values/phrases.js';
import { spellTerm } from '../../../values/spell.js';
import { nearest } from '../../../values/suggest.js';
import type { Term } from '../../../values/term.js';
import { headOf, iri, literal, textOf } from '../../../values/term.js';
import { GEO, GEOF } from '../../../values/vocabulary.js';
import { stringOf } from '../syntax/names.js';
import type { Token } from '../syntax/scanner.js';
import { isIri } from '../syntax/scanner.js';
import type { Syntax } from '../syntax/syntax.js';
import type { Warnings } from '../../syntax/warnings.js';

const LACKING = new Set(['transform', 'concaveHull', 'aggConcaveHull', 'asGML', 'asKML', 'asDGGS']);
const WITH_UNITS = new Set(['distance', 'length', 'perimeter', 'area', 'buffer']);
const PARAMETERS: Readonly<Record<string, string>> = { geometry: 'a geometry', string: 'a pattern', term: 'a unit' };

function unknown(node: Tree.Expression, name: string, syntax: Syntax): OntideError {
  const spell = (value: string): string => spellTerm(iri(value), syntax.names.prefixes);
  const local = name.slice(GEOF.length);
  if (LACKING.has(local))
    return syntax.fault(node, 'unsupported', `GeoSPARQL's function ${spell(name)} is not supported`);
  const names = Object.keys({ ...GEOSPARQL, ...GEOSPARQL_AGGREGATES }).map((each) => each.slice(GEOF.length));
  const near = nearest(local, names);
  return syntax.fault(
    node,
    'unknown',
    `unknown function ${spell(name)}`,
    near && `Did you mean ${spell(GEOF + near)}?`,
  );
}

function termIn(expr: Expr): Term | undefined {
  return expr.type === 'term' ? (constantTerm(expr) ?? undefined) : undefined;
}

/** `name` is in GeoSPARQL's namespace. */
export function lowerGeosparqlCall(
  node: Tree.FunctionCallExpression,
  name: string,
  args: readonly Expr[],
  syntax: Syntax,
): Expr {
  if (!Object.hasOwn(GEOSPARQL, name)) throw unknown(node, name, syntax);
  const [{ params }] = GEOSPARQL[name];
  const local = name.slice(GEOF.length);
  const spelt = syntax.tokenOf(node).text;
  if (args.length !== params.length) {
    const wanted = params.map((param) => PARAMETERS[param] ?? 'a number').join(', ');
    const metric = `${spelt.replace(/\b\w(?=\w*>?$)/, (first) => `metric${first.toUpperCase()}`)} takes no unit.`;
    const message = `${spelt} takes ${counted(params.length, 'argument')}: ${wanted}`;
    throw syntax.fault(node, 'invalid', message, WITH_UNITS.has(local) ? metric : undefined);
  }
  const at = <Result>(place: Tree.Expression, work: () => Result): Result =>
    checked((message, hint) => syntax.fault(place, 'invalid', message, hint), work);

  const [unit] = args.flatMap((arg, i) => {
    const term = termIn(arg);
    if (term === undefined) return [];
    if (params[i] === 'geometry') at(node.args[i], () => requireGeometry('term', term));
    if (params[i] === 'string') at(node.args[i], () => checkPattern(textOf(term)));
    return params[i] === 'term' ? at(node.args[i], () => unitOf(term, local === 'area' ? 'area' : 'length')) : [];
  });
  const geometries = args.filter((_, i) => params[i] === 'geometry');
  return at(node, () => {
    checkReferences(geometries, sharedInSparql);
    const whole = folded(call(name, ...args));
    if (local !== 'distance' || unit?.kind !== 'length' || whole.kind === 'constant') return whole;
    // In this form, a join can look up what is near.
    const metres = call(`${GEOF}metricDistance`, ...geometries);
    return unit.size === 1 ? metres : call('/', metres, constant('double', unit.size));
  });
}

/** A geometry that cannot be read is an error. A topological property gets a warning. */
export function checkGeosparqlTokens(tokens: readonly Token[], { source, names }: Syntax, warnings: Warnings): void {
  tokens.forEach((token, index) => {
    if (!isIri(token)) return;
    const name = names.iri(token);
    if (!name.startsWith(GEO)) return;
    const local = name.slice(GEO.length);
    // A query that calls the function too knows the difference, as when it constructs the property.
    if (
      TOPOLOGICAL_NAMES.includes(local) &&
      !tokens.some((other) => isIri(other) && names.iri(other) === GEOF + local)
    ) {
      const message = `${token.text} matches only the triples that state it, and is not worked out from geometries`;
      const test = `FILTER (${spellTerm(iri(GEOF + local), names.prefixes)}(?a, ?b))`;
      warnings.add(token, message, `To compare two geometries' literals, write ${test}.`);
    }
    const text = tokens[index - 1]?.text === '^^' ? tokens[index - 2] : undefined;
    const term = text && literal(stringOf(source, text), name);
    if (!text || !term || (headOf(term) !== WKT_HEAD && headOf(term) !== GEOJSON_HEAD)) return;
    const fault = (message: string): OntideError => new OntideError('invalid', message, locate(source, text.offset));
    checked(fault, () => requireGeometry('term', term));
  });
}
