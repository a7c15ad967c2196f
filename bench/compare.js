// Compares answers whose rows are an instant, an IRI and a number, in any order.

/** Sums of doubles round differently in a different order. */
const TOLERANCE = 1e-9;

/** For each instant, in milliseconds, the numbers of each IRI. */
export class Answers {
  instants = new Map();
  size = 0;

  /** Instants after `until` are left out. */
  constructor(until = Infinity) {
    this.until = until;
  }

  add(time, iri, value) {
    if (time > this.until) return;
    let instant = this.instants.get(time);
    if (!instant) this.instants.set(time, (instant = new Map()));
    const held = instant.get(iri);
    // There are millions of rows, and most are the only one of their IRI.
    instant.set(iri, held === undefined ? value : [held, value].flat());
    this.size++;
  }

  /** Adds the lines of a CSV text, but for a header. */
  addCsv(text) {
    const iris = new Map();
    let spelling, time;
    for (let from = text.startsWith('_time,') ? text.indexOf('\n') + 1 || Infinity : 0; from < text.length;) {
      const first = text.indexOf(',', from);
      const second = text.indexOf(',', first + 1);
      const end = text.indexOf('\n', from) + 1 || text.length;
      const [cell, iri] = [text.slice(from, first), text.slice(first + 1, second)];
      if (cell !== spelling) [spelling, time] = [cell, Date.parse(cell)];
      if (!iris.has(iri)) iris.set(iri, iri);
      this.add(time, iris.get(iri), Number(text.slice(second + 1, end)));
      from = end;
    }
    return this;
  }
}

const isNear = (want, got) => Math.abs(got - want) <= TOLERANCE * Math.abs(want);
const sorted = (values) => [values ?? []].flat().sort((a, b) => a - b);

function agree(want, got) {
  if (typeof want === 'number') return typeof got === 'number' && isNear(want, got);
  const [wanted, given] = [sorted(want), sorted(got)];
  return wanted.length === given.length && wanted.every((value, at) => isNear(value, given[at]));
}

/** Says what differs, or gives undefined. Each side is an `Answers` or a CSV text. */
export function difference(...sides) {
  const [expected, actual] = sides.map((side) => (typeof side === 'string' ? new Answers().addCsv(side) : side));
  if (expected.size === 0) return 'there are no answers to compare';
  if (actual.size !== expected.size) return `${actual.size} rows, not ${expected.size}`;
  for (const [time, instant] of expected.instants) {
    const given = actual.instants.get(time);
    for (const [iri, want] of instant) {
      const got = given?.get(iri);
      if (!agree(want, got)) return `${iri} has ${got ?? 'nothing'} at ${new Date(time).toISOString()}, not ${want}`;
    }
  }
  return undefined;
}
