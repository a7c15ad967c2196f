// The messages of the WebSocket. Those of the server are also the data of server-sent events.

import * as z from 'zod';
import type { ServerMessage } from '../../client/protocol.js';
import { fault } from '../reading.js';
import { binding, errorCode, names, remark, time, version } from './common.js';
import { after, mode, on, origin, rows, textName, watermark } from './requests.js';
import { receipt } from './status.js';

const LONGEST_ID = 200;

function idOf(type: string): z.ZodType<string | number> {
  const error = `${type} needs an "id": a number, or a string of up to ${LONGEST_ID} characters`;
  const short = z.string().refine(({ length }) => length <= LONGEST_ID, error);
  return z.union([short.meta({ maxLength: LONGEST_ID }), z.number()], { error });
}

/** The client's choice. It comes back in every reply. */
export const id = idOf('a message');

const subscribe = z
  .strictObject({
    type: z.literal('subscribe'),
    id: idOf('subscribe'),
    query: z.string().nullish().describe('The name of a registered query.'),
    text: z.string().nullish().describe('A query that runs as long as the subscription.'),
    name: textName.nullish(),
    on: on.nullish(),
    origin: origin.nullish(),
    after: after.nullish(),
    mode: mode.nullish(),
  })
  .refine(
    ({ query, text }) => (typeof query === 'string') !== (typeof text === 'string'),
    fault('subscribe takes either "query" or "text"', 'The one names a registered query, the other is a new one.'),
  )
  .refine(
    (message) => typeof message.text === 'string' || typeof (message.on ?? message.origin) !== 'string',
    '"on" and "origin" go with the "text" of a monitor',
  )
  .refine(({ text, name }) => typeof text === 'string' || typeof name !== 'string', '"name" goes with a "text"')
  .meta({ id: 'SubscribeMessage' });

const unsubscribe = z
  .strictObject({ type: z.literal('unsubscribe'), id: idOf('unsubscribe') })
  .meta({ id: 'UnsubscribeMessage' });

const push = z
  .strictObject({
    type: z.literal('push'),
    id: idOf('push').optional(),
    stream: z.string({ error: ({ input }) => (input === undefined ? 'push needs a "stream"' : undefined) }),
    rows: rows('push needs "rows", an array of objects'),
    watermark: watermark.nullish(),
    key: z.string().nullish().describe('As an Idempotency-Key.'),
  })
  .meta({ id: 'PushMessage' });

const ping = z.strictObject({ type: z.literal('ping'), id: idOf('ping').optional() }).meta({ id: 'PingMessage' });

export const CLIENT_MESSAGES = { subscribe, unsubscribe, push, ping };

export const clientMessage = z
  .discriminatedUnion('type', [subscribe, unsubscribe, push, ping])
  .meta({ id: 'ClientMessage', description: 'What a client sends to /ws.' });

function message<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type>; id: z.ZodOptional<typeof id> } & Shape> {
  const name = `${type[0].toUpperCase()}${type.slice(1)}Message`;
  return z.object({ type: z.literal(type), id: id.optional(), ...shape }).meta({ id: name });
}

const instant = { query: z.string(), time: time.optional().describe('Absent if it reads no stream.'), version };

export const results = message('results', { ...instant, bindings: z.array(binding) });

export const serverMessage = z
  .discriminatedUnion('type', [
    message('subscribed', {
      vars: names,
      warnings: z.array(remark),
      version,
      after: z.string().optional().describe('With which to resume before any other message has come.'),
      epoch: z.string().optional().describe('It differs after a restart that has not kept the rows.'),
    }),
    results,
    message('changes', { ...instant, added: z.array(binding), removed: z.array(binding) }),
    message('progress', { time, version }),
    message('warning', { ...remark.shape, version }),
    message('ack', receipt.shape),
    message('pong', {}),
    message('error', { code: errorCode, ...remark.shape, after: z.string().optional() }),
  ])
  .meta({
    id: 'ServerMessage',
    description: 'What the server sends on /ws, and as server-sent events.',
  }) satisfies z.ZodType<ServerMessage>;
