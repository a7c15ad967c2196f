// A project's streams and tables as a Flink job reads them.

import { statSync } from 'node:fs';
import { Findings } from '../../flink/tables/findings.js';
import { jdbcReading } from '../../flink/tables/jdbc.js';
import { kafkaReading, kafkaWarnings } from '../../flink/tables/kafka.js';
import type { Reading } from '../../flink/tables/reading.js';
import { refusal } from '../../flink/tables/refusal.js';
import type { FlinkSource, SourceSummary } from '../../flink/tables/source.js';
import { writeView } from '../../flink/tables/view.js';
import type { Chunk } from '../../sources/chunk.js';
import type { InputFile, RowShape, StreamDefinition } from '../../sources/definition.js';
import { isStored, type StoredFile } from '../../sources/files/time-order.js';
import { OntideError, type Diagnostic, type Location } from '../../values/errors.js';
import { kafkaSourceOf } from '../project/brokers.js';
import { tableAt } from '../project/database-sources.js';
import type { Project } from '../project/project.js';
import type { Remote } from '../project/remote.js';
import type { TableSettings } from '../project/schema.js';
import type { SourceDefinition } from '../project/sources.js';
import { whyExpired } from './sources-expiry.js';
import { surveyStreamFiles, surveyTableFiles, type SurveyedFiles } from './sources-files.js';
import { surveyStream, surveyTable } from './sources-survey.js';

/** Where the project file has a key of the source. */
type Locate = (key: string) => Location;

const WHAT_IS_READ = 'Flink reads files of CSV and JSON lines, Kafka topics, and tables in PostgreSQL and MySQL.';

/** A project that is read again keeps its definitions, and a survey holds while the files stay as they are. */
const surveys = new WeakMap<RowShape, { readonly stamps: string; readonly found: SurveyedFiles }>();

function sourceOf(reading: Reading, at: Locate, rest: Omit<FlinkSource, 'source' | 'write'>): FlinkSource {
  const { source } = reading.shape;
  const refusals = new Map(reading.refusals);
  for (const { name } of source.columns.filter(({ type }) => type === 'geometry')) {
    refusals.set(name, refusal(`the geometry column ${name} of ${source.name}`, at('columns')));
  }
  return { ...rest, source, write: (request) => writeView({ ...reading, refusals }, request) };
}

function setAside({ source }: RowShape, { late, duplicates, rejected }: SourceSummary, at: Locate): Diagnostic[] {
  const counts = Object.entries({ late, duplicate: duplicates, rejected }).filter(([, count]) => count > 0);
  if (counts.length === 0) return [];
  const rows = counts.map(([kind, count]) => `${count} ${kind} ${count === 1 ? 'row' : 'rows'}`).join(', ');
  const message = `the job sets aside what Ontide does of ${source.kind} ${source.name}: ${rows}`;
  return [{ message, location: at('from'), hint: '"ontide run" reports them by line.' }];
}

/** A server follows a stream's files as they grow, so a user may expect that of a job. */
function readOnce({ source }: RowShape, at: Locate): Diagnostic[] {
  if (source.kind !== 'stream') return [];
  const message = `Flink reads the rows that stream ${source.name} has in its files now, and none that is added later`;
  const hint = 'The job ends after them, as "ontide run" does. For a stream that goes on, use a Kafka topic.';
  return [{ message, location: at('from'), hint }];
}

function stored(files: readonly InputFile[], at: Locate): readonly StoredFile[] {
  if (files.every(isStored)) return files;
  throw refusal('a pipe', at('from'), WHAT_IS_READ);
}

async function inFiles(
  shape: RowShape,
  files: readonly StoredFile[],
  at: Locate,
  survey: () => Promise<SurveyedFiles>,
): Promise<FlinkSource> {
  const stats = files.map(({ bytes }) => statSync(bytes.path, { throwIfNoEntry: false }));
  const stamps = JSON.stringify(stats.map((each) => [each?.size, each?.mtimeMs]));
  const known = surveys.get(shape);
  const found = known?.stamps === stamps ? known.found : await survey();
  surveys.set(shape, { stamps, found });
  const { reading, ...facts } = found;
  return sourceOf(reading, at, { ...facts, warnings: [...setAside(shape, facts.summary, at), ...readOnce(shape, at)] });
}

async function inDatabase(
  shape: SourceDefinition | StreamDefinition,
  remote: Remote<TableSettings>,
  at: Locate,
): Promise<FlinkSource> {
  const { kind, name, key = [] } = shape.source;
  const table = await tableAt(remote);
  const findings = new Findings(shape);
  const see = (chunk: Chunk): void => {
    const bad = chunk.rejected.find(({ column = '', value }) => value !== undefined || !key.includes(column));
    if (bad) throw refusal(`a bad row in a database's table`, at('from'), `In ${table.name}, ${bad.message}.`);
    findings.add(chunk);
  };
  jdbcReading(shape, table, findings, at('from'));
  const replay = 'replay' in shape && shape.replay?.(shape, { clock: () => 0 });
  const summary = replay
    ? (await surveyStream(shape, replay, see)).summary
    : await surveyTable(shape, table.chunks(shape), see);
  if (summary.duplicates > 0) {
    const hint = 'A database gives its rows in no set order, so Flink might keep another than Ontide does.';
    throw refusal(`a key that several rows of ${table.name} have`, at('key'), hint);
  }
  const message = `Flink reads the rows that ${table.name} has when the job starts, and sees no later change to ${kind} ${name}`;
  return sourceOf(jdbcReading(shape, table, findings, at('from')), at, {
    summary,
    whyNotAgain: replay ? `stream ${name} is a database's table, whose rows may have changed` : undefined,
    warnings: [...setAside(shape, summary, at), { message, location: at('from') }],
  });
}

async function streamSource({ origins }: Project, stream: StreamDefinition, at: Locate): Promise<FlinkSource> {
  const { source, protocol } = stream;
  const { name } = source;
  const path = ['streams', name];
  const settings = origins.settings.streams?.get(name) ?? {};
  if (source.rdf) throw refusal(`the RDF stream ${name}`, at('from'), WHAT_IS_READ);
  if (protocol === 'mqtt' || protocol === 'nats') {
    throw refusal(`a stream from ${protocol.toUpperCase()}, as ${name} is,`, at('from'), WHAT_IS_READ);
  }
  if (!protocol && stream.files.length === 0) throw refusal(`the pushed stream ${name}`, at('from'), WHAT_IS_READ);
  if (source.time === undefined) {
    throw refusal(
      `a stream that is stamped on arrival, as ${name} is,`,
      at('time'),
      'Name its time column with "time".',
    );
  }
  if (settings.history && (protocol || origins.inputs.remoteHistoryOf(name, path, settings))) {
    throw refusal('a history, unless it and its stream are in files,', at('history'));
  }
  const remote = origins.inputs.remoteOf(name, path, settings);
  if (remote && protocol === 'postgres') return inDatabase(stream, remote, at);
  if (remote) {
    const kafka = kafkaSourceOf(remote);
    const whyNotAgain =
      kafka.start === 'latest' ? `stream ${name} starts at the latest message of its topic` : undefined;
    return sourceOf(kafkaReading(stream, kafka, at), at, {
      whyNotAgain,
      whyExpired: (oldest) => whyExpired(stream, kafka, oldest),
      warnings: kafkaWarnings(stream, kafka, at),
    });
  }
  const [files, past] = [stored(stream.files, at), stored(origins.inputs.historyFilesOf(name, path, settings), at)];
  return inFiles(stream, [...past, ...files], at, () => surveyStreamFiles(stream, files, past, at('from')));
}

async function tableSource({ origins }: Project, table: SourceDefinition, at: Locate): Promise<FlinkSource> {
  const { name } = table.source;
  const remote = origins.inputs.remoteOf(name, ['tables', name], origins.settings.tables?.get(name) ?? {});
  if (remote) return inDatabase(table, remote, at);
  const files = stored(table.files, at);
  return inFiles(table, files, at, () => surveyTableFiles(table, files, at('from')));
}

/** Gives a stream or table by its name. It reads all the rows of one that has an end, and refuses what Flink cannot read. */
export function sourcesFor(project: Project): (name: string) => Promise<FlinkSource> {
  const { streams, origins } = project;
  return async (name) => {
    const stream = streams.find(({ source }) => source.name === name);
    const at: Locate = (key) => origins.text.locate([stream ? 'streams' : 'tables', name, key]);
    if (stream) return streamSource(project, stream, at);
    const table = origins.tables.find(({ source }) => source.name === name);
    if (table) return tableSource(project, table, at);
    throw new OntideError('unknown', `the project file has no stream or table ${name}`);
  };
}
