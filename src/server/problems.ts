// HTTP errors, as the problem documents of RFC 9457.

import { STATUS_CODES } from 'node:http';
import type { ErrorRequestHandler, RequestHandler } from 'express';
import { NotStored } from '../runtime/durable/journal.js';
import { KeyReused } from '../runtime/durable/receipts.js';
import { Conflict } from '../runtime/live/changes/replanning.js';
import { endingFor, Stopped } from '../runtime/live/subscribers/subscriber.js';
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
