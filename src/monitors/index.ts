// A monitor in either language, which its file's name or else its text tells.

import type { Specification } from '../plan/monitor/specification.js';
import type { Diagnostic, SourceText } from '../values/errors.js';
import { locate, OntideError } from '../values/errors.js';
import { withinStack } from '../values/nesting.js';
import type { MonitorOptions } from './options.js';
import { readRtlola } from './rtlola/index.js';
import { readTessla } from './tessla/index.js';

const EXTENSIONS = new Map<string, Specification['language'] | undefined>([
  ['tessla', 'tessla'],
  ['lola', 'rtlola'],
  ['rq', undefined],
  ['sql', undefined],
  ['starql', undefined],
]);

/** Space and the comments of both. RTLola's annotations start as TeSSLa's comments do, and say nothing more. */
const LEAD = /\s+|(?:#|--|\/\/)[^\r\n]*|\/\*[^]*?\*\//y;
const RTLOLA = /^(?:(?:input|output|constant)\s+[\p{L}_]|trigger\b(?!\s*:)|import\s+math\b|type\s+\w+\s*\{)/u;
const TESSLA = /^(?:@|include\s*"|out\b(?!\s*:)|(?:in|def|liftable|type|module|import|imexport)\s+[\p{L}_@])/u;

/** Undefined for a text that is no monitor. */
export function languageOf({ name, text }: SourceText): Specification['language'] | undefined {
  const extension = /\.(\w+)$/.exec(name)?.[1].toLowerCase() ?? '';
  if (EXTENSIONS.has(extension)) return EXTENSIONS.get(extension);
  let start = 0;
  for (LEAD.lastIndex = 0; LEAD.test(text);) start = LEAD.lastIndex;
  const code = text.slice(start);
  return RTLOLA.test(code) ? 'rtlola' : TESSLA.test(code) ? 'tessla' : undefined;
}

export function isMonitor(source: SourceText): boolean {
  return languageOf(source) !== undefined;
}

export function readMonitor(
  source: SourceText,
  options: MonitorOptions,
): { specification: Specification; warnings: readonly Diagnostic[] } {
  const language = languageOf(source);
  const read = language === 'tessla' ? readTessla : readRtlola;
  if (language)
    return withinStack(
      source,
      () => read(source, options),
      () => locate(source, 0),
    );
  const hint = "A monitor is in TeSSLa or RTLola, and its file's name ends in .tessla or .lola.";
  throw new OntideError('syntax', 'this is not a monitor', locate(source, 0), hint);
}
