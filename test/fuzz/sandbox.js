// Tries inputs in a child process, under a watchdog, a cap on memory and Node's permission model.

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { projectFiles, ROOT } from './corpus.js';

const HEAP_MIB = 512;
const PERMISSION = process.allowedNodeEnvironmentFlags.has('--permission')
  ? '--permission'
  : '--experimental-permission';

export class Sandbox {
  folder = realpathSync(mkdtempSync(join(tmpdir(), 'ontide-fuzz-')));
  #patience;
  #child;
  #stderr = '';

  /** An input hangs if it takes more than `patience` seconds of CPU, or several times that by the clock. */
  constructor(patience) {
    this.#patience = patience;
  }

  async run(input) {
    const child = (this.#child ??= await this.#start());
    return new Promise((resolve) => {
      let hangs = false;
      const watchdog = setTimeout(() => (hangs = child.kill('SIGKILL')), 6000 * this.#patience);
      const finish = (outcome) => {
        clearTimeout(watchdog);
        child.off('message', finish).off('close', died);
        const isSlow = outcome.seconds > this.#patience;
        resolve(
          isSlow
            ? { ...outcome, failure: { signature: 'a hang', detail: `${outcome.seconds} s`, isCostly: true } }
            : outcome,
        );
      };
      const died = () => {
        this.#child = undefined;
        const signature = hangs ? 'a hang' : /out of memory/.test(this.#stderr) ? 'out of memory' : 'the process died';
        finish({ failure: { signature, detail: this.#stderr, isCostly: true }, seconds: 0 });
      };
      child.on('message', finish).on('close', died).send(input);
    });
  }

  async close() {
    if (this.#child?.kill('SIGKILL')) await once(this.#child, 'close');
    rmSync(this.folder, { recursive: true, force: true });
  }

  async #start() {
    const { folder } = this;
    rmSync(folder, { recursive: true });
    for (const [name, text] of projectFiles()) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
    const code = ['dist', 'node_modules', 'scripts', 'test/fuzz'].map((name) => join(ROOT, name));
    const readable = [...new Set([folder, ...code, ...code.map((path) => realpathSync(path))])];
    const child = fork(join(import.meta.dirname, 'child.js'), {
      cwd: folder,
      env: { TMPDIR: folder, DB_PASSWORD: 'p@ss', HOOK_TOKEN: 'token' },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      execArgv: [
        `--max-old-space-size=${HEAP_MIB}`,
        '--single-threaded-gc',
        `--require=${join(ROOT, 'scripts/optimise-late.cjs')}`,
        '--no-warnings',
        PERMISSION,
        ...readable.map((path) => `--allow-fs-read=${path}`),
        `--allow-fs-write=${folder}`,
      ],
    });
    this.#stderr = '';
    child.stderr.on('data', (text) => (this.#stderr = (this.#stderr + text).slice(0, 4000)));
    const [first] = await Promise.race([once(child, 'message'), once(child, 'close')]);
    if (first !== 'ready') throw new Error(`the fuzzer's process did not start:\n${this.#stderr}`);
    return child;
  }
}
