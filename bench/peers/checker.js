// Compares a peer's answers to the workload with Ontide's.

import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Answers, difference } from '../compare.js';
import { ONTIDE } from './contenders.js';

/** The answers in a file, or in a folder's files. */
function answersIn(path, until) {
  const files = statSync(path).isDirectory() ? readdirSync(path).map((name) => join(path, name)) : [path];
  return files.reduce((answers, file) => answers.addCsv(readFileSync(file, 'latin1')), new Answers(until));
}

/** Gives a function that says how the answers at a path, or some `Answers`, differ from Ontide's for an input. */
export function checker({ folder }, query) {
  const known = new Map();
  return (input, given) => {
    if (!known.has(input)) {
      const output = join(folder, 'expected.csv');
      ONTIDE.run(query, input, output);
      known.set(input, answersIn(output));
    }
    const expected = known.get(input);
    if (given instanceof Answers) return difference(expected, given);
    // A sliding window of Flink's goes on after the input has ended.
    return difference(expected, answersIn(given, Math.max(...expected.instants.keys())));
  };
}
