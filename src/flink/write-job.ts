// A query, and those that it reads, as the statements of one Flink job.

import type { Program } from '../engine/program.js';
import { windowsRowByRow } from '../plan/analyses/streams.js';
import type { Source } from '../plan/catalog.js';
import type { Plan } from '../plan/plan.js';
import { nodesOf } from '../plan/walk.js';
import { pulseStart } from '../plan/window.js';
import { quotedName } from '../sql/write/flink/literals.js';
import type { Block } from '../sql/write/plans.js';
import { CARRIED } from '../sql/write/plans.js';
import { reachOf } from '../windows/timing.js';
import { answerPlan } from './answers/answer-plan.js';
import type { Shape } from './answers/shape.js';
import { whenEmpty } from './answers/when-empty.js';
import type { AnswerViews } from './answers/write-sink.js';
import { Grid } from './plan/grid.js';
import { Inputs } from './plan/inputs.js';
import { difference, eventsOf, solutionsOf } from './plan/output.js';
import type { Surroundings, Upstream } from './plan/query-writer.js';
import { prepared, QueryWriter } from './plan/query-writer.js';
import { bare } from './plan/reduce.js';
import { asRefusal, Refusal, refusalOfNode } from './plan/refusal.js';
import type { Span } from './plan/span.js';
import { spanOf } from './plan/span.js';
import { stretchOf } from './plan/stretch.js';
import { BY_WINDOW, changed, EVENT_TICKS, own, TIME, Views } from './plan/views.js';
import { isWritten } from './plan/written-table.js';
import type { ScriptStatement } from './script.js';
import type { FlinkSource } from './tables/source.js';
import { ROWTIME } from './tables/source.js';

export interface JobQuery {
  readonly program: Program;
  /** Its output, if a later query reads that. */
  readonly output?: Source;
  /** Gives the fault to throw for a refusal, with its place. */
  readonly fault: (refusal: Refusal) => Error;
}

export interface JobRange {
  /** The job answers the instants from this time on. */
  readonly from?: number;
  /** Its last instant is the last up to this time. */
  readonly last?: number;
}

export interface WrittenJob {
  readonly statements: readonly ScriptStatement[];
  readonly views: AnswerViews;
  readonly shape: Shape;
  /** It needs no event before this time. */
  readonly oldest: number;
}

/** A ticker's numbers are all in a checkpoint. */
const MOST_TICKS = 1_000_000;
const [INSTANT, SIZE, PREVIOUS] = ['_instant', '_size', '_previous'].map((name) => CARRIED + name);

function about<T>({ program, fault }: JobQuery, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const refusal = asRefusal(error, program.plan);
    throw refusal instanceof Refusal ? fault(refusal) : refusal;
  }
}

function checkProgram({ plan, windows, tick }: Program, isFlowing: boolean): void {
  const own = nodesOf(plan).find(
    (node) => node.kind === 'monitor' || node.kind === 'lasting' || (node.kind === 'nearest' && node.streaming),
  );
  if (own) throw refusalOfNode(own);
  if (windows.length === 0)
    throw new Refusal('a query with no window', { hint: 'It has one answer, which "ontide run" gives.' });
  // A window is refused before anything in it.
  for (const window of isFlowing ? [] : windows) stretchOf(window, tick);
}

/** The rows that stand at the query's instants from one time to another, with the instant as their event time. */
function stamped({ views, grid }: QueryWriter, rows: Block, first: number, last: number): Block {
  const view = views.of(rows);
  const bounds = [
    first > -Infinity && `>= ${Math.min(first, Number.MAX_SAFE_INTEGER)}`,
    last < Infinity && `<= ${Math.max(last, Number.MIN_SAFE_INTEGER)}`,
  ];
  const tests = [
    ...grid.instantTests(grid.instant),
    ...bounds.flatMap((bound) => (bound ? `${grid.instant} ${bound}` : [])),
  ];
  return changed(views.through(view, grid.tumble(view.from), tests), { [EVENT_TICKS]: own(grid.instant) });
}

function isMomentary({ windows }: Program): boolean {
  return windows.every(({ window }) => window.momentary);
}

/** It makes rows of single events, as a view does that only filters a stream or looks up tables. */
function flows(program: Program): boolean {
  return isMomentary(program) && program.operator === 'rstream' && windowsRowByRow(bare(program.plan)).length > 0;
}

export class JobWriter {
  /** The streams and tables that the job reads. */
  readonly sources: readonly string[];
  readonly #queries: readonly JobQuery[];
  readonly #plans: readonly Plan[];

  /** Each query comes after those that it reads, and the last is the job's own. */
  constructor(queries: readonly JobQuery[]) {
    this.#queries = queries;
    this.#plans = queries.map((query, i) =>
      about(query, () => {
        const { program } = query;
        checkProgram(program, i < queries.length - 1 && flows(program));
        return prepared(i < queries.length - 1 ? solutionsOf(program) : answerPlan(program).plan, program);
      }),
    );
    const tables = this.#plans
      .flatMap(nodesOf)
      .flatMap((node) => (node.kind === 'scan' && !node.window && !isWritten(node.source) ? node.source.name : []));
    this.sources = [...new Set([...this.#streamsOf(queries[queries.length - 1].program), ...tables])];
  }

  write(sources: ReadonlyMap<string, FlinkSource>, range: JobRange = {}): WrittenJob {
    const queries = this.#queries;
    const spans = queries.map(({ program }) =>
      spanOf(
        program,
        this.#streamsOf(program).map((name) => sources.get(name) as FlinkSource),
      ),
    );
    const place = queries.length - 1;
    const [{ program }, span] = [queries[place], spans[place]];
    // A NOW window has no instants of its own, so it ends with what it reads.
    const natural = isMomentary(program) ? Math.max(...spans.map(({ last }) => last)) : span.last;
    const last = Math.min(range.last ?? natural, span.end);
    // ISTREAM looks a step further back than its windows, which no window's reach is less than.
    const reaches = queries.map(({ program: { windows, tick } }) =>
      Math.max(...windows.map(({ window }) => reachOf(window, tick))),
    );
    const oldest = (range.from ?? -Infinity) - reaches.reduce((sum, reach, i) => sum + reach * (i < place ? 2 : 1), 0);
    const views = new Views();
    const inputs = new Inputs(views, sources, { from: oldest, to: Number.isFinite(range.last) ? last : undefined });
    const outputs = new Map<string, Upstream>();
    const around = { views, inputs, outputs };
    for (const [i, query] of queries.slice(0, place).entries()) {
      outputs.set(
        query.program.name,
        about(query, () => this.#upstream(i, around, spans[i], oldest, last)),
      );
    }
    const { shape } = answerPlan(program, { ...span, last });
    const answers = about(queries[place], () => this.#answers(around, shape, span, range.from ?? -Infinity, last));
    return { statements: [...inputs.statements, ...views.statements], views: answers, shape, oldest };
  }

  #streamsOf({ windows }: Program): string[] {
    const streams = windows.flatMap(({ stream }) => {
      const upstream = this.#queries.find(({ output }) => output?.name === stream);
      return upstream ? this.#streamsOf(upstream.program) : stream;
    });
    return [...new Set(streams)];
  }

  #firstOf({ operator, windows }: Program, { first, isFilled }: Span): number {
    if (!isFilled || operator === 'rstream') return Math.max(first, pulseStart(windows) ?? -Infinity);
    const word = operator.toUpperCase();
    throw new Refusal(`${word} over a stream with a history`, { words: [word], hint: 'Use RSTREAM.' });
  }

  #upstream(place: number, around: Surroundings, span: Span, oldest: number, last: number): Upstream {
    const { program, output } = this.#queries[place];
    const { name, operator, windows, tick } = program;
    const { views } = around;
    const first = this.#firstOf(program, span);
    const solutions = solutionsOf(program);
    if (flows(program)) {
      const writer = new QueryWriter(program, around, { flows: true });
      const rows = views.of(writer.flowing(this.#plans[place]));
      return { events: eventsOf(writer, program, output as Source, solutions, rows), beats: () => writer.arrivals() };
    }
    const answersEmpty = whenEmpty(solutions, program) !== undefined;
    const needsTicker = answersEmpty && (!isMomentary(program) || operator !== 'rstream') && first < Infinity;
    const grid = new Grid(tick, windows);
    const start = Math.max(first, grid.pointAt(oldest));
    if (needsTicker && (span.isEndless || !((last - start) / grid.step <= MOST_TICKS))) {
      const hint = `Flink has no row for an empty window. Give it a GROUP BY, or deploy ${name} and let the server run its readers.`;
      throw new Refusal(`reading ${name}, which answers even when its windows are empty,`, {
        words: ['SELECT', 'CONSTRUCT', 'ASK'],
        hint,
      });
    }
    if (operator !== 'rstream' && !grid.isRegular) {
      const word = operator.toUpperCase();
      throw new Refusal(`reading the ${word} of ${name}, whose instants are unevenly spaced,`, {
        words: [word],
        hint: 'Give its windows one STEP.',
      });
    }
    const followsSources = span.isEndless && !(answersEmpty && isMomentary(program));
    const writer = new QueryWriter(program, around, { every: needsTicker ? [start, last] : undefined, followsSources });
    let rows = stamped(writer, writer.rows(this.#plans[place]), first, span.end);
    if (operator !== 'rstream')
      rows = stamped(writer, difference(views, grid, program, solutions, rows), -Infinity, span.end);
    const beats = (): Block => {
      const clock = writer.clock();
      return views.of(
        stamped(
          writer,
          operator === 'rstream' ? clock : views.through(clock, grid.hop(clock.from, 2)),
          first,
          Infinity,
        ),
      );
    };
    return { events: eventsOf(writer, program, output as Source, solutions, views.of(rows)), beats };
  }

  #answers(around: Surroundings, shape: Shape, span: Span, from: number, last: number): AnswerViews {
    const { views } = around;
    const { program } = this.#queries[this.#queries.length - 1];
    const answersEmpty = shape.whenEmpty !== undefined;
    const followsSources = span.isEndless && !(answersEmpty && isMomentary(program));
    const writer = new QueryWriter(program, around, { followsSources });
    const { grid } = writer;
    const first = Math.max(from, this.#firstOf(program, span));
    const timed = stamped(writer, writer.rows(this.#plans[this.#plans.length - 1]), first, last);
    const names = [...timed.columns.keys()].map((name) =>
      name === EVENT_TICKS ? '_instant' : name === TIME ? ROWTIME : quotedName(name),
    );
    const rows = views.add(
      [timed],
      { name: 'solutions', comment: `The solutions of ${program.name}, each with its instant.` },
      names,
    );

    const weighed = (view: Block, weight: number): Block => ({
      ...view,
      columns: new Map([
        [SIZE, own(String(weight))],
        [TIME, own(ROWTIME)],
      ]),
    });
    const clock =
      answersEmpty || span.isEndless
        ? views.of(stamped(writer, writer.clock(), first, span.isEndless ? Infinity : last))
        : undefined;
    const counted = clock ? views.add([weighed(rows, 1), weighed(clock, 0)], { name: 'counted' }) : rows;
    const sizes = views.add(
      [
        {
          columns: new Map([
            [INSTANT, own(grid.instant)],
            [SIZE, own(clock ? 'SUM(CAST(_size AS BIGINT))' : 'COUNT(*)')],
            [TIME, own('window_time')],
          ]),
          from: grid.tumble(counted.from),
          where: [],
          tail: `GROUP BY ${BY_WINDOW.join(', ')}`,
        },
      ],
      { name: 'sizes' },
    );
    const marks = changed(sizes, { [TIME]: undefined, [PREVIOUS]: own(`LAG(_instant) OVER (ORDER BY ${ROWTIME})`) });
    return { rows: rows.from, marks: views.add([marks], { name: 'marks' }).from };
  }
}
