// What Ontide itself does with a sink, of whichever kind.

import { OntideError } from '../../values/errors.js';
import type { Complete, Wanted } from './assembler.js';
import { lookInFolder, prepareFolder, removeFolder } from './folder.js';
import type { Following } from './gather.js';
import { gather } from './gather.js';
import type { Shape } from './shape.js';
import type { FolderSink, Sink } from './sink.js';

function folderOf(sink: Sink): FolderSink {
  if (sink.kind !== 'folder') throw new OntideError('unsupported', `answers by ${sink.kind} are not supported`);
  return sink;
}

/** Before the job is submitted. It may be called again. */
export async function prepareSink(sink: Sink, _shape: Shape): Promise<void> {
  await prepareFolder(folderOf(sink));
}

/** Once the job has ended. */
export async function removeAnswers(sink: Sink): Promise<void> {
  await removeFolder(folderOf(sink));
}

export async function* readSink(sink: Sink, wanted: Wanted, following: Following): AsyncGenerator<Complete> {
  yield* gather(lookInFolder(folderOf(sink), wanted.after), wanted, following);
}
