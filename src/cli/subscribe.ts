// `ontide subscribe`: prints a query's answers from a running server, until it is interrupted.

import { RemoteClient } from '../client/client.js';
import type { Endpoint } from '../client/endpoint.js';
import { call, jsonOf } from '../client/requests.js';
import { pathOf } from '../client/routes.js';
import { START } from '../client/protocol.js';
import type { ClientOptions } from '../client/types.js';
import type { Check, QueryStatus, StreamStatus } from '../server/shapes.js';
import type { SourceText } from '../values/errors.js';
import { parseTimestamp } from '../values/time.js';
import type { FormatName } from './formats.js';
import { messagePrinter } from './message-formats.js';
import { isName, readQuery } from './query-argument.js';
import { diagnosticOf, endpointAt, faultOf, look, prefixesAt, type RemoteOptions } from './remote.js';
import { EXIT, reportWarning, say, UsageError, write } from './report.js';

export interface SubscribeFlags extends RemoteOptions {
  readonly after?: string;
  readonly changes?: boolean;
  readonly format?: FormatName;
  readonly on?: string;
  readonly origin?: string;
}

type Wanted = { readonly query: string } | { readonly text: string; readonly on?: string; readonly origin?: string };

function stateReporter({ name }: Endpoint): ClientOptions['onState'] {
  let isLost = false;
  return (state, cause) => {
    if (state === 'reconnecting') say(`warning: ${cause?.message}. Trying again until it is back.`);
    else if (state === 'connected' && isLost) say(`Connected to ${name} again.`);
    isLost = state === 'reconnecting';
  };
}

async function streamsOf(endpoint: Endpoint, wanted: Wanted): Promise<readonly string[]> {
  if ('query' in wanted) return (await look<QueryStatus>(endpoint, pathOf('queries', wanted.query))).streams;
  const { text, ...parameters } = wanted;
  const request = { method: 'POST', path: 'check', parameters, body: text, isRepeatable: true };
  return (await call(endpoint, request, (reply) => jsonOf<Check>(endpoint, reply))).streams;
}

function standing({ name, watermark, error }: StreamStatus): string {
  return `${name} (${error ?? (watermark === null ? 'no rows yet' : `at ${watermark}`)})`;
}

function waitingText(streams: readonly StreamStatus[], after: string | undefined): string {
  if (streams.length === 0)
    return 'The query reads no stream, so it answers again only if the ontology or data change.';
  const rows = `rows on ${streams.map(standing).join(', ')}.`;
  if (streams.every(({ watermark }) => watermark === null)) return `Waiting for ${rows}`;
  if (after !== undefined) return `Giving the answers so far, then waiting for ${rows}`;
  return `Waiting for ${rows} For earlier answers too, give --after ${START}.`;
}

function wayOn(after: string | undefined, takesChanges: boolean): string {
  if (takesChanges) return 'Going on from a new snapshot.';
  return `Going on ${after === undefined ? 'from the present' : after === START ? 'from the start' : `after ${after}`}.`;
}

async function follow(endpoint: Endpoint, wanted: Wanted, flags: SubscribeFlags, source?: SourceText): Promise<void> {
  const { after, changes = false, format = process.stdout.isTTY ? 'table' : 'ndjson' } = flags;
  const client = new RemoteClient(endpoint, { onState: stateReporter(endpoint) });
  let hasSpoken = false;
  try {
    // They are asked for first, so that the message tells where the subscription begins.
    const streams = await look<StreamStatus[]>(endpoint, 'streams');
    const subscription = await client.subscribe({
      ...wanted,
      after,
      mode: changes ? 'changes' : 'results',
      onWarning: (warning) => reportWarning(diagnosticOf(warning, source)),
      onGap: (gap) => reportWarning({ message: gap.message, hint: wayOn(gap.after, changes) }),
      onProgress({ time }) {
        if (!hasSpoken) say(`Time has moved on to ${time}, with no answer so far.`);
        hasSpoken = true;
      },
    });
    for (const warning of subscription.warnings) reportWarning(diagnosticOf(warning, source));
    const names = await streamsOf(endpoint, wanted);
    const read = streams.filter(({ name }) => names.includes(name));
    say(waitingText(read, after));
    const printer = messagePrinter(format, {
      vars: subscription.vars,
      isTimed: names.length > 0,
      takesChanges: changes,
      prefixes: format === 'table' ? await prefixesAt(endpoint) : {},
    });
    await write(printer.header);
    for await (const message of subscription) {
      hasSpoken = true;
      await write(printer.print(message));
    }
  } catch (error) {
    throw faultOf(error, source);
  } finally {
    client.close();
  }
}

export async function subscribe(argument: string, flags: SubscribeFlags): Promise<void> {
  const { after, on, origin } = flags;
  const endpoint = endpointAt(flags);
  // There is nothing to finish, and this is how it is meant to end.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(EXIT.done));
  if (after !== undefined && after !== START && parseTimestamp(after) === undefined) {
    throw new UsageError(`--after ${after} is not a time`, `Write it as in 2026-03-01T10:00:00Z, or give ${START}.`);
  }
  if (!isName(argument)) {
    const source = await readQuery(argument);
    return follow(endpoint, { text: source.text, on, origin }, flags, source);
  }
  if ((on ?? origin) !== undefined) throw new UsageError('--on and --origin go with the file or text of a monitor');
  return follow(endpoint, { query: argument }, flags);
}
