// Runs once before the tests: brings dist/ up to date, tunes the processes to come, and gives the run one temp folder
// that goes when it ends.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export default function setUp(): () => void {
  const script = join(import.meta.dirname, '../../scripts/set-up.js');
  execFileSync(process.execPath, [script, '--no-types'], { stdio: 'inherit' });
  const preload = JSON.stringify(join(import.meta.dirname, '../../scripts/optimise-late.cjs'));
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ''} --require ${preload}`;
  const folder = mkdtempSync(join(tmpdir(), 'ontide-test-'));
  process.env.ONTIDE_TEST_FOLDER = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
