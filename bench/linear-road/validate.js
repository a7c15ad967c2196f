// The command that checks the NDJSON of `ontide run` against the files that it read.

import { createReadStream } from 'node:fs';
import { parseArgs } from 'node:util';
import { readHistory, readSeconds } from './validator/csv.js';
import { checkLines } from './validator/messages.js';
import { QUERIES, Validator } from './validator/validator.js';
import { faultsOf, printTallies } from './verdict.js';

const USAGE = `Usage: node bench/linear-road/validate.js EVENTS HISTORY ANSWERS [--query NAME]...
ANSWERS is the NDJSON of ontide run, or - for standard input. The queries are ${QUERIES.join(', ')}.`;

function readRequest() {
  const options = { query: { type: 'string', multiple: true } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (positionals.length !== 3) throw new Error('Name three files.');
  const queries = values.query ?? QUERIES;
  for (const query of queries) if (!QUERIES.includes(query)) throw new Error(`Unknown query ${query}.`);
  return { files: positionals, queries };
}

async function validate({ files: [events, history, answers], queries }) {
  const validator = new Validator(readSeconds(events), { queries });
  await checkLines(validator, answers === '-' ? process.stdin : createReadStream(answers), queries);
  const tallies = validator.finish(readHistory(history));
  printTallies(tallies);
  return faultsOf(tallies).length > 0 ? 1 : 0;
}

let request;
try {
  request = readRequest();
  process.exitCode = await validate(request);
} catch (error) {
  console.error(request ? error.message : `${error.message}\n${USAGE}`);
  process.exitCode = request ? 1 : 2;
}
