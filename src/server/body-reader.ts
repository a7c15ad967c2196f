// Reads a request's body, up to one of the project's limits. A compressed body counts as it is once inflated.

import { raw, type RequestHandler } from 'express';
import { limitOf, tooLarge, type Limited, type SizeKey } from '../values/limits.js';

export interface BodyLimit {
  readonly limit: SizeKey;
  /** The text that is limited stands in JSON or a form, and is measured when it has been taken out. */
  readonly isEscaped?: true;
}

const ESCAPE_BYTES = 3;
const NOUNS: Partial<Record<SizeKey, string>> = { query: 'the query', document: 'the document' };

export function bodyReader({ limit: key, isEscaped }: BodyLimit, within: Limited): RequestHandler {
  const limit = limitOf(within, key) * (isEscaped ? ESCAPE_BYTES : 1);
  const read = raw({ type: () => true, limit });
  const refusal = (): Error => tooLarge(within, key, NOUNS[key] ?? 'the body');
  return (request, response, next) => {
    // The parser would say nothing until all of it had come.
    if (Number(request.headers['content-length']) > limit) return next(refusal());
    let isOver = false;
    const finish = (error?: unknown): void => {
      if (isOver) return;
      isOver = true;
      next((error as { status?: number } | undefined)?.status === 413 ? refusal() : error);
    };
    let bytes = 0;
    request.on('data', ({ length }: Buffer) => (bytes += length) > limit && finish({ status: 413 }));
    read(request, response, finish);
  };
}
