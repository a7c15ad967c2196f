// The streams that scripts in SQL declare. They join those of the project file, which may say more of each.

import { STATIC_TRIPLES, type Source } from '../../plan/catalog.js';
import { parseScript } from '../../sql/parse/script.js';
import type { Name } from '../../sql/parse/tree.js';
import { isSql } from '../../sql/views.js';
import type { SourceText } from '../../values/errors.js';
import { locate, OntideError } from '../../values/errors.js';
import type { ProjectSettings, StreamSettings } from './schema.js';
import { STREAM_NAME } from './sources.js';

function fault(source: SourceText, { offset }: Name, message: string, hint: string): OntideError {
  return new OntideError('invalid', message, locate(source, offset), hint);
}

function checkName(source: SourceText, name: Name): void {
  if (STREAM_NAME.test(name.text) && name.text !== STATIC_TRIPLES.name) return;
  throw fault(
    source,
    name,
    `${name.text} cannot name a stream`,
    'Its name is made of letters, digits, "_", "-" and ".".',
  );
}

export function withDeclaredStreams(settings: ProjectSettings, scripts: readonly SourceText[]): ProjectSettings {
  const streams = new Map<string, StreamSettings>(settings.streams);
  const declaredIn = new Map<string, string>();
  for (const { source, streams: statements } of scripts.filter(isSql).map(parseScript)) {
    for (const { name, columns } of statements) {
      checkName(source, name);
      const other = declaredIn.get(name.text);
      if (other !== undefined)
        throw fault(source, name, `${other} declares the stream ${name.text} too`, 'Keep one of them.');
      if (settings.tables?.has(name.text))
        throw fault(source, name, `a table is named ${name.text} too`, 'Rename one of them.');
      declaredIn.set(name.text, source.name);
      const stream = streams.get(name.text);
      const odd = columns.find((column) => (stream?.columns?.get(column.name.text) ?? column.type) !== column.type);
      if (odd) {
        const message = `the project file gives the column ${odd.name.text} another type than ${odd.type}`;
        throw fault(source, odd.name, message, 'Declare it in one place.');
      }
      const own = columns.map((column) => [column.name.text, column.type] as const);
      const references = new Map(columns.flatMap(({ name, reference }) => (reference ? [[name.text, reference]] : [])));
      streams.set(name.text, { ...stream, references, columns: new Map([...own, ...(stream?.columns ?? [])]) });
    }
  }
  return declaredIn.size > 0 ? { ...settings, streams } : settings;
}

/** The streams of a script that are not among a running project's `sources`. It may repeat those that are. */
export function newStreamsIn(script: SourceText, sources: readonly Source[]): Source[] {
  if (!isSql(script)) return [];
  const { source, streams } = parseScript(script);
  return streams.flatMap(({ name, columns: written }): Source | [] => {
    checkName(source, name);
    const columns = written.map((column) => ({ ...column, name: column.name.text }));
    const other = sources.find((each) => each.name === name.text);
    if (!other) return { kind: 'stream', name: name.text, columns };
    if (other.kind === 'table' || other.derived) {
      throw fault(
        source,
        name,
        `a ${other.derived ? 'query' : 'table'} is named ${name.text} too`,
        'Rename one of them.',
      );
    }
    const odd = columns.findIndex(
      ({ name: own, type }) => other.columns.find((each) => each.name === own)?.type !== type,
    );
    if (odd < 0) return [];
    const message = `changing the columns of stream ${name.text} while it runs is not supported`;
    const hint = 'Use another name, or declare it in the project and start the server again.';
    throw new OntideError('unsupported', message, locate(source, written[odd].name.offset), hint);
  });
}
