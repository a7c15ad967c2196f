// `ontide serve`: runs a project as a service until a signal stops it.

import { once } from 'node:events';
import { loadWithStore } from '../runtime/durable/stored-project.js';
import { BadRowReporter } from '../runtime/intake/bad-rows.js';
import { Service } from '../runtime/live/service.js';
import { accessIn } from '../runtime/project/access.js';
import { Access } from '../server/access.js';
import { listen } from '../server/server.js';
import type { Identity } from '../server/tls.js';
import { BAD_ROWS_SHOWN, reportBadRow, reportFault, reportStop, reportWarning, say, UsageError } from './report.js';
import { interruption } from './signals.js';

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
}

async function identityIn({ tlsCert, tlsKey }: ServeOptions): Promise<Identity | undefined> {
  if (tlsCert === undefined && tlsKey === undefined) return undefined;
  if (tlsCert === undefined || tlsKey === undefined) {
    throw new UsageError('--tls-cert and --tls-key go together', 'If one file has both, name it twice.');
  }
  return (await import('../server/tls.js')).readIdentity(tlsCert, tlsKey, reportWarning);
}

export async function serve(path: string, options: ServeOptions): Promise<void> {
  const { port, host, auth, dataDir, tiles, watch } = options;
  const tls = await identityIn(options);
  // Before any source or store is opened, which may take long.
  const access = new Access(accessIn(path), { host, mayBeOpen: !auth, hasTls: Boolean(tls), environment: process.env });
  access.warnings.forEach(reportWarning);
  const { project, store } = await loadWithStore(path, dataDir, { onWait: reportWarning });
  const badRows = new BadRowReporter(reportBadRow, BAD_ROWS_SHOWN, reportWarning);
  const service = await Service.open(project, {
    store,
    dataDir,
    badRows,
    onWarning: reportWarning,
    onFault: reportStop,
  });
  service.warnings.forEach(reportWarning);
  badRows.tables(project.tableReports);

  const listening = service.outputs
    .start()
    .then(() => listen(service, { port, host, access, tls, tiles, onFault: reportFault }));
  const server = await listening.catch(async (error: unknown) => {
    await service.close();
    throw error;
  });
  if (dataDir === undefined) say('Nothing is stored, so a restart begins afresh. To keep it all, give --data-dir.');
  const stop = interruption();
  const stopped = once(stop, 'abort');
  const running = async (): Promise<unknown> => (watch ? (await import('./watch.js')).watch(service, stop) : stopped);
  try {
    const ended = Promise.race([stopped, service.start().then(running)]);
    await Promise.race([ended, service.connected()]);
    process.stdout.write(`${server.url}\n`);
    await ended;
  } finally {
    await service.close();
    await server.close();
  }
}
