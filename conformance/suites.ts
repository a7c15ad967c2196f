// Every suite, in the order of the report.

import type { Suite } from './suite.js';

export const SUITES: readonly Suite[] = [];
