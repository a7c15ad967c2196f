// The inputs of one target, which follow from the seed alone, and the shrinking of one that fails.

import { mutator, randomFrom, tokensOf } from './mutate.js';

/** A longer input is no good start for others. */
const LONGEST_KEPT = 3000;
const MOST_KEPT = 2000;

export class Campaign {
  runs = 0;
  refused = 0;
  seconds = 0;
  #target;
  #seeds;
  #random;
  #mutate;
  #learns;
  #tried = new Set();
  #accepted = [];
  /** Those that were the first to be refused in some way. */
  #odd = [];
  #ways = new Set();

  /** One that `learns` goes on from inputs that were accepted, or that met a new message. */
  constructor(target, seeds, seed, learns) {
    const random = randomFrom(`${seed} ${target}`);
    this.#target = target;
    this.#seeds = seeds;
    this.#random = random;
    this.#learns = learns;
    this.#mutate = mutator(random, () => seeds[random(seeds.length)].text, seeds[0].isBytes);
  }

  /** Tries the next input. */
  async step(sandbox) {
    const input = { ...this.#next(), target: this.#target };
    const { failure, way, isRefused, seconds } = await sandbox.run(input);
    this.runs++;
    this.refused += Number(isRefused === true);
    this.seconds += seconds;
    if (this.#learns && !failure && input.text.length <= LONGEST_KEPT) {
      const kept = isRefused ? this.#odd : this.#accepted;
      const isWorthIt = !this.#ways.has(way) || (!isRefused && (input.isSeed || this.#random(8) === 0));
      if (isWorthIt) kept[kept.length < MOST_KEPT ? kept.length : this.#random(MOST_KEPT)] = input;
      this.#ways.add(way);
    }
    return { input, failure, seconds };
  }

  #next() {
    const pick = (items) => items[this.#random(items.length)];
    const seed = pick(this.#seeds);
    if (this.#learns && !this.#tried.has(seed)) {
      this.#tried.add(seed);
      return { ...seed, isSeed: true };
    }
    const parent = pick(pick([this.#accepted, this.#accepted, this.#accepted, this.#accepted, this.#odd, []])) ?? seed;
    return { ...parent, isSeed: false, text: this.#mutate(parent.text) };
  }
}

/** Leaves out ever smaller parts for as long as the failure stays the same, and the time lasts. */
export async function shrink(sandbox, input, failure, seconds) {
  const deadline = Date.now() + 1000 * seconds;
  let least = { input, failure };
  for (const split of [(text) => text.split(/(?<=\n)/), tokensOf]) {
    let parts = split(least.input.text);
    for (let size = parts.length >> 1; size > 0; size = size > 8 ? size >> 1 : size - 1) {
      for (let at = 0; at < parts.length && Date.now() < deadline;) {
        const fewer = parts.toSpliced(at, size);
        const smaller = { ...input, text: fewer.join('') };
        const outcome = await sandbox.run(smaller);
        if (outcome.failure?.signature === failure.signature) {
          [parts, least] = [fewer, { input: smaller, failure: outcome.failure }];
        } else {
          at += size > 8 ? size : 1;
        }
      }
    }
  }
  return least;
}

export function describeFailure({ input: { target, project, file, text }, failure }) {
  const brief = text.replace(/([^]{1,200}?)\1{9,}/g, (all, part) => `«${part}»×${all.length / part.length}`);
  const shown = JSON.stringify(brief.length > 1500 ? `${brief.slice(0, 1500)}… (${text.length} in all)` : brief);
  const detail = failure.detail.split('\n', 9).map((line) => `    ${line.slice(0, 240)}`);
  return [`${target}: ${failure.signature}`, `  ${[project, file].join(' ').trim()} ${shown}`, ...detail].join('\n');
}
