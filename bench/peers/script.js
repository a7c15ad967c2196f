// The script that a developer would write instead, with `split` and `Map`.  node script.js QUERY READINGS > answers.csv
//
// It streams its input, keeps running sums and partial maxima so that no window is read twice, and writes once an instant.
// It knows the three queries and the sensors' classes by heart, and trusts every row.

import { createReadStream } from 'node:fs';
import { csvRows, workloadFile } from '../workload.js';

const SENSOR = 'http://example.org/sensor/';
const ROOM = 'http://example.org/room/';

function filter() {
  let high = [];
  return {
    header: '_time,sensor,v',
    step: 10,
    add(sensor, value) {
      if (value > 95) high.push({ sensor, value });
    },
    close(time) {
      const lines = high.map(({ sensor, value }) => `${time},${SENSOR}${sensor},${value}\n`);
      high = [];
      return lines.join('');
    },
  };
}

function average() {
  const totals = new Map();
  const seconds = [];
  let newest = [];
  return {
    header: '_time,sensor,mean',
    step: 1,
    add(sensor, value) {
      let total = totals.get(sensor);
      if (!total) totals.set(sensor, (total = { sum: 0, count: 0 }));
      total.sum += value;
      total.count++;
      newest.push({ total, value });
    },
    close(time) {
      seconds.push(newest);
      newest = [];
      for (const { total, value } of seconds.length > 60 ? seconds.shift() : []) {
        total.sum -= value;
        total.count--;
      }
      let lines = '';
      for (const [sensor, { sum, count }] of totals) {
        if (count > 0) lines += `${time},${SENSOR}${sensor},${sum / count}\n`;
      }
      return lines;
    },
  };
}

function rooms() {
  const sensors = csvRows(workloadFile('sensors.csv')).filter(([, kind]) => /Pyrometer|Thermocouple/.test(kind));
  const roomOf = new Map(sensors.map(([id, , room]) => [id, room]));
  const panes = [];
  let newest = new Map();
  const raise = (highs, room, value) => {
    if (value > (highs.get(room) ?? -Infinity)) highs.set(room, value);
  };
  return {
    header: '_time,room,high',
    step: 10,
    add(sensor, value) {
      const room = roomOf.get(sensor);
      if (room !== undefined) raise(newest, room, value);
    },
    close(time) {
      if (panes.push(newest) > 6) panes.shift();
      newest = new Map();
      const highs = new Map();
      for (const pane of panes) for (const [room, value] of pane) raise(highs, room, value);
      return Array.from(highs, ([room, value]) => `${time},${ROOM}${room},${value}\n`).join('');
    },
  };
}

const [name, readings] = process.argv.slice(2);
const query = { filter, average, rooms }[name]();
let instant;

function close() {
  process.stdout.write(query.close(new Date(instant * 1000).toISOString()));
  instant += query.step;
}

function take(line) {
  const [ts, sensor, value] = line.split(',');
  if (ts === 'ts') return;
  const time = Number(ts);
  instant ??= (Math.floor(time / query.step) + 1) * query.step;
  while (time >= instant) close();
  query.add(sensor, Number(value));
}

console.log(query.header);
let rest = '';
for await (const chunk of createReadStream(readings, 'utf8')) {
  const lines = (rest + chunk).split('\n');
  rest = lines.pop();
  for (const line of lines) take(line);
}
close();
