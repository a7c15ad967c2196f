// Answers a question from a recording, in the form that the command and the route both give.

import type { CompiledQuery, Compiler } from '../../compiler/compiler.js';
import { violationRules } from '../../compiler/violations/stream.js';
import type { Inquiry, Solution } from '../../compiler/why/probe.js';
import { Probe } from '../../compiler/why/probe.js';
import type { AxiomUse, MappingUse, Place, Reason, SourceRow, Step } from '../../compiler/why/report.js';
import { allSteps, eachOnce, placeOf, rowsIn } from '../../compiler/why/report.js';
import { Wording } from '../../compiler/why/wording.js';
import { rdfStreamRules, staticRules } from '../../mapping/rdf-rules.js';
import { STATIC_TRIPLES } from '../../plan/catalog.js';
import { isVisible } from '../../plan/names.js';
import { batchOf } from '../../values/batch.js';
import { OntideError, type Diagnostic } from '../../values/errors.js';
import { bindingsWriter } from '../answers/answer-text.js';
import { TextBuffer } from '../answers/text-buffer.js';
import type { Project } from '../project/project.js';
import { Investigation } from './investigation.js';
import type { Asking, Question } from './question.js';
import { readQuestion } from './question.js';
import type { Recording } from './recording.js';
import { ProjectOrigins } from './recording.js';
import type { Explained } from './verdict.js';

export interface AnswerReport {
  /** As in SPARQL's JSON results. For a CONSTRUCT, the solution that fills the template. */
  readonly binding: unknown;
  readonly text: string;
  readonly steps: readonly Step[];
  /** All that the steps have, each once. */
  readonly rows: readonly SourceRow[];
  readonly mappings: readonly MappingUse[];
  readonly axioms: readonly AxiomUse[];
}

export interface ReasonReport extends Omit<Reason, 'location' | 'others'>, Partial<Place> {
  readonly others?: readonly ReasonReport[];
}

export interface Explanation {
  readonly query: string;
  /** Absent for a query that reads no stream, or that has had no instant. */
  readonly time?: string;
  /** Of the ontology and static data, under `serve`. */
  readonly version?: number;
  /** The question's, as it was understood. */
  readonly answer: Question['answer'];
  readonly holds: boolean;
  /** How many answers fit the question. Only the first few are explained. */
  readonly count: number;
  readonly reason?: ReasonReport;
  readonly answers: readonly AnswerReport[];
  readonly notes: readonly string[];
  /** The query's, which may bear on the answer whatever the first step that fails. */
  readonly warnings: readonly (Omit<Diagnostic, 'location'> & Partial<Place>)[];
}

function bindingOf(solution: Solution): unknown {
  const written = [...solution].filter(([name]) => isVisible(name));
  const out = new TextBuffer();
  const write = bindingsWriter(written.map(([name]) => ({ name: name.slice(1), type: 'term' })));
  write(out, batchOf([written.map(([, term]) => term)], written.length));
  return JSON.parse(out.take().toString());
}

function answerReport({ solution, steps }: Explained, words: Wording): AnswerReport {
  const all = allSteps(steps);
  return {
    binding: bindingOf(solution),
    text: words.values(solution),
    rows: rowsIn(steps),
    mappings: eachOnce(all.flatMap(({ mapping }) => mapping ?? [])),
    axioms: eachOnce(all.flatMap(({ axiom }) => axiom ?? [])),
    steps,
  };
}

function reasonReport({ code, message, location, others, ...rest }: Reason): ReasonReport {
  const { file, line, column } = location ?? {};
  return { code, message, file, line, column, ...rest, others: others?.map(reasonReport) };
}

/** One question, from when it is read until it is answered. */
export class Why {
  readonly inquiry: Inquiry;
  readonly question: Question;
  readonly #words: Wording;
  /** The same question about the violations in static data, which have no instant. */
  readonly #timeless: (() => Why) | undefined;

  constructor(project: Project, compiler: Compiler, query: CompiledQuery, asking: Asking, pause: Inquiry['pause']) {
    const { ontology, catalog, tables } = project;
    const { relational, plan, locate } = query.stages.parsed;
    if (relational) {
      const [kind, what] = plan.kind === 'monitor' ? ['monitor', "a monitor's output"] : ['view', 'a view in SQL'];
      const hint = `It follows triples back through axioms and mappings, and a ${kind} has none. \`explain\` shows its plan.`;
      throw new OntideError('unsupported', `why is not supported for ${query.name}, ${what}`, locate(''), hint);
    }
    this.#words = new Wording(query, ontology);
    this.question = readQuestion(query, asking, this.#words.prefixes);
    const builtIn = [staticRules(tables.get(STATIC_TRIPLES.name)), rdfStreamRules(catalog), violationRules(catalog)];
    const rules = [...project.rules, ...builtIn.flat()];
    this.inquiry = { compiler, query, axioms: ontology.axioms, rules, origins: new ProjectOrigins(project), pause };
    if (query.timeless) this.#timeless = () => new Why(project, compiler, compiler.violations.over([]), asking, pause);
  }

  /** With no time, it chooses the instant. */
  async explain(recording: Recording, time = this.question.time): Promise<Explanation> {
    const explanation = await this.#explain(recording, time);
    if (explanation.holds || !this.#timeless) return explanation;
    const timeless = await this.#timeless().#explain(recording, undefined);
    return timeless.holds ? timeless : explanation;
  }

  async #explain(recording: Recording, time: number | undefined): Promise<Explanation> {
    const { inquiry, question } = this;
    const words = this.#words;
    const rows = new Map(recording.streams.map((stream) => [stream.source.name, stream.rows]));
    const investigation = new Investigation(new Probe(inquiry, words, rows, recording.now), question, recording);
    const { instant, count, answers, reason, notes } = await (inquiry.query.streams.length === 0
      ? investigation.timeless()
      : time === undefined
        ? investigation.latest()
        : investigation.at(time));
    return {
      query: inquiry.query.name,
      time: instant === undefined ? undefined : words.time(instant),
      answer: question.answer,
      holds: count > 0,
      count,
      reason: reason && reasonReport(reason),
      answers: answers.map((each) => answerReport(each, words)),
      notes,
      warnings: inquiry.query.warnings.map(({ location, ...warning }) => ({
        ...warning,
        ...(location && placeOf(location)),
      })),
    };
  }
}
