// Times the stages of a run, and prints each as it ends, since some take minutes.

import { printRow } from '../report.js';

export const now = () => performance.now() / 1000;

/** Gives a function to call at the end of each stage, with its name and any more cells. */
export function stopwatch(print = printRow) {
  let start = now();
  return (stage, ...cells) => {
    print(stage, `${(now() - start).toFixed(1)} s`, ...cells);
    start = now();
  };
}
