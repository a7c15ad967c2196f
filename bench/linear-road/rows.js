// Rows of whole numbers, end to end in an Int32Array, and their CSV.

/** The columns of an event. */
export const [TYPE, TIME, VID, SPEED, XWAY, LANE, DIR, SEG, POS, QID, SINIT, SEND, DOW, TOD, DAY] = Array(15).keys();
export const EVENT_WIDTH = 15;
/** A row of toll history is `vid, day, xway, tolls`. */
export const HISTORY_WIDTH = 4;

export class Rows {
  #values = new Int32Array(1024);
  #length = 0;
  #width;

  constructor(width) {
    this.#width = width;
  }

  /** Where the rows are. Another array after `add` has needed more room. */
  get values() {
    return this.#values;
  }

  /** Adds a row, whose values are for the caller to set, and gives its offset. */
  add() {
    const at = this.#length;
    this.#length += this.#width;
    if (this.#length > this.#values.length) {
      const larger = new Int32Array(2 * this.#length);
      larger.set(this.#values);
      this.#values = larger;
    }
    return at;
  }

  /** Empties the list, and gives a view of its rows that lasts until the next `add`. */
  take() {
    const rows = this.#values.subarray(0, this.#length);
    this.#length = 0;
    return rows;
  }
}

const [NEWLINE, COMMA, MINUS, ZERO] = Buffer.from('\n,-0');
const LONGEST_FIELD = 11;
let scratch = Buffer.alloc(0);

/** The only negative value is -1. */
export function toCsv(rows, width) {
  if (scratch.length < rows.length * LONGEST_FIELD) scratch = Buffer.allocUnsafe(2 * rows.length * LONGEST_FIELD);
  const bytes = scratch;
  let end = 0;
  for (let row = 0; row < rows.length; row += width) {
    for (let at = row; at < row + width; at++) {
      let value = rows[at];
      if (value < 0) {
        bytes[end++] = MINUS;
        bytes[end++] = ZERO + 1;
      } else if (value < 10) bytes[end++] = ZERO + value;
      else {
        for (let power = 1; power <= value; power *= 10) end++;
        for (let digit = end - 1; value > 0; digit--) {
          const rest = (value / 10) | 0;
          bytes[digit] = ZERO + value - 10 * rest;
          value = rest;
        }
      }
      bytes[end++] = COMMA;
    }
    bytes[end - 1] = NEWLINE;
  }
  return Buffer.from(bytes.subarray(0, end));
}
