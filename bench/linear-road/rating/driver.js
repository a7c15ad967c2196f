// Feeds `ontide serve` the end of a run at the real pace, after a warm-up, and then validates and times the answers.

import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { withServer } from '../../reasoning/server.js';
import { whole } from '../../report.js';
import { history } from '../history.js';
import { historyFiles } from '../parquet.js';
import { roadProject } from '../project.js';
import { EVENT_WIDTH, toCsv } from '../rows.js';
import { now } from '../stopwatch.js';
import { traffic } from '../traffic.js';
import { readSeconds } from '../validator/csv.js';
import { checkMessage } from '../validator/messages.js';
import { QUERIES, Validator } from '../validator/validator.js';
import { Delays } from './delays.js';
import { Producer } from './producer.js';
import { Spool } from './spool.js';
import { Subscriber } from './subscriber.js';
import { watchUsage } from './usage.js';

const LEAST_WARM_ROWS = 10_000;
/** The clock runs on for the longest deadline after the last row, in case an answer waits for a later watermark. */
const TAIL_SECONDS = 10;
/** A server that is this far behind has failed, and is sent no more rows. */
const MOST_LAG_SECONDS = 30;
const NO_ROWS = Buffer.alloc(0);

/** Pushes the seconds up to `to` as fast as the queries answer them. Gives the number of rows. */
async function warmUp({ producer, validator, seconds }, from, to) {
  let [count, held, bodies, pushed, answerable] = [0, 0, [], undefined, undefined];
  // The server takes a slow query's rows without holding up the producer, and stops the query if too many wait.
  const push = async (body, watermark, earlier) => {
    await producer.push(body, watermark);
    if (earlier !== undefined) await producer.answered(earlier);
  };
  for (let time = from; time < to; time++) {
    const rows = seconds.next().value;
    bodies.push(toCsv(rows, EVENT_WIDTH));
    validator.warm(rows);
    held += rows.length / EVENT_WIDTH;
    if (held < LEAST_WARM_ROWS && time < to - 1) continue;
    await pushed;
    pushed = push(Buffer.concat(bodies), time + 1, answerable);
    // The body leaves while this waits, and the server then works while the next one is made. A fault ends the wait.
    await Promise.race([pushed, sleep(5)]);
    [count, held, bodies, answerable] = [count + held, 0, [], time];
  }
  await pushed;
  if (to > from) await producer.answered(to - 1);
  return count;
}

/** Gives the seconds that were sent, which are fewer than `pieces` if the server fell hopelessly behind. */
async function pace({ producer, subscriber, bodies, dueAt }, from, pieces, mostLag) {
  let count = pieces.length;
  for (let i = 0; i < count + TAIL_SECONDS; i++) {
    if (i < count && now() - dueAt(subscriber.reached + 1) > mostLag) count = i;
    const body = i < count ? bodies.read(pieces[i].piece) : NO_ROWS;
    // A timer may fire a little early.
    while (now() < dueAt(from + i)) await sleep(1000 * (dueAt(from + i) - now()));
    await producer.push(body, from + i + 1);
  }
  await subscriber.until(from + count + TAIL_SECONDS - 1);
  if (count < pieces.length) bodies.dropFrom(pieces[count].piece);
  return pieces.slice(0, count);
}

function judge(validator, messages, answers, dueAt) {
  const delays = Object.fromEntries(QUERIES.map((query) => [query, new Delays()]));
  for (const { query, arrival, piece } of messages.toSorted((a, b) => a.instant - b.instant)) {
    for (const time of checkMessage(validator, answers.read(piece), QUERIES)) {
      if (time !== undefined) delays[query].add(arrival - dueAt(time));
    }
  }
  return delays;
}

async function serve({ shape, warmMinutes, timedMinutes, speed = 1, mostLag = MOST_LAG_SECONDS }, parts, lap) {
  const { producer, socket, validator, bodies, answers } = parts;
  const from = 60 * (shape.minutes - timedMinutes);
  const warmFrom = from - 60 * warmMinutes;
  const seconds = traffic(shape, warmFrom);
  if (warmFrom > 0) lap('generating, not pushed');
  lap('warm-up', `${whole(await warmUp({ producer, validator, seconds }, warmFrom, from))} rows`);

  const prepare = (rows) => ({ rows: rows.length / EVENT_WIDTH, piece: bodies.write(toCsv(rows, EVENT_WIDTH)) });
  const pieces = Array.from(seconds, prepare);
  lap('generating timed rows');

  const subscriber = new Subscriber(answers);
  await subscriber.subscribe(socket, from - 1);
  const usage = watchUsage();
  const start = now();
  const dueAt = (second) => start + (second - from) / speed;
  const sent = await pace({ producer, subscriber, bodies, dueAt }, from, pieces, mostLag);
  const rows = sent.reduce((sum, second) => sum + second.rows, 0);
  lap('at the real pace', `${whole(rows)} rows`);
  return { rows, seconds: sent.length, usage: usage(), dueAt, messages: subscriber.messages };
}

/**
 * Gives the `rows` and `seconds` that were timed, the `usage` meanwhile, and by query the `tallies` and `delays`.
 * A `speed` above 1 makes the clock run faster.
 */
export async function drive(run, lap) {
  const { folder, historyDir = folder, shape } = run;
  const { pattern, rows } = await historyFiles(historyDir, shape);
  lap('generating history', `${whole(rows)} rows`);
  const [bodies, answers] = ['road-bodies.csv', 'road-messages'].map((name) => new Spool(join(folder, name)));
  // It reads the very bytes that were sent, once they have been.
  const validator = new Validator(readSeconds(bodies.path));
  try {
    const { messages, dueAt, ...timed } = await withServer(roadProject(folder, pattern), async (url, open) => {
      lap('start, history load');
      const producer = new Producer(url);
      const parts = { producer, socket: await open(), validator, bodies, answers };
      return serve(run, parts, lap).finally(() => producer.close());
    });
    const delays = judge(validator, messages, answers, dueAt);
    const tallies = validator.finish(history(shape));
    lap('validating');
    return { ...timed, tallies, delays };
  } finally {
    bodies.remove();
    answers.remove();
  }
}
