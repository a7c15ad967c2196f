// `ontide rejected`: lists the rows that a stream of a running server has rejected, sends them again or dismisses them.

import { buffer } from 'node:stream/consumers';
import { RemoteClient } from '../client/client.js';
import type { Mend, RejectedRow, Resent } from '../client/protocol.js';
import { isJsonObject, parseJson } from '../languages/json.js';
import { readInput } from '../sources/files/bytes.js';
import { decodeDocument } from '../sources/transcoder.js';
import { OntideError } from '../values/errors.js';
import { printable } from '../values/spell.js';
import { counted, listSome } from '../values/phrases.js';
import { inputAt } from './input.js';
import { endpointAt, faultOf, type RemoteOptions } from './remote.js';
import { EXIT, say, UsageError, write } from './report.js';

export interface RejectedFlags extends RemoteOptions {
  readonly format?: 'text' | 'ndjson';
  readonly resend?: boolean;
  readonly text?: string;
  readonly from?: string;
  readonly dismiss?: boolean;
}

function idIn(argument: string): number {
  if (/^\d{1,15}$/.test(argument)) return Number(argument);
  throw new UsageError(`${argument} is not the id of a row`, 'Without ids, ontide rejected STREAM lists them.');
}

function forPeople(rows: readonly RejectedRow[]): string {
  const entries = rows.map(({ id, time, file, line, message, header, text }, at) => [
    `${id}  ${time}  ${file === undefined ? `line ${line} of a push` : `${file}:${line}`}: ${message}`,
    ...(header === undefined || header === rows[at - 1]?.header ? [] : [`    ${header}`]),
    `    ${text ?? '(its text was not kept)'}`,
  ]);
  // Tabs may be what parts its cells.
  return entries.flatMap((lines) => lines.map((line) => `${line.split('\t').map(printable).join('\t')}\n`)).join('');
}

/** A listing as NDJSON, in which texts have been mended. */
async function mendsIn(path: string): Promise<Mend[]> {
  const input = inputAt(path);
  const blocks = async function* (): AsyncGenerator<Buffer> {
    for await (const block of readInput(input, new AbortController().signal)) yield Buffer.from(block);
  };
  const { text } = decodeDocument(input.name, await buffer(blocks()));
  return text.split(/\r\n?|\n/).flatMap((line, at) => {
    if (line.trim() === '') return [];
    const refuse = (message: string, column = 1): never => {
      const location = { file: input.name, line: at + 1, column, excerpt: line.trimEnd() };
      throw new OntideError('invalid', message, location, 'Write each line as --format ndjson lists it.');
    };
    let row: unknown;
    try {
      row = parseJson({ name: input.name, text: line });
    } catch (error) {
      if (!(error instanceof OntideError)) throw error;
      refuse(error.message, error.location?.column);
    }
    if (!isJsonObject(row) || typeof row.id !== 'number') return refuse('this is not an object with an "id"');
    if (row.text !== undefined && typeof row.text !== 'string') return refuse('"text" must be a string');
    return { id: row.id, text: row.text };
  });
}

async function mendsFor(
  ids: readonly number[] | undefined,
  { text, from }: RejectedFlags,
): Promise<Mend[] | undefined> {
  if (text !== undefined && ids?.length !== 1) throw new UsageError('--text is for one row', 'Give its id.');
  if (from === undefined) return ids?.map((id) => ({ id, text }));
  const mends = await mendsIn(from);
  return ids?.map((id) => mends.find((mend) => mend.id === id) ?? { id }) ?? mends;
}

function sayOutcomes(stream: string, results: readonly Resent[]): void {
  const count = (outcome: Resent['outcome']): number => results.filter((each) => each.outcome === outcome).length;
  for (const { id, outcome, message } of results) {
    if (outcome === 'rejected') say(`row ${id} is rejected again${message ? `: ${message}` : ''}`);
  }
  const unknown = results.filter(({ outcome }) => outcome === 'unknown').map(({ id }) => String(id));
  if (unknown.length > 0) say(`The list has no row ${listSome(unknown)}.`);
  const rest = `${count('late')} late, ${counted(count('duplicate'), 'duplicate')}, ${count('rejected')} rejected`;
  say(`${stream}: ${counted(count('accepted'), 'row')} accepted, ${rest}`);
  if (count('late') > 0) say('A late row is behind the watermark. It reaches no window, but one-shot queries see it.');
  if (count('rejected') + unknown.length > 0) process.exitCode = EXIT.fault;
}

export async function rejected(stream: string, given: readonly string[], flags: RejectedFlags): Promise<void> {
  const ids = given.length > 0 ? given.map(idIn) : undefined;
  const client = new RemoteClient(endpointAt(flags));
  try {
    if (flags.dismiss) return say(`${stream}: ${counted(await client.dismiss(stream, ids), 'row')} dismissed`);
    if (flags.resend) return sayOutcomes(stream, await client.resend(stream, await mendsFor(ids, flags)));
    const rows = (await client.rejected(stream)).filter(({ id }) => ids?.includes(id) ?? true);
    const { format = process.stdout.isTTY ? 'text' : 'ndjson' } = flags;
    await write(format === 'text' ? forPeople(rows) : rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
    if (rows.length === 0) say(`${stream} has no ${ids ? 'such ' : ''}rejected rows.`);
  } catch (error) {
    throw faultOf(error);
  }
}
