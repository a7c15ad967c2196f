// HTTP errors, as the problem documents of RFC 9457.

import { STATUS_CODES } from 'node:http';
import type { ErrorRequestHandler, Request, RequestHandler } from 'express';
import { NotStored } from '../runtime/durable/journal.js';
import { KeyReused } from '../runtime/durable/receipts.js';
import { Conflict } from '../runtime/live/changes/replanning.js';
import { endingFor, Stopped } from '../runtime/live/subscribers/subscriber.js';
import { encodingNamed, type Encoding } from '../sources/dialect.js';
import { decodeDocument } from '../sources/transcoder.js';
import { StoreFullError } from '../store/store.js';
import { OntideError, type ErrorCode } from '../values/errors.js';
import { isSizeKey, PastLimit } from '../values/limits.js';
import { remark } from './messages.js';

export const PROBLEM_TYPE = 'application/problem+json';
/** The WWW-Authenticate of a 401. */
export const CHALLENGE = 'Bearer realm="ontide"';

/** Seconds, by status. */
const RETRY_AFTER: Readonly<Record<number, string>> = { 429: '1', 503: '1', 507: '2' };

/** A fault whose status is not the one that its code suggests. */
export class HttpError extends OntideError {
  constructor(
    readonly status: number,
    code: ErrorCode,
    message: string,
    hint?: string,
  ) {
    super(code, message, undefined, hint);
  }
}

/** What express and its body parser throw for a faulty request. */
function isRequestFault(error: unknown): error is Error & { status: number } {
  return error instanceof Error && 'status' in error && typeof error.status === 'number' && error.status < 500;
}

function asOntideError(error: unknown): unknown {
  if (error instanceof OntideError || !isRequestFault(error)) return error;
  return new HttpError(error.status, 'invalid', error.message);
}

function statusOf(error: unknown, method: string): number {
  if (error instanceof HttpError) return error.status;
  if (error instanceof PastLimit && error.key === 'subscriptions') return 429;
  if (error instanceof PastLimit && isSizeKey(error.key)) return 413;
  if (error instanceof Conflict) return 409;
  if (error instanceof KeyReused) return 422;
  if (error instanceof Stopped) return 503;
  if (error instanceof NotStored || error instanceof StoreFullError) return 507;
  if (!(error instanceof OntideError)) return 500;
  // What a PUT finds unknown is named in its body, not by its path.
  return error.code === 'unknown' && !error.location && method !== 'PUT' ? 404 : 400;
}

export function problemDocument(error: unknown, status: number): string {
  const { code, diagnostic } = endingFor(error);
  const { message: detail, line, column } = remark(diagnostic);
  return JSON.stringify({ type: 'about:blank', title: STATUS_CODES[status], status, detail, code, line, column });
}

export function answerWithProblem(onFault: (error: unknown) => void): ErrorRequestHandler {
  return (thrown, request, response, next) => {
    if (response.headersSent) return next(thrown);
    const error = asOntideError(thrown);
    const status = statusOf(error, request.method);
    if (status === 500) onFault(error);
    if (status in RETRY_AFTER) response.set('Retry-After', RETRY_AFTER[status]);
    if (error instanceof Stopped) response.set('Connection', 'close');
    if (status === 401) response.set('WWW-Authenticate', CHALLENGE);
    response.status(status).type(PROBLEM_TYPE).send(problemDocument(error, status));
  };
}

export function allowOnly(...methods: string[]): RequestHandler {
  return (request, response) => {
    response.set('Allow', methods.join(', '));
    throw new HttpError(
      405,
      'invalid',
      `${request.path} does not take ${request.method}`,
      `It takes ${methods.join(', ')}.`,
    );
  };
}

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
