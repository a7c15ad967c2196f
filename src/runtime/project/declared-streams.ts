// The streams that scripts in SQL declare. They join those of the project file, which may say more of each.

import type { Source } from '../../plan/catalog.js';
import { parseScript } from '../../sql/parse/script.js';
import { isSql } from '../../sql/views.js';
import type { SourceText } from '../../values/errors.js';
import { locate, OntideError } from '../../values/errors.js';
import type { ProjectSettings } from './schema.js';
import { STREAM_NAME } from './sources.js';

export function withDeclaredStreams(settings: ProjectSettings, scripts: readonly SourceText[]): ProjectSettings {
  const streams = new Map(settings.streams);
  const declaredIn = new Map<string, string>();
  for (const { source, streams: statements } of scripts.filter(isSql).map(parseScript)) {
    for (const { name, columns } of statements) {
      const fault = (message: string, hint: string, { offset } = name): OntideError =>
        new OntideError('invalid', message, locate(source, offset), hint);
      if (!STREAM_NAME.test(name.text) || name.text === '_data') {
        throw fault(`${name.text} cannot name a stream`, 'Its name is made of letters, digits, "_", "-" and ".".');
      }
      const other = declaredIn.get(name.text);
      if (other !== undefined) throw fault(`${other} declares the stream ${name.text} too`, 'Keep one of them.');
      if (settings.tables?.has(name.text)) throw fault(`a table is named ${name.text} too`, 'Rename one of them.');
      declaredIn.set(name.text, source.name);
      const stream = streams.get(name.text);
      const odd = columns.find((column) => (stream?.columns?.get(column.name.text) ?? column.type) !== column.type);
      if (odd) {
        const message = `the project file gives the column ${odd.name.text} another type than ${odd.type}`;
        throw fault(message, 'Declare it in one place.', odd.name);
      }
      const own = columns.map((column) => [column.name.text, column.type] as const);
      streams.set(name.text, { ...stream, columns: new Map([...own, ...(stream?.columns ?? [])]) });
    }
  }
  return declaredIn.size > 0 ? { ...settings, streams } : settings;
}

/** A running project has the streams that it started with, so a text that is sent to it can only repeat them. */
export function assertDeclared(script: SourceText, sources: readonly Source[]): void {
  if (!isSql(script)) return;
  const { source, streams } = parseScript(script);
  for (const { name, columns } of streams) {
    const stream = sources.find((each) => each.kind === 'stream' && each.name === name.text);
    const odd = columns.find(
      (column) => stream?.columns.find((each) => each.name === column.name.text)?.type !== column.type,
    );
    if (!odd) continue;
    const feature = stream ? `changing the columns of stream ${name.text}` : 'declaring a stream';
    const hint = 'Put the statement in a .sql file under "queries" in the project file, and start the server again.';
    const location = locate(source, (stream ? odd.name : name).offset);
    throw new OntideError('unsupported', `${feature} while the project runs is not supported`, location, hint);
  }
}
