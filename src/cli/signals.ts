// Lets a command that runs until it is told to stop finish its work.

import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

function endAtOnce(signal: NodeJS.Signals): void {
  process.exit(128 + constants.signals[signal]);
}

/** Aborts at SIGINT or SIGTERM, with its name as the reason. A second signal ends the process at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const stop = (signal: NodeJS.Signals): void => {
    for (const each of SIGNALS) {
      // The system ends any process that has no handler, even a busy one, but for the first of a container.
      if (process.pid === 1) process.on(each, endAtOnce);
      process.off(each, stop);
    }
    controller.abort(signal);
  };
  for (const each of SIGNALS) process.on(each, stop);
  return controller.signal;
}
