// Turns the `from` and `format` of a stream or table into the files to read.

import { statSync } from 'node:fs';
import { FORMATS } from '../../sources/definition.js';
import type { Format, InputFile, Pipe } from '../../sources/definition.js';
import { fifo, standardInput } from '../../sources/files/pipe.js';
import { OntideError } from '../../values/errors.js';
import type { ProjectDatabases } from './databases.js';
import { distinctFiles, extensionOf, findSomeFiles } from './files.js';
import type { FoundFile } from './files.js';
import { addressIn } from './remote.js';
import type { Remote } from './remote.js';
import { oneOf } from './schema.js';
import type { StreamSettings, TableSettings } from './schema.js';
import type { Path, ProjectText } from './text.js';

const STANDARD_INPUT = ['-', '/dev/stdin'];
const STANDARD_INPUT_NAME = 'stdin';

const FORMAT_OF_EXTENSION = new Map<string, Format>([
  ...FORMATS.map((format) => [format, format] as const),
  ['geojson', 'json'],
  ['jsonl', 'ndjson'],
  ['nq', 'nquads'],
  ['parq', 'parquet'],
  ['pq', 'parquet'],
]);
const UNSUPPORTED_EXTENSIONS = ['gz', 'zip', 'zst', 'bz2', 'xz', 'xlsx'];
const FORMATS_HINT = `The formats are: ${FORMATS.join(', ')}.`;

/** They outlast one reading of the project, since what has been read of them cannot be read again. */
export class OpenPipes {
  readonly byPath = new Map<string, Pipe>();
  isHasty = false;

  /** How many milliseconds a silent one is waited for. */
  get patience(): number {
    return this.isHasty ? 100 : 2000;
  }
}

export class ProjectInputs {
  readonly pipes: OpenPipes;
  readonly #databases: ProjectDatabases;
  readonly #text: ProjectText;
  readonly #folder: string;
  readonly #overrides: ReadonlyMap<string, string>;
  /** The source that reads each pipe. */
  readonly #readers = new Map<string, string>();

  constructor(
    text: ProjectText,
    folder: string,
    overrides: ReadonlyMap<string, string>,
    databases: ProjectDatabases,
    pipes = new OpenPipes(),
  ) {
    this.pipes = pipes;
    this.#databases = databases;
    this.#text = text;
    this.#folder = folder;
    this.#overrides = overrides;
  }

  /** Undefined unless the source's rows are behind a URL. */
  remoteOf<Settings extends TableSettings>(name: string, path: Path, settings: Settings): Remote<Settings> | undefined {
    const override = this.#overrides.get(name);
    const location = override === undefined ? this.#text.locate([...path, 'from']) : undefined;
    const address = addressIn(override === undefined ? (settings.from ?? []) : [override], settings, location);
    return address && { name, address, settings, path, location, ...this.#surroundings };
  }

  /** The same for a stream's history. What it leaves out it takes from a `from` on the same server. */
  remoteHistoryOf(name: string, path: Path, settings: StreamSettings): Remote | undefined {
    const { history = {}, from = [] } = settings;
    const location = this.#text.locate([...path, 'history']);
    const own = addressIn(history.from ?? [], history, location);
    if (!own) return undefined;
    const live = addressIn(from, settings, location);
    const isBeside = live && JSON.stringify(live.hosts) === JSON.stringify(own.hosts);
    const shared: { user?: string; password?: string } = isBeside ? live : live ? {} : settings;
    const user = own.user ?? shared.user;
    const password = own.password ?? (user === (shared.user ?? user) ? shared.password : undefined);
    const table = history.table ?? (isBeside ? live.parameters.get('table') : undefined) ?? settings.table;
    const address = { ...own, user, password };
    return { name, address, settings: { ...settings, table }, path, location, ...this.#surroundings };
  }

  get #surroundings(): Pick<Remote, 'text' | 'folder' | 'databases'> {
    return { text: this.#text, folder: this.#folder, databases: this.#databases };
  }

  /** `path` leads to the settings of the source with this name. `piped` is the format of a pipe that states none. */
  filesOf(name: string, path: Path, settings: TableSettings, piped: Format): InputFile[] {
    if (this.remoteOf(name, path, settings)) return [];
    const declared = this.#declaredFormat([...path, 'format'], settings.format);
    const override = this.#overrides.get(name);
    const patterns = override === undefined ? (settings.from ?? []) : [override];
    const found = patterns.flatMap((pattern, i): FoundFile[] => {
      const location = override === undefined ? this.#text.locate([...path, 'from', i]) : undefined;
      if (STANDARD_INPUT.includes(pattern)) return [{ path: '-', name: STANDARD_INPUT_NAME, extension: '', location }];
      return findSomeFiles(override === undefined ? this.#folder : process.cwd(), pattern, location);
    });
    const files = distinctFiles(found).map((file) => {
      const bytes = this.#bytesOf(file, name);
      // What the project says of the format is about its own file, so the name of another counts for more.
      const stated = override === undefined ? declared : undefined;
      const usual = declared ?? FORMAT_OF_EXTENSION.get(extensionOf(settings.from?.[0] ?? ''));
      const format = stated ?? formatByName(file) ?? usual ?? (bytes.kind === 'pipe' ? piped : undefined);
      if (format) return { name: file.name, format, bytes };
      const hint = `Set "format" for ${name}. ${FORMATS_HINT}`;
      throw new OntideError('invalid', `the name of ${file.name} does not tell its format`, file.location, hint);
    });
    if (files.length > 1 && files.some((file) => file.bytes.kind === 'pipe')) {
      throw this.#text.error('unsupported', [...path, 'from'], 'a pipe together with other files is not supported');
    }
    return this.#withParquetApart(files, [...path, 'from']);
  }

  /** Those of a stream's `history`, unless it is behind a URL. */
  historyFilesOf(name: string, path: Path, { history, format: usual }: StreamSettings): InputFile[] {
    const at = [...path, 'history'];
    const patterns = history?.from ?? [];
    if (history && patterns.length === 0) throw this.#text.keyError('invalid', at, 'history must name a file or a URL');
    const declared = this.#declaredFormat([...at, 'format'], history?.format);
    const found = patterns.flatMap((pattern, i) =>
      findSomeFiles(this.#folder, pattern, this.#text.locate([...at, 'from', i])),
    );
    const files = distinctFiles(found).map((file) => {
      const bytes = this.#bytesOf(file, name);
      if (bytes.kind !== 'file') throw new OntideError('unsupported', 'a pipe cannot be a history', file.location);
      const format = declared ?? formatByName(file) ?? this.#declaredFormat([...path, 'format'], usual);
      if (format) return { name: file.name, format, bytes };
      const hint = `Write history: { from: ${file.name}, format: csv }. ${FORMATS_HINT}`;
      throw new OntideError('invalid', `the name of ${file.name} does not tell its format`, file.location, hint);
    });
    return this.#withParquetApart(files, at);
  }

  #withParquetApart(files: InputFile[], path: Path): InputFile[] {
    const parquet = files.filter(({ format }) => format === 'parquet');
    const isMixed = parquet.length < files.length;
    if (parquet.length === 0 || (!isMixed && parquet[0].bytes.kind === 'file')) return files;
    const message = `Parquet ${isMixed ? 'together with other formats' : 'from a pipe'} is not supported`;
    throw this.#text.error('unsupported', path, message);
  }

  #declaredFormat(path: Path, format: string | undefined): Format | undefined {
    return format === undefined ? undefined : oneOf(this.#text, path, 'format', format, FORMATS);
  }

  #bytesOf({ path, name, location }: FoundFile, source: string): InputFile['bytes'] {
    const stats = path === '-' ? undefined : statSync(path);
    if (stats?.isFile()) return { kind: 'file', path };
    if (stats && !stats.isFIFO()) throw new OntideError('invalid', `${name} is neither a file nor a FIFO`, location);
    const other = this.#readers.get(path);
    if (other !== undefined) {
      throw new OntideError(
        'invalid',
        `${name} can be read only once, but ${other} and ${source} both read it`,
        location,
      );
    }
    this.#readers.set(path, source);
    const pipe = this.pipes.byPath.get(path) ?? (stats ? fifo(path, name) : standardInput(name));
    this.pipes.byPath.set(path, pipe);
    return pipe;
  }
}

export function formatByName({ extension, location }: Pick<FoundFile, 'extension' | 'location'>): Format | undefined {
  if (!UNSUPPORTED_EXTENSIONS.includes(extension)) return FORMAT_OF_EXTENSION.get(extension);
  throw new OntideError('unsupported', `rows in .${extension} files are not supported`, location, FORMATS_HINT);
}
