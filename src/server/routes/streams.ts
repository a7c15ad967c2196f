// The routes under /streams: rows and watermarks in, and how each stream is doing.

import type { Request } from 'express';
import * as z from 'zod';
import { pushKey } from '../../runtime/durable/receipts.js';
import type { Service } from '../../runtime/live/service.js';
import type { Decode } from '../../runtime/live/streams/inflow.js';
import { Stopped } from '../../runtime/live/subscribers/subscriber.js';
import { decodeBody, decodePushed } from '../../sources/decode.js';
import { isRdf, type Format, type RowShape } from '../../sources/definition.js';
import { DATE_ORDERS, DECIMAL_MARKS } from '../../sources/dialect.js';
import { choices } from '../../values/suggest.js';
import type { Backpressure } from '../backpressure.js';
import { pacedBy } from '../paced-body.js';
import { HttpError } from '../problems.js';
import { fault } from '../reading.js';
import { charsetOf, mediaTypeOf } from '../request.js';
import { json, route, texts, type Route, type Sent } from '../route.js';
import { time } from '../schemas/common.js';
import { named, rows, watermark } from '../schemas/requests.js';
import { receipt, streamStatus } from '../schemas/status.js';

const FORMATS_BY_TYPE = new Map<string, Format>([
  ['text/csv', 'csv'],
  ['text/tab-separated-values', 'tsv'],
  ['application/json', 'json'],
  ['application/x-ndjson', 'ndjson'],
  ['application/ndjson', 'ndjson'],
  ['application/jsonl', 'ndjson'],
  ['text/x-trace', 'trace'],
  ['application/trig', 'trig'],
  ['application/n-quads', 'nquads'],
  ['application/ld+json', 'jsonld'],
]);

/** What clients send that are told no type. Only a stream that is a trace takes these. */
const UNTYPED = ['', 'text/plain', 'application/x-www-form-urlencoded', 'application/octet-stream'];

function formatOf(request: Request, { source, isTrace }: RowShape): Format {
  const type = mediaTypeOf(request);
  const format = FORMATS_BY_TYPE.get(type);
  if (format && isRdf(format) === Boolean(source.rdf)) return format;
  if (isTrace && UNTYPED.includes(type)) return 'trace';
  const message = type === '' ? 'rows need a Content-Type' : `rows of type ${type} are not supported on ${source.name}`;
  const hint = source.rdf
    ? 'Send application/trig, application/n-quads or application/ld+json.'
    : 'Send text/csv, application/json, application/x-ndjson or text/x-trace.';
  throw new HttpError(415, 'unsupported', message, hint);
}

const ANNOUNCEMENT = z.object({
  time: z.string(fault('a watermark needs a "time"', 'Send { "time": "2026-03-01T10:00:00Z" }.')),
});

export function streamRoutes(service: Service, pressure: Backpressure): Route[] {
  const path = named('a stream');
  return [
    route(
      {
        id: 'listStreams',
        role: 'read',
        method: 'get',
        at: '/streams',
        summary: 'Tells how each stream is doing',
        replies: { 200: json(z.array(streamStatus), "The project's streams, then the outputs of queries.") },
      },
      ({ response }) => response.json(service.streams satisfies Sent<typeof streamStatus>[]),
    ),
    route(
      {
        id: 'getStream',
        role: 'holder',
        method: 'get',
        at: '/streams/{name}',
        summary: 'Tells how a stream is doing, and how it reads rows',
        path,
        replies: { 200: json(streamStatus, 'The stream.') },
      },
      ({ path: { name }, response }) => {
        const { streams } = service;
        const found = streams.find((stream) => stream.name === name);
        if (found) return response.json(found satisfies Sent<typeof streamStatus>);
        const names = streams.filter(({ reading }) => reading).map((stream) => stream.name);
        throw new HttpError(404, 'unknown', `unknown stream ${name}`, choices('Rows can go to', name, names));
      },
    ),
    route(
      {
        id: 'pushRows',
        role: 'push',
        method: 'post',
        at: '/streams/{name}',
        summary: 'Appends rows',
        path,
        query: z.strictObject({
          watermark: watermark.optional(),
          decimal: z.enum(DECIMAL_MARKS).optional().describe("The body's decimal mark, in place of the stream's."),
          dates: z.enum(DATE_ORDERS).optional().describe("The order of the body's dates, in place of the stream's."),
        }),
        headers: z.object({ 'Idempotency-Key': z.string().optional().describe('A retry with it adds nothing.') }),
        body: {
          limit: 'body',
          isOptional: true,
          before: pacedBy(pressure),
          content: { ...texts([...FORMATS_BY_TYPE.keys()]), 'application/json': rows() },
        },
        replies: { 200: json(receipt, 'What became of the rows, once they are durable.') },
      },
      async ({ path: { name }, query, headers, body, request, response }) => {
        const stated = { encoding: charsetOf(request), decimal: query.decimal, dates: query.dates };
        const decode: Decode = (shape, clock) =>
          body.length > 0
            ? decodeBody(shape, formatOf(request, shape), body, clock, stated)
            : decodePushed(shape, [], clock);
        const key = pushKey(headers['Idempotency-Key'], query.watermark, body);
        const push = (): Promise<Sent<typeof receipt>> => service.push(name, decode, query.watermark, key);
        response.json(await pressure.carry(pressure.loadOf(name), body.length, push));
      },
    ),
    route(
      {
        id: 'announceWatermark',
        role: 'push',
        method: 'post',
        at: '/streams/{name}/watermark',
        summary: 'Promises that no earlier row will come',
        path,
        body: { limit: 'body', json: ANNOUNCEMENT },
        replies: { 200: json(z.object({ watermark: time.nullable() }), "The stream's, which never goes back.") },
      },
      async ({ path: { name }, json: announcement, response }) => {
        if (pressure.isStopping) throw new Stopped();
        response.json({ watermark: (await service.announce(name, announcement.time)).watermark });
      },
    ),
  ];
}
