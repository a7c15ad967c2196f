// The catalog of a live service, in which the outputs of queries come and go as they are registered and removed.

import type { CompiledQuery } from '../../compiler/compiler.js';
import type { Checkpoint } from '../../engine/checkpoint.js';
import type { GivenGraphs } from '../../languages/sparql/index.js';
import { streamFor, streamsCreatedBy } from '../../languages/starql/index.js';
import type { Source } from '../../plan/catalog.js';
import { nodesOf } from '../../plan/walk.js';
import type { Write } from '../../store/store.js';
import { OntideError, type SourceText } from '../../values/errors.js';
import { iri } from '../../values/term.js';
import { upstreamFirst } from '../cascade.js';
import { isDeclared } from '../output-rows.js';
import { outputSource, redeclared } from '../output-source.js';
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

/** A stream of a subscription's own script, which another of that script reads. */
export interface Feeder {
  readonly timeline: Timeline;
  readonly output: Source;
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
  #texts = 0;

  constructor(version: Version) {
    this.version = version;
    this.#fixed = version.project.catalog.sources.filter(({ derived, builtIn }) => !derived || builtIn);
  }

  /** For a query of the project itself. */
  candidateOf(query: CompiledQuery): Candidate {
    const { name, source } = query;
    const output = this.#inProject(name);
    const recipe: Recipe = ({ compiler }) => compiler.compile(name, source);
    return { timeline: new Timeline(recipe, this.version, query), output };
  }

  /** The query sees its own output, so that reading it is reported as a cycle. */
  candidate(name: string, source: SourceText, others: ReadonlyMap<string, Source> = this.#outputs): Candidate {
    const output = this.#registeredOutputOf(name, source);
    const timeline = this.#compile(name, source, output ? new Map(others).set(name, output) : others);
    if (output) this.#assertMappingsFit(output);
    return { timeline, output };
  }

  /**
   * One for each stream of a STARQL script, after those that it reads. `name` goes to the stream of that name, or
   * else to the last. A text in another language has just one.
   */
  candidates(name: string, text: string): Candidate[] {
    const source = { name, text };
    const streams = streamsCreatedBy(source);
    if (streams.length < 2) return [this.candidate(name, source)];
    const names = streams.map((stream) => (stream === streamFor(name, streams) ? name : stream));
    const outputs = new Map(this.#outputs);
    for (const each of names) {
      const output = this.#registeredOutputOf(each, source);
      if (output) outputs.set(each, output);
    }
    const all = names.map((each) => this.candidate(each, source, outputs));
    const queries = all.map(({ timeline }) => timeline.query);
    const ordered = upstreamFirst(queries, (each) => queries[names.indexOf(each)]);
    return ordered.map((query) => all[queries.indexOf(query)]);
  }

  /** For a query whose output nothing will read. Its `feeders` are the streams of its own script that it needs. */
  compile(name: string, source: SourceText): { timeline: Timeline; feeders: Feeder[] } {
    const streams = streamsCreatedBy(source);
    const others = streams.filter((stream) => stream !== streamFor(name, streams));
    const isHidden = (output: Source): boolean =>
      others.some((stream) => stream === output.name || output.aliases?.includes(stream));
    const outputs = new Map([...this.#outputs].filter(([, output]) => !isHidden(output)));
    const prefix = `subscription/${++this.#texts}/`;
    for (const stream of others) {
      const output = this.#outputOf(stream, source);
      if (output) outputs.set(prefix + stream, { ...output, name: prefix + stream, aliases: [stream] });
    }
    const timelines = new Map(others.map((stream) => [prefix + stream, this.#compile(stream, source, outputs)]));
    const timeline = this.#compile(name, source, outputs);
    const needed = upstreamFirst([timeline.query], (each) => timelines.get(each)?.query).slice(0, -1);
    const feeders = needed.map((query) => {
      return {
        timeline: timelines.get(prefix + query.name) as Timeline,
        output: outputs.get(prefix + query.name) as Source,
      };
    });
    return { timeline, feeders };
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

  #outputOf(name: string, source: SourceText): Source | undefined {
    return this.#fixed.some((other) => other.name === name) ? undefined : outputSource(name, source);
  }

  #inProject(name: string): Source | undefined {
    return this.version.project.catalog.sources.find((each) => each.derived && each.name === name);
  }

  #registeredOutputOf(name: string, source: SourceText): Source | undefined {
    const [output, original] = [this.#outputOf(name, source), this.#inProject(name)];
    return output && original && isDeclared(original) ? redeclared(output, original) : output;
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
