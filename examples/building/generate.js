// Prints readings.csv: each point drifts from one value to another in an hour, with a reading every five minutes.

const START = Date.parse('2026-06-01T09:00:00Z');
const READINGS = 12;
const DRIFTS = {
  AI1: [21, 27.6],
  AI2: [22, 28.6],
  AI3: [22, 23.1],
  AI4: [24, 29.5],
  AI5: [600, 1150],
  AI6: [1260, 710],
  AI7: [14, 15.1],
  AV1: [13, 13],
};

console.log('ts,point,value');
for (let reading = 0; reading < READINGS; reading++) {
  const ts = new Date(START + reading * 300_000).toISOString().replace('.000', '');
  for (const [point, [first, last]] of Object.entries(DRIFTS)) {
    console.log([ts, point, (first + ((last - first) * reading) / (READINGS - 1)).toFixed(1)].join());
  }
}
