// A scenario's rows and changes sent to a live service, whose answers must be those of the version in force.

import { Ontide, OntideError } from '../../src/index.js';
import { boundsOf, evaluate } from '../reference/evaluate.js';
import { sourceNamed } from '../reference/mapping.js';
import { revisionsAt } from '../reference/revisions.js';
import { acceptedRows, timeOf } from '../reference/rows.js';
import { type Answer, type Revision, SECOND, type Scenario } from '../reference/scenario.js';
import { isoTime } from '../reference/terms.js';
import { writeProject } from '../support/project.js';
import { answerOf, expectSameAnswers } from './answers.js';
import { filesOf, triplesText } from './files.js';
import type { Change, ChangingScenario, Document } from './generate/changes.js';
import type { Dice } from './generate/dice.js';
import { type Push, randomPushes } from './generate/pushes.js';
import { FOR_EVER, byNameOrText, pushable } from './live.js';
import { ontologyText } from './ontology-text.js';

/** The run goes on for so many seconds after the last event, so that the last changes show too. */
const AFTERMATH = 6;

const textOf = ({ axioms, facts }: Document): string => ontologyText(axioms) + triplesText(facts);

/** Sends pushes and changes, and keeps its own account of them. */
class Sender {
  readonly revisions: Revision[] = [];
  /** What the service called each revision. */
  readonly versions: number[] = [];
  readonly diary: string[] = [];
  readonly #ontide: Ontide;
  readonly #scenario: Scenario;
  readonly #documents: Map<string, Document>;
  readonly #watermarks: Record<string, number>;

  constructor(ontide: Ontide, scenario: Scenario) {
    this.#ontide = ontide;
    this.#scenario = scenario;
    this.#documents = new Map([
      ['ontology/ontology', { axioms: scenario.axioms, facts: [] }],
      ['data/data', { axioms: [], facts: scenario.data }],
    ]);
    this.#watermarks = Object.fromEntries(scenario.sources.map(({ name }) => [name, -Infinity]));
  }

  async push(push: Push): Promise<void> {
    const { stream, rows, watermark } = push;
    const source = sourceNamed(this.#scenario, stream);
    const accepted = acceptedRows(source).filter((row) => rows.includes(row));
    const reached = accepted.map((row) => timeOf(row) - (source.lateness ?? 0) * SECOND);
    this.#watermarks[stream] = Math.max(this.#watermarks[stream], ...reached, watermark ?? -Infinity);
    this.diary.push(`${rows.length} rows to ${stream}, up to the watermark ${this.#watermarks[stream] / SECOND} s\n`);
    const options = { watermark: watermark === undefined ? undefined : isoTime(watermark) };
    await this.#ontide.push(stream, pushable(this.#scenario, push), options);
  }

  async change({ kind, name, action, document }: Change): Promise<void> {
    const ontide = this.#ontide;
    const path = `${kind}/${name}`;
    const [put, remove] =
      kind === 'data' ? (['putData', 'deleteData'] as const) : (['putOntology', 'deleteOntology'] as const);
    this.diary.push(`${action} ${path}\n${action === 'delete' ? '' : textOf(document)}`);
    if (action === 'dry run') await ontide[put](name, textOf(document), { dryRun: true });
    else if (action === 'put faulty') await expectRefusal(ontide[put](name, `${textOf(document)} <a> <b> .`));
    else if (action === 'delete' && !this.#documents.delete(path)) await expectRefusal(ontide[remove](name));
    else {
      if (action === 'put') this.#documents.set(path, document);
      const { version } = await (action === 'put' ? ontide[put](name, textOf(document)) : ontide[remove](name));
      const all = [...this.#documents.values()];
      const [axioms, data] = [all.flatMap((it) => it.axioms), all.flatMap((it) => it.facts)];
      this.revisions.push({ axioms, data, watermarks: { ...this.#watermarks } });
      this.versions.push(version);
    }
  }
}

async function expectRefusal(change: Promise<unknown>): Promise<void> {
  const outcome = await change.catch((error: unknown) => error);
  if (!(outcome instanceof OntideError)) throw new Error(`The change should be refused, but gave ${String(outcome)}`);
}

/** Unless it retains more, a stream keeps only what its sliding windows need, and the last rows that are counted. */
function retentionFor({ query, upstream }: Scenario, dice: Dice): string | undefined {
  const isBounded = query.windows.every(
    ({ extent, rows, where, partitionBy }) =>
      ['sliding', 'now'].includes(extent.kind) || (rows && !where && !partitionBy),
  );
  return isBounded && !upstream && dice.chance(0.7) ? undefined : FOR_EVER;
}

export async function checkChanges(scenario: ChangingScenario, dice: Dice): Promise<void> {
  const { query, changes } = scenario;
  const end = boundsOf(scenario, query).last + AFTERMATH * SECOND;
  if (end === -Infinity) return;
  const streams = scenario.sources.filter((source) => source.kind === 'stream');
  const files = filesOf(scenario, { pushed: true, retain: retentionFor(scenario, dice) });
  const request = byNameOrText(scenario, dice);
  const steps: (Push | Change)[] = randomPushes(dice, streams);
  const { length } = steps;
  for (const change of changes.toReversed()) steps.splice(Math.round(change.after * length), 0, change);

  const ontide = await Ontide.open(writeProject(files));
  const sender = new Sender(ontide, scenario);
  try {
    const subscription = await ontide.subscribe(request);
    for (const step of steps) {
      await ('action' in step ? sender.change(step) : sender.push(step));
      if (dice.chance(0.5)) await ontide.settled();
    }
    for (const { name } of streams) await ontide.watermark(name, isoTime(end + 1));
    await ontide.settled();
    subscription.close();

    const revised = { ...scenario, revisions: sender.revisions };
    const answers: (Answer & { version?: number })[] = [];
    for await (const answer of subscription) answers.push({ ...answerOf(answer), version: answer.version });
    // An output's watermark is its next possible instant, which lets its reader go on past the end.
    const given = answers.filter(({ time }) => time <= end);
    expectSameAnswers(query, given, evaluate(revised, end), 'The live service');
    for (const { time, version } of given) {
      const wanted = sender.versions[revisionsAt(revised, query, time) - 1] ?? version;
      if (version !== wanted) throw new Error(`The answer at ${time / SECOND} s has version ${version}, not ${wanted}`);
    }
  } catch (error) {
    if (error instanceof Error) error.message = `After\n${sender.diary.join('')}${error.message}`;
    throw error;
  } finally {
    await ontide.close();
  }
}
