// Makes a live project of a recorded one: its streams' files are looped, and pushed to a service as a clock goes by.

import type { StreamHistory } from '../../plan/history.js';
import type { StreamDefinition } from '../../sources/definition.js';
import { concatTimed } from '../../values/batch.js';
import { formatTime } from '../../values/time.js';
import { pause } from '../../waiting/pause.js';
import { millisToTicks, ticksToMillis, type WallClock } from '../clock.js';
import type { Service } from '../live/service.js';
import { historyInFiles } from '../project/history.js';
import type { Project } from '../project/project.js';
import { Loop } from './loop.js';

export interface SimulationSettings {
  /** Milliseconds of event time from one lap to the next. */
  readonly period: number;
  /** Seconds of event time in a real second. */
  readonly speed: number;
  /** It starts on the recording's own day and not now, since a query names a date. */
  readonly keepsDates: boolean;
  readonly varied: readonly string[];
}

/** Real milliseconds for which it seems to have run when it starts. */
const HEAD_START = 300_000;
/** Real milliseconds between pushes. */
const PUSH_INTERVAL = 100;
/** Real milliseconds for which a lagged window finds laps of a `history`. Some queries read all of it when they start. */
const HISTORY_LASTS = 6 * 3_600_000;

function loopedHistory(loop: Loop, earliest: number, latest: number): StreamHistory {
  return { earliest, latest, rows: ({ from, to }) => loop.between(from, to + 1), close: () => Promise.resolve() };
}

export class Simulation {
  /** To serve. Its streams are only pushed to. */
  readonly project: Project;
  /** The service's, so that `NOW()` and the rows agree. */
  readonly clock: WallClock;
  readonly #loops: ReadonlyMap<StreamDefinition, Loop>;
  readonly #period: number;
  /** Every row before this time has been pushed. */
  #reached: number;

  private constructor(project: Project, clock: WallClock, loops: Map<StreamDefinition, Loop>, lap: Lap) {
    this.project = project;
    this.clock = clock;
    this.#loops = loops;
    this.#period = lap.period;
    this.#reached = lap.start;
  }

  static async of(recorded: Project, settings: SimulationSettings, realClock: WallClock): Promise<Simulation> {
    const { tick } = recorded.catalog;
    const { speed, keepsDates, varied } = settings;
    const period = millisToTicks(settings.period, tick);
    const loopOf = async (stream: StreamDefinition, open: StreamDefinition['history']): Promise<Loop | undefined> =>
      open && Loop.of(stream, await open(), { period, varied });

    const loops = new Map<StreamDefinition, Loop>();
    for (const stream of recorded.streams) {
      const loop = await loopOf(stream, historyInFiles(stream, stream.files));
      if (loop) loops.set(stream, loop);
    }
    const first = Math.min(...Array.from(loops.values(), (loop) => loop.first));
    const began = realClock();
    const headStart = HEAD_START * speed;
    const present = keepsDates ? ticksToMillis(first, tick) + headStart : began;
    // With a whole lap, since a monitor that met half of one would be wrong for ever.
    const start = first + Math.floor((millisToTicks(present - headStart, tick) - first) / period) * period;

    const streams: StreamDefinition[] = [];
    for (const stream of recorded.streams) {
      const older = await loopOf(stream, stream.history);
      const earliest = start - first + (older?.first ?? 0);
      const latest = Math.min(start - 1, earliest + millisToTicks(HISTORY_LASTS * speed, tick));
      const history = older && (() => Promise.resolve(loopedHistory(older, earliest, latest)));
      streams.push({ ...stream, files: [], history });
    }
    const clock = (): number => present + (realClock() - began) * speed;
    return new Simulation({ ...recorded, streams }, clock, loops, { start, period });
  }

  /** Pushes the rows that are due, a lap at a time, so that the streams keep abreast. */
  async catchUp(service: Service, signal?: AbortSignal): Promise<void> {
    const { tick } = this.project.catalog;
    const now = millisToTicks(Math.floor(this.clock()), tick);
    while (this.#reached < now && !signal?.aborted) {
      const to = Math.min(now, this.#reached + this.#period);
      for (const [{ source }, loop] of this.#loops) {
        const batches = [...loop.between(this.#reached, to)];
        if (batches.length === 0) {
          await service.announce(source.name, formatTime(to, tick));
          continue;
        }
        const rows = concatTimed(batches, source.columns.length);
        const lines = rows.times.map((_, row) => row + 1);
        await service.push(source.name, () => ({ rows, lines, rejected: [] }), formatTime(to, tick));
      }
      this.#reached = to;
    }
  }

  async run(service: Service, signal: AbortSignal): Promise<void> {
    while (await pause(PUSH_INTERVAL, signal)) await this.catchUp(service, signal);
  }
}

/** In ticks. */
interface Lap {
  readonly start: number;
  readonly period: number;
}
