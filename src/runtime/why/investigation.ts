// Settles which instant a question is about, and whether time or the query is to blame for a missing answer.

import { isFinding } from '../../compiler/warnings/finding.js';
import type { Probe } from '../../compiler/why/probe.js';
import type { ReasonCode } from '../../compiler/why/report.js';
import { parseTime } from '../../values/time.js';
import { LostRows } from './lost-rows.js';
import { Moments } from './moments.js';
import type { Question } from './question.js';
import type { Recording } from './recording.js';
import { notAnInstant, shortWindows, stillOpen } from './timing-reasons.js';
import type { Verdict } from './verdict.js';
import { Judge, missing } from './verdict.js';

/** No row that is still to come would mend these. */
const LASTING: readonly ReasonCode[] = [
  'no-mapping',
  'near-miss',
  'wrong-place',
  'type-mismatch',
  'never-join',
  'implied-only',
];

export interface Outcome extends Verdict {
  readonly instant?: number;
}

export class Investigation {
  readonly #probe: Probe;
  readonly #recording: Recording;
  readonly #moments: Moments;
  readonly #judge: Judge;
  readonly #lost: LostRows;

  constructor(probe: Probe, question: Question, recording: Recording) {
    this.#probe = probe;
    this.#recording = recording;
    this.#moments = new Moments(probe.inquiry, recording);
    this.#judge = new Judge(probe, question, this.#moments, recording);
    this.#lost = new LostRows(recording.streams, this.#moments, this.#judge);
  }

  timeless(): Promise<Outcome> {
    return this.#judge.at(this.#probe.at(this.#recording.now));
  }

  async at(instant: number): Promise<Outcome> {
    const [probe, moments] = [this.#probe.at(instant), this.#moments];
    if (!moments.couldBeInstant(instant))
      return { instant, ...missing(await notAnInstant(instant, moments, probe.words)) };
    const gone = await this.#judge.shortfall(probe);
    if (gone) return { instant, ...missing(gone) };

    const isInstant = (await moments.atOrBefore(instant)) === instant;
    const isOpen = await this.#isOpen(instant);
    const isGiven = (isInstant || isOpen) && (await this.#judge.isGiven(probe));
    const lost = isGiven ? undefined : await this.#lost.reason(probe);
    if (lost) return { instant, ...missing(lost) };
    if (isOpen) return this.#open(instant);
    if (!isInstant) return { instant, ...missing(await notAnInstant(instant, moments, probe.words)) };

    const verdict = await this.#judge.at(probe);
    const notes = [
      ...verdict.notes,
      ...this.#lost.notes(probe, !isGiven),
      ...shortWindows(probe, this.#recording, moments),
    ];
    if (this.#recording.changes?.some((after) => instant <= after)) {
      notes.push('The ontology or static data has changed since this instant, so the answer that was sent may differ.');
    }
    return { ...verdict, instant, notes };
  }

  /** The latest instant, unless the answer is missing there and another instant says better why. */
  async latest(): Promise<Outcome> {
    const [probe, moments] = [this.#probe, this.#moments];
    const latest = await moments.latest();
    const found = latest === undefined ? undefined : await this.at(latest);
    const code = found?.reason?.code;
    if (found && (!code || LASTING.includes(code) || code === 'late-row' || code === 'given-earlier')) return found;

    const pending = this.#recording.hasEnded ? [] : await this.#pending(latest);
    for (const instant of pending) if (await this.#judge.isGiven(probe.at(instant))) return this.#open(instant);
    for (const instant of this.#lost.instants) {
      const then = probe.at(instant);
      if ((await this.#judge.shortfall(then)) ?? (await this.#judge.isGiven(then))) continue;
      const lost = await this.#lost.reason(then);
      if (lost) return { instant, ...missing(lost) };
    }
    if (!found) return this.#open(pending.at(0));

    const [row] = code === 'outside-window' && this.#recording.hasEnded ? (found.reason?.rows ?? []) : [];
    const time = row?.time === undefined ? undefined : parseTime(row.time, probe.inquiry.query.program.tick);
    const entry = time === undefined ? undefined : moments.entryOf(row.source, time);
    if (entry === undefined || entry >= (latest ?? entry)) return found;
    const earlier = await this.at(entry);
    if (earlier.reason?.code === 'not-retained') return found;
    return {
      ...earlier,
      notes: ['No instant has such an answer. This one is the last to bring a row that fits.', ...earlier.notes],
    };
  }

  async #isOpen(instant: number): Promise<boolean> {
    const { instants } = this.#moments;
    if (!this.#recording.hasEnded) return instants.streamsBehind(instant).length > 0;
    return instant > ((await this.#moments.latest()) ?? -Infinity);
  }

  /** The next instant, and those that each stream's newest row waits for. */
  async #pending(latest: number | undefined): Promise<number[]> {
    const moments = this.#moments;
    const entries = this.#recording.streams.flatMap(({ source, rows }) =>
      rows.size > 0 ? [moments.entryOf(source.name, rows.times[rows.size - 1])] : [],
    );
    const all = [(await moments.after(latest ?? -Infinity)) ?? Infinity, ...entries];
    return [...new Set(all)]
      .filter((each) => Number.isFinite(each) && each > (latest ?? -Infinity))
      .sort((a, b) => a - b);
  }

  async #open(instant: number | undefined): Promise<Outcome> {
    const probe = this.#probe.at(instant ?? this.#recording.now);
    const open = stillOpen(instant, this.#recording, this.#moments, probe.words);
    const { reason, count, answers } = await this.#judge.at(probe);
    // A class that no row has had so far may yet come, unless the mappings alone rule that out.
    const isSure =
      reason?.code !== 'no-mapping' ||
      probe.inquiry.query.warnings.filter(isFinding).some(({ code }) => code === reason.code);
    if (reason && isSure && LASTING.includes(reason.code))
      return { instant, ...missing(reason, `Also, ${open.message}.`) };
    if (count > 0)
      return {
        instant,
        ...missing(open, 'With the rows so far, it will be an answer when the window closes.'),
        answers,
      };
    const notes =
      reason && instant !== undefined ? [`With the rows so far, it would be no answer: ${reason.message}.`] : [];
    return { instant, ...missing(open, ...notes, ...this.#lost.notes(probe, true)) };
  }
}
