// The routes under /streams/NAME/rejected: the rows that a stream has rejected, to mend, send again or dismiss.

import * as z from 'zod';
import type { KeptRow } from '../../runtime/intake/rejected-rows.js';
import type { Service } from '../../runtime/live/service.js';
import { passOf } from '../access.js';
import type { Backpressure } from '../backpressure.js';
import { pacedBy } from '../paced-body.js';
import { fault } from '../reading.js';
import { json, route, type Route, type Sent } from '../route.js';
import { count } from '../schemas/common.js';
import { named } from '../schemas/requests.js';
import { keptRow, resent } from '../schemas/status.js';

const MENDS = z.strictObject({
  rows: z
    .array(z.object({ id: count, text: z.string().optional().describe('In place of the one that it came with.') }), {
      error: fault('"rows" must be a list', 'Send { "rows": [{ "id": 1, "text": "…" }] }.'),
    })
    .optional()
    .describe('By default all of them, as they are.'),
});

const IDS = z
  .string()
  .regex(/^(\d+(,\d+)*)?$/, fault('ids must be numbers with commas between them', 'Write ?ids=3,4.'))
  .describe('With commas between them. By default all.');

function shown({ id, time, file, line, position, message, original }: KeptRow): Sent<typeof keptRow> {
  const { text, header } = original ?? {};
  return { id, time: new Date(time).toISOString(), file, line, column: position, message, header, text };
}

export function rejectedRoutes(service: Service, pressure: Backpressure): Route[] {
  const list = { at: '/streams/{name}/rejected', path: named('a stream') };
  return [
    route(
      {
        ...list,
        id: 'listRejected',
        role: 'read',
        method: 'get',
        summary: "Lists a stream's newest rejected rows",
        query: z.strictObject({}),
        replies: { 200: json(z.array(keptRow), 'Oldest first.') },
      },
      ({ path: { name }, response }) => response.json(service.rejected.list(name).map(shown)),
    ),
    route(
      {
        ...list,
        id: 'dismissRejected',
        role: 'admin',
        method: 'delete',
        summary: 'Takes rejected rows off the list',
        query: z.strictObject({ ids: IDS.optional() }),
        replies: { 200: json(z.object({ dismissed: count }), 'How many of them were in the list.') },
      },
      async ({ path: { name }, query, response }) => {
        const ids = query.ids?.split(',').filter(Boolean).map(Number);
        response.json({ dismissed: await service.rejected.dismiss(name, ids) });
      },
    ),
    route(
      {
        ...list,
        id: 'resendRejected',
        role: 'push',
        method: 'post',
        at: `${list.at}/resend`,
        summary: 'Sends rejected rows again, mended or as they are',
        query: z.strictObject({}),
        body: { limit: 'body', json: MENDS, isOptional: true, before: pacedBy(pressure) },
        replies: { 200: json(z.array(resent), 'What became of each, once that is durable.') },
      },
      async ({ path: { name }, json: { rows }, body, request, response }) => {
        const resend = (): Promise<Sent<typeof resent>[]> => service.rejected.resend(name, rows);
        const results = await pressure.carry(pressure.loadOf(name), body.length, resend);
        // A message quotes its row, which may be another producer's.
        const mayRead = passOf(request).allows('read');
        response.json(mayRead ? results : results.map(({ id, outcome }) => ({ id, outcome })));
      },
    ),
  ];
}
