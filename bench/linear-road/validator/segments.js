// What the rules say of each segment in each minute: its Lav, its toll and the accidents that apply to it.

export const SEGMENTS = 100;
const LAV_MINUTES = 5;
const ROUNDING_TOLERANCE = 1e-7;
const SEGMENTS_WARNED = 5;

/** One number for a segment of an expressway in a direction. */
export const placeOf = (xway, dir, seg) => (2 * xway + dir) * SEGMENTS + seg;

function lavReadings(averages) {
  if (averages.length === 0) return [-1];
  const mean = averages.reduce((sum, average) => sum + average) / averages.length;
  const [low, high] = [Math.floor(mean - ROUNDING_TOLERANCE), Math.floor(mean + ROUNDING_TOLERANCE)];
  // Speeds are not negative, and -1 says that there were none.
  return low === high || low < 0 ? [high] : [low, high];
}

export class Segments {
  #minute = 0;
  /** By place, this minute's `{ cars, speeds, quote }`, where `speeds` sums the vehicles' averages. */
  #current = [];
  /** The same lists for the minutes before, by minute. */
  #earlier = new Map();
  /** By minute, the places in which an accident held at some second. */
  #accidents = new Map();

  beginMinute(minute) {
    if (minute === this.#minute) return;
    this.#earlier.set(this.#minute, this.#current);
    this.#minute = minute;
    this.#current = [];
    for (const byMinute of [this.#earlier, this.#accidents]) {
      for (const old of byMinute.keys()) if (old < minute - LAV_MINUTES) byMinute.delete(old);
    }
  }

  /** This minute's record of a place, to add to. */
  at(place) {
    while (this.#current.length <= place) this.#current.push(undefined);
    return (this.#current[place] ??= { cars: 0, speeds: 0, quote: this.#quote(place) });
  }

  noteAccident(place, minute) {
    this.#accidents.set(minute, (this.#accidents.get(minute) ?? new Set()).add(place));
  }

  /** `readings` are the right pairs of Lav and toll: two where the rounding is in doubt, the lower Lav first. */
  #quote(place) {
    const records = Array.from({ length: LAV_MINUTES }, (_, age) => this.#earlier.get(this.#minute - 1 - age)?.[place]);
    const averages = records.filter(Boolean).map(({ speeds, cars }) => speeds / cars);
    const cars = records[0]?.cars ?? 0;
    const accidents = this.#accidentsAhead(place);
    const tollAt = (lav) => (cars > 50 && lav < 40 && accidents.length === 0 ? 2 * (cars - 50) ** 2 : 0);
    return { readings: lavReadings(averages).map((lav) => [lav, tollAt(lav)]), accidents };
  }

  #accidentsAhead(place) {
    const seg = place % SEGMENTS;
    const isEastbound = Math.floor(place / SEGMENTS) % 2 === 0;
    const held = this.#accidents.get(this.#minute - 1);
    const ahead = Array.from({ length: SEGMENTS_WARNED }, (_, miles) => (isEastbound ? seg + miles : seg - miles));
    return ahead.filter((other) => other >= 0 && other < SEGMENTS && held?.has(place - seg + other));
  }
}
