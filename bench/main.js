// The benchmark command: runs the chosen parts and lists the targets that are missed. See docs/performance.md.

import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { GROUPS } from './parts.js';
import { machine } from './report.js';
import { readRequest, USAGE } from './request.js';

async function benchmark(request) {
  console.log(machine());
  const [missed, skipped, done] = [[], new Map(), new Set()];
  const setting = { ...request, skip: (name, reason) => skipped.set(name, `Skipped ${name}: ${reason}.`) };
  for (const [group, parts] of Object.entries(GROUPS)) {
    for (const [name, { run, needs }] of Object.entries(parts)) {
      if (!setting.parts.includes(name) || done.has(run)) continue;
      const path = needs && join(setting.suites, needs);
      if (path && !existsSync(path)) {
        setting.skip(name, `there is no ${path}`);
        continue;
      }
      done.add(run);
      const isShared = Object.values(parts).filter((part) => part.run === run).length > 1;
      for await (const miss of run(setting)) missed.push(`${isShared ? group : name}: ${miss}`);
    }
  }
  const isMeasured = setting.parts.some((name) => !skipped.has(name));
  const verdict = missed.length === 0 && isMeasured ? ['Every target that was measured is met.'] : missed;
  console.log(['', ...skipped.values(), ...verdict].join('\n'));
  return missed.length > 0 ? 1 : 0;
}

if (process.argv.includes('--help')) {
  console.log(USAGE);
  process.exit(0);
}

let request;
try {
  request = readRequest(process.argv.slice(2));
} catch (error) {
  console.error(`${error.message}\n${USAGE}`);
  process.exit(2);
}

const folder = mkdtempSync(join(tmpdir(), 'ontide-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
process.on('SIGINT', () => process.exit(130));
process.on('SIGTERM', () => process.exit(143));
process.exitCode = await benchmark({ ...request, folder });
