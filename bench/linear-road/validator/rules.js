// Linear Road's rules, applied to one second's events after another. Nothing here is shared with the engine or with
// the generator, so that a misreading in either shows as a disagreement.

import { Accounts } from './accounts.js';
import { placeOf, Segments, SEGMENTS } from './segments.js';

const COLUMNS = 15;
const [TYPE, TIME, VID, SPEED, XWAY, LANE, DIR, SEG, POS, QID] = Array(10).keys();
const DAY = 14;
const [REPORT, BALANCE, EXPENDITURE] = [0, 2, 3];
const EXIT_LANE = 4;
const PERIOD = 30;
const REPORTS_TO_STOP = 4;

/** What is kept of a vehicle. REPEATS is 0 until it has reported. OWED is its toll at the lower and the higher Lav. */
const [LAST_TIME, LAST_PLACE, LAST_LANE, LAST_POS, LAST_SPEED, REPEATS, OWED_AT_LOW, OWED_AT_HIGH] = Array(8).keys();
const FIELDS = 8;

const NO_VALUES = [[]];
export const accidentKey = (vid, seg) => (seg >= 0 && seg < SEGMENTS ? vid * SEGMENTS + seg : NaN);

export class Rules {
  #time = -1;
  #vehicles = new Int32Array(0);
  #segments = new Segments();
  #accounts = new Accounts();
  /** The last period's reports of vehicles that are stopped in a travel lane. */
  #stops = [];

  /**
   * Takes all the rows of a second, end to end. Gives the answers that are due for them: for each query a map from an
   * answer's key to the lists of values that are right. An expenditure has its request, for the history to settle.
   */
  apply(rows) {
    const time = rows[TIME];
    if (time <= this.#time) throw new Error(`The events of second ${time} come after those of ${this.#time}.`);
    this.#time = time;
    this.#segments.beginMinute(Math.floor(time / 60));
    this.#stops = this.#stops.filter((stop) => stop.time + PERIOD > time);
    const due = { time, tolls: new Map(), accidents: new Map(), balances: new Map(), expenditures: new Map() };
    const requests = [];
    for (let row = 0; row < rows.length; row += COLUMNS) {
      if (rows[row + TYPE] === REPORT) this.#report(rows, row, due);
      else requests.push(row);
    }
    for (const row of requests) this.#request(rows, row, due);
    return due;
  }

  #request(rows, row, due) {
    const [type, vid, qid] = [rows[row + TYPE], rows[row + VID], rows[row + QID]];
    if (type === EXPENDITURE) due.expenditures.set(qid, { vid, day: rows[row + DAY], xway: rows[row + XWAY] });
    if (type !== BALANCE) return;
    const readings = this.#accounts.balances(vid, this.#time).map((balance) => [balance]);
    due.balances.set(qid, readings);
  }

  #report(rows, row, due) {
    const time = this.#time;
    const vid = rows[row + VID];
    const speed = rows[row + SPEED];
    const lane = rows[row + LANE];
    const pos = rows[row + POS];
    const place = placeOf(rows[row + XWAY], rows[row + DIR], rows[row + SEG]);
    const at = vid * FIELDS;
    if (at >= this.#vehicles.length) this.#makeRoom(at);
    const vehicles = this.#vehicles;

    const silence = vehicles[at + REPEATS] > 0 ? time - vehicles[at + LAST_TIME] : PERIOD + 60;
    if (silence < PERIOD) throw new Error(`Vehicle ${vid} reports twice within ${PERIOD} s, at second ${time}.`);
    const wasHere = vehicles[at + LAST_PLACE] === place;
    const stays = silence === PERIOD && wasHere;

    // A vehicle reports at most twice in a minute, so its second report turns its speed into the mean of the two.
    const segment = this.#segments.at(place);
    if (wasHere && silence <= time % 60) segment.speeds += (speed - vehicles[at + LAST_SPEED]) / 2;
    else {
      segment.cars++;
      segment.speeds += speed;
    }

    if (silence === PERIOD && !wasHere) this.#charge(vid, vehicles[at + OWED_AT_LOW], vehicles[at + OWED_AT_HIGH]);
    if (lane === EXIT_LANE) vehicles[at + OWED_AT_LOW] = vehicles[at + OWED_AT_HIGH] = 0;
    else if (!stays) this.#enter(vid, segment.quote, due);

    const isStill = stays && vehicles[at + LAST_LANE] === lane && vehicles[at + LAST_POS] === pos;
    vehicles[at + REPEATS] = isStill ? vehicles[at + REPEATS] + 1 : 1;
    if (vehicles[at + REPEATS] >= REPORTS_TO_STOP && lane > 0 && lane < EXIT_LANE) this.#stop(place, lane, pos);

    vehicles[at + LAST_TIME] = time;
    vehicles[at + LAST_PLACE] = place;
    vehicles[at + LAST_LANE] = lane;
    vehicles[at + LAST_POS] = pos;
    vehicles[at + LAST_SPEED] = speed;
  }

  #makeRoom(at) {
    const larger = new Int32Array(2 * (at + FIELDS));
    larger.set(this.#vehicles);
    this.#vehicles = larger;
  }

  #charge(vid, atLow, atHigh) {
    if (atLow > 0) this.#accounts.charge(vid, this.#time, atLow, atHigh === 0);
  }

  #enter(vid, { readings, accidents }, due) {
    due.tolls.set(vid, readings);
    for (const seg of accidents) due.accidents.set(accidentKey(vid, seg), NO_VALUES);
    this.#vehicles[vid * FIELDS + OWED_AT_LOW] = readings[0][1];
    this.#vehicles[vid * FIELDS + OWED_AT_HIGH] = readings[readings.length - 1][1];
  }

  /** Each such report stops its vehicle for one period, so two of them make an accident until the older runs out. */
  #stop(place, lane, pos) {
    for (const other of this.#stops) {
      if (other.place !== place || other.lane !== lane || other.pos !== pos) continue;
      for (const second of [this.#time, other.time + PERIOD - 1]) {
        this.#segments.noteAccident(place, Math.floor(second / 60));
      }
    }
    this.#stops.push({ time: this.#time, place, lane, pos });
  }
}
