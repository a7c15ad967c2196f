// GET /backup: a copy of the store as a tar archive, made while the service goes on. The client names no path.

import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Router, type RequestHandler } from 'express';
import { pack } from '../runtime/durable/archive.js';
import type { Service } from '../runtime/live/service.js';
import { allowOnly, HttpError, parametersOf } from './problems.js';

/** Milliseconds. A client that stops reading must not keep others from their backups. */
const LONGEST_SILENCE = 60_000;

export function backupRoute(service: Service): Router {
  const router = Router();
  let isUnderWay = false;

  const send: RequestHandler = async (request, response) => {
    parametersOf(request, []);
    // Each takes as much room as the store does.
    if (isUnderWay) throw new HttpError(429, 'limit', 'a backup is under way', 'Ask again when it is over.');
    isUnderWay = true;
    let folder: string | undefined;
    try {
      folder = await mkdtemp(join(tmpdir(), 'ontide-backup-'));
      await service.backup(folder);
      response.attachment('ontide-backup.tar').set('Cache-Control', 'no-store');
      response.setTimeout(LONGEST_SILENCE, () => response.destroy());
      // It fails when the client has gone, and otherwise the client sees that it broke off.
      await pipeline(pack(folder), response).catch(() => undefined);
    } finally {
      isUnderWay = false;
      if (folder) await rm(folder, { recursive: true, force: true });
    }
  };

  router.route('/backup').get(send).all(allowOnly('GET'));
  return router;
}
