// Runs the built `ontide` command, and other programs, as a user would.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');
export const COMMAND = join(ROOT, 'dist/bin/ontide.js');

export interface Outcome {
  /** Null when a signal ended the program. */
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export interface RunOptions {
  readonly cwd?: string;
  /** Added to the test's own environment. */
  readonly env?: Readonly<Record<string, string>>;
  readonly input?: string;
}

export interface Started {
  /** The first match in stdout or stderr, once there is one. Rejects if the program ends without it. */
  printed(pattern: RegExp): Promise<RegExpExecArray>;
  stop(signal?: NodeJS.Signals): Promise<Outcome>;
  readonly ended: Promise<Outcome>;
}

export function startProgram(program: string, args: readonly string[], options: RunOptions = {}): Started {
  const child = spawn(program, args, { cwd: options.cwd, env: { ...process.env, ...options.env } });
  const output = { stdout: '', stderr: '' };
  const watchers = new Set<() => void>();
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => {
      output[name] += text;
      for (const watcher of watchers) watcher();
    });
  }
  // A program may end without reading its input.
  child.stdin.on('error', () => {}).end(options.input);
  const ended = once(child, 'close').then((): Outcome => ({ status: child.exitCode, ...output }));

  return {
    ended,
    printed: (pattern) =>
      new Promise((resolve, reject) => {
        const look = (): void => {
          const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
          if (!match) return;
          watchers.delete(look);
          resolve(match);
        };
        watchers.add(look);
        look();
        ended.then(() => reject(new Error(`ended without ${pattern}:\n${output.stdout}${output.stderr}`)), reject);
      }),
    stop: (signal = 'SIGTERM') => {
      child.kill(signal);
      return ended;
    },
  };
}

export function startOntide(args: readonly string[], options?: RunOptions): Started {
  return startProgram(process.execPath, [COMMAND, ...args], options);
}

export function runOntide(args: readonly string[], options?: RunOptions): Promise<Outcome> {
  return startOntide(args, options).ended;
}
