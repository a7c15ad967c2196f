import { appendFileSync } from 'node:fs';
import { join } from 'node:path';

/** Gives the project these limits, which are written as in `nesting: 32, time: 1s`. */
export function limited(folder: string, limits: string): string {
  appendFileSync(join(folder, 'ontide.yaml'), `\nlimits: { ${limits} }\n`);
  return folder;
}
