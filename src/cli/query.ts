// `ontide query`: has a running server answer a query once.

import { existsSync } from 'node:fs';
import { RemoteClient } from '../client/client.js';
import type { Endpoint } from '../client/endpoint.js';
import type { Reply } from '../client/platform.js';
import { call } from '../client/requests.js';
import { queryCall, warningsIn } from '../client/routes.js';
import { OntideError, type SourceText } from '../values/errors.js';
import { tableOf } from './message-formats.js';
import { isName, readQuery } from './query-argument.js';
import { diagnosticOf, endpointAt, faultOf, prefixesAt, type RemoteOptions } from './remote.js';
import { reportWarning, UsageError, write } from './report.js';

export interface QueryFlags extends RemoteOptions {
  readonly format?: 'table' | keyof typeof TYPES;
}

const TYPES = {
  json: 'application/sparql-results+json',
  xml: 'application/sparql-results+xml',
  csv: 'text/csv',
  tsv: 'text/tab-separated-values',
  spreadsheet: 'text/csv',
  turtle: 'text/turtle',
  ntriples: 'application/n-triples',
};

async function printTable(endpoint: Endpoint, source: SourceText): Promise<void> {
  const { vars, bindings, warnings } = await new RemoteClient(endpoint).query(source.text);
  for (const warning of warnings) reportWarning(diagnosticOf(warning, source));
  await write(tableOf(vars, bindings, await prefixesAt(endpoint)));
}

/** As it comes, and no faster than it is read. */
async function printBody(reply: Reply, source: SourceText): Promise<void> {
  for (const warning of warningsIn(reply)) reportWarning(diagnosticOf(warning, source));
  try {
    for await (const bytes of reply.body) await write(bytes);
  } catch {
    throw new OntideError('io', 'the answer broke off, and is not whole');
  }
}

export async function query(argument: string, flags: QueryFlags): Promise<void> {
  const endpoint = endpointAt(flags);
  if (isName(argument) && !existsSync(argument)) {
    const hint = `Put a text in quotes. For the answers of a registered query, run ontide subscribe ${argument}.`;
    throw new UsageError(`${argument} is neither a file nor the text of a query`, hint);
  }
  const source = await readQuery(argument);
  const format = flags.format ?? (process.stdout.isTTY ? 'table' : undefined);
  try {
    if (format === 'table') return await printTable(endpoint, source);
    const parameters = format === 'spreadsheet' ? { format } : {};
    const request = { ...queryCall(source.text, format ? TYPES[format] : '*/*'), parameters };
    const reply = await call(endpoint, request, (head) => Promise.resolve(head));
    await printBody(reply, source);
  } catch (error) {
    throw faultOf(error, source);
  }
}
