// The catalog of a live service, in which the outputs of queries come and go as they are registered and removed.

import type { CompiledQuery } from '../../../compiler/compiler.js';
import { otherQueries } from '../../../compiler/languages.js';
import type { Checkpoint } from '../../../engine/checkpoint.js';
import type { GivenGraphs } from '../../../languages/sparql/index.js';
import { isMonitor } from '../../../monitors/index.js';
import type { QuerySource, Source } from '../../../plan/catalog.js';
import { nodesOf } from '../../../plan/walk.js';
import { withViewsSettled } from '../../../sql/views.js';
import type { Write } from '../../../store/store.js';
import { OntideError, type SourceText } from '../../../values/errors.js';
import { iri } from '../../../values/term.js';
import { upstreamFirst } from '../../cascade.js';
import { isDeclared } from '../../output-rows.js';
import { canStandFor, describeShape, outputSource, redeclared } from '../../output-source.js';
import { newStreamsIn } from '../../project/script-streams.js';
import { Timeline } from '../evaluation/timeline.js';
import type { Recipe, Version } from '../version.js';

/** A query, and its output's entry in the catalog. It has none if a stream or table has its name. */
export interface Candidate {
  readonly timeline: Timeline;
  readonly output: Source | undefined;
  /** The queries that are registered in one go with it, whose old texts it need not keep going. */
  readonly alongside?: readonly string[];
  /** It is to give the instants after this time, even if they are past. */
  readonly after?: number;
  /** It ran before a restart, from `after`, and goes on from its stored answers. */
  readonly resume?: boolean;
  /** To resume from, in place of the old rows. */
  readonly checkpoint?: Checkpoint;
  /** Makes these writes, with any of its own, before anything takes effect. It starts after `after`. */
  readonly commit?: (after: number, writes: readonly Write[]) => Promise<void>;
}

/** A query of a subscription's own script, which another of that script reads. */
export interface Feeder {
  readonly timeline: Timeline;
  readonly output: Source;
}

function brokenReader(name: string, reader: string, { code, message }: OntideError): OntideError {
  const hint = `Remove ${reader} first, or put its new text in the same script.`;
  return new OntideError(
    code,
    `query ${name} cannot be replaced while it is read by ${reader}: ${message}`,
    undefined,
    hint,
  );
}

/** Only a one-shot query may read a stream's whole history. */
export class OnlyOnce extends OntideError {}

function continuous(query: CompiledQuery): CompiledQuery {
  const [stream] = query.histories;
  if (stream === undefined) return query;
  const message = `the whole history of ${stream} is not supported in a query that is registered or subscribed to`;
  const hint = `Send it to /sparql, or write FROM NAMED WINDOW :all ON <${stream}> [UNBOUNDED].`;
  throw new OnlyOnce('unsupported', message, query.stages.parsed.locate(iri(stream)), hint);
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

/** All but the outputs of users' queries. A version's mappings and files decide its tables, and its streams' IRIs. */
function fixedIn({ project }: Version, streams: readonly Source[]): Source[] {
  const own = project.catalog.sources.filter(({ derived, builtIn }) => !derived || builtIn);
  return [...own, ...streams.filter(({ name }) => !own.some((source) => source.name === name))];
}

export class LiveCatalog {
  /** The one in force. */
  version: Version;
  #streams: readonly Source[];
  readonly #outputs = new Map<string, Source>();
  #texts = 0;

  constructor(version: Version) {
    this.version = version;
    this.#streams = version.project.catalog.sources.filter(({ kind, derived }) => kind === 'stream' && !derived);
  }

  /** Those that rows come in by. They outlast every version. */
  get streams(): readonly Source[] {
    return this.#streams;
  }

  get sources(): Source[] {
    return withoutClashes([...this.#fixed, ...this.#outputs.values()]);
  }

  /** For a query of the project itself. */
  candidateOf(query: CompiledQuery): Candidate {
    const { name, source } = query;
    const output = this.#inProject(name);
    const recipe: Recipe = ({ compiler }) => compiler.compile(name, source);
    return { timeline: new Timeline(recipe, this.version, query), output };
  }

  /** Those that a script declares, and that are not there yet. */
  newStreamsIn(source: SourceText): Source[] {
    return newStreamsIn(source, [...this.#fixed, ...this.#outputs.values()]);
  }

  addStream(source: Source): void {
    this.#streams = [...this.#streams, source];
  }

  /** A copy with more streams, against which to compile before they are there. */
  withStreams(sources: readonly Source[]): LiveCatalog {
    const copy = this.under(this.version);
    for (const source of sources) copy.addStream(source);
    return copy;
  }

  /** The same for a version that is not yet in force. */
  under(version: Version): LiveCatalog {
    const copy = new LiveCatalog(version);
    copy.#streams = this.#streams;
    for (const [name, output] of this.#outputs) copy.#outputs.set(name, output);
    return copy;
  }

  /** The query sees its own output, so that reading it is reported as a cycle. */
  candidate(name: string, source: SourceText): Candidate {
    return this.#candidate(name, source, this.#outputsWith(new Map([[name, source]])));
  }

  /**
   * One for each query of a script, after those that it reads. Its name goes to the query of that name, or else to the
   * last. With them come those of the `registered` views that take in the plan of one of them.
   */
  candidates(source: QuerySource, registered: readonly CompiledQuery[]): Candidate[] {
    const { name } = source;
    const texts = new Map([...otherQueries(name, source), name].map((each) => [each, source]));
    let outputs = this.#outputsWith(texts);
    const turnsRelation = (each: string): boolean =>
      texts.has(each) && outputs.get(each)?.view?.isRelation === true && !this.#outputs.get(each)?.view?.isRelation;
    const isAffected = ({ name: own, program, stages: { parsed } }: CompiledQuery): boolean =>
      !texts.has(own) &&
      parsed.relational !== undefined &&
      parsed.plan.kind !== 'monitor' &&
      (parsed.relational.relations.some((each) => texts.has(each)) || program.derived.some(turnsRelation));
    for (let more; (more = registered.filter(isAffected)).length > 0; outputs = this.#outputsWith(texts)) {
      for (const reader of more) texts.set(reader.name, reader.source);
    }
    const names = [...texts.keys()];
    const all = Array.from(texts, ([each, own]) => {
      try {
        return { ...this.#candidate(each, own, outputs), alongside: names };
      } catch (error) {
        throw own === source || !(error instanceof OntideError) ? error : brokenReader(name, each, error);
      }
    });
    const queries = all.map(({ timeline }) => timeline.query);
    const ordered = upstreamFirst(queries, (each) => queries[names.indexOf(each)]);
    return ordered.map((query) => all[queries.indexOf(query)]);
  }

  /** For a query whose output nothing will read. Its `feeders` are the queries of its own script that it needs. */
  compile(name: string, source: SourceText): { timeline: Timeline; feeders: Feeder[] } {
    const declared = this.newStreamsIn(source).at(0);
    if (declared) {
      const message = `a subscription cannot declare the stream ${declared.name}, which would outlast it`;
      const hint = 'Register the script: save it in the console, or send it with PUT /queries/NAME.';
      throw new OntideError('unsupported', message, undefined, hint);
    }
    const others = isMonitor(source) ? [] : otherQueries(name, source);
    const isHidden = (output: Source): boolean =>
      others.some((stream) => stream === output.name || output.aliases?.includes(stream));
    const unsettled = new Map([...this.#outputs].filter(([, output]) => !isHidden(output)));
    const prefix = `subscription/${++this.#texts}/`;
    for (const stream of others) {
      const output = this.#outputOf(stream, source);
      if (output) unsettled.set(prefix + stream, { ...output, name: prefix + stream, aliases: [stream] });
    }
    const outputs = this.#settled(unsettled);
    const timeline = this.#compile(name, source, outputs);
    // One that it does not need may read it, and so could not be compiled.
    const timelines = new Map<string, Timeline>();
    const all = upstreamFirst([timeline.query], (each) => {
      const stream = others.find((other) => prefix + other === each);
      if (stream !== undefined && !timelines.has(each)) timelines.set(each, this.#compile(stream, source, outputs));
      return timelines.get(each)?.query;
    });
    const needed = all.filter((query) => all.some(({ program }) => program.derived.includes(prefix + query.name)));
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
    if (isMonitor(source)) {
      const hint = 'Register it with PUT /queries/NAME, or subscribe to its text.';
      throw new OntideError('unsupported', 'a monitor is not supported as a one-shot query', undefined, hint);
    }
    const { compiler, project } = this.version;
    return compiler.withCatalog({ ...project.catalog, sources: this.sources }).compile(source.name, source, { graphs });
  }

  outputOf(name: string): Source | undefined {
    return this.#outputs.get(name);
  }

  set(name: string, output: Source | undefined): void {
    if (output && !output.builtIn) this.#outputs.set(name, output);
    else this.#outputs.delete(name);
  }

  get #fixed(): Source[] {
    return fixedIn(this.version, this.#streams);
  }

  #outputOf(name: string, source: SourceText): Source | undefined {
    return this.#fixed.some((other) => other.name === name) ? undefined : outputSource(name, source);
  }

  #inProject(name: string): Source | undefined {
    return this.version.project.catalog.sources.find((each) => each.derived && each.name === name);
  }

  #settled(outputs: ReadonlyMap<string, Source>): Map<string, Source> {
    const sources = withoutClashes([...this.#fixed, ...outputs.values()]);
    const settled = withViewsSettled({ ...this.version.project.catalog, sources }).slice(this.#fixed.length);
    return new Map(Array.from(outputs, ([name, { aliases }], i) => [name, { ...settled[i], aliases }]));
  }

  /** As they will be once these texts are registered. */
  #outputsWith(texts: ReadonlyMap<string, SourceText>): Map<string, Source> {
    const unsettled = new Map(this.#outputs);
    for (const [name, source] of texts) {
      const output = this.#outputOf(name, source);
      if (output) unsettled.set(name, output.view ? output : this.#asDeclared(output));
      else unsettled.delete(name);
    }
    const outputs = this.#settled(unsettled);
    for (const [name, output] of outputs) {
      if (texts.has(name) && output.view && !output.view.fault) outputs.set(name, this.#asDeclared(output));
    }
    return outputs;
  }

  #asDeclared(output: Source): Source {
    const original = this.#inProject(output.name);
    return original && !original.view && !original.monitor && isDeclared(original)
      ? redeclared(output, original)
      : output;
  }

  #candidate(name: string, source: SourceText, outputs: ReadonlyMap<string, Source>): Candidate {
    const output = outputs.get(name);
    const timeline = this.#compile(name, source, outputs);
    if (output) this.#assertMappingsFit(output);
    return { timeline, output };
  }

  #compile(name: string, source: SourceText, outputs: ReadonlyMap<string, Source>): Timeline {
    // Under a later version, the names in its text still mean the outputs that they mean now.
    const [streams, known] = [this.#streams, [...outputs.values()]];
    const recipe: Recipe = (version) => {
      const sources = withoutClashes([...fixedIn(version, streams), ...known]);
      return continuous(version.compiler.withCatalog({ ...version.project.catalog, sources }).compile(name, source));
    };
    return new Timeline(recipe, this.version);
  }

  #assertMappingsFit(output: Source): void {
    for (const { body, location } of this.version.project.rules) {
      for (const node of nodesOf(body)) {
        if (node.kind !== 'scan' || node.source.name !== output.name || canStandFor(node.source, output)) continue;
        const message = `query ${output.name} must give ${describeShape(node.source)}, since a mapping reads it`;
        const hint = location && `The mapping is in ${location.file}, at line ${location.line}.`;
        throw new OntideError('invalid', message, undefined, hint);
      }
    }
  }
}
