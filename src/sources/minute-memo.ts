// Reads a timestamp straight from bytes when it is in the minute of the one before, and spelled in the same way.

const SECONDS_AT = 'YYYY-MM-DDThh:mm:'.length;
const FRACTION_AT = 'YYYY-MM-DDThh:mm:ss.'.length;
const MICRO_PLACES = 6;
const SPELLING = /^(\d{4}-\d\d-\d\d[T ](?:[01]\d|2[0-3]):\d\d:)[0-5]\d(?:\.\d+)?(Z|[+-][\d:]+|)$/;
const ZERO = 0x30;
const POINT = 0x2e;
const SECOND = 1e6;
const MINUTE = 60 * SECOND;

export class MinuteMemo {
  /** The place after the timestamp that `read` last gave. */
  end = 0;
  /** The bytes before the seconds, then those of the zone. */
  readonly #known = new Uint8Array(SECONDS_AT + '+hh:mm'.length);
  #zoneLength = 0;
  /** The start of the minute. */
  #micros = NaN;

  remember(text: string, micros: number): void {
    const match = SPELLING.exec(text);
    const spelling = match ? match[1] + match[2] : '';
    // A zone whose offset has seconds, as some once had, may change it within a minute.
    const intoMinute = ((micros % MINUTE) + MINUTE) % MINUTE;
    const wholeMinutes = Math.floor(intoMinute / SECOND) === Number(text.slice(SECONDS_AT, SECONDS_AT + 2));
    if (!match || !wholeMinutes || spelling.length > this.#known.length) return;
    if (Math.abs(micros) + MINUTE > Number.MAX_SAFE_INTEGER) return;
    for (let at = 0; at < spelling.length; at++) this.#known[at] = spelling.charCodeAt(at);
    this.#zoneLength = match[2].length;
    this.#micros = micros - intoMinute;
  }

  covers(bytes: Buffer, from: number, to: number): boolean {
    return !Number.isNaN(this.read(bytes, from)) && this.end === to;
  }

  /** Microseconds, or NaN if the bytes at `from` start no such timestamp. */
  read(bytes: Buffer, from: number): number {
    const known = this.#known;
    for (let at = 0; at < SECONDS_AT; at++) if (bytes[from + at] !== known[at]) return NaN;
    const tens = bytes[from + SECONDS_AT] - ZERO;
    if (tens < 0 || tens > 5) return NaN;
    const ones = bytes[from + SECONDS_AT + 1] - ZERO;
    if (ones < 0 || ones > 9) return NaN;
    let micros = tens * 10 + ones;
    let places = 0;
    let end = from + FRACTION_AT - 1;
    if (bytes[end] === POINT) {
      for (let digit = bytes[++end] - ZERO; digit >= 0 && digit <= 9; digit = bytes[++end] - ZERO) {
        if (places++ < MICRO_PLACES) micros = micros * 10 + digit;
      }
      if (places === 0) return NaN;
    }
    for (; places < MICRO_PLACES; places++) micros *= 10;
    for (let at = 0; at < this.#zoneLength; at++) if (bytes[end++] !== known[SECONDS_AT + at]) return NaN;
    this.end = end;
    return this.#micros + micros;
  }
}
