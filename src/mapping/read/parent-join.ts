// The rows in which a triples map's subject meets the subject of its parent map.

import { identifies } from '../../plan/analyses/keys.js';
import { streamScans } from '../../plan/analyses/streams.js';
import { filter, join } from '../../plan/build.js';
import { namesOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { and, call, exprKey, namesIn, readsOnly } from '../../plan/expr.js';
import type { Plan } from '../../plan/plan.js';
import { renameColumns, renameExpr } from '../../plan/rename.js';
import { nodesOf } from '../../plan/walk.js';
import type { Location } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { isNumeric } from '../../values/value.js';
import type { Bodies, Rows } from './rows.js';
import { RowReader } from './rows.js';
import { asText, termOf, valueOf } from './term-map.js';
import type { ParentMap } from './triples-map.js';

export interface Joined {
  readonly body: Plan;
  readonly object: Expr;
}

interface Equality {
  readonly child: Expr;
  readonly parent: Expr;
  readonly location: Location;
}

/** Whether every row that joins with a row gives the subject that the row itself would give. */
function isSameRow(plan: Plan, equalities: readonly Equality[], subject: Expr): boolean {
  if (equalities.some(({ child, parent }) => child.kind !== 'column' || exprKey(child) !== exprKey(parent))) {
    return false;
  }
  const joined = new Set(namesIn(...equalities.map(({ child }) => child)));
  return joined.size === 0 || identifies(joined, plan) || readsOnly(subject, joined);
}

function condition({ child, parent, location }: Equality): Expr {
  const types = [child.type, parent.type];
  if (child.type === parent.type || types.every(isNumeric)) return call('=', child, parent);
  if (types.includes('string')) return call('=', asText(child), asText(parent));
  if (types.includes('term')) return call('=', child, parent);
  const message = `the child's ${child.type} column can never equal the parent's ${parent.type} column`;
  throw new OntideError('invalid', message, location, 'Declare both with the same type under `columns`.');
}

function refuseStream(parent: Plan, location: Location): void {
  const stream = streamScans(parent).at(0);
  if (!stream) return;
  const hint =
    'A triple belongs to one event, and this one would depend on rows that come at other times. ' +
    "Build the object with a template over this map's own columns, or join in the query's windows.";
  const message = `a join to the stream ${stream.source.name} as parent is not supported`;
  throw new OntideError('unsupported', message, location, hint);
}

function innerNames(plan: Plan): Set<string> {
  return new Set(nodesOf(plan).flatMap((node) => [...namesOf(node)]));
}

function joinOne(child: Rows, parent: Rows, map: ParentMap, bodies: Bodies): Joined {
  const childRow = new RowReader(child, 'child');
  const parentRow = new RowReader(parent, 'parent');
  const object = termOf(map.subject, parentRow);
  const equalities = map.conditions.map((each): Equality => {
    return { child: valueOf(each.child, childRow), parent: valueOf(each.parent, parentRow), location: each.location };
  });
  const right = bodies.withLists(parent.plan, parentRow.lists);
  if (child.plan === parent.plan && isSameRow(child.plan, equalities, object)) {
    const present = equalities.map((equality) => call('bound', equality.child));
    return { body: bodies.shared(right, [], present, () => filter(right, ...present)), object };
  }
  refuseStream(right, map.location);

  const left = bodies.withLists(child.plan, childRow.lists);
  const taken = innerNames(left);
  const overlaps = [...innerNames(right)].some((name) => taken.has(name));
  const rename = (name: string): string => (overlaps ? `parent ${name}` : name);
  const conditions = equalities.map((each) => condition({ ...each, parent: renameExpr(each.parent, rename) }));
  const body = bodies.shared(left, [right], conditions, () =>
    join([left, renameColumns(right, rename)], and(conditions)),
  );
  return { body, object: renameExpr(object, rename) };
}

/** A member of an array goes with the row that holds it, whichever of the two is the parent. */
function joinOwner(child: Rows, parent: Rows, map: ParentMap, bodies: Bodies): Joined {
  const row = new RowReader(parent, 'parent');
  const object = termOf(map.subject, row);
  return { body: bodies.withLists(child.owners ? child.plan : parent.plan, row.lists), object };
}

/** One for each branch of the parent's table that a row of `child` can meet. */
export function joinParent(child: Rows, parents: readonly Rows[], map: ParentMap, bodies: Bodies): Joined[] {
  const [first] = parents;
  const isOwned = child.owners === first.plan || first.owners === child.plan;
  if (isOwned && map.conditions.length === 0) return [joinOwner(child, first, map, bodies)];
  const met = map.conditions.length > 0 ? parents : parents.filter(({ plan }) => plan === child.plan);
  if (met.length > 0) return met.map((parent) => joinOne(child, parent, map, bodies));
  const message = `the parent map reads ${first.name}, not this map's rows, so this needs an rr:joinCondition`;
  throw new OntideError('invalid', message, map.location);
}
