// Compiles a query of a project, and those that it reads, to the script of one Flink job.

import { createHash } from 'node:crypto';
import type { CompiledQuery, Compiler } from '../../compiler/compiler.js';
import type { Shape } from '../../flink/answers/shape.js';
import type { Sink } from '../../flink/answers/sink.js';
import { writeSink } from '../../flink/answers/write-sink.js';
import type { Script } from '../../flink/script.js';
import type { FlinkSource } from '../../flink/tables/source.js';
import type { JobRange } from '../../flink/write-job.js';
import { JobWriter } from '../../flink/write-job.js';
import type { Source } from '../../plan/catalog.js';
import { OntideError, type Diagnostic } from '../../values/errors.js';
import { formatTime } from '../../values/time.js';
import { upstreamFirst } from '../cascade.js';
import { compileChosen } from '../compilation.js';
import type { Project } from '../project/project.js';
import { placeRefusal } from './place-refusal.js';
import { sourcesFor } from './sources.js';

export interface JobOptions extends JobRange {
  readonly parallelism?: number;
  readonly sink: Sink;
  /** A folder. Without it, checkpoints are kept where the cluster keeps them. */
  readonly checkpoints?: string;
}

export interface CompiledJob {
  readonly script: Script;
  readonly shape: Shape;
  readonly fingerprint: string;
  /** Those of the project that it reads. */
  readonly streams: readonly string[];
  /** Absent if a second job would read the same rows again. */
  readonly whyNotAgain?: string;
  readonly warnings: readonly Diagnostic[];
}

/** Answers become visible when a checkpoint is complete. */
const CHECKPOINT_INTERVAL = '2s';
/** The answers depend on these, so a project cannot change them. */
const NEEDED = {
  'execution.runtime-mode': 'STREAMING',
  'execution.checkpointing.mode': 'EXACTLY_ONCE',
  'table.local-time-zone': 'UTC',
  'table.exec.mini-batch.enabled': 'false',
  'table.exec.state.ttl': '0ms',
};

function writerFor(project: Project, compiler: Compiler, query: CompiledQuery): JobWriter {
  const compiled = new Map([[query.name, query]]);
  const all = upstreamFirst([query], (name) => {
    if (!compiled.has(name)) compiled.set(name, compileChosen(project, compiler, [name])[0]);
    return compiled.get(name);
  });
  // A view that is a relation is part of its reader's plan already.
  const read = new Set([query.name]);
  for (const { name, program } of all.toReversed())
    if (read.has(name)) for (const each of program.derived) read.add(each);
  const queries = all.filter(({ name }) => read.has(name));
  return new JobWriter(
    queries.map((each) => ({
      program: each.program,
      output:
        each === query ? undefined : project.catalog.sources.find(({ name, derived }) => derived && name === each.name),
      fault: (refusal) => placeRefusal(each, refusal),
    })),
  );
}

/** Stands for a source that has not been read, by what the project says of it. */
function unread({ catalog, origins, tables }: Project, name: string): FlinkSource {
  const { streams, tables: declared } = origins.settings;
  const described = [streams?.get(name) ?? declared?.get(name), tables.get(name)?.vectors];
  const sql = JSON.stringify(described, (_, value: unknown) =>
    value instanceof Map ? [...value] : typeof value === 'bigint' ? String(value) : value,
  );
  return {
    source: catalog.sources.find((source) => source.name === name && !source.derived) as Source,
    summary: { first: 0, last: 0, accepted: 1, late: 0, duplicates: 0, rejected: 0 },
    warnings: [],
    write: (request) => [{ comment: JSON.stringify(request), sql }],
  };
}

function fingerprintOf(project: Project, writer: JobWriter): string {
  const written = writer.write(new Map(writer.sources.map((name) => [name, unread(project, name)])));
  return createHash('sha256')
    .update(JSON.stringify([written, project.flink.settings]))
    .digest('hex')
    .slice(0, 32);
}

/** Equal for two queries whose jobs would do the same. It reads no source, and throws what is refused of the query. */
export function jobFingerprint(project: Project, compiler: Compiler, query: CompiledQuery): string {
  return fingerprintOf(project, writerFor(project, compiler, query));
}

function settingsOf(
  { flink, origins }: Project,
  name: string,
  { parallelism, checkpoints }: JobOptions,
): Script['settings'] {
  const fixed = Object.entries(NEEDED).find(
    ([key, value]) => (flink.settings[key] ?? value).toLowerCase() !== value.toLowerCase(),
  );
  if (fixed) {
    const message = `a job needs ${fixed[0]} to be ${fixed[1]}`;
    throw origins.text.keyError('invalid', ['flink', 'settings', fixed[0]], message);
  }
  return {
    'pipeline.name': `ontide ${name}`,
    ...NEEDED,
    'pipeline.object-reuse': 'true',
    // Otherwise the rows and the marks are planned apart, and most of the work is done twice.
    'table.optimizer.reuse-optimize-block-with-digest-enabled': 'true',
    'execution.checkpointing.interval': CHECKPOINT_INTERVAL,
    ...(checkpoints === undefined ? {} : { 'execution.checkpointing.dir': `file://${checkpoints}` }),
    ...flink.settings,
    ...(parallelism === undefined ? {} : { 'parallelism.default': String(parallelism) }),
  };
}

function heading({ name, source }: CompiledQuery, { first, last, tick }: Shape, from = -Infinity): string {
  const edges = [Math.max(first ?? -Infinity, from), last ?? Infinity].flatMap((time, i) =>
    Number.isFinite(time) ? ` ${i === 0 ? 'from' : 'to'} ${formatTime(time, tick)}` : [],
  );
  return [
    `The query ${name} of ${source.name}, with its ontology, mappings and static data compiled in by Ontide.`,
    `It answers the instants${edges.join('') || ' of its streams'}. _ticks and _instant count units of ${tick} ns since 1970.`,
    'A row belongs to the instant that ends the TUMBLE window of its _rowtime.',
  ].join('\n');
}

/** A broker may be in reach of the cluster alone, so one that cannot be asked only adds a warning. */
async function whyNotAgainOf(
  sources: readonly FlinkSource[],
  oldest: number,
  warnings: Diagnostic[],
): Promise<string | undefined> {
  const warn = (error: unknown): undefined => {
    if (!(error instanceof OntideError)) throw error;
    warnings.push({ message: error.message });
  };
  for (const { whyNotAgain, whyExpired } of sources) {
    const why = whyNotAgain ?? (oldest > -Infinity ? await whyExpired?.(oldest).catch(warn) : undefined);
    if (why !== undefined) return why;
  }
  return undefined;
}

/** Reads the sources that have an end, and throws what is refused. It changes nothing. */
export async function compileJob(
  project: Project,
  compiler: Compiler,
  query: CompiledQuery,
  options: JobOptions,
): Promise<CompiledJob> {
  const writer = writerFor(project, compiler, query);
  // What is refused of the query is said before any source is read.
  const fingerprint = fingerprintOf(project, writer);
  const settings = settingsOf(project, query.name, options);
  const open = sourcesFor(project);
  const sources = new Map<string, FlinkSource>();
  for (const name of writer.sources) sources.set(name, await open(name));
  const { statements, views, shape, oldest } = writer.write(sources, options);
  const read = [...sources.values()];
  const warnings = read.flatMap((source) => source.warnings);
  const whyNotAgain = await whyNotAgainOf(read, oldest, warnings);
  const comment = heading(query, shape, options.from);
  return {
    script: { comment, settings, statements: [...statements, ...writeSink(options.sink, shape, views)] },
    shape,
    fingerprint,
    streams: read.flatMap(({ source }) => (source.kind === 'stream' ? source.name : [])),
    whyNotAgain,
    warnings,
  };
}
