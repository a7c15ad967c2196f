// A query's output as the events that other queries of the same job read.

import type { Program } from '../../engine/program.js';
import { identifies } from '../../plan/analyses/keys.js';
import { filter, project, union } from '../../plan/build.js';
import type { Source } from '../../plan/catalog.js';
import { TIME_COLUMN, TRIPLE_COLUMNS } from '../../plan/catalog.js';
import { columnsOf, namesOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { call, column, constant, constantTerm, isCall } from '../../plan/expr.js';
import type { Plan, TriplePattern, Use } from '../../plan/plan.js';
import { simplify } from '../../plan/simplify.js';
import type { Sql } from '../../sql/write/draft.js';
import { Draft } from '../../sql/write/draft.js';
import type { Held } from '../../sql/write/flink/held.js';
import { FLINK, keyOf } from '../../sql/write/flink/index.js';
import { quoted } from '../../sql/write/flink/literals.js';
import type { Block } from '../../sql/write/plans.js';
import { CARRIED, PlanWriter } from '../../sql/write/plans.js';
import { blank, headOf, kindOf, textOf } from '../../values/term.js';
import type { Column, ValueType } from '../../values/value.js';
import { XSD } from '../../values/vocabulary.js';
import { writeCell } from '../cells.js';
import type { Grid } from './grid.js';
import { asRefusal, Refusal } from './refusal.js';
import type { Setting } from './stream-writer.js';
import type { Views } from './views.js';
import { BY_WINDOW, changed, EVENT_TICKS, own, textIn, TIME } from './views.js';

type Scene = Pick<Setting, 'views' | 'grid'>;

const SURPLUS = `${CARRIED}_surplus`;
const COPY = `${CARRIED}_copy`;
/** A declared column reads these types' texts as the casts do. */
const WIDER: Partial<Record<ValueType, readonly ValueType[]>> = { integer: ['decimal', 'double'], decimal: ['double'] };

/** Writes filters, projections and unions over the rows of one view. */
class RowWriter extends PlanWriter {
  constructor(
    private readonly views: Views,
    private readonly rows: Block,
  ) {
    super(new Draft(FLINK));
  }

  override write(plan: Plan): Block {
    try {
      return plan.kind === 'use' ? this.rows : super.write(plan);
    } catch (error) {
      throw asRefusal(error, plan);
    }
  }

  protected override united(parts: readonly Block[]): Block {
    return this.views.add(parts);
  }
}

/** A number stays one until a reader needs it as a term. */
export function solutionsOf({ plan, outputs }: Program): Plan {
  const typed = outputs.map(({ name, expr }) => ({ name, expr: isCall(expr, 'term') ? expr.args[0] : expr }));
  return { kind: 'project', input: plan, outputs: typed };
}

/** What ISTREAM or DSTREAM lets out of rows that have the instant as their event time. */
export function difference(views: Views, grid: Grid, { operator }: Program, solutions: Plan, rows: Block): Block {
  const names = [...namesOf(solutions)];
  const hashed = names.map((name): [string, Sql] => [name, keyOf(rows.columns.get(name) as Sql)]);
  const view = views.of(changed(rows, Object.fromEntries(hashed)));
  const [now, before] = operator === 'istream' ? [1, -1] : [-1, 1];
  const sign = own(`CASE WHEN ${textIn(view, EVENT_TICKS)} = ${grid.instant} THEN ${now} ELSE ${before} END`);
  const both = views.of(
    changed(views.through(view, grid.hop(view.from, 2)), { [EVENT_TICKS]: undefined, [SURPLUS]: sign }),
  );
  const sums = changed(both, { [SURPLUS]: own(`SUM(${textIn(both, SURPLUS)})`), [TIME]: own('window_time') });
  const tail = `GROUP BY ${[...names.map((name) => textIn(both, name)), ...BY_WINDOW].join(', ')}`;
  const comment = `${operator.toUpperCase()}: each instant's rows against those of the one before.`;
  const counted = views.add([{ ...sums, from: grid.tumble(both.from), tail }], { name: 'compared', comment });
  const kept = { ...counted, where: [`${textIn(counted, SURPLUS)} > 0`] };
  return identifies(namesOf(solutions), solutions)
    ? changed(kept, { [SURPLUS]: undefined })
    : changed(copies(kept), { [COPY]: undefined });
}

/** Each row of a view as often as its `SURPLUS` says, with the number of the copy. */
function copies(counted: Block): Block {
  const items = `SPLIT(REPEAT('x', CAST(GREATEST(${textIn(counted, SURPLUS)}, 1) AS INT)), '')`;
  const from = `${counted.from}\nCROSS JOIN UNNEST(${items}) WITH ORDINALITY AS m(_item, _number)`;
  return { ...changed(counted, { [SURPLUS]: undefined, [COPY]: own('_number') }), from, isTable: false };
}

/** Equal rows of an instant get different numbers. */
function numbered(views: Views, grid: Grid, rows: Block): Block {
  const cells = [...rows.columns].filter(([name]) => name !== TIME);
  const view = views.of(changed(rows, Object.fromEntries(cells.map(([name, sql]) => [name, keyOf(sql)]))));
  const counts = changed(view, { [SURPLUS]: own('COUNT(*)'), [TIME]: own('window_time') });
  const tail = `GROUP BY ${[...cells.map(([name]) => textIn(view, name)), ...BY_WINDOW].join(', ')}`;
  return views.of(copies(views.add([{ ...counts, from: grid.tumble(view.from), tail }], { name: 'repeats' })));
}

function declared({ name: query }: Source, { name, type }: Column, cell: Expr): Expr {
  if (type === cell.type) return cell;
  if (type === 'term') return call('term', cell);
  if (WIDER[cell.type]?.includes(type)) return call(XSD + type, cell);
  if (type === 'string') return call('str', call('term', cell));
  const hint = `Cast it to that type in the query, or take its type out of the project file.`;
  throw new Refusal(`reading the column ${name} of ${query} as ${type}`, { mention: `?${name}`, hint });
}

function selected(output: Source, solutions: Plan, rows: Use): Plan {
  const cells = output.columns.map((each, i) => ({
    name: each.name,
    expr: declared(output, each, column(rows.columns[i])),
  }));
  const key = output.key?.filter((name) => name !== TIME_COLUMN.name);
  // A blank node fits no declared type, and its row is set aside.
  const typed = rows.columns.filter(({ type }, i) => type === 'term' && output.columns[i].type !== 'term').map(column);
  const tests = typed.map((cell) => call('||', call('!', call('bound', cell)), call('!', call('isblank', cell))));
  const events = project(filter(rows, ...tests), cells);
  if (!key || output.view) return events;
  const places = key.map((name) => output.columns.findIndex((each) => each.name === name));
  const isKept = places.every((i) => ['term', rows.columns[i].type].includes(output.columns[i].type));
  if (!isKept || !identifies(new Set(places.map((i) => rows.columns[i].name)), solutions)) {
    const hint = 'GROUP BY the key, so that no two rows of an instant can share it.';
    throw new Refusal(`a key of ${output.name} that its query does not ensure`, { words: ['SELECT'], hint });
  }
  return filter(events, ...places.map((i) => call('bound', column(output.columns[i]))));
}

function blankLabel(part: Expr): string | undefined {
  const term = constantTerm(part);
  return term !== undefined && kindOf(term) === 'blank' ? textOf(term) : undefined;
}

/** A triple that is incomplete, or that RDF does not allow, is left out. */
function constructed(query: string, template: readonly TriplePattern[], rows: Use): Plan {
  const termOf = (part: Expr): Expr => {
    if (part.kind === 'column')
      return call('term', column(rows.columns.find(({ name }) => name === part.name) as Column));
    const label = blankLabel(part);
    return label === undefined ? part : column({ name: `blank ${query} ${label}`, type: 'term' });
  };
  const branches = template.map(({ subject, predicate, object }) => {
    const [s, p, o] = [subject, predicate, object].map(termOf);
    const tests = [call('!', call('isliteral', s)), call('isiri', p), call('bound', o)].map((test) =>
      simplify(test, new Set()),
    );
    return project(
      filter(rows, ...tests),
      [s, p, o].map((expr, i) => ({ name: TRIPLE_COLUMNS[i].name, expr })),
    );
  });
  return branches.length > 0
    ? union(branches)
    : project(
        filter(rows, constant('boolean', false)),
        TRIPLE_COLUMNS.map(({ name }) => ({ name, expr: constant('term', null) })),
      );
}

/** A column for each blank node of the template. Its label follows from the solution, so every reader sees the same. */
function withBlanks({ views, grid }: Scene, { name, template = [] }: Program, solutions: Plan, view: Block): Block {
  const labels = new Set(
    template.flatMap(({ subject, object }) => [subject, object].flatMap((part) => blankLabel(part) ?? [])),
  );
  if (labels.size === 0) return view;
  const isSet = identifies(namesOf(solutions), solutions);
  const rows = isSet ? view : numbered(views, grid, view);
  const cells = columnsOf(solutions).map(
    ({ name, type }) => `IFNULL(MD5(${writeCell(type, textIn(rows, name))}), '-')`,
  );
  const numbers = [EVENT_TICKS, ...(isSet ? [] : [COPY])].map((each) => `CAST(${textIn(rows, each)} AS STRING) || ' '`);
  const digest = `MD5(${[...numbers, ...cells].join(' || ')})`;
  const blanks = Array.from(labels, (label): [string, Sql] => [
    `blank ${name} ${label}`,
    {
      text: `(${quoted(blank(`${name}N${label}R`))} || ${digest})`,
      type: 'term',
      heads: [headOf(blank(label))],
    } as Held,
  ]);
  return changed(rows, { ...Object.fromEntries(blanks), [COPY]: undefined });
}

/** From the view of the solutions that leave, whose event time is their instant. */
export function eventsOf(scene: Scene, program: Program, output: Source, solutions: Plan, view: Block): Block {
  const { views } = scene;
  const { name, template } = program;
  const rows: Use = { kind: 'use', name, columns: columnsOf(solutions) };
  const plan = template ? constructed(name, template, rows) : selected(output, solutions, rows);
  const events = new RowWriter(views, views.of(withBlanks(scene, program, solutions, view))).write(plan);
  return views.add([events], { name, comment: `The output of ${name}, as its readers get it.` });
}
