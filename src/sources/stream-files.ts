// Reads the files of a stream: once for a replay, or on and on as they grow.

import type { Diagnostic } from '../values/errors.js';
import type { Chunk, Clock } from './chunk.js';
import type { StreamDefinition } from './definition.js';

export interface ReadOptions {
  readonly clock: Clock;
  /** Ends the iteration, without an error. */
  readonly signal?: AbortSignal;
}

export type FollowEvent =
  | { readonly kind: 'chunk'; readonly chunk: Chunk }
  /** Comes once, when all that was there at the start has been given. Later chunks are live, with no watermark. */
  | { readonly kind: 'caught-up' }
  | { readonly kind: 'warning'; readonly warning: Diagnostic };

/** Chunks in file order. They carry watermarks unless the stream sets `lateness`, has no time column or is a pipe. */
export declare function replayStream(stream: StreamDefinition, options: ReadOptions): AsyncIterable<Chunk>;

/** As `replayStream`, then follows the files until the signal. A pipe is live from the start, and ends when it closes. */
export declare function followStream(stream: StreamDefinition, options: ReadOptions): AsyncIterable<FollowEvent>;
