// The SQL writer for a placed plan. Its rows are only ever added, and whatever has state works on one instant's rows.

import { columnsOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { column, columnsIn } from '../../plan/expr.js';
import type * as P from '../../plan/plan.js';
import type { StreamWindow } from '../../plan/window.js';
import type { Sql } from '../../sql/write/draft.js';
import { Draft } from '../../sql/write/draft.js';
import { ExpressionWriter } from '../../sql/write/expressions.js';
import { aggregateOf, FLINK, keyOf, sortKeysOf } from '../../sql/write/flink/index.js';
import type { About, Block } from '../../sql/write/plans.js';
import { CARRIED, clausesOf, indented, PlanWriter } from '../../sql/write/plans.js';
import { describeWindow } from '../../windows/describe.js';
import type { Grid, Hop } from './grid.js';
import { inUnit, plus } from './grid.js';
import { JoinWriter } from './joins.js';
import type { Placer } from './place.js';
import { ROW_ID } from './place.js';
import { asRefusal } from './refusal.js';
import { NANOS_PER_MICRO, stretchOf } from './stretch.js';
import type { Views } from './views.js';
import { BY_WINDOW, changed, EVENT_TICKS, own, textIn, TIME } from './views.js';

/** Stands for a LIMIT that is absent. */
const LAST_RANK = 2 ** 31 - 1;

/** What a plan is written against: a query's windows, or the one instant of large tables. */
export interface Setting {
  readonly views: Views;
  readonly grid: Grid;
  readonly placer: Placer;
  scan(plan: P.Scan): Block;
  /** A row at each instant that is worked out. */
  clock(): Block;
  hopOf(window: StreamWindow): Hop;
  /** The rows of a static plan that are not in the script. They stand before any event. */
  table(plan: P.Plan): { readonly rows: Block; readonly grid: Grid };
}

function named(columns: readonly { readonly name: string }[]): string {
  return columns.map(({ name }) => name.replace(/\p{C}\d*/gu, '')).join(', ');
}

export class StreamWriter extends PlanWriter {
  readonly #setting: Setting;
  readonly #joins: JoinWriter;

  constructor(setting: Setting) {
    super(new Draft(FLINK));
    this.#setting = setting;
    this.#joins = new JoinWriter(setting, this.draft, (condition, columns) => this.tests(condition, columns));
  }

  override write(plan: P.Plan): Block {
    try {
      return this.#write(plan);
    } catch (error) {
      throw asRefusal(error, plan);
    }
  }

  /** Takes events to the instants that hold them. */
  held(events: Block, hop: Hop): Block {
    const { views, grid } = this.#setting;
    if (hop.isExact && hop.slots === 1)
      return { ...changed(events, { [EVENT_TICKS]: undefined }), computes: events.computes };
    const view = views.of(events);
    const rows = views.through(view, grid.hop(view.from, hop.slots), grid.holds(hop, textIn(view, EVENT_TICKS)));
    return changed(rows, { [EVENT_TICKS]: undefined });
  }

  /** Folds the events that enter a window together and leave it together. */
  panes(events: Block, { keys, calls }: Pick<P.Panes, 'keys' | 'calls'>, { stretch }: Hop): Block {
    const { grid } = this.#setting;
    const ticks = textIn(events, EVENT_TICKS);
    const groups = this.#grouped(events, { keys, calls }, 1, grid.paneOf(stretch, ticks));
    const comment = 'Partial results, for the rows that enter the window together and leave it together.';
    return { ...changed(groups, { [EVENT_TICKS]: own(`MIN(${ticks})`) }), about: { name: 'panes', comment } };
  }

  /** One row at each instant at which any of these has one. */
  once(parts: readonly Block[], about: About): Block {
    const { views } = this.#setting;
    const times = parts.map((part) => ({ ...part, columns: new Map([[TIME, own(textIn(part, TIME))]]) }));
    return views.add([this.#grouped(views.add(times, { name: 'times' }), { keys: [], calls: [] }, 1)], about);
  }

  protected override united(parts: readonly Block[]): Block {
    return this.#setting.views.add(parts, parts.length > 1 ? { name: 'united' } : undefined);
  }

  #write(plan: P.Plan): Block {
    const setting = this.#setting;
    switch (plan.kind) {
      case 'scan':
        return setting.scan(plan);
      case 'retain':
        return this.#retain(plan);
      case 'clock':
        return this.#withClock(setting.clock(), plan);
      case 'project':
        return this.#project(plan);
      case 'join':
      case 'optional': {
        const [left, right] = plan.inputs;
        if (setting.placer.isLookup(plan)) return this.#joins.lookup(plan, this.open(left));
        if (plan.kind === 'optional' || right.kind !== 'clock')
          return this.#joins.between(plan, this.open(left), this.open(right));
        const rows = this.united([this.#withClock(this.write(left), right)]);
        return { ...rows, where: this.tests(plan.condition, rows.columns) };
      }
      case 'aggregate':
        return this.#aggregate(plan);
      case 'limit':
        return this.#limit(plan);
      default:
        return super.write(plan);
    }
  }

  #project(plan: P.Project): Block {
    const { input, outputs } = plan;
    if (input.kind === 'clock' && outputs.length === 0) return this.#setting.clock();
    const id = outputs.find(({ expr }) => expr === ROW_ID);
    const block = super.write({ ...plan, outputs: outputs.filter((output) => output !== id) });
    return id ? changed(block, { [id.name]: { text: 'UUID()', type: 'string' } }) : block;
  }

  #retain({ input, window }: P.Retain): Block {
    const setting = this.#setting;
    const hop = setting.hopOf(window);
    const events = input.kind === 'panes' ? this.panes(this.open(input.input), input, hop) : this.write(input);
    const about = { name: 'held', comment: `${describeWindow(window, setting.grid.tick)}.` };
    return { ...this.held(events, hop), about };
  }

  #withClock(rows: Block, { name, of }: P.Clock): Block {
    const { views, grid } = this.#setting;
    const view = views.of(rows);
    let ticks = grid.latestInstant(grid.instant);
    if (of) {
      const edge = of.edge === 'start' ? of.window.window.from : of.window.window.to;
      const step = grid.latestStep(stretchOf(of.window, grid.tick), grid.instant);
      ticks = plus(step, edge.kind === 'ago' ? -edge.span.ticks : 0);
    }
    const time: Sql = { text: inUnit(ticks, grid.tick, NANOS_PER_MICRO), type: 'timestamp' };
    return { ...changed(views.through(view, grid.tumble(view.from)), { [name]: time }), about: { name: 'timed' } };
  }

  #aggregate(plan: P.Aggregate): Block {
    const { input, keys, calls } = plan;
    const setting = this.#setting;
    const by = keys.length > 0 ? `for each ${named(keys)}` : 'for all the rows';
    const comment = calls.length > 0 ? `At each instant, ${named(calls)} ${by}.` : 'At each instant, each row once.';
    const name = calls.length > 0 ? 'grouped' : 'unique';
    const hop = input.kind === 'retain' && input.input.kind !== 'panes' ? setting.hopOf(input.window) : undefined;
    if (input.kind !== 'retain' || !hop?.isExact) {
      return { ...this.#grouped(this.open(input), plan, 1), about: { name, comment } };
    }
    const about = { name, comment: `${describeWindow(input.window, setting.grid.tick)}.\n${comment}` };
    return { ...this.#grouped(this.open(input.input), plan, hop.slots), about };
  }

  /** `parts` divide the groups further. */
  #grouped(
    rows: Block,
    { keys, calls }: Pick<P.Aggregate, 'keys' | 'calls'>,
    slots: number,
    parts: readonly string[] = [],
  ): Block {
    const { views, grid } = this.#setting;
    const extra = parts.map((part, i): [string, Sql] => [`${CARRIED}_pane${i + 1}`, own(part)]);
    const given = keys.map(({ name }): [string, Sql] => [name, rows.columns.get(name) as Sql]);
    const hashed = [...given.map(([name, sql]): [string, Sql] => [name, keyOf(sql)]), ...extra];
    const isAsGiven = hashed.every(([name, sql]) => sql.text === rows.columns.get(name)?.text);
    const view = views.of(isAsGiven ? rows : changed(rows, Object.fromEntries(hashed)));
    const writer = new ExpressionWriter(this.draft, view.columns);
    const results = calls.map((call): [string, Sql] => [
      call.name,
      aggregateOf(
        call,
        call.args.map((arg) => writer.write(arg)),
      ),
    ]);
    const groups = keys.map((key): [string, Sql] => [key.name, writer.write(key)]);
    const by = new Set([...hashed.map(([name]) => textIn(view, name)), ...BY_WINDOW]);
    return {
      columns: new Map([...groups, ...results, [TIME, own('window_time')]]),
      from: grid.hop(view.from, slots),
      where: [],
      tail: `GROUP BY ${[...by].join(', ')}`,
    };
  }

  #limit({ input, partition, order, offset, count }: P.Limit): Block {
    const { views, grid } = this.#setting;
    const rows = this.open(input);
    const writer = new ExpressionWriter(this.draft, rows.columns);
    const isSame = (expr: Expr): boolean =>
      columnsIn(expr).every(({ name }) => partition.some((key) => key.name === name));
    const keys = order
      .filter(({ expr }) => !isSame(expr))
      .flatMap(({ expr, descending }) => {
        const value = writer.write(expr);
        return [`(${value.text} IS NOT NULL)`, ...sortKeysOf(value)].map((text) => ({ text, descending }));
      });
    const hidden = (stem: string, texts: readonly string[]): [string, Sql][] =>
      texts.map((text, i) => [`${CARRIED}_${stem}${i + 1}`, own(text)]);
    const parts = hidden(
      'part',
      partition.map((key) => keyOf(writer.write(key)).text),
    );
    const sorted = hidden('order', keys.length > 0 ? keys.map(({ text }) => text) : ['0']);
    const view = views.add([changed(rows, Object.fromEntries([...parts, ...sorted]))], { name: 'sortable' });
    const by = ['window_start', 'window_end', ...parts.map(([name]) => textIn(view, name))].join(', ');
    const ranks = sorted
      .map(([name], i) => `${textIn(view, name)} ${keys.at(i)?.descending ? 'DESC' : 'ASC'}`)
      .join(', ');
    const ranked = `SELECT *, ROW_NUMBER() OVER (PARTITION BY ${by} ORDER BY ${ranks}) AS _rank\n${clausesOf({ ...view, from: grid.tumble(view.from) })}`;
    const kept = columnsOf(input)
      .map(column)
      .map(({ name }): [string, Sql] => [name, view.columns.get(name) as Sql]);
    const [first, last] = [offset, offset + count].map((rank) => Math.min(rank, LAST_RANK));
    return {
      columns: new Map([...kept, [TIME, own('window_time')]]),
      from: indented(ranked),
      where: [`_rank <= ${last}`, ...(first > 0 ? [`_rank > ${first}`] : [])],
      computes: true,
      about: { name: 'limited', comment: 'At each instant, the first rows in order.' },
    };
  }
}
