// Decodes the rows that are pushed to a stream.

import type { Chunk, Clock } from './chunk.js';
import type { Format, RowShape } from './definition.js';

/** A whole body. CSV has a header. Throws an OntideError if the header or the JSON document is at fault. */
export declare function decodeBody(shape: RowShape, format: Format, body: Buffer, clock: Clock): Chunk;

/** Objects from `parseJson` or from a library call, where a Date or a bigint may be a value too. */
export declare function decodeObjects(shape: RowShape, objects: readonly unknown[], clock: Clock): Chunk;
