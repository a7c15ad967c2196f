// What /metrics tells. Each scrape reads the service's own counters afresh, so a query that has gone leaves no series.

import type { Registry } from 'prom-client';
import { ticksToMillis } from '../../runtime/clock.js';
import { LATENCY_BOUNDS, type Latencies } from '../../runtime/live/latencies.js';
import type { RegisteredQuery } from '../../runtime/live/queries/registered-query.js';
import type { Service } from '../../runtime/live/service.js';
import type { Backpressure } from '../backpressure.js';
import { route, texts, type Route } from '../route.js';

type Labels = Readonly<Record<string, string>>;
/** One with no value is left out. */
type Sample<Value = number | boolean> = readonly [Labels, Value | undefined];

interface Family {
  readonly name: string;
  readonly help: string;
  readonly type: 'counter' | 'gauge' | 'histogram';
  readonly values: readonly { readonly metricName?: string; readonly labels: Labels; readonly value: number }[];
}

export interface Traffic {
  readonly pressure: Backpressure;
  /** How many WebSockets are open. */
  readonly sockets: () => number;
}

/** Gauges with the names of counters, which Prometheus's lint refuses. */
const MISNAMED = ['handles', 'requests', 'resources'].map((what) => `nodejs_active_${what}_total`);

function family(name: string, help: string, samples: readonly Sample[]): Family {
  const values = samples.flatMap(([labels, value]) => (value === undefined ? [] : [{ labels, value: Number(value) }]));
  return { name: `ontide_${name}`, help, type: name.endsWith('_total') ? 'counter' : 'gauge', values };
}

function histogram(short: string, help: string, samples: readonly (readonly [Labels, Latencies])[]): Family {
  const name = `ontide_${short}`;
  const values = samples.flatMap(([labels, { counts, seconds }]) => {
    let count = 0;
    const buckets = LATENCY_BOUNDS.map((bound, at) => ({
      metricName: `${name}_bucket`,
      labels: { ...labels, le: bound === Infinity ? '+Inf' : String(bound) },
      value: (count += counts[at]),
    }));
    const sum = { metricName: `${name}_sum`, labels, value: seconds };
    return [...buckets, sum, { metricName: `${name}_count`, labels, value: count }];
  });
  return { name, help, type: 'histogram', values };
}

function lagOf(millis: number): number | undefined {
  return Number.isFinite(millis) ? (Date.now() - millis) / 1000 : undefined;
}

function streamFamilies(service: Service, pressure: Backpressure): Family[] {
  const streams = service.streams.filter(({ source }) => source !== 'query');
  const each = <Value>(value: (stream: (typeof streams)[number]) => Value): [Labels, Value][] =>
    streams.map((stream) => [{ stream: stream.name }, value(stream)]);
  const rows = streams.flatMap(({ name: stream, accepted, late, duplicates: duplicate, rejected }) =>
    Object.entries({ accepted, late, duplicate, rejected }).map(([outcome, n]): Sample => [{ stream, outcome }, n]),
  );
  const figures = {
    stream_unmapped_rows_total: ['Accepted rows that gave no triple.', each(({ unmapped }) => unmapped)],
    stream_incomplete_rows_total: ['Accepted rows that lost a triple.', each(({ incomplete }) => incomplete)],
    stream_rejected_rows: ['Rejected rows in the list.', each(({ name }) => service.rejected.list(name).length)],
    stream_watermark_lag_seconds: [
      'How far the watermark is behind the clock.',
      each(({ watermark }) => lagOf(Date.parse(watermark ?? ''))),
    ],
    stream_ready: [
      '1 if it has caught up with its source and takes rows.',
      each(({ ready, error }) => ready && !error),
    ],
    push_backlog_bytes: [
      'Pushes that wait for the disk or for queries.',
      each(({ name }) => pressure.loadOf(name).bytes),
    ],
    push_refused_total: ['Pushes answered with 429.', each(({ name }) => pressure.loadOf(name).refused)],
  } as const;
  const latencies = each(({ name }) => pressure.loadOf(name).latencies);
  return [
    family('stream_rows_total', 'Rows read, by what became of them.', rows),
    ...Object.entries(figures).map(([name, [help, samples]]) => family(name, help, samples)),
    histogram('push_latency_seconds', 'From when a push has come until its receipt.', latencies),
  ];
}

function waitingRows({ evaluations }: RegisteredQuery): number {
  return evaluations.reduce((sum, { inbox }) => sum + inbox.rows, 0);
}

function queryFamilies({ queries, subscriptions, dormant, deployments, project }: Service): Family[] {
  const each = <Value>(value: (entry: RegisteredQuery) => Value): [Labels, Value][] =>
    queries.registered.map((entry) => [{ query: entry.query.name }, value(entry)]);
  const adHoc = (value: (entry: RegisteredQuery) => number): Sample[] => [
    [{}, subscriptions.texts.reduce((sum, entry) => sum + value(entry), 0)],
  ];
  const running = each(({ shared, query }) => !shared.ending && !deployments.holdOn(query.name));
  const asleep = [...dormant.keys()].map((query): Sample => [{ query }, false]);
  const figures = {
    query_up: ['1 if it runs, and 0 if it has stopped, is held or does not compile.', [...running, ...asleep]],
    query_answers_total: ['Rows that it has given.', each(({ shared }) => shared.outbox.given.answers)],
    query_lag_seconds: [
      'How far its progress is behind the clock.',
      each(({ shared }) => lagOf(ticksToMillis(shared.progress ?? NaN, project.catalog.tick))),
    ],
    query_backlog_rows: ['Rows in memory that it has yet to work off.', each(waitingRows)],
    query_state_bytes: ['An estimate of the memory that its state takes.', each(({ stateBytes }) => stateBytes)],
    query_subscribers: ['Its subscriptions and outputs.', each(({ subscribers }) => subscribers)],
    query_unread_bytes: ['What its subscribers have yet to read.', each(({ unread }) => unread)],
    adhoc_queries: ["Subscriptions' own texts that are running.", adHoc(() => 1)],
    adhoc_state_bytes: ['An estimate of the memory that their state takes.', adHoc(({ stateBytes }) => stateBytes)],
  } as const;
  const latencies = each(({ shared }) => shared.inbox.latencies);
  return [
    ...Object.entries(figures).map(([name, [help, samples]]) => family(name, help, samples)),
    histogram(
      'query_latency_seconds',
      'From when a stream has moved on until the query has worked that off.',
      latencies,
    ),
  ];
}

function outputFamilies({ outputs, project }: Service): Family[] {
  const all = outputs.statusOf(project.outputs.map(({ query }) => query));
  const each = (value: (output: (typeof all)[number]) => number | boolean): Sample[] =>
    all.map((output) => [{ output: output.name }, value(output)]);
  const figures = {
    output_up: ['0 while it cannot publish.', each(({ error }) => error === undefined)],
    output_messages_total: ['Messages that the far side has acknowledged.', each(({ sent }) => sent)],
    output_retries_total: ['Attempts that have failed.', each(({ retries }) => retries)],
  } as const;
  return Object.entries(figures).map(([name, [help, samples]]) => family(name, help, samples));
}

function familiesOf(service: Service, { pressure, sockets }: Traffic): Family[] {
  return [
    ...streamFamilies(service, pressure),
    ...queryFamilies(service),
    ...outputFamilies(service),
    family('push_waiting_connections', 'Producers that are not being read.', [[{}, pressure.waiting]]),
    family('websockets', 'Open WebSockets.', [[{}, sockets()]]),
  ];
}

/** One for the process, and made at the first scrape, since it sets timers going. */
let processRegistry: Registry | undefined;

async function exposition(service: Service, traffic: Traffic): Promise<{ type: string; text: string }> {
  const { AggregatorRegistry, collectDefaultMetrics, Registry } = (await import('prom-client')).default;
  if (!processRegistry) {
    collectDefaultMetrics({ register: (processRegistry = new Registry()) });
    for (const name of MISNAMED) processRegistry.removeSingleMetric(name);
  }
  const families = familiesOf(service, traffic).filter(({ values }) => values.length > 0);
  // It is the library's one way to a registry from finished figures.
  const own = AggregatorRegistry.aggregate([families.map((each) => ({ ...each, aggregator: 'first' }))]);
  return { type: own.contentType, text: `${await own.metrics()}\n${await processRegistry.metrics()}` };
}

export function metricsRoute(service: Service, traffic: Traffic): Route {
  return route(
    {
      id: 'getMetrics',
      role: 'read',
      method: 'get',
      at: '/metrics',
      summary: 'Gives metrics for Prometheus',
      replies: { 200: { description: 'In its text format, version 0.0.4.', content: texts(['text/plain']) } },
    },
    async ({ response }) => {
      const { type, text } = await exposition(service, traffic);
      response.setHeader('Content-Type', type).end(text);
    },
  );
}
