// The routes under /queries: registering and removing them, how each is doing, and their answers.

import type { Response } from 'express';
import * as z from 'zod';
import { varsOf } from '../../runtime/compilation.js';
import { dormancyOf, type DormantQuery } from '../../runtime/durable/definitions.js';
import { stoppedMessage, type RegisteredQuery } from '../../runtime/live/queries/registered-query.js';
import type { Service } from '../../runtime/live/service.js';
import { OntideError } from '../../values/errors.js';
import { formatTime } from '../../values/time.js';
import { remark, resultsMessage } from '../messages.js';
import { HttpError } from '../problems.js';
import { textOf } from '../request.js';
import { json, route, texts, type Route, type Sent } from '../route.js';
import { after, mode, named, on, origin } from '../schemas/requests.js';
import { results } from '../schemas/socket.js';
import { queryEntry, queryStatus } from '../schemas/status.js';
import { EVENT_STREAM, eventCounter, sendEvents } from './event-stream.js';

/** It is read whatever its type. */
export const QUERY_BODY = { limit: 'query', content: texts(['text/plain', 'application/sparql-query']) } as const;

function assertIsNotDormant(service: Service, name: string): void {
  const dormant = service.dormant.get(name);
  if (dormant) throw new HttpError(409, 'invalid', dormancyOf(dormant).message);
}

/** A registered query that compiles, or the built-in one. */
export async function queryNamed(service: Service, name: string): Promise<RegisteredQuery> {
  const { violations, queries } = service;
  assertIsNotDormant(service, name);
  return violations.isNamed(name) ? violations.look((entry) => entry) : queries.get(name);
}

function describe(
  service: Service,
  { query, shared, subscribers, stateBytes }: RegisteredQuery,
): Sent<typeof queryStatus> {
  const { progress, waitingFor, ending } = shared;
  const fault = ending?.diagnostic ?? service.deployments.holdOn(query.name);
  return {
    name: query.name,
    alias: query.alias,
    vars: varsOf(query),
    streams: query.streams,
    readBy: service.queries.readersOf(query.name),
    progress: progress === undefined ? null : formatTime(progress, service.project.catalog.tick),
    waitingFor,
    ...shared.outbox.given,
    subscribers,
    stateBytes,
    outputs: service.outputs.statusOf([query.name, query.alias]),
    warnings: service.queries.warningsOf(shared).map(remark),
    flink: service.deployments.statusOf(query.name),
    error: fault && remark(fault).message,
  };
}

function describeDormant(query: DormantQuery): Sent<typeof queryStatus> {
  const nothing = {
    vars: [],
    streams: [],
    readBy: [],
    progress: null,
    waitingFor: [],
    instants: 0,
    answers: 0,
    subscribers: 0,
    stateBytes: 0,
    outputs: [],
    warnings: [],
  };
  return { name: query.name, ...nothing, error: remark(dormancyOf(query)).message };
}

function describeWithText(service: Service, entry: RegisteredQuery): Sent<typeof queryEntry> {
  return { ...describe(service, entry), text: entry.query.source.text };
}

async function sendLatest(entry: RegisteredQuery, response: Response): Promise<void> {
  const latest = await entry.latest();
  const { query, shared } = entry;
  if (shared.ending) throw new HttpError(409, 'invalid', stoppedMessage(query.name, shared.ending));
  if (latest) response.type('json').send(resultsMessage(latest));
  else response.status(204).end();
}

export function queryRoutes(service: Service): Route[] {
  const countEvents = eventCounter(service);
  const one = { at: '/queries/{name}', path: named('a query') };
  return [
    route(
      {
        id: 'listQueries',
        role: 'read',
        method: 'get',
        at: '/queries',
        summary: 'Tells how each registered query is doing',
        replies: { 200: json(z.array(queryStatus), 'The registered queries.') },
      },
      ({ response }) => {
        const running = service.queries.registered.map((entry) => describe(service, entry));
        response.json([...running, ...[...service.dormant.values()].map(describeDormant)]);
      },
    ),
    route(
      {
        ...one,
        id: 'getQuery',
        role: 'read',
        method: 'get',
        summary: 'Shows a query',
        replies: { 200: json(queryEntry, 'The query.') },
      },
      async ({ path: { name }, response }) => {
        const { violations, queries } = service;
        const show = (entry: RegisteredQuery): object => describeWithText(service, entry);
        const dormant = service.dormant.get(name);
        if (dormant) response.json({ ...describeDormant(dormant), text: dormant.text });
        else response.json(violations.isNamed(name) ? await violations.look(show) : show(queries.get(name)));
      },
    ),
    route(
      {
        ...one,
        id: 'putQuery',
        role: 'admin',
        method: 'put',
        summary: 'Registers the body as a query',
        query: z.strictObject({ on: on.optional(), origin: origin.optional() }),
        body: QUERY_BODY,
        replies: { 200: json(queryEntry, 'It has replaced one.'), 201: json(queryEntry, 'It is new.') },
      },
      async ({ path, query, request, response }) => {
        const { entry, replaced, jobs } = await service.register(path.name, textOf(request, path.name), query);
        response.status(replaced ? 200 : 201).json({ ...describeWithText(service, entry), jobs });
      },
    ),
    route(
      {
        ...one,
        id: 'deleteQuery',
        role: 'admin',
        method: 'delete',
        summary: 'Removes a query, unless a registered one reads it',
        replies: { 204: { description: 'It is removed.' } },
      },
      async ({ path, response }) => {
        await service.remove(path.name);
        response.status(204).end();
      },
    ),
    route(
      {
        ...one,
        id: 'getResults',
        role: 'read',
        method: 'get',
        at: '/queries/{name}/results',
        summary: `Gives a query's latest answer, or with Accept: ${EVENT_STREAM} subscribes to it`,
        query: z.strictObject({ after: after.optional(), mode: mode.default('results') }),
        headers: z.object({ 'Last-Event-ID': z.string().optional().describe('Goes before `after`.') }),
        replies: {
          200: {
            description: 'The answer, or events whose data is each a ServerMessage.',
            content: { 'application/json': results, [EVENT_STREAM]: undefined },
          },
          204: { description: 'There is no answer yet.' },
        },
      },
      async ({ path: { name }, query, headers, request, response }) => {
        assertIsNotDormant(service, name);
        if (request.method === 'GET' && request.accepts(['json', EVENT_STREAM]) === EVENT_STREAM) {
          countEvents(request.socket.remoteAddress ?? '', response);
          await sendEvents(
            service,
            { query: name, after: headers['Last-Event-ID'] || query.after },
            query.mode,
            response,
          );
        } else if (query.after !== undefined || query.mode === 'changes') {
          const message = `${query.after === undefined ? 'mode' : 'after'} is for subscriptions`;
          throw new OntideError('invalid', message, undefined, `Ask with Accept: ${EVENT_STREAM}.`);
        } else if (service.violations.isNamed(name)) {
          response.type('json').send(resultsMessage(await service.violations.standing()));
        } else {
          await sendLatest(service.queries.get(name), response);
        }
      },
    ),
  ];
}
