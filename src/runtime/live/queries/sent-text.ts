// A query's text as a client sends it. It has no folder, so a monitor that comes this way can include no file.

import { isMonitor } from '../../../monitors/index.js';
import type { MonitorSettings, QuerySource } from '../../../plan/catalog.js';
import { OntideError } from '../../../values/errors.js';
import { checkSize, type Limits } from '../../../values/limits.js';

export function sentText(
  name: string,
  text: string,
  limits: Limits,
  { on, origin }: MonitorSettings = {},
): QuerySource {
  checkSize({ limits }, 'query', 'the query', Buffer.byteLength(text));
  if (isMonitor({ name, text })) return { name, text, limits, monitor: { stem: name, on, origin } };
  if (on === undefined && origin === undefined) return { name, text, limits };
  const message = `"${on === undefined ? 'origin' : 'on'}" is for monitors, and this text is in neither TeSSLa nor RTLola`;
  throw new OntideError('invalid', message, undefined, 'Any other query names its streams itself.');
}
