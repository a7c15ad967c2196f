// Whether the wanted answer is given at one instant, and why or why not, as far as the rows at hand tell.

import { meeting } from '../../compiler/why/demand.js';
import { Facts } from '../../compiler/why/facts.js';
import { Failure } from '../../compiler/why/failure.js';
import type { Probe, Solution } from '../../compiler/why/probe.js';
import { compileVariant, solutionsIn } from '../../compiler/why/probe.js';
import type { Reason, Step } from '../../compiler/why/report.js';
import { Support } from '../../compiler/why/support.js';
import { violationSteps } from '../../compiler/why/violation.js';
import type { Answer } from '../../engine/answer.js';
import type { Program } from '../../engine/program.js';
import type { Moments } from './moments.js';
import type { Question } from './question.js';
import type { Recording } from './recording.js';
import { notRetained } from './timing-reasons.js';

const ANSWERS_SHOWN = 3;
/** How far back the instant is sought at which ISTREAM gave an answer. */
const MOST_INSTANTS = 40;

export interface Explained {
  readonly solution: Solution;
  readonly steps: readonly Step[];
}

export interface Verdict {
  /** How many answers fit the question. */
  readonly count: number;
  readonly answers: readonly Explained[];
  readonly reason?: Reason;
  readonly notes: readonly string[];
}

export function missing(reason: Reason, ...notes: string[]): Verdict {
  return { count: 0, answers: [], reason, notes };
}

function supportAt(probe: Probe): Support {
  return new Support(probe, new Facts(probe));
}

export class Judge {
  readonly #question: Question;
  readonly #moments: Moments;
  readonly #recording: Recording;
  readonly #given: Program;
  readonly #whole: Program;

  constructor({ inquiry }: Probe, question: Question, moments: Moments, recording: Recording) {
    const { narrowed } = question;
    this.#question = question;
    this.#moments = moments;
    this.#recording = recording;
    this.#given = compileVariant(inquiry, narrowed).program;
    const isWhole = narrowed.operator === 'rstream' || narrowed.windows.length === 0;
    this.#whole = isWhole ? this.#given : compileVariant(inquiry, { ...narrowed, operator: 'rstream' }).program;
  }

  /** The instant that ISTREAM and DSTREAM compare with. */
  async previous(instant: number): Promise<number | undefined> {
    return this.#given === this.#whole ? undefined : this.#moments.atOrBefore(instant - 1);
  }

  /** Why the rows at hand cannot tell what the query gives at this instant, if they cannot. */
  async shortfall(probe: Probe): Promise<Reason | undefined> {
    return notRetained(probe, (await this.previous(probe.instant)) ?? probe.instant, this.#recording, this.#moments);
  }

  async isGiven(probe: Probe): Promise<boolean> {
    return (await probe.answer(this.#given, await this.previous(probe.instant))).rows.size > 0;
  }

  async at(probe: Probe): Promise<Verdict> {
    const { words, instant } = probe;
    const previous = await this.previous(instant);
    const given = await probe.answer(this.#given, previous);
    if (this.#given === this.#whole || this.#given.operator === 'istream') {
      if (given.rows.size > 0) return this.#explained(probe, given);
      const whole = previous === undefined ? given : await probe.answer(this.#whole);
      if (previous === undefined || whole.rows.size === 0) return missing(await this.failure(probe));
      const explained = await this.#explained(probe, whole);
      if (!this.#recording.changes?.some((after) => previous <= after && after < instant)) {
        return { ...explained, count: 0, reason: await this.#givenEarlier(probe, previous) };
      }
      const note =
        'The ontology or static data changed just before this instant, so ISTREAM gave this answer if it was new then.';
      return { ...explained, notes: [note] };
    }

    const isThere = (await probe.answer(this.#whole)).rows.size > 0;
    if (given.rows.size > 0 && previous !== undefined) {
      const explained = await this.#explained(probe.at(previous), given);
      const gone = isThere ? '' : ` It is gone now: ${(await this.failure(probe)).message}.`;
      return {
        ...explained,
        notes: [`DSTREAM gives what was removed, so this is why it held at ${words.time(previous)}.${gone}`],
      };
    }
    if (isThere || previous === undefined) {
      const message = isThere
        ? 'it still holds, and DSTREAM gives an answer only when it is removed'
        : 'DSTREAM has nothing to remove at the first instant';
      return missing({ code: 'not-removed', message, hint: 'Ask about a later instant.' });
    }
    const note = `DSTREAM can remove only what held at the instant before, ${words.time(previous)}, and this is why it did not.`;
    return missing(await this.failure(probe.at(previous)), note);
  }

  /** Why the whole answer has no such row. */
  async failure(probe: Probe): Promise<Reason> {
    const { plan, ways, variables } = this.#question;
    if (probe.inquiry.query.isBuiltIn) {
      return { code: 'no-match', message: 'the static data and the windows break no constraint in that way' };
    }
    const solution =
      probe.inquiry.query.program.template && ways.length > 0
        ? await probe.first(meeting(plan, ways[0]), variables)
        : undefined;
    if (solution) {
      const message = `there is a solution, but the template makes no valid triple of it: ${probe.words.values(solution)}`;
      const hint = 'A triple needs all three terms, and its subject cannot be a literal.';
      return { code: 'invalid-triple', message: message.replace(/: $/, ''), hint };
    }
    if (ways.length > 0) return new Failure(probe, supportAt(probe)).of(plan, ways[0], new Set(variables));
    return {
      code: 'other-value',
      message: 'no triple of the CONSTRUCT template has that form',
      hint: 'Check its predicate and its class.',
    };
  }

  async #explained(probe: Probe, given: Answer): Promise<Verdict> {
    const { plan, variables } = this.#question;
    const facts = new Facts(probe);
    const answers: Explained[] = [];
    const solutions = solutionsIn(given, variables, 10 * ANSWERS_SHOWN);
    const unlike = new Map(solutions.map((solution) => [JSON.stringify([...solution]), solution]));
    for (const solution of [...unlike.values()].slice(0, ANSWERS_SHOWN)) {
      const steps = probe.inquiry.query.isBuiltIn
        ? violationSteps(probe, facts, solution)
        : new Support(probe, facts).of(plan, solution);
      answers.push({ solution, steps: await steps });
    }
    return { count: given.rows.size, answers, notes: [] };
  }

  async #givenEarlier(probe: Probe, previous: number): Promise<Reason> {
    const message = `it held at ${probe.words.time(previous)} already, and ISTREAM gives an answer only when it is new`;
    let instant: number | undefined = previous;
    for (let tried = 0; instant !== undefined && tried < MOST_INSTANTS; tried++) {
      if (await this.shortfall(probe.at(instant))) break;
      if (await this.isGiven(probe.at(instant))) {
        return {
          code: 'given-earlier',
          message,
          hint: `It was given at ${probe.words.time(instant)}. RSTREAM would repeat it.`,
        };
      }
      instant = await this.previous(instant);
    }
    return { code: 'given-earlier', message, hint: 'RSTREAM would repeat it.' };
  }
}
