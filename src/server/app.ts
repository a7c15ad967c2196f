// The HTTP routes of a service, put together.

import express, { type Express } from 'express';
import type { Service } from '../runtime/live/service.js';
import { didYouMean } from '../values/suggest.js';
import type { Access } from './access.js';
import { consoleRoute } from './console-route.js';
import { answerWithProblem, HttpError } from './problems.js';
import { routerOf, type Route } from './route.js';
import { backupRoute } from './routes/backup.js';
import { documentRoutes } from './routes/documents.js';
import { inspectionRoutes } from './routes/inspection.js';
import { metricsRoute, type Traffic } from './routes/metrics.js';
import { queryRoutes } from './routes/queries.js';
import { rejectedRoutes } from './routes/rejected.js';
import { serviceRoutes } from './routes/service.js';
import { sparqlRoutes } from './routes/sparql.js';
import { streamRoutes } from './routes/streams.js';
import { whyRoutes } from './routes/why.js';

export function createApp(
  service: Service,
  access: Access,
  traffic: Traffic,
  onFault: (error: unknown) => void,
  tiles?: string,
): Express {
  const routes: Route[] = [
    ...streamRoutes(service, traffic.pressure),
    ...rejectedRoutes(service, traffic.pressure),
    ...queryRoutes(service),
    ...whyRoutes(service),
    ...sparqlRoutes(service),
    ...documentRoutes(service),
    ...inspectionRoutes(service),
    backupRoute(service),
    metricsRoute(service, traffic),
    ...serviceRoutes(service, traffic.pressure, () => routes),
  ];
  const app = express().disable('x-powered-by').disable('etag');
  app.use(access.guard, consoleRoute(tiles), routerOf(routes, service.project));
  app.use(({ path }) => {
    const headOf = (at: string): string => `/${at.split('/')[1]}`;
    const hint = didYouMean(headOf(path), new Set(routes.map(({ at }) => headOf(at))));
    throw new HttpError(404, 'unknown', `there is nothing at ${path}`, hint);
  });
  return app.use(answerWithProblem(onFault));
}
