// What a new reading of the project's files means for the registered queries. The rule is that of a restart: a file that
// has changed wins over what was put or deleted under its name.

import { isDeepStrictEqual } from 'node:util';
import type { CompiledQuery } from '../../compiler/compiler.js';
import { OntideError } from '../../values/errors.js';
import { queriesReadBy } from '../cascade.js';
import { withUpstream } from '../compilation.js';
import type { Candidate, LiveCatalog } from '../live/queries/live-catalog.js';
import type { Registry } from '../live/queries/registry.js';
import type { Version } from '../live/version.js';
import { canStandFor } from '../output-source.js';
import { filesOf, type StoredQueries } from './stored-queries.js';

export interface QueryEdits {
  /** To register, each after those that it reads. */
  readonly candidates: readonly Candidate[];
  /** The running queries whose files have gone. */
  readonly orphans: readonly string[];
  /** The files' queries that read a whole history. */
  readonly oneShots: readonly string[];
}

interface Context {
  readonly catalog: LiveCatalog;
  readonly queries: Registry;
  readonly stored: StoredQueries;
  readonly dormant: ReadonlyMap<string, unknown>;
  /** For a view or a monitor's output: whether the one that runs means the same. */
  readonly runsAlready: (query: CompiledQuery) => boolean;
}

function assertUnread(queries: Registry, name: string, leaving: readonly string[]): void {
  const staying = queries.readersOf(name).filter((reader) => !leaving.includes(reader));
  if (staying.length === 0) return;
  const message = `query ${name} cannot be removed, since it is read by ${staying.join(', ')}`;
  throw new OntideError('invalid', message, undefined, `Remove ${staying.join(', ')} first.`);
}

/** Changes nothing, and throws whatever would keep the edits from being made. */
export function queryEdits(version: Version, context: Context): QueryEdits {
  const { catalog, queries, stored, dormant, runsAlready } = context;
  const { project, compiler } = version;
  const files = filesOf(project);
  const compiled = project.queries
    .filter(({ name, source }) =>
      dormant.has(name) ? stored.isEdited(name, files) : stored.isOwn(name, source, files),
    )
    .map(({ name, source }) => compiler.compile(name, source));
  const own = compiled.filter(({ histories }) => histories.length === 0);
  const oneShots = compiled.filter((query) => !own.includes(query)).map(({ name }) => name);
  const orphans = queries.registered
    .map(({ query }) => query.name)
    .filter((name) => stored.isOrphaned(name, files) || oneShots.includes(name));

  const staged = catalog.under(version);
  for (const name of orphans) staged.set(name, undefined);
  const candidates: Candidate[] = [];
  /** Those that the project's own compiler knows as they will run. */
  const asWritten = new Set<string>();
  /** Those whose outputs start afresh, which their readers cannot outlast. */
  const broken = new Set<string>();
  for (const written of withUpstream(project, compiler, own)) {
    const { name, source } = written;
    const readsOwn = queriesReadBy(written).every((each) => asWritten.has(each));
    if (written.isBuiltIn || (own.includes(written) && readsOwn)) asWritten.add(name);
    if (!own.includes(written)) continue;
    const candidate = readsOwn ? staged.candidateOf(written) : staged.candidate(name, source);
    const { query } = candidate.timeline;
    const [running, was] = [queries.has(name) ? queries.get(name).query : undefined, staged.outputOf(name)];
    const isReshaped = was && !(candidate.output && canStandFor(was, candidate.output));
    if (isReshaped || query.program.derived.some((each) => broken.has(each))) broken.add(name);
    const isAsItWas =
      running &&
      !broken.has(name) &&
      isDeepStrictEqual(running.program.derived, query.program.derived) &&
      (query.stages.parsed.relational ? runsAlready(query) : !stored.isEdited(name, files));
    if (!isAsItWas) candidates.push(candidate);
    staged.set(name, candidate.output);
  }

  const alongside = [...orphans, ...candidates.map(({ timeline }) => timeline.query.name)];
  for (const name of orphans) assertUnread(queries, name, alongside);
  for (const candidate of candidates) queries.assertFits({ ...candidate, alongside });
  return { candidates: candidates.map((candidate) => ({ ...candidate, alongside })), orphans, oneShots };
}
