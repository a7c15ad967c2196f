// `ontide serve`: runs a project as a service until a signal stops it.

import { once } from 'node:events';
import { loadWithStore } from '../runtime/durable/stored-project.js';
import { Service } from '../runtime/live/service.js';
import { accessIn } from '../runtime/project/access.js';
import { Access } from '../server/access.js';
import { listen, type Server } from '../server/server.js';
import type { Identity } from '../server/tls.js';
import { openLog, Rations, type LogFormat } from './log.js';
import {
  badRowReporter,
  EXIT,
  report,
  reportFault,
  reportStop,
  reportWarning,
  reportWarningOn,
  say,
  UsageError,
} from './report.js';

export interface ServeOptions {
  readonly port: number;
  readonly host: string;
  /** False under --no-auth. */
  readonly auth: boolean;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly dataDir?: string;
  readonly tiles?: string;
  readonly watch?: boolean;
  readonly logFormat?: LogFormat;
}

interface Running {
  readonly service: Service;
  readonly server: Server;
}

/** Milliseconds that a stop waits for requests and then for answers, and that all of it may take. */
const PATIENCE = 5000;
const LONGEST_STOP = 25_000;

async function identityIn({ tlsCert, tlsKey }: ServeOptions): Promise<Identity | undefined> {
  if (tlsCert === undefined && tlsKey === undefined) return undefined;
  if (tlsCert === undefined || tlsKey === undefined) {
    throw new UsageError('--tls-cert and --tls-key go together', 'If one file has both, name it twice.');
  }
  return (await import('../server/tls.js')).readIdentity(tlsCert, tlsKey, reportWarning);
}

/** It may throw the signal's reason, and leaves nothing open if it does. */
async function open(path: string, options: ServeOptions, rations: Rations, stop: AbortSignal): Promise<Running> {
  const { port, host, auth, dataDir, tiles } = options;
  const tls = await identityIn(options);
  // Before any source or store is opened, which may take long.
  const access = new Access(accessIn(path), { host, mayBeOpen: !auth, hasTls: Boolean(tls), environment: process.env });
  access.warnings.forEach(reportWarning);
  stop.throwIfAborted();
  const { project, store } = await loadWithStore(path, dataDir, { onWait: reportWarning }, stop);
  const service = await Service.open(project, {
    store,
    dataDir,
    badRows: rations.badRows,
    badPushedRows: rations.badRows,
    onWarning: reportWarningOn,
    onFault: rations.faults(reportStop),
  });
  try {
    service.warnings.forEach(reportWarning);
    badRowReporter('table').tables(project.tableReports);
    stop.throwIfAborted();
    await service.outputs.start();
    const onFault = rations.faults(reportFault);
    return { service, server: await listen(service, { port, host, access, tls, tiles, onFault }) };
  } catch (error) {
    await service.close();
    throw error;
  }
}

async function run(
  { service, server }: Running,
  { dataDir, host, watch }: ServeOptions,
  stop: AbortSignal,
): Promise<void> {
  if (stop.aborted) return;
  const stopped = once(stop, 'abort');
  if (dataDir === undefined) say('Nothing is stored, so a restart begins afresh. To keep it all, give --data-dir.');
  const running = async (): Promise<unknown> => (watch ? (await import('./watch.js')).watch(service, stop) : stopped);
  const ended = Promise.race([stopped, service.start().then(running)]);
  await Promise.race([ended, service.connected()]);
  process.stdout.write(`${server.url}\n`);
  const port = Number(/\d+$/.exec(server.url));
  report({ level: 'info', text: `Listening on ${host} port ${port}.`, fields: { host, port } });
  await ended;
}

async function finish({ service, server }: Running): Promise<void> {
  const seconds = PATIENCE / 1000;
  if (!(await server.finish(PATIENCE))) reportWarning({ message: `some requests are not over after ${seconds} s` });
  if (await service.finish(PATIENCE)) return;
  const hint = service.store && 'Subscribers and outputs get them when they resume.';
  reportWarning({ message: `some answers are not delivered after ${seconds} s`, hint });
}

function boundTheStop(signal: string): void {
  report({ level: 'info', text: `Stopping on ${signal}. Another signal ends it at once.`, fields: { signal } });
  setTimeout(() => {
    report({ level: 'error', text: `The stop is not over after ${LONGEST_STOP / 1000} s, and is cut short.` });
    process.exit(EXIT.fault);
  }, LONGEST_STOP).unref();
}

export async function serve(path: string, options: ServeOptions, stop: AbortSignal): Promise<void> {
  await openLog(options.logFormat);
  if (stop.aborted) return;
  stop.addEventListener('abort', () => boundTheStop(String(stop.reason)));
  const rations = new Rations();
  const running = await open(path, options, rations, stop).catch((error: unknown) => {
    if (!stop.aborted || error !== stop.reason) throw error;
    say('Stopped before it served.');
    // A source may still be loading, or be waited for.
    return process.exit(EXIT.done);
  });
  try {
    await run(running, options, stop);
    await finish(running);
  } finally {
    await running.service.close();
    await running.server.close();
    rations.close();
  }
  say('Stopped.');
}
