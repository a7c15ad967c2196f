// Where a live stream's rows come from, other than pushes: a file that grows, a broker or a database.

import type { Diagnostic } from '../values/errors.js';
import type { Chunk, Clock } from './chunk.js';
import type { StreamDefinition } from './definition.js';

export type SourceEvent =
  | {
      readonly kind: 'chunk';
      readonly chunk: Chunk;
      /** Where to go on from after these rows, in the connector's own terms. It is committed together with them. */
      readonly offset?: string;
      /** Called once they are durable, and in order. */
      readonly acknowledge?: () => void;
    }
  | { readonly kind: 'warning'; readonly warning: Diagnostic }
  /** Changes at the source that are not rows, such as updates. */
  | { readonly kind: 'ignored'; readonly count: number }
  /** Why a part of the source is not read for now. With no reason, all of it is again. */
  | { readonly kind: 'halted'; readonly reason?: string }
  /** All that was waiting at the start, or after an outage, has been given. */
  | { readonly kind: 'caught-up' }
  /** The source is out of reach until the next `caught-up`, and the connector keeps trying. The reason holds no secret. */
  | { readonly kind: 'outage'; readonly reason: string };

export interface FollowOptions {
  /** The last one that was committed. */
  readonly offset?: string;
  /** Tells this store from others, for the names of sessions, consumers and slots. Absent if nothing is stored. */
  readonly identity?: string;
  /** Only a sample is wanted. It joins no server's session or group, and may have messages that a broker retains. */
  readonly isGlance?: boolean;
  readonly clock: Clock;
  /** Ends the iteration, without an error. */
  readonly signal: AbortSignal;
}

/** The consumer's pace holds the source back. It may ask for the next event before the last is acknowledged. */
export type Connector = (stream: StreamDefinition, options: FollowOptions) => AsyncIterable<SourceEvent>;

export function warning(message: string, hint?: string): SourceEvent {
  return { kind: 'warning', warning: { message, hint } };
}
