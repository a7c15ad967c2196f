// The entry point of `npm run conformance`.

import { join } from 'node:path';
import { conformance } from './command.js';
import { SUITES } from './suites.js';

process.exitCode = await conformance(process.argv.slice(2), {
  suites: SUITES,
  exceptionsFolder: join(import.meta.dirname, 'exceptions'),
  print: console.log,
  printError: console.error,
});
