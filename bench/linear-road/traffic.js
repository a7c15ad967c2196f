// Linear Road's events, from a simulation. Vehicles arrive at a steady rate, anywhere, and head for the middle of the
// expressway. The fuller a segment is the slower they go, so that the road fills throughout the run.

import { expresswayOf } from './history.js';
import { Random } from './random.js';
import { DAY, DIR, DOW, EVENT_WIDTH, LANE, POS, QID, Rows, SEG, SEND, SINIT } from './rows.js';
import { SPEED, TIME, TOD, TYPE, VID, XWAY } from './rows.js';
import { DAYS, vehicleCount } from './shape.js';

const PERIOD = 30;
const SEGMENT_FEET = 5280;
/** How far one mile an hour goes between two reports. */
const FEET_A_PERIOD = 44;
const [ENTRANCE, EXIT] = [0, 4];
const ACCIDENT_PERIOD = 1200;
/** A segment with this many vehicles is passed at about half the speed of an empty one, at full density. */
const HALF_SPEED_VEHICLES = 130;
/** How much of the way to a place around the middle a trip goes. It sets the number of rows. */
const SHARE_DRIVEN = 0.75;

/** A trip. Its road is 2 * xway + dir. Distances are in feet along the direction of travel. */
const [VEHICLE, ROAD, TRIP_LANE, DISTANCE, GOAL, HELD_UNTIL] = Array(6).keys();
const TRIP_WIDTH = 6;

/** Simulates up to `from` at once. Then yields each second's rows, which last until the next are asked for. */
export function traffic(shape, from = 0) {
  const simulation = new Simulation(shape);
  for (let time = 0; time < from; time++) simulation.step(time);
  return (function* () {
    for (let time = from; time < 60 * shape.minutes; time++) yield simulation.step(time);
  })();
}

class Simulation {
  #shape;
  #random;
  #time = 0;
  #rows = new Rows(EVENT_WIDTH);
  /** The trips under way, by the second of the period in which they report. */
  #trips = Array.from({ length: PERIOD }, () => new Rows(TRIP_WIDTH));
  /** The vehicles that will set out again, by time. */
  #returning = new Map();
  /** How many vehicles are in each segment of each road. */
  #occupancy;
  /** The latest accident of each expressway. */
  #accidents;
  #breakdownOdds;
  #requests = 0;

  constructor(shape) {
    this.#shape = shape;
    this.#random = new Random(shape.seed);
    this.#breakdownOdds = Math.ceil(20 * shape.segments * shape.density);
    this.#occupancy = new Int32Array(2 * shape.expressways * shape.segments);
    this.#accidents = Array.from({ length: shape.expressways }, () => {
      return { next: 180 + this.#random.below(420), road: -1, lane: 0, distance: 0, until: 0, isHit: true };
    });
  }

  step(time) {
    this.#time = time;
    const trips = this.#trips[time % PERIOD];
    const old = trips.take();
    for (let at = 0; at < old.length; at += TRIP_WIDTH) {
      this.#report(old, at, this.#move(old, at));
      if (old[at + TRIP_LANE] === EXIT) this.#finish(old, at);
      else {
        // This closes the gaps in place: `old` is a view of the same array.
        const to = trips.add();
        if (to < at) for (let field = 0; field < TRIP_WIDTH; field++) old[to + field] = old[at + field];
      }
    }
    const arrived = vehicleCount(this.#shape, time + 1);
    for (let vid = vehicleCount(this.#shape, time); vid < arrived; vid++) this.#begin(trips, vid);
    for (const vid of this.#returning.get(time) ?? []) this.#begin(trips, vid);
    this.#returning.delete(time);
    return this.#rows.take();
  }

  #placeOf(road, distance) {
    return road * this.#shape.segments + ((distance / SEGMENT_FEET) | 0);
  }

  #begin(trips, vid) {
    const random = this.#random;
    const length = this.#shape.segments * SEGMENT_FEET;
    const start = random.below(length);
    const centre = (random.below(length) + random.below(length)) / 2;
    const goal = Math.round(start + SHARE_DRIVEN * (centre - start));
    const dir = goal < start ? 1 : 0;
    const road = 2 * random.below(this.#shape.expressways) + dir;
    const along = (position) => (dir === 0 ? position : length - 1 - position);
    const at = trips.add();
    trips.values.set([vid, road, ENTRANCE, along(start), along(goal), 0], at);
    this.#occupancy[this.#placeOf(road, along(start))]++;
    this.#report(trips.values, at, 10 + random.below(31));
  }

  #finish(trips, at) {
    this.#occupancy[this.#placeOf(trips[at + ROAD], trips[at + DISTANCE])]--;
    if (this.#random.below(10) > 0) return;
    const time = this.#time + 2 * PERIOD + this.#random.below(1200);
    this.#returning.set(time, [...(this.#returning.get(time) ?? []), trips[at + VEHICLE]]);
  }

  /** Drives for one period, and gives the speed. */
  #move(trips, at) {
    if (this.#time < trips[at + HELD_UNTIL]) return 0;
    const road = trips[at + ROAD];
    const from = trips[at + DISTANCE];
    const place = this.#placeOf(road, from);
    const accident = this.#accidents[road >> 1];
    const isBlocked = accident.road === road && this.#time < accident.until;
    const isSlowed = isBlocked && place === this.#placeOf(road, accident.distance);
    const wish = (70 + this.#random.below(21)) >> (isSlowed ? 1 : 0);
    const capacity = HALF_SPEED_VEHICLES * this.#shape.density;
    const speed = 10 + (((wish * capacity) / (capacity + this.#occupancy[place])) | 0);
    const to = Math.min(from + speed * FEET_A_PERIOD, trips[at + GOAL]);
    trips[at + DISTANCE] = to;
    trips[at + TRIP_LANE] = to === trips[at + GOAL] ? EXIT : 1 + this.#random.below(3);
    if (isBlocked && !accident.isHit && from < accident.distance && accident.distance < to) {
      this.#runInto(accident, trips, at);
    } else if (trips[at + TRIP_LANE] !== EXIT) {
      // The oldest trips report first, so the first vehicle to come would always be one of those.
      if (this.#time >= accident.next && this.#random.below(this.#breakdownOdds) === 0)
        this.#breakDown(accident, trips, at);
      // A vehicle that halts alone is no accident.
      else if (this.#random.below(20_000) === 0) trips[at + HELD_UNTIL] = this.#time + this.#random.below(300);
    }
    this.#occupancy[place]--;
    this.#occupancy[this.#placeOf(road, trips[at + DISTANCE])]++;
    return speed;
  }

  #breakDown(accident, trips, at) {
    accident.next += ACCIDENT_PERIOD;
    accident.road = trips[at + ROAD];
    accident.lane = trips[at + TRIP_LANE];
    accident.distance = trips[at + DISTANCE];
    accident.until = trips[at + HELD_UNTIL] = this.#time + 690 + this.#random.below(480);
    accident.isHit = false;
  }

  #runInto(accident, trips, at) {
    trips[at + TRIP_LANE] = accident.lane;
    trips[at + DISTANCE] = accident.distance;
    trips[at + HELD_UNTIL] = accident.until;
    accident.isHit = true;
  }

  #addRow(type, vid) {
    const row = this.#rows.add();
    const { values } = this.#rows;
    values[row + TYPE] = type;
    values[row + TIME] = this.#time;
    values[row + VID] = vid;
    for (let column = SPEED; column < EVENT_WIDTH; column++) values[row + column] = -1;
    return row;
  }

  #report(trips, at, speed) {
    const xway = trips[at + ROAD] >> 1;
    const dir = trips[at + ROAD] & 1;
    const pos = dir === 0 ? trips[at + DISTANCE] : this.#shape.segments * SEGMENT_FEET - 1 - trips[at + DISTANCE];
    const row = this.#addRow(0, trips[at + VEHICLE]);
    const { values } = this.#rows;
    values[row + SPEED] = speed;
    values[row + XWAY] = xway;
    values[row + LANE] = trips[at + TRIP_LANE];
    values[row + DIR] = dir;
    values[row + SEG] = (pos / SEGMENT_FEET) | 0;
    values[row + POS] = pos;
    if (this.#random.below(100) === 0) this.#request(trips[at + VEHICLE], xway);
  }

  #request(vid, xway) {
    const random = this.#random;
    const tenth = random.below(10);
    const type = tenth < 5 ? 2 : tenth === 5 ? 3 : 4;
    const row = this.#addRow(type, vid);
    const { values } = this.#rows;
    values[row + QID] = this.#requests++;
    if (type === 3) {
      values[row + DAY] = 1 + random.below(DAYS);
      // Most ask about the expressway that they used on that day.
      values[row + XWAY] = random.below(5) === 0 ? xway : expresswayOf(this.#shape, vid, values[row + DAY]);
    } else if (type === 4) {
      values[row + XWAY] = xway;
      values[row + SINIT] = random.below(this.#shape.segments);
      values[row + SEND] = random.below(this.#shape.segments);
      values[row + DOW] = 1 + random.below(7);
      values[row + TOD] = 1 + random.below(1440);
    }
  }
}
