// PipelineDB's options of a view: WITH (action = transform), WITH (sw = '1 minute').

import type { WrittenSpan } from '../../languages/sparql/clauses/duration.js';
import type { SourceText } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import type { Cursor } from './tokens.js';
import { parseLabel, unquoted } from './tokens.js';
import type { Name } from './tree.js';
import { parseLength } from './windows.js';

export interface Options {
  /** It must be a stream, and joins each row with what a relation then holds. */
  readonly isTransform?: boolean;
  /** The range of each stream that has no window. */
  readonly slidingWindow?: WrittenSpan;
}

const ACTIONS = ['materialize', 'transform'];
const KNOWN = ['action', 'sw', 'max_age', 'step_factor'];
const EXPIRY = "To forget old rows, write WITH (sw = '1 hour'), or give the stream a window.";
const REFUSED = new Map([
  ['ttl', EXPIRY],
  ['ttl_column', EXPIRY],
  ['sw_column', 'A window goes by the event time, which "time" names in the project file.'],
  ['outputfunc', 'Subscribe to the view, or publish it to a webhook or a broker.'],
  ['pk', 'A view has a key wherever its query proves one.'],
]);

function parseValue(cursor: Cursor): Name {
  cursor.expect('=');
  if (cursor.peek(1).kind === 'string') cursor.accept('INTERVAL');
  const token = cursor.peek();
  if (token.kind === 'end' || token.kind === 'symbol') throw cursor.expected('a value');
  cursor.next();
  const quoted = token.kind === 'string' || token.kind === 'quoted';
  return { text: quoted ? unquoted(token) : token.text, quoted, offset: token.offset };
}

function parseSettings(cursor: Cursor): Map<string, Name> {
  const settings = new Map<string, Name>();
  const setting = (): void => {
    const name = parseLabel(cursor);
    const written = name.text.toLowerCase();
    if (REFUSED.has(written)) throw cursor.unsupported(`the option ${written}`, name, REFUSED.get(written));
    if (!KNOWN.includes(written)) {
      throw cursor.fault('unknown', `unknown option ${name.text}`, name, choices('There are', written, KNOWN));
    }
    const key = written === 'max_age' ? 'sw' : written;
    if (settings.has(key)) throw cursor.fault('invalid', `the option ${key} is given twice`, name);
    settings.set(key, parseValue(cursor));
  };
  if (cursor.accept('WITH')) cursor.bracketed(() => cursor.list(setting));
  return settings;
}

/** `step_factor` trades exactness for memory in PipelineDB. A window is exact here, so it is only checked. */
export function parseOptions(cursor: Cursor, source: SourceText, saysTransform: boolean): Options {
  const settings = parseSettings(cursor);
  const [action, range, factor] = ['action', 'sw', 'step_factor'].map((key) => settings.get(key));
  const word = action?.text.toLowerCase() ?? '';
  if (action && !ACTIONS.includes(word)) {
    throw cursor.fault('unknown', `unknown action ${action.text}`, action, choices('There are', word, ACTIONS));
  }
  const isTransform = saysTransform || word === 'transform';
  if (isTransform && range) {
    throw cursor.fault('invalid', 'a transform takes each row by itself, so it has no sliding window', range);
  }
  if (factor && !(Number(factor.text) > 0 && Number(factor.text) <= 50)) {
    throw cursor.fault('invalid', 'step_factor is a percentage, above 0 and up to 50', factor);
  }
  return { isTransform, slidingWindow: range && parseLength(source, range.text, range) };
}
