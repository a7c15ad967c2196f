// A JSON parser that loses no digit of a number, and says where a text is broken.

import type { SourceText } from '../values/errors.js';

/** As JSON.parse, but a number that a double cannot hold becomes an object that `decodeObjects` reads exactly. */
export declare function parseJson(source: SourceText): unknown;
