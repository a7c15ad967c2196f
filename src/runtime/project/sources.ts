// Makes the definitions of streams and tables from their settings.

import { GRAPH_COLUMNS, STATIC_TRIPLES, TIME_COLUMN } from '../../plan/catalog.js';
import type { Source } from '../../plan/catalog.js';
import type { Chunk } from '../../sources/chunk.js';
import { noValueIn } from '../../sources/csv/header.js';
import { FORMATS, isCsv, isRdf } from '../../sources/definition.js';
import type { Format, InputFile, RowShape, StreamDefinition } from '../../sources/definition.js';
import type { TableReport } from '../../sources/table.js';
import type { Diagnostic } from '../../values/errors.js';
import type { Limits } from '../../values/limits.js';
import { iri } from '../../values/term.js';
import { DEFAULT_TICK, formatDuration, parseDuration, UTC } from '../../values/time.js';
import type { Tick } from '../../values/time.js';
import type { Column } from '../../values/value.js';
import { settleColumns } from './columns.js';
import type { ColumnsRequest } from './columns.js';
import { findHistory, placeTable, refuseStrayKeys, tableAt } from './database-sources.js';
import { DIALECT_KEYS, readDialect } from './dialects.js';
import { historyInFiles } from './history.js';
import type { ProjectInputs } from './inputs.js';
import { placeFileTable } from './large-tables.js';
import type { Monitored } from './monitored-streams.js';
import { openRemoteStream, withFound } from './remote.js';
import { checkIri, oneOf } from './schema.js';
import type { StreamSettings, TableSettings } from './schema.js';
import { columnNamed, KEYS_OF_CELLS, StreamTimes } from './stream-times.js';
import type { Path, ProjectText } from './text.js';

const DEFAULT_FUTURE_NANOS = 300e9;
const DEFAULT_TIME_PROPERTY = 'http://www.w3.org/ns/prov#generatedAtTime';
const KEYS_OF_ROWS = ['columns', ...KEYS_OF_CELLS, ...DIALECT_KEYS] as const;
/** Only mappings name a table, and they may quote its name. */
const TABLE_NAME = /^\P{Cc}+$/u;
export const STREAM_NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u;

export interface SourceDefinition extends RowShape {
  readonly files: readonly InputFile[];
  /** The rows of a table that is loaded from a database. */
  readonly chunks?: () => AsyncIterable<Chunk>;
  /** Of a table in files that is too large to load. */
  readonly report?: TableReport;
}

/** What is known of a stream besides its settings. */
interface Foreknown {
  /** The columns that an earlier run has stored. */
  readonly stored?: readonly Column[];
  readonly monitored?: Monitored;
}

export function defaultFuture(tick: Tick): number {
  return Math.ceil(DEFAULT_FUTURE_NANOS / tick);
}

export class ProjectSources {
  readonly tick: Tick;
  readonly warnings: Diagnostic[] = [];
  readonly unreadPaths = new Map<string, readonly string[]>();
  readonly #text: ProjectText;
  readonly #inputs: ProjectInputs;
  readonly #limits: Limits | undefined;
  readonly #tickIsSet: boolean;
  readonly #times: StreamTimes;
  /** The stream that has each IRI. */
  readonly #iris = new Map<string, string>();

  constructor(text: ProjectText, inputs: ProjectInputs, tick: string | undefined, limits?: Limits) {
    this.#limits = limits;
    this.#text = text;
    this.#inputs = inputs;
    this.#tickIsSet = tick !== undefined;
    this.tick = tick === undefined ? DEFAULT_TICK : Number(this.#nanos(['tick'], tick));
    if (this.tick === 0 || !Number.isSafeInteger(this.tick)) {
      throw text.error('invalid', ['tick'], 'a tick must be from 1 nanosecond to 100 days long');
    }
    this.#times = new StreamTimes(text, this.tick, this.#tickIsSet, this.warnings);
  }

  async table(name: string, settings: TableSettings): Promise<SourceDefinition> {
    const path = ['tables', name];
    const files = this.#filesOf(name, path, settings, 'csv');
    const remote = this.#inputs.remoteOf(name, path, settings);
    if (remote) {
      const table = await tableAt(remote);
      return placeTable(remote, table, await this.#keyedTable(name, withFound(settings, table.found), files));
    }
    refuseStrayKeys(this.#text, path, settings);
    const graphs = files.find(({ format }) => isRdf(format));
    if (graphs) {
      const message = `${graphs.name} is RDF, and a table has rows`;
      throw this.#text.error('invalid', [...path, 'from'], message, 'List static RDF under "data".');
    }
    const trace = files.find(({ format }) => format === 'trace');
    if (trace) {
      const message = `${trace.name} is a trace, and a table has no times`;
      throw this.#text.error('invalid', [...path, 'from'], message, 'List it under "streams".');
    }
    if (files.length === 0) {
      throw this.#text.keyError('invalid', path, `table ${name} has no file`, 'Name one with "from".');
    }
    return placeFileTable(await this.#keyedTable(name, settings, files));
  }

  async #keyedTable(name: string, settings: TableSettings, files: readonly InputFile[]): Promise<SourceDefinition> {
    const path = ['tables', name];
    const table = await this.#define('table', name, settings, files);
    const key = this.#key(path, settings.key, table.source, table.source.columns);
    return { ...table, source: { ...table.source, key } };
  }

  async stream(name: string, declared: StreamSettings, foreknown: Foreknown = {}): Promise<StreamDefinition> {
    const path = ['streams', name];
    const remote = this.#inputs.remoteOf(name, path, declared);
    refuseStrayKeys(this.#text, path, declared);
    const older = await findHistory(this.#inputs.remoteHistoryOf(name, path, declared));
    const known = withFound(declared, older?.lent);
    const opened = remote && (await openRemoteStream({ ...remote, settings: known }, older?.history));
    const settings = withFound(known, opened);
    const pastFiles = older ? [] : this.#inputs.historyFilesOf(name, path, settings);
    const hasProperty = settings.time?.property !== undefined;
    const files = this.#filesOf(name, path, settings, hasProperty ? 'trig' : 'csv');
    const aliases = this.#aliases([...path, 'iri'], name, settings.iri);
    const [lateness, idle, future, retain] = (['lateness', 'idle', 'future', 'retain'] as const).map((setting) =>
      this.#ticks([...path, setting], settings[setting]),
    );
    if (idle === 0) throw this.#text.error('invalid', [...path, 'idle'], 'idle must be longer than zero');

    const formats = [...files, ...pastFiles].map(({ format }) => format);
    formats.push(...FORMATS.filter((format) => format === settings.format));
    // A history tells the columns only where nothing else does.
    const isTrace = formats.includes('trace');
    const isTold =
      files.length > 0 || (isTrace ? settings.columns?.size : settings.columns?.has(settings.time?.column ?? ''));
    const stream =
      hasProperty || formats.some(isRdf)
        ? this.#rdfStream(name, settings, files, formats)
        : await this.#rowStream(name, settings, isTold ? files : pastFiles, isTrace, foreknown);
    if (pastFiles.length > 0 && stream.source.time === undefined) {
      const message = `stream ${name} has no "time", so the rows of its history have none`;
      throw this.#text.keyError('invalid', [...path, 'history'], message, 'Name its time column with "time".');
    }
    const isLent = !isTold && !stream.rdf;
    const definition = {
      ...stream,
      files: isLent ? [] : stream.files,
      source: { ...stream.source, aliases },
      connector: opened?.connector,
      protocol: opened?.protocol,
      replay: opened?.replay,
      lateness,
      idle,
      future: future ?? defaultFuture(this.tick),
      retain,
    };
    if (older) return { ...definition, history: older.historyOf(definition) };
    if (pastFiles.length === 0) return definition;
    return { ...definition, history: historyInFiles(definition, isLent ? stream.files : pastFiles) };
  }

  #rdfStream(
    name: string,
    settings: StreamSettings,
    files: readonly InputFile[],
    formats: readonly Format[],
  ): SourceDefinition {
    const path = ['streams', name];
    const { column, unit, zone, property = DEFAULT_TIME_PROPERTY } = settings.time ?? {};
    const misplaced = KEYS_OF_ROWS.find((key) => settings[key] !== undefined);
    if (misplaced) {
      const message = `${name} is an RDF stream, so it cannot have "${misplaced}"`;
      throw this.#text.keyError('invalid', [...path, misplaced], message, 'Each of its events is a named graph.');
    }
    if (column !== undefined) {
      const message = `${name} is an RDF stream, so its time is not in a column`;
      throw this.#text.error('invalid', [...path, 'time', 'column'], message, 'Write time: { property: IRI }.');
    }
    const tabular = formats.find((format) => isCsv(format) || format === 'trace');
    if (tabular) {
      const message = `${name} is an RDF stream, so it cannot be read from ${tabular}`;
      throw this.#text.keyError('invalid', path, message, 'Its formats are: trig, nquads, jsonld.');
    }
    checkIri(this.#text, [...path, 'time', 'property'], property);
    return {
      source: { kind: 'stream', name, columns: GRAPH_COLUMNS, time: TIME_COLUMN.name, rdf: true },
      files,
      tick: this.tick,
      zone:
        this.#times.zone([...path, 'time', 'zone'], zone) ?? this.#times.zone([...path, 'zone'], settings.zone) ?? UTC,
      header: false,
      nulls: [],
      limits: this.#limits,
      timeUnit: this.#times.unit([...path, 'time', 'unit'], unit) ?? (this.#tickIsSet ? this.tick : undefined),
      rdf: { timeProperty: iri(property), labelled: { events: 0 } },
    };
  }

  async #rowStream(
    name: string,
    settings: StreamSettings,
    files: readonly InputFile[],
    isTrace: boolean,
    { stored, monitored }: Foreknown,
  ): Promise<SourceDefinition> {
    const path = ['streams', name];
    const isRtlolaCsv = !isTrace && monitored?.byRtlola === true && files.every(({ format }) => isCsv(format));
    const inputs = isTrace || isRtlolaCsv ? monitored?.inputs : undefined;
    const nulls = settings.nulls ?? (isRtlolaCsv ? noValueIn('stream') : undefined);
    const stated = isTrace ? this.#times.ofTrace(path, settings) : this.#times.stated([...path, 'time'], settings);
    const stream = await this.#define('stream', name, { ...settings, nulls }, files, {
      time: stated,
      stored,
      inputs,
      hoped: [...(monitored?.inputs.keys() ?? [])],
    });
    let time = isRtlolaCsv ? this.#times.ofRtlola(stream.source, stated) : stated;
    if (time?.ofTrace) time = { ...time, unit: this.#times.traceUnit(path, stream, time) };
    const { columns } = stream.source;
    if (time) this.#times.checkColumn([...path, 'time'], stream.source, time);
    else this.#times.warnOfArrival(path, stream);
    const namesake = columns.find((column) => column.name === TIME_COLUMN.name);
    if (namesake && (namesake.name !== time?.name || namesake.type !== TIME_COLUMN.type)) {
      const message = `${TIME_COLUMN.name} is the event time of every stream, so only a time column of timestamps can have that name`;
      const hint = `Add "time: ${TIME_COLUMN.name}", or rename the column.`;
      throw this.#text.keyError('invalid', [...path, 'columns', TIME_COLUMN.name], message, hint);
    }
    const timeName = time?.name ?? TIME_COLUMN.name;
    const declaredKey = settings.key?.map((part) => (part === TIME_COLUMN.name ? timeName : part));
    const key = this.#key(path, declaredKey, stream.source, time ? columns : [...columns, TIME_COLUMN]);
    const placed = columns.map((column) => {
      const reference = settings.references?.get(column.name);
      return reference === undefined ? column : { ...column, reference };
    });
    return {
      ...stream,
      source: { ...stream.source, columns: placed, key: key && [...new Set([...key, timeName])], time: time?.name },
      zone: time?.zone ?? stream.zone,
      timeUnit: time?.unit,
      isTrace,
    };
  }

  #filesOf(name: string, path: Path, settings: TableSettings, piped: Format): InputFile[] {
    if (name === STATIC_TRIPLES.name) throw this.#text.keyError('invalid', path, `the name ${name} is reserved`);
    const isTable = path[0] === 'tables';
    if (!(isTable ? TABLE_NAME : STREAM_NAME).test(name)) {
      const hint = isTable ? undefined : 'The name of a stream is made of letters, digits, "_", "-" and ".".';
      throw this.#text.keyError('invalid', path, `${JSON.stringify(name)} cannot be a name`, hint);
    }
    return this.#inputs.filesOf(name, path, settings, piped).map((file) => ({ ...file, limits: this.#limits }));
  }

  /** What streams and tables have in common. */
  async #define(
    kind: Source['kind'],
    name: string,
    settings: TableSettings,
    files: readonly InputFile[],
    ofStream?: Pick<ColumnsRequest, 'time' | 'stored' | 'inputs' | 'hoped'>,
  ): Promise<SourceDefinition> {
    const path = [`${kind}s`, name];
    const { columns: declared = new Map<string, string>(), nulls = [''], key = [] } = settings;
    const zone = this.#times.zone([...path, 'zone'], settings.zone) ?? UTC;
    const header = this.#flag([...path, 'header'], settings.header ?? 'true');
    const dialect = readDialect(this.#text, path, settings, files);
    const settled = await settleColumns(this.#text, {
      kind,
      name,
      path,
      files,
      declared,
      header,
      nulls,
      dialect,
      key,
      patience: this.#inputs.pipes.patience,
      ...ofStream,
    });
    if (settled.columns.length === 0) {
      const reason = files.length === 0 ? 'has no file' : header ? 'has no rows' : 'has no header';
      const hint = 'For example: columns: { ts: timestamp, sensor: string, value: double }';
      throw this.#text.keyError('invalid', path, `${kind} ${name} ${reason}, so it must declare its columns`, hint);
    }
    this.warnings.push(...settled.warnings);
    this.unreadPaths.set(name, settled.unreadPaths);
    const source = { kind, name, columns: settled.columns };
    return {
      source,
      files: settled.files,
      tick: this.tick,
      zone,
      header,
      nulls,
      dialect,
      timeUnit: settled.timeUnit,
      limits: this.#limits,
    };
  }

  #key(
    path: Path,
    key: readonly string[] | undefined,
    source: Source,
    columns: readonly Column[],
  ): string[] | undefined {
    if (!key?.length) return undefined;
    return [...new Set(key.map((name, i) => columnNamed(this.#text, [...path, 'key', i], name, source, columns).name))];
  }

  #aliases(path: Path, stream: string, alias: string | undefined): string[] | undefined {
    if (alias === undefined) return undefined;
    checkIri(this.#text, path, alias);
    const other = this.#iris.get(alias);
    if (other !== undefined) throw this.#text.error('invalid', path, `stream ${other} has this IRI already`);
    this.#iris.set(alias, stream);
    return [alias];
  }

  #flag(path: Path, word: string): boolean {
    return oneOf(this.#text, path, 'value', word.toLowerCase(), ['true', 'false']) === 'true';
  }

  #nanos(path: Path, duration: string): bigint {
    const nanos = parseDuration(duration);
    if (nanos !== undefined && nanos >= 0n) return nanos;
    const hint = 'Write it as PT5S, PT1M or P30D, or as 5s, 1min or 30d. Months and years have no fixed length.';
    throw this.#text.error('invalid', path, `${duration} is not a duration`, hint);
  }

  #ticks(path: Path, duration: string | undefined): number | undefined {
    if (duration === undefined) return undefined;
    const nanos = duration === '0' ? 0n : this.#nanos(path, duration);
    if (nanos % BigInt(this.tick) === 0n) return Number(nanos / BigInt(this.tick));
    const hint = `A tick is ${formatDuration(1, this.tick)}.`;
    throw this.#text.error('invalid', path, `${duration} is not a whole number of ticks`, hint);
  }
}
