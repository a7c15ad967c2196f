// TeSSLa 1.2: a specification is read, checked, and lowered to the core's equations.

import type { Specification } from '../../plan/monitor/specification.js';
import type { Diagnostic, SourceText } from '../../values/errors.js';
import type { MonitorOptions } from '../options.js';
import { checkSpecification } from './check/specification.js';
import { lower } from './lower/specification.js';
import { readFile } from './read/statements.js';

export function readTessla(
  source: SourceText,
  { unit, include }: MonitorOptions = {},
): { specification: Specification; warnings: readonly Diagnostic[] } {
  const warnings: Diagnostic[] = [];
  const start = { source, offset: 0 };
  const statements = readFile(source, warnings, include);
  const lowered = lower(checkSpecification(statements, start, { base: unit, warnings }), start);
  return { specification: { language: 'tessla', stepping: 'time', unit, ...lowered }, warnings };
}
