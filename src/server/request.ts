// The parameters, type and body of an HTTP request.

import type { Request } from 'express';
import { encodingNamed, type Encoding } from '../sources/dialect.js';
import { decodeDocument } from '../sources/transcoder.js';
import { HttpError } from './problems.js';

export function queryOf(request: Request): URLSearchParams {
  const start = request.originalUrl.indexOf('?');
  const query = start < 0 ? '' : request.originalUrl.slice(start);
  // A bare plus sign in a time's offset is meant as one, not as a space.
  return new URLSearchParams(query.replace(/\+(?=\d\d(:|%3A)\d\d(&|$))/gi, '%2B'));
}

/** In lower case, and empty if there is none. */
export function mediaTypeOf(request: Request): string {
  return (request.get('Content-Type') ?? '').toLowerCase().split(';')[0].trim();
}

export function charsetOf(request: Request): Encoding | undefined {
  const charset = /;\s*charset="?([\w-]+)/i.exec(request.get('Content-Type') ?? '')?.[1];
  const encoding = charset === undefined ? undefined : encodingNamed(charset);
  if (encoding || charset === undefined) return encoding;
  throw new HttpError(415, 'unsupported', `the charset ${charset} is not supported`, 'Send UTF-8.');
}

/** `name` is how messages call it. */
export function textOf(request: Request, name = 'body'): string {
  return decodeDocument(name, bodyOf(request), charsetOf(request)).text;
}

export function bodyOf(request: Request): Buffer {
  return Buffer.isBuffer(request.body) ? request.body : Buffer.alloc(0);
}
