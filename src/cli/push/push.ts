// `ontide push`: sends a file or a pipe to a stream of a running server, and says what became of the rows.

import type { Endpoint } from '../../client/endpoint.js';
import { ClientError } from '../../client/errors.js';
import type { Receipt } from '../../client/protocol.js';
import { call, jsonOf, type Call } from '../../client/requests.js';
import { pathOf, pushCall, watermarkCall } from '../../client/routes.js';
import { formatByName } from '../../runtime/project/inputs.js';
import { extensionOf } from '../../runtime/project/files.js';
import type { StreamStatus } from '../../server/shapes.js';
import type { Format } from '../../sources/definition.js';
import { Notes, warningAbout } from '../../sources/notes.js';
import type { Found } from '../../sources/spelling.js';
import { OntideError } from '../../values/errors.js';
import { formatLimit, LIMITS } from '../../values/limits.js';
import { counted } from '../../values/phrases.js';
import { formatTimestamp, parseDuration, parseTimestamp } from '../../values/time.js';
import { addIntegers } from '../../values/integer.js';
import { inputAt, type Input } from '../input.js';
import { endpointAt, faultOf, look, type RemoteOptions } from '../remote.js';
import { BAD_ROWS_SHOWN, reportBadRow, reportWarning, say, UsageError } from '../report.js';
import { interruption } from '../signals.js';
import type { Part } from './cutter.js';
import { cutterFor, formatByContent, type Reading } from './formats.js';
import { partsOf } from './parts.js';
import { inUtf8, spellingOf, startOf } from './text.js';

export interface PushFlags extends RemoteOptions {
  readonly format?: Format;
  readonly watermark?: string;
}

/** A time, or so many microseconds past the stream's own watermark. */
type Watermark = string | number;

function readWatermark(text: string): Watermark {
  const nanos = text.startsWith('+') ? parseDuration(text.slice(1)) : undefined;
  if (nanos !== undefined && nanos < 1000n << 53n) return Number(nanos / 1000n);
  if (parseTimestamp(text) !== undefined) return text;
  const hint = 'Write a time as in 2026-03-01T10:00:00Z, or a length with a plus sign, as in +10s.';
  throw new UsageError(`--watermark ${text} is not a time`, hint);
}

class Pusher {
  readonly #endpoint: Endpoint;
  readonly #stream: string;
  readonly #totals = { accepted: 0, late: 0, duplicates: 0, rejected: 0 };

  constructor(endpoint: Endpoint, stream: string) {
    this.#endpoint = endpoint;
    this.#stream = stream;
  }

  get hasRows(): boolean {
    return Object.values(this.#totals).some((count) => count > 0);
  }

  async status(): Promise<StreamStatus & { reading: Reading }> {
    const found = await look<StreamStatus>(this.#endpoint, pathOf('streams', this.#stream));
    if (found.reading) return { ...found, reading: found.reading };
    throw new OntideError('invalid', `stream ${this.#stream} is the output of a query, which alone writes to it`);
  }

  async send(input: Input, given: Format | undefined, reading: Reading, signal: AbortSignal): Promise<void> {
    const { name, mayPause } = input;
    const onBroken = (line: number, message: string): void => this.#reject(name, { line, message });
    const start = await startOf(input, reading, signal);
    if (!start) return;
    const notes = new Notes();
    const format = given ?? formatByContent(start, reading);
    const cutter = await cutterFor(name, format, reading, onBroken, notes);
    const found = await spellingOf(input, format, reading, notes);
    const blocks = inUtf8(input, reading, notes, signal);
    const sayNotes = (): void => {
      const warning = warningAbout(name, notes.take());
      if (warning) reportWarning(warning);
    };
    try {
      for await (const part of partsOf(blocks, cutter, { mayPause, body: reading.body, signal })) {
        sayNotes();
        await this.#sendPart(name, part, found);
      }
      sayNotes();
    } finally {
      // A pipe may still be waited for, and would not let go until it has more.
      if (!mayPause) await blocks.return(undefined);
    }
  }

  async moveWatermark(watermark: Watermark): Promise<void> {
    const time = typeof watermark === 'string' ? watermark : await this.#past(watermark);
    const moved = await this.#call<{ watermark: string }>(watermarkCall(this.#stream, time));
    say(`The watermark of ${this.#stream} is at ${moved.watermark}.`);
  }

  async sayWhatIsOpen(): Promise<void> {
    const { watermark } = await this.status();
    if (watermark === null || this.#totals.accepted === 0) return;
    say(`Windows that end after ${watermark} stay open until the watermark moves on.`);
    say("If no more rows are to come, push with no file and a window's length, as in --watermark +1h.");
  }

  sayTotals(): void {
    const { accepted, late, duplicates, rejected } = this.#totals;
    const shown = rejected > BAD_ROWS_SHOWN ? ` (the first ${BAD_ROWS_SHOWN} are shown)` : '';
    const rest = `${late} late, ${counted(duplicates, 'duplicate')}, ${rejected} rejected${shown}`;
    say(`${this.#stream}: ${counted(accepted, 'row')} accepted, ${rest}`);
    if (late > 0) say("A late row is older than the stream's watermark. Push in order of time, or set its lateness.");
  }

  async #past(micros: number): Promise<string> {
    const from = parseTimestamp((await this.status()).watermark ?? '');
    if (from !== undefined) return formatTimestamp(addIntegers(from, micros));
    throw new OntideError('invalid', `${this.#stream} has no watermark to count from`, undefined, 'Give a time.');
  }

  async #sendPart(file: string, part: Part, found: Found): Promise<void> {
    const { body, firstLine } = part;
    if (body.length > LIMITS.body.most) {
      const message = `from here on, more than ${formatLimit('body', LIMITS.body.most)} have no end of a row to cut at`;
      throw new OntideError('limit', message, { file, line: firstLine, column: 1 });
    }
    const request = pushCall(this.#stream, { body, type: `${part.type}; charset=utf-8` });
    const receipt = await this.#call<Receipt>({ ...request, parameters: { ...found } }).catch((error: unknown) => {
      if (!(error instanceof ClientError)) throw error;
      const { message, line, column = 1 } = error;
      if (line !== undefined) throw new OntideError('invalid', message, { file, line: part.lineOf(line), column });
      say(`The rows from ${file}:${firstLine} on ${error.isUnreachable ? 'may not have been' : 'were not'} taken.`);
      throw error;
    });
    for (const count of ['accepted', 'late', 'duplicates'] as const) this.#totals[count] += receipt[count];
    for (const { line, column, message } of receipt.rejected) {
      const placed = message.replace(/(?<=its quotes reach to line )\d+$/, (last) => String(part.lineOf(Number(last))));
      this.#reject(file, { line: part.lineOf(line), column, message: placed });
    }
  }

  #reject(file: string, row: Receipt['rejected'][number]): void {
    if (this.#totals.rejected++ < BAD_ROWS_SHOWN)
      reportBadRow({ kind: 'rejected', source: this.#stream, file, ...row });
  }

  #call<Result extends object>(request: Call): Promise<Result> {
    let hasSaid = false;
    const onRetry = ({ message, isUnreachable }: ClientError): void => {
      const busy = `The server is behind with ${this.#stream}. Waiting for it.`;
      if (!hasSaid) say(isUnreachable ? `warning: ${message}. Trying again for a minute.` : busy);
      hasSaid = true;
    };
    return call(this.#endpoint, { ...request, onRetry }, (reply) => jsonOf<Result>(this.#endpoint, reply));
  }
}

export async function push(stream: string, path: string | undefined, flags: PushFlags): Promise<void> {
  const pusher = new Pusher(endpointAt(flags), stream);
  const watermark = flags.watermark === undefined ? undefined : readWatermark(flags.watermark);
  const isOnlyWatermark = path === undefined && process.stdin.isTTY && watermark !== undefined;
  const input = inputAt(path ?? '-');
  const format = flags.format ?? formatByName({ extension: extensionOf(input.name) });
  const over = new AbortController();
  try {
    const { reading } = await pusher.status();
    if (!isOnlyWatermark) {
      if (input.name === 'stdin' && process.stdin.isTTY) say('Type rows, and end with Ctrl-D.');
      const interrupted = interruption();
      const signal = AbortSignal.any([interrupted, over.signal]);
      await pusher.send(input, format, reading, signal).catch((error: unknown) => {
        if (pusher.hasRows) pusher.sayTotals();
        throw error;
      });
      if (pusher.hasRows || watermark === undefined) pusher.sayTotals();
      if (interrupted.aborted && input.mayPause) return;
      if (interrupted.aborted) throw new OntideError('io', `stopped before the end of ${input.name}`);
    }
    await (watermark === undefined ? pusher.sayWhatIsOpen() : pusher.moveWatermark(watermark));
  } catch (error) {
    throw faultOf(error);
  } finally {
    // A pipe that is still being read would keep the process alive.
    over.abort();
  }
}
