// R2RML's data errors: rows that have all the values for a term, which still make no valid one. An IRI with a
// space is left out. A literal whose text does not fit its datatype stays, but equals no value.

import { Code } from '../values/code.js';
import { ExpressionWriter } from '../engine/codegen/expression.js';
import type { Rule } from '../mapping/rule.js';
import type { Source } from '../plan/catalog.js';
import { namesOf } from '../plan/columns.js';
import type { Expr, Fill } from '../plan/expr.js';
import { and, call, columnsIn, eachOnce, exprKey, isMissing, namesIn, readsOnly, substitute } from '../plan/expr.js';
import type { Plan, Scan } from '../plan/plan.js';
import type { Batch, Vector } from '../values/batch.js';
import type { Diagnostic, Location } from '../values/errors.js';
import { OntideError } from '../values/errors.js';
import { FUNCTION_NAMES } from '../values/functions/registry.js';
import { GEOJSON_HEAD, geometryOf, WKT_HEAD } from '../values/geometry/cache.js';
import { MixedReferences } from '../values/geometry/reference.js';
import { lexical } from '../values/lexical.js';
import { INTEGER_RANGES } from '../values/numeric.js';
import { datatypeOf, STRING_HEAD, withHead } from '../values/term.js';
import { hearingFaults } from '../values/value-faults.js';
import { isNumeric } from '../values/value.js';
import { GEOF, XSD } from '../values/vocabulary.js';

export interface InvalidTerm {
  /** Its place in the batch. */
  readonly row: number;
  /** Names the values at fault. */
  readonly message: string;
  /** That of the mapping. */
  readonly location?: Location;
}

/** A term and the conditions on its rows, all over the columns of one scan. */
interface Traced {
  readonly scan: Scan;
  readonly term: Expr;
  readonly conditions: readonly Expr[];
}

/** A join is taken to keep every row. A term that no single row decides is not traced. */
function trace(plan: Plan, term: Expr, conditions: readonly Expr[]): Traced[] {
  const names = namesOf(plan);
  if (!readsOnly(term, names)) return [];
  const own = conditions.filter((condition) => readsOnly(condition, names));
  if (plan.kind === 'scan') return [{ scan: plan, term, conditions: own }];
  if (plan.kind === 'filter') return trace(plan.input, term, [...own, plan.condition]);
  if (plan.kind === 'distinct' || plan.kind === 'unnest') return trace(plan.input, term, own);
  if (plan.kind !== 'project') return 'inputs' in plan ? plan.inputs.flatMap((input) => trace(input, term, own)) : [];
  const outputs = new Map(plan.outputs.map(({ name, expr }) => [name, expr]));
  const inlined = (expr: Expr): Expr => substitute(expr, (used) => outputs.get(used.name) ?? used);
  return trace(plan.input, inlined(term), own.map(inlined));
}

function checkFor({ scan, term, conditions }: Traced, location?: Location): (rows: Batch) => InvalidTerm[] {
  const fails = and([...conditions, isMissing(term)]);
  const read = new Set(namesIn(fails));
  const placed = scan.columns
    .map((column) => ({ ...column, place: scan.source.columns.findIndex(({ name }) => name === column.from) }))
    .filter(({ name }) => read.has(name));
  // The event time has no vector of its own.
  if (placed.some(({ place }) => place < 0)) return () => [];

  const code = new Code();
  const slots = placed.map(({ name, place }) => {
    return [name, { name: code.define(`vectors[${place}][row]`), nullable: true }] as const;
  });
  code.line(`return ${new ExpressionWriter(code, new Map(slots)).write(fails).name} === true;`);
  const evaluate = code.compile<(vectors: readonly Vector[], row: number) => boolean>('vectors, row');
  const test: typeof evaluate = (vectors, row) => {
    try {
      return evaluate(vectors, row);
    } catch (error) {
      // That is a fault of each query that reads the row, and must not stop the stream.
      if (error instanceof MixedReferences || (error instanceof OntideError && error.code === 'limit')) return false;
      throw error;
    }
  };
  const shown = placed.filter(({ name }) => columnsIn(term).some((used) => used.name === name));
  return ({ size, vectors }) => {
    const found: InvalidTerm[] = [];
    for (let row = 0; row < size; row++) {
      if (!test(vectors, row)) continue;
      const values = shown.map(({ from, type, place }) => {
        const value = vectors[place][row];
        return `${from} = ${value === null ? 'null' : JSON.stringify(lexical(type, value))}`;
      });
      let why = '';
      hearingFaults(
        (reason) => (why = `: ${reason}`),
        () => test(vectors, row),
      );
      found.push({ row, location, message: `the mapping makes no valid term of ${values.join(', ')}${why}` });
    }
    return found;
  };
}

/** As `POINT({lon} {lat})` is over numbers. NaN is left for the function that meets it to report. */
function isSureGeometry({ template }: Fill): boolean {
  const sample = withHead(template.head, template.texts.join('-1.5'));
  const isPoint = hearingFaults(undefined, () => geometryOf('term', sample))?.isPoint() ?? false;
  return isPoint && template.types.every(isNumeric);
}

/** What is unbound just where the term is not valid. Undefined for a term that cannot fail. */
function validated(term: Expr): Expr | undefined {
  if (term.kind === 'call') return term;
  if (term.kind !== 'fill' || term.template.head === STRING_HEAD) return undefined;
  if (term.template.head === WKT_HEAD || term.template.head === GEOJSON_HEAD) {
    return isSureGeometry(term) ? undefined : call(`${GEOF}isEmpty`, term);
  }
  const datatype = datatypeOf(term.template.head) ?? '';
  const fits = ({ type }: Expr): boolean =>
    datatype === `${XSD}float` ? isNumeric(type) : type === 'integer' && INTEGER_RANGES.has(datatype.slice(XSD.length));
  if (!FUNCTION_NAMES.includes(datatype) || term.args.every(fits)) return undefined;
  return call(datatype, call('str', term));
}

function checksFor(source: string, rules: readonly Rule[]): ((rows: Batch) => InvalidTerm[])[] {
  const checks = new Map<string, (rows: Batch) => InvalidTerm[]>();
  for (const { body, subject, predicate, object, graph, location } of rules) {
    for (const term of eachOnce(
      [subject, predicate, object, ...(graph ? [graph] : [])].flatMap((each) => validated(each) ?? []),
    )) {
      const present = columnsIn(term).map((used) => call('bound', used));
      for (const traced of trace(body, term, present)) {
        const key = [traced.term, ...traced.conditions].map(exprKey).join();
        if (traced.scan.source.name === source && !checks.has(key)) checks.set(key, checkFor(traced, location));
      }
    }
  }
  return [...checks.values()];
}

/** It does no work for a mapping whose terms cannot fail, such as IRI templates and typed columns. */
export function invalidTermFinder(source: string, rules: readonly Rule[]): (rows: Batch) => InvalidTerm[] {
  const all = checksFor(source, rules);
  return (rows) => all.flatMap((check) => check(rows));
}

/** One for each table that stays in its database, and may have such rows. */
export function uncheckedTermWarnings(sources: readonly Source[], rules: readonly Rule[]): Diagnostic[] {
  return sources
    .filter(({ name, residence }) => residence && checksFor(name, rules).length > 0)
    .map(({ name }) => ({
      message: `table ${name} stays in its database, so it is not searched for rows that make no valid term`,
      hint: 'To search it, set "load: always".',
    }));
}

/** One for each table that has such rows. */
export function invalidTermWarnings(tables: ReadonlyMap<string, Batch>, rules: readonly Rule[]): Diagnostic[] {
  return [...tables].flatMap(([name, rows]) => {
    const found = invalidTermFinder(name, rules)(rows);
    if (found.length === 0) return [];
    const others = new Set(found.map(({ row }) => row)).size - 1;
    const more = others === 0 ? '' : `, nor of ${others} more ${others === 1 ? 'row' : 'rows'}`;
    const hint = "An IRI has no spaces, and needs a scheme or an @base. A literal's text must fit its datatype.";
    return [{ message: `in ${name}, ${found[0].message}${more}`, location: found[0].location, hint }];
  });
}
