// Changes to the documents and files of a live service. They are made one at a time, each whole or not at all, and nearly
// all of the work is done between the turns in which rows come in.

import { setImmediate as nextTurn } from 'node:timers/promises';
import { assertNoneRefused } from '../../../ontology/read/refusals.js';
import { OntideError, type Diagnostic } from '../../../values/errors.js';
import { isAbsoluteIri } from '../../../values/iri.js';
import type { Limits } from '../../../values/limits.js';
import { shortened } from '../../../values/phrases.js';
import type { Deployments } from '../../cluster/follow-deployments.js';
import type { NewJob } from '../../cluster/replace-jobs.js';
import { compilerFor } from '../../compilation.js';
import type { ChangeOptions } from '../../contract.js';
import { withStreams } from '../../durable/declared-streams.js';
import type { Definitions } from '../../durable/definitions.js';
import { revisionsFor } from '../../durable/stored-versions.js';
import { basisOf } from '../../project/basis.js';
import { hierarchyIn } from '../../project/data.js';
import { documentNamed, findDocument, readSent } from '../../project/documents.js';
import type { DocumentKind, ProjectDocument, SentDocument } from '../../project/documents.js';
import type { Project } from '../../project/project.js';
import { revised, withDocumentsOf, type Revision } from '../../project/revise.js';
import { retracted, type Retraction } from '../../vocabulary/retraction.js';
import { checkName } from '../names.js';
import type { LiveCatalog } from '../queries/live-catalog.js';
import type { LiveViolations } from '../queries/live-violations.js';
import type { ChangeOrder } from './change-order.js';
import type { Effect } from './dry-run.js';
import { Impact } from './impact.js';
import { Replanning, type ReplanningContext } from './replanning.js';

export interface Change {
  /** The document's. */
  readonly name: string;
  /** There was no document of that name. */
  readonly isNew: boolean;
  /** The one now in force. */
  readonly version: number;
  /** The queries that have a new plan, or would have. */
  readonly replanned: readonly string[];
  /** About the document, and those that the change brings to other documents and to queries. */
  readonly warnings: readonly Diagnostic[];
  /** The Flink jobs that it has started, or would start. */
  readonly jobs?: readonly NewJob[];
  /** For a dry run: one for each of `replanned`. */
  readonly effects?: readonly Effect[];
}

/** What came of reading the project's files again. */
export interface Edit extends Pick<Change, 'version' | 'replanned' | 'warnings' | 'jobs'> {
  /** False if they mean what they did. */
  readonly isChange: boolean;
  /** The queries that are new or have a new text. */
  readonly registered: readonly string[];
  readonly removed: readonly string[];
}

interface Context extends ReplanningContext {
  readonly definitions: Pick<Definitions, 'editsFor' | 'edit'>;
  readonly deployments: Pick<Deployments, 'through'>;
  readonly order: ChangeOrder;
}

function warningsAbout(before: Project, after: Project, document: ProjectDocument | undefined): Diagnostic[] {
  const keyOf = ({ location, message }: Diagnostic): string => `${location?.file} ${message}`;
  const known = new Set(before.ontology.warnings.map(keyOf));
  const isOwn = ({ location }: Diagnostic): boolean =>
    document?.kind === 'ontology' && location?.file === document.rdf.name;
  const warnings = after.ontology.warnings.filter((warning) => isOwn(warning) || !known.has(keyOf(warning)));
  const message = document?.kind === 'data' && hierarchyIn(document.rdf.triples.map(({ predicate }) => predicate));
  return message ? [...warnings, { message, hint: 'To reason with it, put it as an ontology.' }] : warnings;
}

export class LiveDocuments {
  readonly #catalog: LiveCatalog;
  readonly #violations: LiveViolations;
  readonly #context: Context;

  constructor(catalog: LiveCatalog, violations: LiveViolations, context: Context) {
    this.#violations = violations;
    this.#catalog = catalog;
    this.#context = context;
  }

  all(kind: DocumentKind): ProjectDocument[] {
    return this.#documents.filter((document) => document.kind === kind);
  }

  /** By its name, or by that of its file. */
  get(kind: DocumentKind, name: string): ProjectDocument {
    return documentNamed(this.#documents, kind, name);
  }

  /** Adds a document, or replaces the one of that name. */
  put(kind: DocumentKind, name: string, sent: SentDocument, options: ChangeOptions = {}): Promise<Change> {
    return this.#inOrder(async () => {
      checkName(name, 'a document');
      if (typeof sent.text !== 'string') throw new OntideError('invalid', 'a document must be a string');
      if (sent.graph !== undefined && !isAbsoluteIri(sent.graph)) {
        throw new OntideError('invalid', `the graph ${JSON.stringify(shortened(sent.graph))} is not an absolute IRI`);
      }
      const old = findDocument(this.#documents, kind, name);
      const next = await readSent({ kind, name, old }, sent, this.#limits, () => nextTurn());
      return { name: next.name, isNew: !old, ...(await this.#change({ old, next }, options)) };
    });
  }

  delete(kind: DocumentKind, name: string, options: ChangeOptions = {}): Promise<Change> {
    return this.#inOrder(async () => {
      const old = this.get(kind, name);
      return { name: old.name, isNew: false, ...(await this.#change({ old, next: undefined }, options)) };
    });
  }

  /** Takes statements out of an ontology document. One that has no others goes with them. */
  retract(retraction: Retraction, options: ChangeOptions = {}): Promise<Change> {
    return this.#inOrder(async () => {
      const { old, text } = await this.#context.scheduler.run(retracted(this.#catalog.version.project, retraction));
      const { kind, name } = old;
      const next =
        text === undefined
          ? text
          : await readSent({ kind, name, old }, { text, syntax: 'turtle' }, this.#limits, () => nextTurn());
      return { name, isNew: false, ...(await this.#change({ old, next }, options)) };
    });
  }

  /** Takes up the project as its files have it now. Its queries change in the turn in which its version takes effect. */
  follow(written: Project): Promise<Edit> {
    return this.#inOrder(async () => {
      const { scheduler, definitions, deployments, inTurn } = this.#context;
      const current = this.#catalog.version;
      const revisions = revisionsFor(current, written);
      const isRemapped = basisOf(written) !== basisOf(current.written);
      let project = withStreams(withDocumentsOf(written, current.project), this.#catalog.streams);
      for (const revision of revisions) project = await scheduler.run(revised(project, revision));
      assertNoneRefused(current.project.ontology.usages, project.ontology.usages);
      const isNext = isRemapped || revisions.length > 0;
      const compiler = await scheduler.call(() => compilerFor(project));
      const version = { number: current.number + Number(isNext), project, written, compiler };

      const edits = await scheduler.call(() => definitions.editsFor(version));
      const registered = edits.candidates.map(({ timeline }) => timeline.query.name);
      const leaving = [...registered, ...edits.orphans];
      const edit = {
        version: version.number,
        isChange: isNext || leaving.length > 0,
        registered,
        removed: edits.orphans,
      };
      return deployments.through(version, edits.candidates, async (jobs) => {
        const adopt = async (): Promise<void> => {
          this.#catalog.version = version;
          this.#violations.reviewSoon();
          await definitions.edit(edits);
          await jobs.adopt();
        };
        if (!isNext) {
          await jobs.submit([]);
          await inTurn(adopt);
          return { ...edit, replanned: [], warnings: jobs.warnings, jobs: jobs.started };
        }

        const isSweeping = isRemapped || revisions.length > 1;
        const impact = isSweeping
          ? Impact.sweeping(version)
          : await scheduler.run(Impact.of(current, version, revisions[0]));
        const violations = await this.#violations.warnings(version, current);
        const replanning = new Replanning(this.#context, version, impact, jobs, leaving);
        await this.#violations.through(version, () => replanning.carryOut(adopt));
        const warnings = [...violations, ...replanning.warnings, ...jobs.warnings];
        return { ...edit, replanned: replanning.replanned, warnings, jobs: jobs.started };
      });
    });
  }

  get isChanging(): boolean {
    return this.#context.order.isBusy;
  }

  /** Resolves when the changes that have been asked for so far are over. */
  settled(): Promise<void> {
    return this.#context.order.settled();
  }

  get #documents(): readonly ProjectDocument[] {
    return this.#catalog.version.project.documents;
  }

  get #limits(): Limits {
    return this.#catalog.version.project.limits;
  }

  #inOrder<T>(change: () => Promise<T>): Promise<T> {
    return this.#context.order.take(change);
  }

  async #change(revision: Revision, { dryRun = false }: ChangeOptions): Promise<Omit<Change, 'name' | 'isNew'>> {
    const { scheduler, deployments } = this.#context;
    const current = this.#catalog.version;
    const { number, project: before } = current;
    if (revision.old === revision.next) {
      const warnings = warningsAbout(before, before, revision.next);
      return { version: number, replanned: [], warnings, effects: dryRun ? [] : undefined };
    }
    const project = await scheduler.run(revised(before, revision));
    assertNoneRefused(before.ontology.usages, project.ontology.usages);
    const version = {
      ...current,
      number: number + 1,
      project,
      compiler: await scheduler.call(() => compilerFor(project)),
    };
    const impact = await scheduler.run(Impact.of(current, version, revision));
    const violations = await this.#violations.warnings(version, current);
    return deployments.through(version, [], async (jobs) => {
      const replanning = new Replanning(this.#context, version, impact, jobs);
      const adopt = (): Promise<void> => {
        this.#catalog.version = version;
        return jobs.adopt();
      };
      let effects: Effect[] | undefined;
      if (dryRun) effects = await replanning.effects();
      else await this.#violations.through(version, () => replanning.carryOut(adopt));
      const own = warningsAbout(before, project, revision.next);
      const warnings = [...own, ...violations, ...replanning.warnings, ...jobs.warnings];
      const { replanned } = replanning;
      return { version: dryRun ? number : version.number, replanned, warnings, effects, jobs: jobs.started };
    });
  }
}
