// One query of a job: its rows at each instant, from its windows on the job's inputs and on other queries' outputs.

import { evaluate } from '../../engine/dataflow.js';
import type { Program } from '../../engine/program.js';
import { EVENT_COLUMN, TIME_COLUMN } from '../../plan/catalog.js';
import { Names } from '../../plan/names.js';
import type { Plan, Scan } from '../../plan/plan.js';
import { nodesOf } from '../../plan/walk.js';
import type { StreamWindow } from '../../plan/window.js';
import { windowKey } from '../../plan/window.js';
import type { Sql } from '../../sql/write/draft.js';
import type { Block } from '../../sql/write/plans.js';
import type { Batch } from '../../values/batch.js';
import type { Tick } from '../../values/time.js';
import type { Hop } from './grid.js';
import { Grid, inUnit } from './grid.js';
import type { Inputs } from './inputs.js';
import { Placer } from './place.js';
import { bare, reduced, withRowsSent, withStaticRows } from './reduce.js';
import { Refusal } from './refusal.js';
import type { Setting } from './stream-writer.js';
import { StreamWriter } from './stream-writer.js';
import { NANOS_PER_MICRO, refuseWindow } from './stretch.js';
import type { Views } from './views.js';
import { changed, EVENT_TICKS, textIn, TIME } from './views.js';

/** A query's output, as its readers get it. */
export interface Upstream {
  /** With the columns that a scan can read. */
  readonly events: Block;
  /** A row wherever it has worked out an instant, events or not. */
  beats(): Block;
}

export interface Surroundings {
  readonly views: Views;
  readonly inputs: Inputs;
  readonly outputs: ReadonlyMap<string, Upstream>;
}

export interface Clocking {
  /** The first and last instant, if the clock is to have every one, and not just those at which a window has rows. */
  readonly every?: readonly [number, number];
  /** The clock moves with the sources, though the queries between give nothing. */
  readonly followsSources?: boolean;
  /** Each row is made of one event and has its time, so the query needs no instants. */
  readonly flows?: boolean;
}

/** Puts a row's time attribute where the readers of an output expect it. */
const JUST_BEFORE: Hop = {
  stretch: { oldest: 0, newest: -1, step: 1, beat: 1, origin: 0 },
  shift: -1,
  slots: 1,
  isExact: true,
};

/** Unlike any that the compiler has made. */
class JobNames extends Names {
  constructor(private readonly step: string) {
    super();
  }

  override renaming(): (name: string) => string {
    const rename = super.renaming();
    return (name) => rename(name) + this.step;
  }
}

/** The plan that is written: its static parts are worked out, unless they are large. */
export function prepared(plan: Plan, { tables, tick }: Program): Plan {
  const names = new JobNames('prepared');
  const work = (part: Plan): Batch => evaluate(part, tables, tick);
  return withRowsSent(withStaticRows(reduced(bare(plan), names), work, names), work);
}

function scanned({ columns }: Scan, rows: Block, tick: Tick): Block {
  if (columns.some(({ from }) => from === EVENT_COLUMN.name)) {
    const hint = 'A job cannot tell equal rows apart. Map the time column to a property, and match that.';
    throw new Refusal('AT around patterns that one reading of a row does not answer', { words: ['AT'], hint });
  }
  const time: Sql = { text: inUnit(textIn(rows, EVENT_TICKS), tick, NANOS_PER_MICRO), type: TIME_COLUMN.type };
  const cells = columns.map(({ name, from }): [string, Sql] => [
    name,
    from === TIME_COLUMN.name ? time : (rows.columns.get(from) as Sql),
  ]);
  const carried = [EVENT_TICKS, TIME].map((name): [string, Sql] => [name, rows.columns.get(name) as Sql]);
  const computes = rows.computes === true || columns.some(({ from }) => from === TIME_COLUMN.name);
  return { ...rows, columns: new Map([...cells, ...carried]), computes };
}

export class QueryWriter implements Setting {
  readonly views: Views;
  readonly grid: Grid;
  readonly placer: Placer;
  readonly #program: Program;
  readonly #around: Surroundings;
  readonly #clocking: Clocking;
  readonly #writer: StreamWriter;
  readonly #names = new JobNames('placed');
  #clock: Block | undefined;

  constructor(program: Program, around: Surroundings, clocking: Clocking) {
    this.views = around.views;
    this.grid = new Grid(program.tick, clocking.flows ? [] : program.windows);
    this.#program = program;
    this.#around = around;
    this.#clocking = clocking;
    this.placer = this.#placerWith((window) => this.hopOf(window));
    this.#writer = new StreamWriter(this);
  }

  /** For a plan from `prepared`. They stand at the points of the grid. */
  rows(plan: Plan): Block {
    return this.#writer.write(this.placer.place(plan));
  }

  /** For a query that flows. They keep their events' times. */
  flowing(plan: Plan): Block {
    const placed = this.placer.place(plan);
    if (placed.kind === 'retain') return this.#writer.write(placed.input);
    return refuseWindow(
      this.#program.windows[0],
      this.grid.tick,
      'whose rows meet others',
      'Give it a RANGE and a SLIDE.',
    );
  }

  /** For a query that flows: a row for each event that it has looked at. */
  arrivals(): Block {
    const parts = this.#program.windows.map(
      (window) => this.#around.outputs.get(window.stream)?.beats() ?? this.#events(window, []),
    );
    return this.views.add(parts, { name: 'arrivals' });
  }

  hopOf(window: StreamWindow): Hop {
    if (this.#clocking.flows) return JUST_BEFORE;
    return this.grid.hopOf(window, this.#around.outputs.has(window.stream));
  }

  scan(plan: Scan): Block {
    const { name, rdf, derived } = plan.source;
    if (rdf && !derived) {
      const hint = 'Flink reads streams of rows, to which a mapping gives their triples.';
      throw new Refusal(`the RDF stream ${name}`, { mention: windowKey(plan.window as StreamWindow), hint });
    }
    const names = plan.columns.map(({ from }) => from);
    return scanned(plan, this.#events(plan.window as StreamWindow, names), this.grid.tick);
  }

  clock(): Block {
    const { every, followsSources } = this.#clocking;
    if (every) return (this.#clock ??= this.#around.inputs.ticker(this.grid, ...every));
    if (this.#clock) return this.#clock;
    const held = this.#program.windows.map((window) => {
      const upstream = followsSources ? this.#around.outputs.get(window.stream) : undefined;
      const events = upstream?.beats() ?? this.#events(window, []);
      const hop = this.hopOf(window);
      return this.#writer.held(this.views.of(this.#writer.panes(events, { keys: [], calls: [] }, hop)), hop);
    });
    const comment = 'A row at each instant at which a window holds something.';
    return (this.#clock = this.#writer.once(held, { name: 'clock', comment }));
  }

  table(plan: Plan): { rows: Block; grid: Grid } {
    const { inputs } = this.#around;
    const grid = new Grid(this.grid.tick);
    const read = ({ source, columns }: Scan): Block =>
      inputs.table(
        source,
        columns.map(({ from }) => from),
        grid.tick,
      );
    const setting: Setting = {
      views: this.views,
      grid,
      placer: this.#placerWith(),
      scan: (scan) => changed(scanned(scan, read(scan), grid.tick), { [EVENT_TICKS]: undefined }),
      clock: () => {
        const scan = nodesOf(plan).find((node): node is Scan => node.kind === 'scan' && !inputs.isEmpty(node.source));
        if (!scan)
          throw new Refusal('a static part with a random value, or over an empty table of a database,', {
            words: ['RAND', 'UUID', 'STRUUID', 'BNODE'],
          });
        return writer.once([read({ ...scan, columns: [] })], { name: 'clock' });
      },
      hopOf: (window) => this.hopOf(window),
      table: (part) => this.table(part),
    };
    const writer = new StreamWriter(setting);
    return { rows: writer.write(setting.placer.place(plan)), grid };
  }

  #placerWith(hopOf?: (window: StreamWindow) => Hop): Placer {
    const { tables, tick } = this.#program;
    return new Placer({ names: this.#names, evaluate: (plan) => evaluate(plan, tables, tick), hopOf });
  }

  #events(window: StreamWindow, columns: readonly string[]): Block {
    const { inputs, outputs } = this.#around;
    return outputs.get(window.stream)?.events ?? inputs.stream(window.stream, columns, this.hopOf(window).shift);
  }
}
