// A scenario's rows and changes sent to a live service, whose answers must be those of the version in force.

import { boundsOf, evaluate, wholeAnswers } from '../reference/evaluate.js';
import { sourceNamed } from '../reference/mapping.js';
import { revisionsAt } from '../reference/revisions.js';
import { acceptedRows, timeOf } from '../reference/rows.js';
import { type Revision, SECOND, type Scenario } from '../reference/scenario.js';
import { writeProject } from '../support/project.js';
import { expectSameAnswers, withRows } from './answers.js';
import { type Door, type VersionedAnswer, library, server } from './doors.js';
import { filesOf, triplesText } from './files.js';
import type { Change, ChangingScenario, Document } from './generate/changes.js';
import type { Dice } from './generate/dice.js';
import { type Push, randomPushes } from './generate/pushes.js';
import { FOR_EVER, byNameOrText } from './live.js';
import { ontologyText } from './ontology-text.js';

/** The run goes on for so many seconds after the last event, so that the last changes show too. */
const AFTERMATH = 6;

/** Sends pushes and changes, and keeps its own account of them. */
class Sender {
  readonly revisions: Revision[] = [];
  /** What the service called each revision. */
  readonly versions: number[] = [];
  readonly diary: string[] = [];
  readonly #door: Door;
  readonly #scenario: Scenario;
  readonly #documents: Map<string, Document>;
  readonly #watermarks: Record<string, number> = {};
  readonly #firstEvents = new Map<string, number>();

  constructor(door: Door, scenario: Scenario) {
    this.#door = door;
    this.#scenario = scenario;
    this.#documents = new Map([
      ['ontology/ontology', { axioms: scenario.axioms, facts: [] }],
      ['data/data', { axioms: [], facts: scenario.data }],
    ]);
    for (const { kind, name } of scenario.sources) if (kind === 'stream') this.#watermarks[name] = -Infinity;
  }

  /** One stream has had an event, and a silent one may still give an earlier. No rule says what is closed then. */
  get isStartInDoubt(): boolean {
    const first = Math.min(...this.#firstEvents.values());
    const isBehind = ([stream, watermark]: [string, number]): boolean =>
      !this.#firstEvents.has(stream) && watermark < first;
    return first < Infinity && Object.entries(this.#watermarks).some(isBehind);
  }

  async push(push: Push): Promise<void> {
    const { stream, rows, watermark = -Infinity } = push;
    const source = sourceNamed(this.#scenario, stream);
    const times = acceptedRows(source)
      .filter((row) => rows.includes(row))
      .map(timeOf);
    const reached = Math.max(...times) - (source.lateness ?? 0) * SECOND;
    if (times.length > 0) this.#firstEvents.set(stream, Math.min(...times, this.#firstEvents.get(stream) ?? Infinity));
    this.#watermarks[stream] = Math.max(this.#watermarks[stream], reached, watermark);
    if (rows.length > 0 || watermark > -Infinity) {
      this.diary.push(`${rows.length} rows to ${stream}, up to the watermark ${this.#watermarks[stream] / SECOND} s\n`);
    }
    await this.#door.push(push);
  }

  async change(change: Change): Promise<void> {
    const { kind, name, action, document } = change;
    const path = `${kind}/${name}`;
    const whole = ontologyText(document.axioms) + triplesText(document.facts);
    const text = action === 'delete' ? undefined : action === 'put faulty' ? `${whole}<a> <b> .\n` : whole;
    this.diary.push(`${action} ${path}\n${text ?? ''}`);
    const version = await this.#door.change(change, text, action === 'dry run');
    const isFaulty = action === 'put faulty' || (action === 'delete' && !this.#documents.has(path));
    if (isFaulty !== (version === undefined)) throw new Error(`That should ${isFaulty ? '' : 'not '}be refused`);
    if (version === undefined || action === 'dry run') return;
    if (action === 'put') this.#documents.set(path, document);
    else this.#documents.delete(path);
    const all = [...this.#documents.values()];
    const [axioms, data] = [all.flatMap((it) => it.axioms), all.flatMap((it) => it.facts)];
    this.revisions.push({ axioms, data, watermarks: { ...this.#watermarks } });
    this.versions.push(version);
  }
}

/** Unless it retains more, a stream keeps only what its sliding windows need, and the last rows that are counted. */
function retentionFor({ query, upstream }: Scenario, dice: Dice): string | undefined {
  const isBounded = query.windows.every(
    ({ extent, rows, where, partitionBy }) =>
      ['sliding', 'now'].includes(extent.kind) || (rows && !where && !partitionBy),
  );
  return isBounded && !upstream && dice.chance(0.7) ? undefined : FOR_EVER;
}

/** `judge` is given the scenario with its revisions, and the answers up to `end`. */
async function check(
  scenario: ChangingScenario,
  dice: Dice,
  open: typeof library,
  judge: (revised: Scenario, answers: readonly VersionedAnswer[], end: number) => void,
): Promise<void> {
  const end = boundsOf(scenario, scenario.query).last + AFTERMATH * SECOND;
  if (end === -Infinity) return;
  const streams = scenario.sources.filter((source) => source.kind === 'stream');
  const files = filesOf(scenario, { pushed: true, retain: retentionFor(scenario, dice) });
  const request = byNameOrText(scenario, dice);
  const pushes = randomPushes(dice, streams);
  const changes = [...scenario.changes];
  const door = await open(writeProject(files), scenario);
  const sender = new Sender(door, scenario);
  try {
    const finish = await door.subscribe(request);
    for (let sent = 0; sent <= pushes.length; sent++) {
      while (changes.length > 0 && Math.round(changes[0].after * pushes.length) <= sent && !sender.isStartInDoubt) {
        await sender.change(changes.shift() as Change);
      }
      if (sent < pushes.length) await sender.push(pushes[sent]);
      if (dice.chance(0.5)) await door.settled();
    }
    for (const { name } of streams) await door.push({ stream: name, rows: [], watermark: end + 1 });
    await door.settled();

    const revised = { ...scenario, revisions: sender.revisions };
    // An output's watermark is its next possible instant, which lets its reader go on past the end.
    const answers = (await finish()).filter(({ time }) => time <= end);
    judge(revised, answers, end);
    for (const { time, version } of answers) {
      const wanted = sender.versions[revisionsAt(revised, scenario.query, time) - 1] ?? 1;
      if (version !== wanted) throw new Error(`The answer at ${time / SECOND} s has version ${version}, not ${wanted}`);
    }
  } catch (error) {
    if (error instanceof Error) error.message = `After\n${sender.diary.join('')}${error.message}`;
    throw error;
  } finally {
    await door.close();
  }
}

export function checkChanges(scenario: ChangingScenario, dice: Dice): Promise<void> {
  return check(scenario, dice, library, (revised, answers, end) => {
    expectSameAnswers(revised.query, answers, evaluate(revised, end), 'The live service');
  });
}

export function checkChangesAddUp(scenario: ChangingScenario, dice: Dice): Promise<void> {
  return check(scenario, dice, server, (revised, answers, end) => {
    const expected = wholeAnswers(revised, end);
    const times = answers.map(({ time }) => time);
    const stray = times.find((time, at) => time <= times[at - 1] || !expected.some((it) => it.time === time));
    if (stray !== undefined) throw new Error(`A message at ${stray / SECOND} s is repeated, or is for no instant`);
    const held = expected.map(({ time }) => ({
      time,
      solutions: answers.findLast((it) => it.time <= time)?.solutions ?? [],
    }));
    // Rows that are added and removed have no order.
    const unordered = { ...revised.query, form: { kind: 'ask', where: [] } } as const;
    expectSameAnswers(unordered, withRows(held), expected, 'The snapshot with its changes');
  });
}
