// The rows in which a triples map's subject meets the subject of its parent map.

import { filter, join, scan } from '../../plan/build.js';
import type { Expr } from '../../plan/expr.js';
import { and, call, column, columnsIn, substitute } from '../../plan/expr.js';
import type { Plan, Scan, ScanColumn } from '../../plan/plan.js';
import type { Location } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { isNumeric } from '../../values/value.js';

export interface JoinCondition {
  readonly child: ScanColumn;
  readonly parent: ScanColumn;
  readonly location: Location;
}

export interface ParentReference {
  readonly child: Scan;
  readonly parent: Scan;
  /** The parent map's subject, over the columns of `parent`. */
  readonly subject: Expr;
  readonly conditions: readonly JoinCondition[];
  readonly location: Location;
}

/** Whether every row that joins with a row gives the subject that the row itself would give. */
function isSameRow({ child, parent, subject, conditions }: ParentReference): boolean {
  if (child !== parent || conditions.some((condition) => condition.child !== condition.parent)) return false;
  const joined = conditions.map((condition) => condition.child);
  const coversKey = child.source.key?.every((name) => joined.some(({ from }) => from === name)) ?? false;
  return (
    joined.length === 0 ||
    coversKey ||
    columnsIn(subject).every((used) => joined.some(({ name }) => name === used.name))
  );
}

function equality({ child, parent, location }: JoinCondition, parentColumn: Expr): Expr {
  const types = [child.type, parent.type];
  if (child.type === parent.type || types.every(isNumeric)) return call('=', column(child), parentColumn);
  if (types.includes('string')) return call('=', call('str', column(child)), call('str', parentColumn));
  if (types.includes('term')) return call('=', column(child), parentColumn);
  const message = `the ${child.type} column "${child.from}" can never equal the ${parent.type} column "${parent.from}"`;
  throw new OntideError('invalid', message, location, 'Declare both with the same type under `columns`.');
}

export class ParentJoins {
  readonly #bodies = new Map<string, Plan>();

  /** References that join the same rows get the same body. */
  resolve(reference: ParentReference): { readonly body: Plan; readonly object: Expr } {
    const { child, parent, subject, conditions, location } = reference;
    if (isSameRow(reference)) {
      const present = conditions.map((condition) => call('bound', column(condition.child)));
      return { body: this.#shared(reference, 'same row', filter(child, ...present)), object: subject };
    }
    if (conditions.length === 0) {
      const message = `the parent map reads ${parent.source.name}, not ${child.source.name}, so this needs an rr:joinCondition`;
      throw new OntideError('invalid', message, location);
    }
    if (parent.source.kind === 'stream') {
      const hint =
        'A triple belongs to one event, and this one would depend on rows that come at other times. ' +
        "Build the object with an rr:template over this map's own columns, or join in the query's windows.";
      const message = `a join to the stream ${parent.source.name} as parent is not supported`;
      throw new OntideError('unsupported', message, location, hint);
    }

    const other = child === parent ? scan(parent.source, `${parent.source.name}'`) : parent;
    const renamed = new Map(parent.columns.map(({ name }, i) => [name, column(other.columns[i])]));
    const overOther = (expr: Expr): Expr => substitute(expr, (used) => renamed.get(used.name) ?? used);
    const equalities = conditions.map((condition) => equality(condition, overOther(column(condition.parent))));
    return { body: this.#shared(reference, 'join', join([child, other], and(equalities))), object: overOther(subject) };
  }

  #shared({ conditions }: ParentReference, how: string, body: Plan): Plan {
    if (conditions.length === 0) return body;
    const key = JSON.stringify([how, conditions.map(({ child, parent }) => [child.name, parent.name]).sort()]);
    const known = this.#bodies.get(key) ?? body;
    this.#bodies.set(key, known);
    return known;
  }
}
