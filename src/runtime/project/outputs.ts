// The outputs of a project: which queries are published, and where.

import { validateHeaderName, validateHeaderValue } from 'node:http';
import { isPart } from '../../compiler/languages.js';
import { VIOLATIONS } from '../../compiler/violations/stream.js';
import type { Source } from '../../plan/catalog.js';
import { parseAddress, type Address } from '../../sources/address.js';
import type { Broker } from '../../sources/brokers/broker.js';
import { OntideError, type Diagnostic, type ErrorCode } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import { tlsOf } from './brokers.js';
import { findFiles } from './files.js';
import type { QueryFile } from './queries.js';
import type { OutputSettings, ProjectSettings } from './schema.js';
import type { Path, ProjectText } from './text.js';

export interface Webhook {
  readonly kind: 'webhook';
  readonly address: Address;
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly tls?: Broker['tls'];
}

export interface Topic extends Broker {
  readonly kind: 'mqtt';
}

export interface OutputDefinition {
  readonly name: string;
  /** A name or an alias. */
  readonly query: string;
  /** How messages call where it goes, with nothing secret. */
  readonly shown: string;
  readonly target: Webhook | Topic;
}

const WEBHOOK_SCHEMES = ['http', 'https'];
const MQTT_SCHEMES = ['mqtt', 'mqtts'];
const MQTT_PARAMETERS = ['user', 'username', 'password', 'tls'];
/** They describe the message, which is ours to do. */
const OWN_HEADERS = ['content-length', 'transfer-encoding', 'idempotency-key'];

/** Its line is not shown, since a webhook's path and headers may be secrets. */
function fault(text: ProjectText, code: ErrorCode, path: Path, message: string, hint?: string): OntideError {
  return new OntideError(code, message, { ...text.locate(path), excerpt: undefined }, hint);
}

function headersOf(
  text: ProjectText,
  path: Path,
  { headers = new Map<string, string>() }: OutputSettings,
): Record<string, string> {
  const entries = [...headers].map(([name, value]): [string, string] => [name.toLowerCase(), value.trim()]);
  for (const [name, value] of headers) {
    const at = [...path, 'headers', name];
    if (OWN_HEADERS.includes(name.toLowerCase()))
      throw fault(text, 'invalid', at, `the header ${name} is set by Ontide`);
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value.trim());
    } catch {
      throw fault(text, 'invalid', at, 'this header has a character that HTTP does not allow');
    }
  }
  return Object.fromEntries(entries);
}

function targetOf(
  { text, folder }: Surroundings,
  path: Path,
  settings: OutputSettings,
): Pick<OutputDefinition, 'shown' | 'target'> {
  const at = [...path, 'to'];
  const url = settings.to.trim();
  const found = parseAddress(url);
  const hint = 'Write it as mqtt://host/topic or https://host/path.';
  if (!found || found.hosts.length === 0) throw fault(text, 'invalid', at, 'this is not a URL with a host', hint);
  const address = { ...found, user: settings.user ?? found.user, password: settings.password ?? found.password };
  const { scheme } = address;
  if (WEBHOOK_SCHEMES.includes(scheme)) {
    if (!URL.canParse(url)) throw fault(text, 'invalid', at, 'this URL cannot be read', hint);
    const headers = headersOf(text, path, settings);
    if (settings.tls && scheme === 'http') throw fault(text, 'invalid', at, '"tls" needs a URL with https://');
    const tls = settings.tls && tlsOf({ address, settings, path, text, folder });
    // Only the keys and the URL's own user count, since a parameter named `user` is the receiver's business.
    const { origin, username, password } = new URL(url);
    const user = settings.user ?? (username || password ? (found.user ?? '') : undefined);
    return { shown: origin, target: { kind: 'webhook', address: { ...address, user }, url, headers, tls } };
  }
  if (!MQTT_SCHEMES.includes(scheme)) {
    const schemes = choices('An output can go by', scheme, [...MQTT_SCHEMES, ...WEBHOOK_SCHEMES]);
    throw fault(text, 'unsupported', at, `an output to ${scheme}:// is not supported`, schemes);
  }
  if (settings.headers) throw fault(text, 'invalid', [...path, 'headers'], 'headers are for webhooks');
  const unknown = [...address.parameters.keys()].find((name) => !MQTT_PARAMETERS.includes(name));
  if (unknown !== undefined) {
    throw fault(text, 'unknown', at, `unknown parameter ${unknown}`, choices('They are', unknown, MQTT_PARAMETERS));
  }
  if (address.path === '' || /[+#\0]/.test(address.path)) {
    throw fault(text, 'invalid', at, 'an output needs one topic, with no + or #', hint);
  }
  return {
    shown: address.name,
    target: { kind: 'mqtt', address, tls: tlsOf({ address, settings, path, text, folder }) },
  };
}

interface Surroundings {
  readonly text: ProjectText;
  readonly folder: string;
  readonly queries: readonly QueryFile[];
  /** The streams that they give, which know their aliases. */
  readonly streams: readonly Source[];
  readonly warnings: Diagnostic[];
}

/** One that is given with its query is named after that. */
export function readOutputs(settings: ProjectSettings, surroundings: Surroundings): OutputDefinition[] {
  const { text, folder, queries, streams, warnings } = surroundings;
  const names = queries.map(({ name }) => name);
  const known = [...names, VIOLATIONS, ...streams.flatMap(({ derived, aliases = [] }) => (derived ? aliases : []))];
  const outputs = new Map<string, OutputDefinition>();
  for (const [name, own] of settings.outputs ?? []) {
    const path = ['outputs', name];
    const { query = name } = own;
    outputs.set(name, { name, query, ...targetOf(surroundings, path, own) });
    if (known.includes(query)) continue;
    const message = `output ${name} publishes nothing until a query ${query} is registered`;
    const location = { ...text.locate([...path, 'query']), excerpt: undefined };
    warnings.push({ message, location, hint: choices('This project has', query, names) });
  }
  for (const [i, { from, to, ...rest }] of (settings.queries ?? []).entries()) {
    if (to === undefined) {
      const stray = (['headers', 'user', 'password', 'tls'] as const).find((key) => rest[key] !== undefined);
      if (stray)
        throw fault(text, 'invalid', ['queries', i, stray], `"${stray}" is for an output, and this has no "to"`);
      continue;
    }
    const target = targetOf(surroundings, ['queries', i], { ...rest, to });
    const paths = findFiles(folder, from, text.locate(['queries', i, 'from'])).map(({ path }) => path);
    for (const { name: query } of queries.filter((each) => paths.includes(each.path) && !isPart(each))) {
      let name = query;
      for (let count = 2; outputs.has(name); count++) name = `${query}-${count}`;
      outputs.set(name, { name, query, ...target });
    }
  }
  return [...outputs.values()];
}
