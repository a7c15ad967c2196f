// The HTTP routes of a service, put together.

import express, { type Express } from 'express';
import type { Service } from '../runtime/live/service.js';
import { didYouMean } from '../values/suggest.js';
import type { Access } from './access.js';
import { backupRoute } from './backup-route.js';
import { consoleRoute } from './console-route.js';
import { documentRoutes } from './document-routes.js';
import { inspectionRoutes } from './inspection-routes.js';
import { metricsRoute, type Traffic } from './metrics.js';
import { answerWithProblem, HttpError } from './problems.js';
import { queryRoutes } from './query-routes.js';
import { rejectedRoutes } from './rejected-routes.js';
import { routerOf, type Route } from './route.js';
import { serviceRoutes } from './service-routes.js';
import { sparqlRoutes } from './sparql-route.js';
import { streamRoutes } from './stream-routes.js';
import { whyRoutes } from './why-route.js';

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
