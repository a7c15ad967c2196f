// A temporary folder, which goes at the latest when the process ends.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const left = new Set<ScratchFolder>();

function removeAll(): void {
  for (const folder of left) folder.remove();
}

export class ScratchFolder {
  readonly path = mkdtempSync(join(tmpdir(), 'ontide-'));

  constructor() {
    if (left.add(this).size === 1) process.on('exit', removeAll);
  }

  remove(): void {
    rmSync(this.path, { recursive: true, force: true });
    if (left.delete(this) && left.size === 0) process.off('exit', removeAll);
  }
}
