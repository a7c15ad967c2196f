// GET /backup: a copy of the store as a tar archive, made while the service goes on. The client names no path.

import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Response } from 'express';
import * as z from 'zod';
import { pack } from '../../runtime/durable/archive.js';
import type { Service } from '../../runtime/live/service.js';
import { HttpError } from '../problems.js';
import { route, texts, type Route } from '../route.js';

/** Milliseconds. A client that stops reading must not keep others from their backups. */
const LONGEST_SILENCE = 60_000;

export function backupRoute(service: Service): Route {
  let isUnderWay = false;

  async function send(response: Response): Promise<void> {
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
  }

  return route(
    {
      id: 'getBackup',
      role: 'admin',
      method: 'get',
      at: '/backup',
      summary: 'Copies the store, while the service goes on',
      query: z.strictObject({}),
      replies: { 200: { description: 'A tar archive.', content: texts(['application/x-tar']) } },
    },
    ({ response }) => send(response),
  );
}
