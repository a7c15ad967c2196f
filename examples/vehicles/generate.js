// Prints gps.csv: a synthetic NMEA sentence from each vehicle every ten seconds, the same on every run. The road runs
// east, through a town with a school, over a bridge, past roadworks and into a tunnel.

const START = Date.parse('2026-05-04T08:00:00Z');
const SECONDS = 480;
const ROAD = { lon: -3, lat: 53.4, metres: 3400, metresADegree: 66_500 };
const STRETCHES = [
  { from: 450, to: 1020, kmh: 28 },
  { from: 200, to: 1450, kmh: 47 },
  { from: 2100, to: 2350, kmh: 6, binds: true },
];
const VEHICLES = [
  { id: 'bus', leaves: 0, kmh: 50 },
  { id: 'van', leaves: 20, kmh: 60 },
  { id: 'taxi', leaves: 40, kmh: 70 },
  { id: 'lorry', leaves: 60, kmh: 55, turnsAt: 1900 },
  { id: 'coupe', leaves: 130, kmh: 72, isReckless: true },
];
/** A receiver with no fix, and a sentence that is cut short. */
const FAULTS = { 'van 100': () => 'GPRMC,080140,V,,,,,,,040526,,', 'taxi 150': (body) => body.slice(0, 24) };

let seed = 1;

/** From -1 to 1, by the Park-Miller generator. */
function noise() {
  seed = (seed * 48271) % 2147483647;
  return (2 * seed) / 2147483647 - 1;
}

function speedAt(metres, { kmh, isReckless }) {
  const limits = STRETCHES.filter(({ from, to, binds }) => metres >= from && metres < to && (binds || !isReckless));
  return Math.min(kmh, ...limits.map((limit) => limit.kmh));
}

/** As degrees and minutes, such as 5324.0012. */
function angle(degrees, width) {
  const size = Math.abs(degrees);
  return (Math.floor(size) * 100 + (size % 1) * 60).toFixed(4).padStart(width, '0');
}

function sentence(time, { metres, heading }, kmh) {
  const [lon, lat] = [ROAD.lon + (metres + noise()) / ROAD.metresADegree, ROAD.lat + noise() * 3e-5];
  const [clock, knots] = [time.slice(11, 19).replaceAll(':', ''), (kmh / 1.852).toFixed(1)];
  return `GPRMC,${clock},A,${angle(lat, 9)},N,${angle(lon, 10)},W,${knots},${heading > 0 ? 90 : 270},040526,,`;
}

function framed(body) {
  const checksum = Buffer.from(body).reduce((sum, byte) => sum ^ byte);
  return `$${body}*${checksum.toString(16).toUpperCase().padStart(2, '0')}`;
}

const states = VEHICLES.map(() => ({ metres: 0, heading: 1 }));
console.log('ts,vehicle,sentence');
for (let second = 0; second < SECONDS; second++) {
  const time = new Date(START + second * 1000).toISOString().replace('.000', '');
  for (const [place, vehicle] of VEHICLES.entries()) {
    const state = states[place];
    if (second < vehicle.leaves || state.metres < 0 || state.metres > ROAD.metres) continue;
    const kmh = speedAt(state.metres, vehicle);
    if (second % 10 === 0) {
      const [body, fault] = [sentence(time, state, kmh), FAULTS[`${vehicle.id} ${second}`]];
      console.log(`${time},${vehicle.id},"${framed(fault ? fault(body) : body)}"`);
    }
    if (state.metres > vehicle.turnsAt) state.heading = -1;
    state.metres += (state.heading * kmh) / 3.6;
  }
}
