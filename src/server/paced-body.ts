// Holds the body of a push over HTTP to the pace of its stream.

import type { RequestHandler } from 'express';
import { Stopped } from '../runtime/live/subscribers/subscriber.js';
import type { Arrival, Backpressure } from './backpressure.js';
import { HttpError } from './problems.js';

/** About how many times larger rows are than their compressed bytes. */
const INFLATION = 16;

/** It goes right before the reader of the body, on a route whose `name` is a stream's. */
export function pacedBy(pressure: Backpressure): RequestHandler {
  return async (request, _, next) => {
    if (pressure.isStopping) throw new Stopped();
    const stream = String(request.params.name);
    const load = pressure.loadOf(stream);
    if (!(await pressure.roomIn(load))) {
      const message = `stream ${stream} has more pushes waiting than its queries and the disk keep up with`;
      throw new HttpError(429, 'limit', message, 'No row of this one was taken. Send it again after Retry-After.');
    }
    if (request.destroyed) return;
    let isHeld = false;
    const hold = (isWanted: boolean): void => {
      isHeld = isWanted;
      if (isHeld) request.pause();
      else request.resume();
    };
    const arrival: Arrival = { bytes: 0, load, pause: () => hold(true), resume: () => hold(false) };
    const weight = request.headers['content-encoding'] ? INFLATION : 1;
    const over = (): void => pressure.ended(arrival, true);
    request.on('data', ({ length }: Buffer) => pressure.received(arrival, length * weight));
    // A decompressor asks for more by itself.
    request.on('resume', () => isHeld && request.pause());
    request.once('end', over).once('close', over);
    next();
  };
}
