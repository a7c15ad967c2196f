// What Ontide itself does with a sink, of whichever kind. A broker's or a database's client is loaded when it is needed.

import { OntideError } from '../../values/errors.js';
import type { Complete, Wanted } from './assembler.js';
import { lookInFolder, prepareFolder, removeFolder } from './folder.js';
import { gather } from './gather.js';
import type { Shape } from './shape.js';
import type { Sink } from './sink.js';
import { createTable, dropTable, readTable } from './table.js';
import type * as Topics from './topic.js';
import type { Following } from './vigil.js';

async function topics(): Promise<typeof Topics> {
  return import('./topic.js').catch((error: unknown) => {
    if (!String(error).includes("'kafkajs'")) throw error;
    const hint = 'Install it beside Ontide: npm install kafkajs';
    throw new OntideError('unsupported', 'Kafka needs the package kafkajs, which is not installed', undefined, hint);
  });
}

/** Before the job is submitted. It may be called again. */
export async function prepareSink(sink: Sink, { cells }: Pick<Shape, 'cells'>): Promise<void> {
  if (sink.kind === 'folder') await prepareFolder(sink);
  else if (sink.kind === 'jdbc') await createTable(sink, cells);
  else await (await topics()).checkTopic(sink);
}

/** Once the job has ended. A topic is shared, so its messages are left to its retention. */
export async function removeAnswers(sink: Sink): Promise<void> {
  if (sink.kind === 'folder') await removeFolder(sink);
  else if (sink.kind === 'jdbc') await dropTable(sink);
}

/** The marked instants, in order. It ends after the last that is wanted, or with the job. */
export async function* readSink(sink: Sink, wanted: Wanted, following: Following): AsyncGenerator<Complete> {
  if (sink.kind === 'folder') yield* gather(lookInFolder(sink, wanted.after), wanted, following);
  else if (sink.kind === 'jdbc') yield* readTable(sink, wanted, following);
  else yield* (await topics()).readTopic(sink, wanted, following);
}
