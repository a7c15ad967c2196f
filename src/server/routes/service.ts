// The routes about the service as a whole: whether it is well, and what it offers.

import * as z from 'zod';
import type { Service } from '../../runtime/live/service.js';
import { passOf } from '../access.js';
import type { Backpressure } from '../backpressure.js';
import { remark } from '../messages.js';
import { openApiDocument } from '../openapi.js';
import { HttpError } from '../problems.js';
import { json, route, type Route } from '../route.js';
import { remark as remarkSchema } from '../schemas/common.js';
import { SPARQL_PATH } from './sparql.js';

export const SOCKET_PATH = '/ws';

const LINKS = {
  streams: '/streams',
  queries: '/queries',
  ontology: '/ontology',
  data: '/data',
  vocabulary: '/vocabulary',
  sparql: SPARQL_PATH,
  health: '/healthz',
  readiness: '/readyz',
  metrics: '/metrics',
  websocket: SOCKET_PATH,
  openapi: '/openapi.json',
};

const INDEX = z.object({
  name: z.literal('ontide'),
  links: z.record(z.string(), z.string()),
  editFault: remarkSchema.optional().describe('Under --watch: why the files, as they are now, are not what runs.'),
});

function assertReady(service: Service, mayKnowWhy: boolean): void {
  const behind = service.streams.filter(({ ready }) => !ready);
  if (behind.length > 0 && !mayKnowWhy) throw new HttpError(503, 'io', 'not every stream takes rows');
  const faulty = behind.find(({ error }) => error !== undefined);
  if (faulty) throw new HttpError(503, 'io', `stream ${faulty.name} takes no rows: ${faulty.error}`);
  const names = behind.map(({ name }) => name).join(', ');
  if (behind.length > 0) throw new HttpError(503, 'io', `still reading the sources of ${names}`);
}

/** `all` gives every route, these among them. */
export function serviceRoutes(service: Service, pressure: Backpressure, all: () => readonly Route[]): Route[] {
  let document: object | undefined;
  return [
    route(
      {
        id: 'getIndex',
        role: 'read',
        method: 'get',
        at: '/',
        summary: 'Links to the other routes, or for a browser the console',
        replies: { 200: { description: 'By Accept.', content: { 'application/json': INDEX, 'text/html': undefined } } },
      },
      ({ response }) =>
        response.json({ name: 'ontide', links: LINKS, editFault: service.editFault && remark(service.editFault) }),
    ),
    route(
      {
        id: 'getHealth',
        role: 'anyone',
        method: 'get',
        at: LINKS.health,
        summary: 'Tells that the service runs',
        replies: { 200: json(z.object({ status: z.literal('ok') }), 'It runs.') },
      },
      ({ response }) => response.json({ status: 'ok' }),
    ),
    route(
      {
        id: 'getReadiness',
        role: 'anyone',
        method: 'get',
        at: LINKS.readiness,
        summary: 'Tells whether every stream takes rows',
        replies: { 200: json(z.object({ status: z.literal('ready') }), 'They do. Otherwise the status is 503.') },
      },
      ({ request, response }) => {
        if (pressure.isStopping) throw new HttpError(503, 'io', 'the service is stopping');
        assertReady(service, passOf(request).allows('read'));
        response.json({ status: 'ready' });
      },
    ),
    route(
      {
        id: 'getOpenApi',
        role: 'anyone',
        method: 'get',
        at: LINKS.openapi,
        summary: 'Describes the routes',
        replies: { 200: json(z.looseObject({ openapi: z.string() }), 'This document.') },
      },
      ({ response }) => response.json((document ??= openApiDocument(all()))),
    ),
    route(
      {
        id: 'openSocket',
        role: 'holder',
        method: 'get',
        at: SOCKET_PATH,
        summary: 'Opens a WebSocket',
        replies: { 101: { description: 'Each message is JSON, by the schemas ClientMessage and ServerMessage.' } },
      },
      // A request that asks for the upgrade does not come this way.
      ({ response }) => {
        response.set('Upgrade', 'websocket');
        throw new HttpError(426, 'invalid', `${SOCKET_PATH} is a WebSocket`);
      },
    ),
  ];
}
