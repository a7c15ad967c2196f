// Whole statements: for a plan, and for the rows of one table.

import { residentScans } from '../../plan/analyses/resident.js';
import type { Residence, Statement } from '../../plan/database.js';
import type { Plan, Scan } from '../../plan/plan.js';
import type { Value } from '../../values/value.js';
import { among } from './comparisons.js';
import type { Sql } from './draft.js';
import { attempt, DIALECTS, Draft } from './draft.js';
import { indented, PlanWriter, textOf } from './plans.js';

/** Where its rows can be read. Undefined unless the plan's tables are all in one database, which does all of it as we would. */
export function writePlan(plan: Plan): Residence | undefined {
  const [first, ...others] = residentScans(plan).map(({ source }) => source.residence);
  if (!first || others.some((other) => other?.database !== first.database)) return undefined;
  const { database, dialect } = first;
  const draft = new Draft(DIALECTS[dialect]);
  return attempt(() => {
    const block = new PlanWriter(draft).write(plan);
    // A table that is only filtered keeps its own columns, and so their indexes.
    const isBare = block.isTable && !block.tail && !block.computes;
    const where = block.where.length > 0 ? ` WHERE ${block.where.join(' AND ')}` : '';
    const { text, parameters } = draft.statement(isBare ? `SELECT * FROM ${block.from}${where}` : textOf(block), []);
    const columns = new Map(
      Array.from(block.columns, ([name, { text: sql, isOpaque, isPlain, bits, indexed }], i) => [
        name,
        { isOpaque, isPlain, bits, ...(isBare ? { sql, indexed } : { sql: `c${i}` }) },
      ]),
    );
    return { database, dialect, from: indented(text), parameters, columns };
  });
}

/** One of a scan's columns, with its value in each of some keys. A key with a null is that of no row. */
export interface KeyColumn {
  readonly name: string;
  readonly values: readonly Value[];
}

/** The columns of a resident scan, for all of its rows or at least for those with the keys. */
export function selectFrom(scan: Scan, keys: readonly KeyColumn[] = []): Statement {
  const draft = new Draft(DIALECTS[(scan.source.residence as Residence).dialect]);
  const block = new PlanWriter(draft).write(scan);
  const places = (keys[0]?.values ?? []).flatMap((_, at) =>
    keys.every(({ values }) => values[at] !== null) ? at : [],
  );
  const testOf = (parts: readonly KeyColumn[], rows: readonly (readonly Value[])[]): string[] => {
    const subjects = parts.map(({ name }) => block.columns.get(name) as Sql);
    const values = parts.map((_, i) => rows.map((row) => row[i]));
    return attempt(() => [among(subjects, values, draft).text]) ?? [];
  };
  const usable = keys.filter(({ name }) => !block.columns.get(name)?.isOpaque);
  // Each column by itself lets the database skip rows early. Only all together pick just the wanted ones.
  const single = usable.flatMap((part) =>
    testOf(
      [part],
      [...new Set(places.map((at) => part.values[at]))].map((value) => [value]),
    ),
  );
  const rows = places.map((at) => usable.map(({ values }) => values[at]));
  const whole = usable.length > 1 && rows.length > 1 ? testOf(usable, rows) : [];
  const isHopeless = keys.length > 0 && places.length === 0;
  const select = (where: readonly string[]): Statement => draft.statement(textOf({ ...block, where }), scan.columns);
  const choices = isHopeless ? [['FALSE']] : [[...single, ...whole], single, single.slice(0, 1)];
  return (
    choices.reduce<Statement | undefined>((made, where) => made ?? attempt(() => select(where)), undefined) ??
    select([])
  );
}
