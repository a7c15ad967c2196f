// Compares a system's answers, in order of their instants, with those that the rules give. It reads the events as far
// as the answers have come, and keeps a minute of what is due. Only the expenditures wait for the end, and the history.

import { accidentKey, Rules } from './rules.js';

/** An answer is the values of these variables, in this order. */
export const VARIABLES = {
  tolls: ['time', 'vid', 'lav', 'toll'],
  accidents: ['time', 'vid', 'seg'],
  balances: ['qid', 'balance'],
  expenditures: ['qid', 'amount'],
};
export const QUERIES = Object.keys(VARIABLES);

/** An answer whose instant is this long after its row counts as missing, and then as extra. */
const PATIENCE_SECONDS = 60;
const EXAMPLES = 5;
const HISTORY_COLUMNS = 4;

/** A reading gives the answer's last values, which follow its key. */
function isAmong(readings, answer) {
  const last = answer.length - 1;
  for (const values of readings) {
    let matched = 0;
    while (matched < values.length && values[values.length - 1 - matched] === answer[last - matched]) matched++;
    if (matched === values.length) return true;
  }
  return false;
}

function describeKey(query, key) {
  if (query === 'accidents') return `vid ${Math.floor(key / 100)}, seg ${key % 100}`;
  return `${query === 'tolls' ? 'vid' : 'qid'} ${key}`;
}

const describe = (query, answer) => VARIABLES[query].map((name, i) => `${name} ${answer[i]}`).join(', ');

export class Validator {
  #rules = new Rules();
  #seconds;
  #reached = -Infinity;
  /** By second, the answers that are due and have not come. */
  #due = new Map();
  /** By qid, the second of each request in `#due`. */
  #asked = new Map();
  #expenditures = [];
  #tallies;

  /** `seconds` yields the events of each second, as whole numbers end to end. */
  constructor(seconds, { queries = QUERIES } = {}) {
    this.#seconds = seconds[Symbol.iterator]();
    const tally = () => ({ right: 0, aboveZero: 0, wrong: 0, missing: 0, extra: 0, examples: [] });
    this.#tallies = Object.fromEntries(queries.map((query) => [query, tally()]));
  }

  /** Takes a second's events from before `seconds`. They count towards later answers, but need none of their own. */
  warm(rows) {
    if (rows.length > 0) this.#rules.apply(rows);
  }

  /** Moves on to an instant, in seconds, before its answers are checked. */
  advance(instant) {
    while (this.#reached < instant) {
      const { done, value: rows } = this.#seconds.next();
      if (done) this.#reached = Infinity;
      else if (rows.length > 0) this.#expect(this.#rules.apply(rows), instant);
    }
    this.#giveUpBefore(instant - PATIENCE_SECONDS);
  }

  /** Gives the time of the row that the answer is for, unless there is none. */
  check(query, answer) {
    const isRequest = query === 'balances' || query === 'expenditures';
    const time = isRequest ? this.#asked.get(answer[0]) : answer[0];
    const key = isRequest ? answer[0] : query === 'tolls' ? answer[1] : accidentKey(answer[1], answer[2]);
    const due = this.#due.get(time)?.[query];
    const expected = due?.get(key);
    if (expected === undefined) {
      this.#fault(query, 'extra', () => describe(query, answer));
      return undefined;
    }
    due.delete(key);
    if (query === 'expenditures') this.#expenditures.push({ ...expected, answer, amount: 0 });
    else this.#judge(query, answer, expected);
    return time;
  }

  /** `history` yields batches of its rows. Gives, by query, how many answers were right and how many were not. */
  finish(history) {
    this.advance(Infinity);
    if (this.#expenditures.length > 0) lookUp(this.#expenditures, history);
    for (const { answer, amount } of this.#expenditures.splice(0)) this.#judge('expenditures', answer, [[amount]]);
    return this.#tallies;
  }

  #expect(due, instant) {
    this.#reached = due.time;
    const requests = [...due.balances.keys(), ...due.expenditures.keys()];
    this.#due.set(due.time, { ...due, requests });
    for (const qid of requests) this.#asked.set(qid, due.time);
    this.#giveUpBefore(Math.min(instant, due.time) - PATIENCE_SECONDS);
  }

  #giveUpBefore(limit) {
    for (const [time, due] of this.#due) {
      if (time >= limit) return;
      for (const query of Object.keys(this.#tallies)) {
        for (const key of due[query].keys()) {
          this.#fault(query, 'missing', () => `time ${time}, ${describeKey(query, key)}`);
        }
      }
      for (const qid of due.requests) this.#asked.delete(qid);
      this.#due.delete(time);
    }
  }

  #judge(query, answer, readings) {
    if (isAmong(readings, answer)) {
      const tally = this.#tallies[query];
      tally.right++;
      if (query !== 'accidents' && answer[answer.length - 1] > 0) tally.aboveZero++;
    } else {
      const expected = () => readings.map((values) => values.join(' and ')).join(', or ');
      this.#fault(query, 'wrong', () => `${describe(query, answer)}; expected ${expected()}`);
    }
  }

  #fault(query, kind, text) {
    const tally = this.#tallies[query];
    if (tally[kind]++ < EXAMPLES) tally.examples.push(`${kind}: ${text()}`);
  }
}

/** Sets each request's amount, in one pass over the history. */
function lookUp(requests, history) {
  const byVehicle = new Map();
  for (const request of requests) byVehicle.set(request.vid, [...(byVehicle.get(request.vid) ?? []), request]);
  let vid, asked;
  for (const rows of history) {
    for (let row = 0; row < rows.length; row += HISTORY_COLUMNS) {
      if (rows[row] !== vid) asked = byVehicle.get((vid = rows[row]));
      if (asked === undefined) continue;
      for (const request of asked) {
        if (request.day === rows[row + 1] && request.xway === rows[row + 2]) request.amount = rows[row + 3];
      }
    }
  }
}
