// The registered queries of a live service. Each has one evaluation, which its subscribers share, whose output is a
// stream, and whose answers are stored where there is a store.
//
// The service calls these methods one at a time, and never while a stream moves.

import type { CompiledQuery } from '../../../compiler/compiler.js';
import type { Source } from '../../../plan/catalog.js';
import type { Write } from '../../../store/store.js';
import { OntideError, type Diagnostic } from '../../../values/errors.js';
import { placeOfStream, queriesReadBy, upstreamFirst } from '../../cascade.js';
import type { WallClock } from '../../clock.js';
import type { Deployments } from '../../cluster/follow-deployments.js';
import { aliasWarnings, findQuery, unknownQuery, varsOf } from '../../compilation.js';
import { latestOf, openingFor } from '../../ledger/opening.js';
import { forgetting, readStanding, standingWrite } from '../../ledger/standing.js';
import { canStandFor, describeShape } from '../../output-source.js';
import type { Evaluation } from '../evaluation/evaluation.js';
import { notTakenIn, starvedWarning, uncheckedIn, uncheckedWarning } from '../jobs/job-reach.js';
import type { Network } from '../network/network.js';
import type { Audience, Member } from '../subscribers/audience.js';
import type { Seating } from '../subscribers/seating.js';
import { CLOSED, type Ending } from '../subscribers/subscriber.js';
import { gapIn } from '../supply/history.js';
import type { Candidate, LiveCatalog } from './live-catalog.js';
import { beforePastStart } from './past-start.js';
import { historyWarnings } from './query-warnings.js';
import { RegisteredQuery, stoppedMessage } from './registered-query.js';
import { SharedRuns, type RunsContext, type Start } from './shared-runs.js';

interface Context extends RunsContext {
  readonly clock: WallClock;
  readonly deployments: () => Pick<Deployments, 'place' | 'isStaged' | 'troubleOf'>;
}

function replaced(name: string): Ending {
  return { code: 'replaced', diagnostic: { message: `query ${name} has been replaced`, hint: 'Subscribe again.' } };
}

/** Why it cannot go on with the output of its forerunner. */
function misfitOf({ timeline, output }: Candidate, old: Source): string | undefined {
  if (!output || !canStandFor(old, output)) return `it must give ${describeShape(old)}`;
  return timeline.query.streams.length === 0 ? 'the new text reads no stream' : undefined;
}

export class Registry {
  /** Called before a query starts, for an upstream query that runs only on demand. */
  onStart: ((query: CompiledQuery, after?: number) => Promise<void>) | undefined;
  readonly #network: Network;
  readonly #catalog: LiveCatalog;
  readonly #context: Context;
  readonly #seating: Seating;
  readonly #runs: SharedRuns;
  readonly #registered = new Map<string, RegisteredQuery>();

  constructor(context: Context, seating: Seating) {
    this.#context = context;
    this.#network = context.network;
    this.#catalog = context.catalog;
    this.#seating = seating;
    this.#runs = new SharedRuns(context, this.#seating);
  }

  /** By users. */
  get registered(): RegisteredQuery[] {
    return [...this.#registered.values()].filter(({ query }) => !query.isBuiltIn);
  }

  /** By its name or its alias. */
  get(name: string): RegisteredQuery {
    const found = this.#registered.get(name) ?? this.#registered.get(findQuery(this.#compiled(), name)?.name ?? name);
    if (!found) throw unknownQuery(name, [...this.#registered.keys()]);
    return found;
  }

  has(name: string): boolean {
    return this.#registered.has(name);
  }

  /** The names of the registered queries that run and read this one. */
  readersOf(name: string): string[] {
    const readers = this.registered.filter(
      ({ query, shared }) => !shared.ending && queriesReadBy(query).includes(name),
    );
    return readers.map(({ query }) => query.name);
  }

  warningsOf(evaluation: Evaluation): Diagnostic[] {
    const { query } = evaluation;
    const warnings = [...query.warnings];
    if (this.#registered.get(query.name)?.query === query) warnings.push(...aliasWarnings([query], this.#compiled()));
    const history = historyWarnings(evaluation, this.#network.graph.upstreamOf(query));
    return [...warnings, ...history, ...evaluation.valueWarnings, ...this.clusterWarnings(evaluation)];
  }

  /** Why it, or a query upstream, is not answered where it should be. */
  clusterWarnings({ query, timeline }: Evaluation): Diagnostic[] {
    if (query.isBuiltIn) return uncheckedIn(this.#catalog.version).map(uncheckedWarning);
    const own = this.#registered.get(query.name)?.timeline === timeline ? [query.name] : [];
    const upstream = timeline.era.job ? [] : this.#network.graph.upstreamOf(query).map(({ name }) => name);
    const troubles = [...own, ...upstream].flatMap((name) => this.#context.deployments().troubleOf(name) ?? []);
    const unread = timeline.era.job ? undefined : this.#network.graph.unreadBy(query).at(0);
    return troubles.length > 0 || unread === undefined ? troubles : [starvedWarning(query.name, unread)];
  }

  /** Refuses early what `register` would, so that a script is not left half registered. */
  assertFits(candidate: Candidate): void {
    const old = this.#network.graph.output(candidate.timeline.query.name)?.source;
    const obstacle = old && misfitOf(candidate, old);
    if (obstacle !== undefined) this.#assertUnread(candidate, obstacle);
  }

  /** Subscribers to a query of the same name go on with the new one if it has the same variables. */
  async register(candidate: Candidate): Promise<RegisteredQuery> {
    const old = this.#registered.get(candidate.timeline.query.name);
    await old?.letFinish();
    return this.#runs.whileStill(old, () => this.#register(candidate, old));
  }

  /** A subscription's own text does not keep a query from being removed. It ends with it. */
  async remove(nameOrAlias: string, commit?: (writes: readonly Write[]) => Promise<void>): Promise<void> {
    const entry = this.get(nameOrAlias);
    const { name } = entry.query;
    const readers = this.readersOf(name).join(', ');
    if (readers !== '') {
      const message = `query ${name} cannot be removed, since it is read by ${readers}`;
      throw new OntideError('invalid', message, undefined, `Remove ${readers} first.`);
    }
    const ending: Ending = { code: 'removed', diagnostic: { message: `query ${name} has been removed` } };
    await this.#runs.whileStill(entry, async () => {
      const writes = entry.shared.ledger ? forgetting(name) : [];
      await (commit ? commit(writes) : this.#runs.commit(writes));
      this.#registered.delete(name);
      this.#catalog.set(name, undefined);
      entry.retire(ending);
      this.#network.closeOutput(name, ending);
    });
  }

  /** Every instant up to this one is stored. Undefined for a query of which nothing is. */
  async storedProgress(name: string): Promise<number | undefined> {
    const { store } = this.#context;
    const running = this.#registered.get(name)?.shared.ledger?.standing;
    return (running ?? (store && (await readStanding(store, name))))?.progress;
  }

  /** With them go the rows of its output. The last one before that time stays. */
  async dropAnswersBefore(name: string, time: number): Promise<void> {
    const ledger = this.#registered.get(name)?.shared.ledger;
    const stream = this.#network.graph.output(name);
    await ledger?.dropBefore(time, (wholeFrom) => {
      if (stream) stream.wholeFrom = Math.max(stream.wholeFrom, wholeFrom);
    });
  }

  /** Resolves once what has been worked out is stored. */
  async close(texts: readonly RegisteredQuery[]): Promise<void> {
    const entries = [...this.#registered.values(), ...texts];
    for (const { away } of entries) away.end(CLOSED);
    for (const evaluation of this.#network.graph.all) this.#network.stop(evaluation, CLOSED);
    for (const { shared } of entries) await shared.ledger?.close();
  }

  /** Makes ready what a query reads, or refuses it. */
  async prepare(query: CompiledQuery, after: number | undefined, isToBeRegistered: boolean): Promise<void> {
    await this.onStart?.(query, after);
    this.#assertCanRead(query, isToBeRegistered);
    await this.#network.wantOutputs(query);
  }

  #compiled(): CompiledQuery[] {
    return this.registered.map(({ query }) => query);
  }

  #assertCanRead(query: CompiledQuery, isToBeRegistered: boolean): void {
    const find = (name: string): CompiledQuery | undefined =>
      isToBeRegistered && name === query.name ? query : this.#registered.get(name)?.query;
    upstreamFirst([query], find);
    const unread = isToBeRegistered ? undefined : this.#network.graph.unreadBy(query).at(0);
    if (unread !== undefined) throw notTakenIn("a subscription's own text", unread);
    for (const name of query.program.derived) {
      const upstream = this.#registered.get(name);
      // A monitor meets its fault again at each start, which must not keep the service from starting.
      if (!upstream?.shared.ending || upstream.shared.hasStoppedInOrder) continue;
      const message = stoppedMessage(name, upstream.shared.ending);
      throw new OntideError('invalid', message, placeOfStream(query, upstream.query), `Register ${name} again first.`);
    }
  }

  #assertUnread({ timeline, alongside }: Candidate, obstacle: string): void {
    const { name } = timeline.query;
    const staying = this.readersOf(name).filter((reader) => !alongside?.includes(reader));
    const readers = staying.filter((reader) => this.get(reader).query.program.derived.includes(name)).join(', ');
    if (readers === '') return;
    const message = `query ${name} cannot be replaced while it is read by ${readers}: ${obstacle}`;
    throw new OntideError('invalid', message, undefined, `Remove ${readers} first.`);
  }

  async #register(candidate: Candidate, old: RegisteredQuery | undefined): Promise<RegisteredQuery> {
    const { timeline, output, resume, commit } = candidate;
    const { query } = timeline;
    const { name } = query;
    const { store } = this.#context;
    const opening = await openingFor(store, query);
    const stored = opening.isKept ? opening.standing?.progress : undefined;
    // A text that was edited between runs also takes up where the stored answers end.
    const goesOnAfter = resume ? Math.max(candidate.after ?? -Infinity, stored ?? -Infinity) : old ? undefined : stored;
    await this.prepare(query, goesOnAfter, true);
    const from = goesOnAfter ?? (old ? undefined : beforePastStart(query, this.#context));
    const { after, history, stream } =
      from === undefined
        ? await this.#startOf(candidate, stored, old)
        : {
            after: from,
            history: await this.#network.frontier.history(query, from, candidate.checkpoint),
            stream: undefined,
          };
    this.#context.deployments().place(candidate, after);
    const standing = this.#runs.standingAt(after, opening, candidate, old);
    const isNews = standing !== undefined && !(opening.isKept && standing === opening.standing);
    const writes = [...opening.writes, ...(isNews ? [standingWrite(name, standing)] : [])];
    const latest = store && standing && (await latestOf(store, query, standing));
    await (commit ? commit(after, writes) : this.#runs.commit(writes));

    const shared = this.#runs.start(() => entry, timeline, { after, history }, standing, latest);
    const entry: RegisteredQuery = new RegisteredQuery(shared, this.#context);
    this.#registered.set(name, entry);
    this.#catalog.set(name, output);
    if (old) this.#carryOver(old, entry, opening.isKept);
    if (stream) {
      this.#network.writeTo(stream, shared);
    } else {
      this.#network.closeOutput(name, replaced(name));
      if (output && query.streams.length > 0) this.#runs.openOutput(output, shared);
    }
    return entry;
  }

  /** A replacement takes up the output stream where it stands, if there are queries to keep going. */
  async #startOf(candidate: Candidate, stored = -Infinity, old?: RegisteredQuery): Promise<Start> {
    const {
      timeline: { query },
      after: asked = Infinity,
    } = candidate;
    const network = this.#network;
    const present = Math.max(stored, Math.min(old?.timeline.jobProgress ?? network.frontier.present(query), asked));
    const stream = network.graph.output(query.name);
    if (stream && network.graph.readersOf(query.name).length > 0) {
      const after = Math.max(stored, Math.min(present, stream.promised - 1));
      const history = await network.frontier.history(query, after);
      const needsRows = !this.#context.deployments().isStaged(query.name);
      const gap = needsRows ? gapIn({ ...history, shortfalls: [] }, query, after) : undefined;
      const obstacle = misfitOf(candidate, stream.source) ?? gap?.message;
      if (obstacle === undefined) return { after, history, stream };
      this.#assertUnread(candidate, obstacle);
    }
    return { after: present, history: await network.frontier.history(query, present) };
  }

  /** `isStored` if the new query goes on from the stored answers of the old. */
  #carryOver(old: RegisteredQuery, entry: RegisteredQuery, isStored: boolean): void {
    const { query } = entry;
    const isTimed = query.streams.length > 0;
    const isAlike = varsOf(old.query).join(' ') === varsOf(query).join(' ') && isTimed === old.query.streams.length > 0;
    // Changes would be from the answers to another text.
    const staying = ({ members }: Audience): Member[] => [...members].filter(({ subscriber }) => !subscriber.changes);
    for (const { audience, isDrained } of isAlike ? old.evaluations : []) {
      for (const member of staying(audience)) {
        if (isStored && member.listening) {
          audience.release(member);
        } else if (!member.listening || isDrained) {
          // Any other is still owed complete instants and would miss them unawares, so it is told instead.
          member.listening = false;
          this.#seating.carry(member, entry, false);
        }
      }
    }
    for (const member of isStored ? staying(old.away) : []) this.#seating.carry(member, entry, true);
    old.retire(replaced(query.name));
  }
}
