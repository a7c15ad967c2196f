// The catalog of a live service, in which the outputs of queries come and go as they are registered and removed.

import type { CompiledQuery } from '../../compiler/compiler.js';
import type { Checkpoint } from '../../engine/checkpoint.js';
import type { GivenGraphs } from '../../languages/sparql/index.js';
import type { Source } from '../../plan/catalog.js';
import { nodesOf } from '../../plan/walk.js';
import type { Write } from '../../store/store.js';
import { OntideError, type SourceText } from '../../values/errors.js';
import { iri } from '../../values/term.js';
import { outputSource } from '../output-source.js';
import { Timeline } from './timeline.js';
import type { Recipe, Version } from './version.js';

/** A query, and its output's entry in the catalog. It has none if a stream or table has its name. */
export interface Candidate {
  readonly timeline: Timeline;
  readonly output: Source | undefined;
  /** It is to give the instants after this time, even if they are past. */
  readonly after?: number;
  /** It ran before a restart, from `after`, and goes on from its stored answers. */
  readonly resume?: boolean;
  /** To resume from, in place of the old rows. */
  readonly checkpoint?: Checkpoint;
  /** Makes these writes, with any of its own, before anything takes effect. It starts after `after`. */
  readonly commit?: (after: number, writes: readonly Write[]) => Promise<void>;
}

export function describeShape({ rdf, columns }: Source): string {
  return rdf ? 'triples' : `the columns ${columns.map(({ name }) => name).join(', ')}`;
}

export function haveSameShape(a: Source, b: Source): boolean {
  const shape = ({ rdf = false, columns }: Source): string => JSON.stringify([rdf, columns]);
  return shape(a) === shape(b);
}

function continuous(query: CompiledQuery): CompiledQuery {
  const [stream] = query.histories;
  if (stream === undefined) return query;
  const message = `the whole history of ${stream} is not supported in a query that is registered or subscribed to`;
  const hint = `Send it to /sparql, or write FROM NAMED WINDOW :all ON <${stream}> [UNBOUNDED].`;
  throw new OntideError('unsupported', message, query.stages.parsed.locate(iri(stream)), hint);
}

/** A name beats an alias, and of two equal aliases the first stands. */
function withoutClashes(sources: readonly Source[]): Source[] {
  const taken = new Set(sources.map(({ name }) => name));
  return sources.map((source) => {
    const aliases = source.aliases?.filter((alias) => !taken.has(alias));
    for (const alias of aliases ?? []) taken.add(alias);
    return source.derived ? { ...source, aliases } : source;
  });
}

export class LiveCatalog {
  /** The one in force. */
  version: Version;
  readonly #fixed: readonly Source[];
  readonly #outputs = new Map<string, Source>();

  constructor(version: Version) {
    this.version = version;
    this.#fixed = version.project.catalog.sources.filter(({ derived, builtIn }) => !derived || builtIn);
  }

  /** For a query of the project itself. */
  candidateOf(query: CompiledQuery): Candidate {
    const { name, source } = query;
    const output = this.version.project.catalog.sources.find((each) => each.derived && each.name === name);
    const recipe: Recipe = ({ compiler }) => compiler.compile(name, source);
    return { timeline: new Timeline(recipe, this.version, query), output };
  }

  /** The query sees its own output, so that reading it is reported as a cycle. */
  candidate(name: string, source: SourceText): Candidate {
    const output = this.#fixed.some((other) => other.name === name) ? undefined : outputSource(name, source);
    const timeline = this.#compile(name, source, output ? new Map(this.#outputs).set(name, output) : this.#outputs);
    if (output) this.#assertMappingsFit(output);
    return { timeline, output };
  }

  /** For a query whose output nothing will read. */
  compile(name: string, source: SourceText): Timeline {
    return this.#compile(name, source, this.#outputs);
  }

  /** For a one-shot query, which needs no timeline. */
  compileOnce(source: SourceText, graphs?: GivenGraphs): CompiledQuery {
    const { compiler, project } = this.version;
    const sources = withoutClashes([...this.#fixed, ...this.#outputs.values()]);
    return compiler.withCatalog({ ...project.catalog, sources }).compile(source.name, source, { graphs });
  }

  set(name: string, output: Source | undefined): void {
    if (output && !output.builtIn) this.#outputs.set(name, output);
    else this.#outputs.delete(name);
  }

  #compile(name: string, source: SourceText, outputs: ReadonlyMap<string, Source>): Timeline {
    const sources = withoutClashes([...this.#fixed, ...outputs.values()]);
    // Under a later version, the names in its text still mean the streams that they mean now.
    const recipe: Recipe = ({ compiler, project }) =>
      continuous(compiler.withCatalog({ ...project.catalog, sources }).compile(name, source));
    return new Timeline(recipe, this.version);
  }

  #assertMappingsFit(output: Source): void {
    for (const { body, location } of this.version.project.rules) {
      for (const node of nodesOf(body)) {
        if (node.kind !== 'scan' || node.source.name !== output.name || haveSameShape(node.source, output)) continue;
        const message = `query ${output.name} must give ${describeShape(node.source)}, since a mapping reads it`;
        const hint = location && `The mapping is in ${location.file}, at line ${location.line}.`;
        throw new OntideError('invalid', message, undefined, hint);
      }
    }
  }
}
