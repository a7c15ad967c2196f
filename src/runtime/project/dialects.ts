// Reads the keys that say how a source's text is written.

import type { InputFile } from '../../sources/definition.js';
import { DATE_ORDERS, DECIMAL_MARKS, encodingNamed, ENCODINGS } from '../../sources/dialect.js';
import type { Dialect } from '../../sources/dialect.js';
import { schemeOf } from '../../sources/address.js';
import { DATABASE_SCHEMES } from './databases.js';
import { oneOf } from './schema.js';
import type { StreamSettings } from './schema.js';
import type { Path, ProjectText } from './text.js';

const KEYS_OF_FILES = ['encoding', 'skip'] as const;
const KEYS_OF_CSV = ['separator', ...KEYS_OF_FILES] as const;
export const DIALECT_KEYS = [...KEYS_OF_CSV, 'decimal', 'dates'] as const;

/** A key that would do nothing is refused. Another file may stand in for a source's own, so those do not decide. */
function refuseIdle(text: ProjectText, path: Path, settings: StreamSettings, files: readonly InputFile[]): void {
  const scheme = schemeOf(settings.from?.[0] ?? '');
  const refuse = (keys: readonly (typeof DIALECT_KEYS)[number][], what: string, takesClock: boolean): void => {
    const key = keys.find((each) => settings[each] !== undefined);
    const at = key ? [key] : !takesClock && settings.time?.clock !== undefined ? ['time', 'clock'] : undefined;
    if (at) throw text.keyError('unsupported', [...path, ...at], `"${at.at(-1)}" is not supported for ${what}`);
  };
  if (scheme !== undefined) {
    if (DATABASE_SCHEMES.includes(scheme)) refuse(DIALECT_KEYS, 'a database', false);
    else refuse(KEYS_OF_FILES, 'messages', true);
  }
  const typed = files.find(({ format }) => format === 'parquet' || format === 'trace')?.format ?? settings.format;
  const idle = DIALECT_KEYS.filter((key) => key !== 'encoding' || typed === 'parquet');
  if (typed === 'parquet' || typed === 'trace') refuse(idle, `the format ${typed}`, false);
}

function separatorOf(text: ProjectText, path: Path, written: string): string {
  const separator = written === 'tab' || written === '\\t' ? '\t' : written;
  if (/^[\t !#-*,/:-@[-`{-~]$/.test(separator)) return separator;
  const hint = 'A separator is one character such as ";" or "|", in quotes, or the word tab.';
  throw text.error('invalid', path, `${JSON.stringify(written)} cannot be a separator`, hint);
}

function linesOf(text: ProjectText, path: Path, written: string): number {
  if (/^\d{1,9}$/.test(written)) return Number(written);
  throw text.error('invalid', path, `skip takes a number of lines, but has ${written}`);
}

/** `path` leads to the settings of the source. */
export function readDialect(
  text: ProjectText,
  path: Path,
  settings: StreamSettings,
  files: readonly InputFile[],
): Dialect {
  refuseIdle(text, path, settings, files);
  const { separator, skip, decimal, dates, time } = settings;
  const encoding = settings.encoding && (encodingNamed(settings.encoding) ?? settings.encoding);
  if (decimal !== undefined && !DECIMAL_MARKS.some((mark) => mark === decimal)) {
    throw text.error('invalid', [...path, 'decimal'], `${decimal} is no decimal mark`, 'Write "," or ".", in quotes.');
  }
  return {
    separator: separator === undefined ? undefined : separatorOf(text, [...path, 'separator'], separator),
    encoding: encoding === undefined ? undefined : oneOf(text, [...path, 'encoding'], 'encoding', encoding, ENCODINGS),
    skip: skip === undefined ? undefined : linesOf(text, [...path, 'skip'], skip),
    decimal: DECIMAL_MARKS.find((mark) => mark === decimal),
    dates: dates === undefined ? undefined : oneOf(text, [...path, 'dates'], 'order', dates.toLowerCase(), DATE_ORDERS),
    nulls: settings.nulls,
    clock: time?.clock,
  };
}
