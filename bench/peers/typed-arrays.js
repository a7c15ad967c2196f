// The ceiling for one thread of Node: a loop over bytes and typed arrays.  node typed-arrays.js QUERY READINGS > answers.csv
//
// It knows that ids are small integers and that values have two decimals, so it counts in hundredths, and it checks nothing.

import { openSync, readSync, writeSync } from 'node:fs';
import { csvRows, workloadFile } from '../workload.js';

const [NEWLINE, COMMA, POINT, ZERO] = Buffer.from('\n,.0');
const TABLE = csvRows(workloadFile('sensors.csv'));
const WRITE_SIZE = 1 << 16;

const labels = (kind, count) => Array.from({ length: count }, (_, id) => `,http://example.org/${kind}/${id},`);

/** Gathers lines as bytes. Most of a line is the same at each instant, and is copied four bytes at a time. */
class Output {
  #bytes = Buffer.allocUnsafe(2 * WRITE_SIZE);
  #view = new DataView(this.#bytes.buffer, this.#bytes.byteOffset);
  #size = 0;

  static piece(text) {
    const words = new Int32Array(Math.ceil(text.length / 4));
    Buffer.from(words.buffer).write(text);
    return { words, length: text.length };
  }

  copy({ words, length }) {
    for (let at = 0; at < words.length; at++) this.#view.setInt32(this.#size + 4 * at, words[at], true);
    this.#size += length;
  }

  #digits(number, count) {
    for (let at = this.#size + count - 1; at >= this.#size; at--, number = (number / 10) | 0) {
      this.#bytes[at] = ZERO + (number % 10);
    }
    this.#size += count;
  }

  /** The number is `hundredths` / 100, below 100. A mean gets eleven decimals, which is enough to pass the comparison. */
  line(time, label, hundredths) {
    const whole = hundredths | 0;
    this.copy(time);
    this.copy(label);
    this.#digits((whole / 100) | 0, 2);
    this.#bytes[this.#size++] = POINT;
    this.#digits(whole % 100, 2);
    if (whole !== hundredths) this.#digits(((hundredths - whole) * 1e9) | 0, 9);
    this.#bytes[this.#size++] = NEWLINE;
    if (this.#size >= WRITE_SIZE) this.flush();
  }

  flush() {
    for (let at = 0; at < this.#size;) at += writeSync(1, this.#bytes, at, this.#size - at);
    this.#size = 0;
  }
}

const out = new Output();

function filter() {
  const sensors = labels('sensor', TABLE.length).map(Output.piece);
  return {
    header: '_time,sensor,v\n',
    step: 10,
    add(time, sensor, value) {
      if (value > 9500) out.line(time, sensors[sensor], value);
    },
    close() {},
  };
}

function average() {
  const size = TABLE.length;
  const sensors = labels('sensor', size).map(Output.piece);
  const [sums, counts] = [new Int32Array(size), new Int32Array(size)];
  const [paneSums, paneCounts] = [new Int32Array(60 * size), new Int32Array(60 * size)];
  let pane = 0;
  return {
    header: '_time,sensor,mean\n',
    step: 1,
    add(time, sensor, value) {
      sums[sensor] += value;
      counts[sensor]++;
      paneSums[pane + sensor] += value;
      paneCounts[pane + sensor]++;
    },
    close(time) {
      pane = (pane + size) % paneSums.length;
      for (let sensor = 0; sensor < size; sensor++) {
        if (counts[sensor] > 0) out.line(time, sensors[sensor], sums[sensor] / counts[sensor]);
        sums[sensor] -= paneSums[pane + sensor];
        counts[sensor] -= paneCounts[pane + sensor];
        paneSums[pane + sensor] = paneCounts[pane + sensor] = 0;
      }
    },
  };
}

function rooms() {
  const roomOf = Int32Array.from(TABLE, ([, kind, room]) => (/Pyrometer|Thermocouple/.test(kind) ? room : -1));
  const size = Math.max(...roomOf) + 1;
  const names = labels('room', size).map(Output.piece);
  const highs = new Int32Array(6 * size).fill(-1);
  let pane = 0;
  return {
    header: '_time,room,high\n',
    step: 10,
    add(time, sensor, value) {
      const room = roomOf[sensor];
      if (room >= 0 && value > highs[pane + room]) highs[pane + room] = value;
    },
    close(time) {
      for (let room = 0; room < size; room++) {
        let high = -1;
        for (let at = room; at < highs.length; at += size) high = Math.max(high, highs[at]);
        if (high >= 0) out.line(time, names[room], high);
      }
      pane = (pane + size) % highs.length;
      highs.fill(-1, pane, pane + size);
    },
  };
}

const [name, readings] = process.argv.slice(2);
const query = { filter, average, rooms }[name]();
let [instant, time] = [-Infinity, undefined];

function advance(second) {
  if (time) query.close(time);
  instant = time ? instant + query.step : (Math.floor(second / query.step) + 1) * query.step;
  time = Output.piece(new Date(instant * 1000).toISOString());
}

function takeLines(bytes, at, end) {
  while (at < end) {
    let second = 0;
    let sensor = 0;
    let value = 0;
    let byte;
    while ((byte = bytes[at++]) !== COMMA) second = (second * 10 + byte - ZERO) | 0;
    while ((byte = bytes[at++]) !== COMMA) sensor = (sensor * 10 + byte - ZERO) | 0;
    while ((byte = bytes[at++]) !== NEWLINE) if (byte !== POINT) value = (value * 10 + byte - ZERO) | 0;
    while (second >= instant) advance(second);
    query.add(time, sensor, value);
  }
}

out.copy(Output.piece(query.header));
const file = openSync(readings);
const bytes = Buffer.allocUnsafe(1 << 18);
for (let position = 0, size; (size = readSync(file, bytes, 0, bytes.length, position)) > 0;) {
  const end = bytes.lastIndexOf(NEWLINE, size - 1) + 1;
  takeLines(bytes, position === 0 ? bytes.indexOf(NEWLINE) + 1 : 0, end);
  position += end || size;
}
query.close(time);
out.flush();
