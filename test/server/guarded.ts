// Projects with an `access` section.

import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { liveProject, SUM } from '../runtime/live-project.js';

export const TOKENS = { read: 'secret-(to)+read/1%=', push: 'secret-to-push/12==', admin: 'secret-to-administer' };

export const WITH_TOKENS = `tokens: ${JSON.stringify(TOKENS)}`;

/** `access` is the inside of the section's braces. */
export function guarded(access: string, folder = liveProject(SUM)): string {
  appendFileSync(join(folder, 'ontide.yaml'), `access: { ${access} }\n`);
  return folder;
}

export function bearer(token: string): Record<string, string> {
  return { Authorization: `Bearer ${token}` };
}
