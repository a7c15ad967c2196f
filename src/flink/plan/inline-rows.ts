// Static rows in a job's script. Each column is a constant array, which Flink builds once, and a key leads to a place in
// those. That needs no state and no shuffle.

import type { Sql } from '../../sql/write/draft.js';
import { constantOf, factsOf, sqlTypeOf } from '../../sql/write/flink/index.js';
import { bare } from '../../sql/write/flink/literals.js';
import type { Block } from '../../sql/write/plans.js';
import { CARRIED } from '../../sql/write/plans.js';
import type { Column, Value, ValueType } from '../../values/value.js';
import { plus } from './grid.js';
import type { Matches } from './joins.js';
import type { InlineLookup } from './lookups.js';
import type { Setting } from './stream-writer.js';
import { changed, own, textIn } from './views.js';

interface Lookup extends Omit<InlineLookup, 'key'> {
  readonly key?: Sql;
  readonly columns: readonly Column[];
}

/** Keys are searched one by one among this many. */
const LEAF = 32;
/** Integer keys are places themselves, if that leaves at most so many gaps for each. */
const SPARSEST = 4;
/** Up to this many matches, a row is copied by a union. */
const MOST_BRANCHES = 4;
/** Flink compares texts by UTF-8 or by UTF-16, as it happens to hold them. Against these, both agree with JavaScript. */
const SAFE_PIVOT = /^(?:-?\d+|'[\0-\uD7FF]*')$/;
const ITEMS_IN_LINE = 16;
const [PLACE, FIRST, LAST] = ['_place', '_first', '_last'].map((name) => CARRIED + name);
const ABOUT = { name: 'matched', comment: 'Each row looks up its static rows, whose columns are these arrays.' };

function literal(type: ValueType, value: Value): string {
  if (value === null) return 'NULL';
  const constant = constantOf(type, value);
  return sqlTypeOf(type) === 'STRING' || typeof value === 'number' ? bare(constant) : constant.text;
}

/** Its first item gives it its type. */
function arrayOf(sqlType: string, [first, ...others]: readonly string[]): string {
  const items = [`CAST(${first} AS ${sqlType})`, ...others];
  return `ARRAY[${items.map((item, i) => (i === 0 ? item : `${i % ITEMS_IN_LINE === 0 ? ',\n    ' : ', '}${item}`)).join('')}]`;
}

/** The item at a place, or null. Flink would give a made-up value in place of that, were there no NULL in the array. */
function itemOf(sqlType: string, items: readonly string[], place: string): string {
  return `${arrayOf(sqlType, items.includes('NULL') ? items : [...items, 'NULL'])}[${place}]`;
}

function numbers(values: readonly (number | undefined)[]): string[] {
  return values.map((value) => String(value ?? 'NULL'));
}

function densePlace(key: string, keys: readonly number[]): string {
  const [least, most] = [keys[0], keys[keys.length - 1]];
  const offset = `CASE WHEN ${key} BETWEEN ${least} AND ${most} THEN CAST(${plus(key, 1 - least)} AS INT) END`;
  if (most - least + 1 === keys.length) return `(${offset})`;
  const places = new Map(keys.map((each, i) => [each, i + 1]));
  return itemOf('INT', numbers(Array.from({ length: most - least + 1 }, (_, i) => places.get(least + i))), offset);
}

/** A search tree. It gives a leaf's number times `LEAF + 1`, plus the key's place in that leaf, or 0. */
function searched(key: Sql, leaves: readonly (readonly string[])[], first = 0): string {
  if (leaves.length === 1)
    return plus(`ARRAY_POSITION(${arrayOf(sqlTypeOf(key.type), leaves[0])}, ${key.text})`, first * (LEAF + 1));
  const half = leaves.length >> 1;
  const [low, high] = [searched(key, leaves.slice(0, half), first), searched(key, leaves.slice(half), first + half)];
  return `CASE WHEN ${key.text} < ${leaves[half][0]}\n  THEN ${low}\n  ELSE ${high} END`;
}

/** The place of a row's key among some that are in order, from 1. It is null if the key is not there. */
function placeAmong({ views }: Setting, left: Block, key: Sql, keys: readonly Value[]): { rows: Block; place: string } {
  const isWhole = sqlTypeOf(key.type) === 'BIGINT' && keys.every((each) => typeof each === 'number');
  if (isWhole && keys[keys.length - 1] - keys[0] < SPARSEST * keys.length) {
    return { rows: left, place: densePlace(key.text, keys) };
  }
  const texts = keys.map((each) => literal(key.type, each));
  const leaves = Array.from({ length: Math.ceil(keys.length / LEAF) }, (_, i) => texts.slice(i * LEAF, (i + 1) * LEAF));
  const isTree = leaves.length > 1 && texts.every((text, i) => (i % LEAF === 0 ? SAFE_PIVOT : /^[-\d'U]/).test(text));
  const keyed = isTree && !/^`[^`]*`$/.test(key.text) ? views.fenced(changed(left, { [PLACE]: key })) : undefined;
  const search = searched(keyed?.columns.get(PLACE) ?? key, isTree ? leaves : [texts]);
  const rows = views.fenced({ ...changed(keyed ?? left, { [PLACE]: own(search) }), about: { name: 'searched' } });
  const found = textIn(rows, PLACE);
  const place = isTree
    ? `(CASE WHEN MOD(${found}, ${LEAF + 1}) > 0 THEN ${found} - ${found} / ${LEAF + 1} END)`
    : `NULLIF(${found}, 0)`;
  return { rows: changed(rows, { [PLACE]: undefined }), place };
}

/** A row for each number from `FIRST` to `LAST`, which is its `PLACE`. */
function spread({ views }: Setting, ranges: Block, most: number, size: number, isOuter: boolean): Block {
  const view = views.fenced(ranges);
  const [first, last] = [textIn(view, FIRST), textIn(view, LAST)];
  const placed = (place: string): Block =>
    changed(view, { [FIRST]: undefined, [LAST]: undefined, [PLACE]: own(place) });
  if (most <= MOST_BRANCHES) {
    const parts = Array.from({ length: most }, (_, i) => ({
      ...placed(plus(first, i)),
      where: isOuter && i === 0 ? [] : [`${plus(first, i)} <= ${last}`],
    }));
    return views.fenced(views.add(parts, { name: 'spread' }));
  }
  const places = `UNNEST(ARRAY_SLICE(${arrayOf('INT', numbers(Array.from({ length: size }, (_, i) => i + 1)))}, a.${first}, a.${last})) AS m(_number)`;
  const from = `${view.from} AS a\n${isOuter ? `LEFT JOIN ${places} ON TRUE` : `CROSS JOIN ${places}`}`;
  return views.add([{ ...placed('_number'), from }], { name: 'spread' });
}

export function inlineMatches(
  setting: Setting,
  left: Block,
  { key, groups, most, columns }: Lookup,
  isOuter: boolean,
): Matches {
  const keys = [...groups.keys()].sort((a, b) => ((a as string) < (b as string) ? -1 : 1));
  const sorted = keys.map((each) => groups.get(each) ?? []);
  const all = sorted.flat();
  const withCells = (rows: Block, cell: (type: ValueType, values: readonly Value[]) => Sql): Block => {
    const cells = columns.map(({ name, type }, i): [string, Sql] => [
      name,
      cell(
        type,
        all.map((row) => row[i]),
      ),
    ]);
    return { ...changed(rows, { ...Object.fromEntries(cells), [PLACE]: undefined }), about: ABOUT };
  };
  if (most === 0) return { rows: withCells(left, (type) => constantOf(type, null)), found: 'FALSE' };
  if (most === 1 && !key) return { rows: withCells(left, (type, [value]) => constantOf(type, value)), found: 'TRUE' };

  let { rows, place } = key ? placeAmong(setting, left, key, keys) : { rows: left, place: '1' };
  if (most > 1) {
    let end = 0;
    const lasts = sorted.map(({ length }) => (end += length));
    const [firsts, ends] = [lasts.map((last, i) => last - sorted[i].length + 1), lasts].map((each) =>
      own(key ? itemOf('INT', numbers(each), place) : String(each[0])),
    );
    rows = spread(
      setting,
      { ...changed(rows, { [FIRST]: firsts, [LAST]: ends }), about: { name: 'ranges' } },
      most,
      all.length,
      isOuter,
    );
    place = textIn(rows, PLACE);
  }
  const cellAt = (type: ValueType, values: readonly Value[]): Sql => {
    const items = values.map((value) => literal(type, value));
    return { ...factsOf(type, values), type, text: itemOf(sqlTypeOf(type), items, place) };
  };
  return { rows: withCells(rows, cellAt), found: most > 1 ? 'TRUE' : `${place} IS NOT NULL` };
}
