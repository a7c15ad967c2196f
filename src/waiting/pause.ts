// Waits that a signal ends.

import { setTimeout as sleep } from 'node:timers/promises';

/** False if the signal ended it. Without `ref`, it does not keep the process alive. */
export function pause(millis: number, signal?: AbortSignal, { ref = true } = {}): Promise<boolean> {
  return sleep(millis, true, { signal, ref }).catch(() => false);
}

/** Rejects at the signal, without waiting for work that cannot be told to stop. */
export function unless<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(new Error('stopped'));
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop));
  });
}
