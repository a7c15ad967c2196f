// The W3C's evaluation cases on the default graph, with their data passing through a window.
//
// Each triple comes, is joined by the rest, and leaves, so every operator meets insertions and retractions.

import { DataFactory } from 'n3';
import { literal } from '../../src/values/term.js';
import { difference, outline, type Row } from '../compare.js';
import type { Note, Suite } from '../suite.js';
import { assertAgreement } from './agreement.js';
import { answersOf, formatFor, type Answers } from './answers.js';
import { graphText, spread, streamText, type Event } from './events.js';
import { readEntries, type EvaluationEntry } from './manifest.js';
import { factsOf, readQuery } from './query-file.js';
import { readQuads } from './rdf-file.js';
import { readResults, spellResults } from './results.js';

const STREAM = 'urn:example:stream';

// In seconds, which are the project's ticks.
const RANGE = 3;
const EVENT_TIMES = [4, 5, 6, 4, 5, 6];
const ALL_IN = 7;
const ALL_OUT = 10;
/** While the window fills, while it empties, and once it is empty. */
const COMPARED_WITH_STATIC = [5, 6, 8, 9, ALL_OUT];
const INSTANTS = Array.from({ length: ALL_OUT }, (_, index) => index + 1);

const MARK = DataFactory.namedNode('urn:example:start');

/** Starts the replay even for a case with no data. It has left the window when the data comes. */
const OPENING: Event = { second: 0, triples: [DataFactory.quad(MARK, MARK, MARK)] };

type Operator = 'RSTREAM' | 'ISTREAM' | 'DSTREAM';

/** Adds a REGISTER clause, and C-SPARQL's FROM STREAM, which makes the window the default graph. */
function overWindow(text: string, operator: Operator): string {
  const { formAt, whereAt } = factsOf(text);
  const [prologue, head, rest] = [text.slice(0, formAt), text.slice(formAt, whereAt), text.slice(whereAt)];
  const window = `[RANGE ${RANGE}s STEP 1s]`;
  return `${prologue}REGISTER ${operator} <urn:example:query> AS ${head} FROM STREAM <${STREAM}> ${window} ${rest}`;
}

function rowsUpTo(answers: Answers, last: number): Row[] {
  return INSTANTS.filter((time) => time <= last).flatMap((time) => answers(time).rows);
}

/** At each instant, the rows added so far are those removed so far and those of the answer. */
function assertRowsAddUp(whole: Answers, added: Answers, removed: Answers): void {
  // Blank nodes are left unnamed: those that a query makes differ from one run to another.
  const unnamed = (rows: readonly Row[]): Row[] => rows.map((row) => [literal(outline(row))]);
  for (const time of INSTANTS) {
    const fault = difference(
      unnamed([...rowsUpTo(removed, time), ...whole(time).rows]),
      unnamed(rowsUpTo(added, time)),
    );
    if (fault) throw new Error(`ISTREAM and DSTREAM do not add up at ${time}s: ${fault}`);
  }
}

/** The operators compare solutions, and several of those may give one triple. So triples add up only as sets. */
function assertTriplesAddUp(whole: Answers, added: Answers, removed: Answers): void {
  const set = (rows: readonly Row[]): Row[] => [...new Set(rows.map(outline))].map((text) => [literal(text)]);
  for (const time of INSTANTS) {
    const ever = set(rowsUpTo(whole, time));
    const fault =
      difference(ever, set(rowsUpTo(added, time))) ??
      difference(ever, set([...rowsUpTo(removed, time), ...whole(time).rows]));
    if (fault) throw new Error(`ISTREAM and DSTREAM do not add up at ${time}s: ${fault}`);
  }
}

async function evaluate(entry: EvaluationEntry, note: Note): Promise<void> {
  const query = readQuery(entry.query);
  const facts = factsOf(query);
  const format = formatFor(entry.result);
  const triples = (await Promise.all(entry.data.map(readQuads))).flat();
  const events = [OPENING, ...spread(triples, EVENT_TIMES)].sort((a, b) => a.second - b.second);
  const files = { 'events.nq': streamText(events) };
  const settings = { tick: '1s', streams: { events: { from: 'events.nq', iri: STREAM } } };
  const run = (operator: Operator): Promise<Answers> =>
    answersOf({ query: overWindow(query, operator), settings, files, format, until: ALL_OUT });
  note('query', overWindow(query, 'RSTREAM'));
  note('stream', files['events.nq']);

  const expected = await readResults(entry.result);
  note('expected', spellResults(expected));
  const whole = await run('RSTREAM');
  for (const time of INSTANTS) note(`answer at ${time}s`, spellResults(whole(time)));
  assertAgreement('with all the data in the window', expected, whole(ALL_IN), facts);

  for (const time of COMPARED_WITH_STATIC) {
    const held = events.filter(({ second }) => time - RANGE <= second && second < time);
    const data = { 'data.nt': graphText(held) };
    const fromScratch = await answersOf({ query, settings: { data: ['data.nt'] }, files: data, format });
    assertAgreement(`at ${time}s, against the same triples as static data`, fromScratch(), whole(time), facts);
  }

  const assertAddsUp = facts.givesGraph ? assertTriplesAddUp : assertRowsAddUp;
  assertAddsUp(whole, await run('ISTREAM'), await run('DSTREAM'));
}

function usesOnlyDefaultGraph({ query, namedGraphs }: EvaluationEntry): boolean {
  const { dataset, hasGraphPattern } = factsOf(readQuery(query));
  return namedGraphs.length === 0 && dataset.length === 0 && !hasGraphPattern;
}

export const W3C_STREAMED: Suite = {
  name: 'w3c-streamed',
  leastRate: 0.98,
  cases: async (folder) =>
    (await readEntries(folder))
      .filter((entry) => entry.kind === 'evaluation')
      .filter(usesOnlyDefaultGraph)
      .map((entry) => ({ name: entry.name, run: (note) => evaluate(entry, note) })),
};
