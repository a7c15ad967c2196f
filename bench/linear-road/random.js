// Seeded random numbers, as whole numbers, since the generator draws several for each of its rows.

/** Scrambles 32 bits so that neighbouring inputs give unrelated outputs. The result is not negative. */
export function scramble(value) {
  let bits = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return (bits ^ (bits >>> 15)) & 0x3fffffff;
}

export class Random {
  #state = new Int32Array(1);

  constructor(seed) {
    this.#state[0] = scramble(seed + 1);
  }

  /** From 0 to `limit` - 1. */
  below(limit) {
    this.#state[0] += 0x61c88647;
    return scramble(this.#state[0]) % limit;
  }
}
