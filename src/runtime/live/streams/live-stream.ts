// A stream of a live service: its intake, and whether it is catching up, flowing or idle.

import type { Protocol, StreamDefinition } from '../../../sources/definition.js';
import type { DateOrder, DecimalMark, Encoding } from '../../../sources/dialect.js';
import { limitOf } from '../../../values/limits.js';
import { textOf } from '../../../values/term.js';
import { formatTime } from '../../../values/time.js';
import type { Column } from '../../../values/value.js';
import { ticksToMillis, type WallClock } from '../../clock.js';
import type { Intake, RowCounts } from '../../intake/intake.js';
import { SetAside } from '../../intake/set-aside.js';

export interface StreamStatus extends Readonly<RowCounts> {
  readonly name: string;
  readonly source: Protocol | 'push' | 'file' | 'pipe' | 'query' | 'flink';
  /** The query whose output it is. */
  readonly query?: string;
  readonly watermark: string | null;
  readonly idle: boolean;
  /** False until it has caught up with its source, during an outage, and while the store refuses rows. */
  readonly ready: boolean;
  /** Why rows cannot come in. */
  readonly error?: string;
  /** Updates, deletes and truncates of its table, if there have been any. */
  readonly ignored?: number;
  /** Oldest first. */
  readonly lastRejected?: readonly { readonly message: string; readonly file?: string; readonly line: number }[];
  /** What a producer must know to cut a long input between its rows. */
  readonly reading?: {
    /** The most bytes in one push. */
    readonly body: number;
    readonly header: boolean;
    readonly columns: readonly Pick<Column, 'name' | 'type'>[];
    readonly separator?: string;
    readonly skip?: number;
    readonly encoding?: Encoding;
    readonly decimal?: DecimalMark;
    readonly dates?: DateOrder;
    readonly trace?: boolean;
    readonly timeProperty?: string;
  };
}

const REJECTED_SHOWN = 5;

export class LiveStream {
  readonly intake: Intake;
  /** By which its rows are decoded. */
  readonly shape: StreamDefinition;
  readonly setAside = new SetAside();
  /** Only a cluster reads it. */
  readonly isUnread: boolean;
  /** Regular ones. A pipe is live from the start. */
  readonly hasFiles: boolean;
  /** Its source has rows that it has not yet taken, or may have. */
  isBehind: boolean;
  /** Its source's offset at the end of the last run. */
  resumesFrom: string | undefined;
  /** Why its source is out of reach for now. */
  outage: string | undefined;
  /** Why one of its files is not read for now. */
  halt: string | undefined;
  /** Why its source is no longer followed. */
  fault: string | undefined;
  ignored: number | undefined;
  readonly #clock: WallClock;
  #lastHeard: number;

  constructor(intake: Intake, clock: WallClock, isUnread = false) {
    this.intake = intake;
    this.shape = { ...intake.definition, keepsText: true };
    this.isUnread = isUnread;
    const { files, connector } = intake.definition;
    this.hasFiles = files.length > 0 && files.every(({ bytes }) => bytes.kind === 'file');
    this.isBehind = !isUnread && (this.hasFiles || connector !== undefined);
    this.#clock = clock;
    this.#lastHeard = clock();
  }

  /** True while its files are being read for the first time. */
  get catchingUp(): boolean {
    return this.hasFiles && this.isBehind;
  }

  /** Its producer has moved it on, so its silence starts anew. */
  heard(): void {
    this.#lastHeard = this.#clock();
  }

  /** When it became idle, by the clock. One that is catching up or cut off is not silent by its own doing. */
  get idleSince(): number | undefined {
    const { idle, tick } = this.intake.definition;
    if (idle === undefined || this.isUnread || this.isBehind || this.fault !== undefined) return undefined;
    const since = this.#lastHeard + ticksToMillis(idle, tick);
    return since <= this.#clock() ? since : undefined;
  }

  get followsClock(): boolean {
    return this.intake.stampsOnArrival || this.idleSince !== undefined;
  }

  get status(): StreamStatus {
    const { name, counts, watermark, definition } = this.intake;
    const { protocol, files, header, dialect, isTrace, rdf } = definition;
    const rejected = this.setAside.rejected.all.slice(-REJECTED_SHOWN);
    const source = protocol ?? (files.length === 0 ? 'push' : this.hasFiles ? 'file' : 'pipe');
    return {
      name,
      source: this.isUnread ? 'flink' : source,
      ...counts,
      watermark: watermark === -Infinity ? null : formatTime(watermark, definition.tick),
      idle: this.idleSince !== undefined,
      ready: !this.isBehind,
      error: this.fault ?? this.outage ?? this.halt,
      ignored: this.ignored,
      reading: {
        body: limitOf(this.shape, 'body'),
        header,
        columns: this.intake.definition.source.columns.map(({ name, type }) => ({ name, type })),
        separator: dialect?.separator,
        skip: dialect?.skip,
        encoding: dialect?.encoding,
        decimal: dialect?.decimal,
        dates: dialect?.dates,
        trace: isTrace || undefined,
        timeProperty: rdf && textOf(rdf.timeProperty),
      },
      ...(rejected.length > 0 && {
        lastRejected: rejected.map(({ message, file, line }) => ({ message, file, line })),
      }),
    };
  }
}
