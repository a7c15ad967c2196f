// Weighs what the values of an input say about its decimal mark and the order of its dates.

import { OntideError } from '../../values/errors.js';
import type { Diagnostic } from '../../values/errors.js';
import { parseTimestamp } from '../../values/time.js';
import { isNumeric } from '../../values/value.js';
import type { ValueType } from '../../values/value.js';
import { DATE_ORDERS, holdingFor, mayBeContinental, plainNumber } from '../dialect.js';
import type { Cutting, DateOrder, DecimalMark, Dialect } from '../dialect.js';
import { doubtAbout, isDotted, isDottedDate, isNullWord, ordersOf, readingsOf } from '../spelling.js';
import type { Found } from '../spelling.js';

/** What is known of a source's columns. */
export interface Expected {
  readonly types: ReadonlyMap<string, ValueType>;
  /** Whether other columns are read too, with the types that their values suggest. */
  readonly infers: boolean;
  /** The time column, which cannot fall back on being text. */
  readonly time?: string;
  readonly dialect?: Dialect;
}

interface Sighting {
  readonly column: string;
  readonly text: string;
  readonly line: number;
}

interface Wording {
  /** What in the input proves both readings. */
  readonly conflict?: string;
  /** In place of the two readings. */
  readonly said?: string;
  /** What becomes of a column of no known type. */
  readonly outcome?: string;
}

/** A value that the input does not settle. */
export interface Doubt extends Diagnostic {
  readonly key: keyof Found;
  /** Its column has no known type, and can be read without an answer. */
  readonly isHarmless: boolean;
  /** Other values prove both readings, so no other file can settle it. */
  readonly isConflict: boolean;
}

export interface Verdict {
  readonly found: Found;
  readonly doubts: readonly Doubt[];
}

export const ADDRESS = /^\d{1,3}(\.\d{1,3}){3}$/;
const FULL_YEAR = /^\d+[./-] ?\d+[./-] ?(\d{4}|\d\d[ T,]+\d\d?:)/;
/** The share of its values that must be of a kind for a column of no known type to have a say. */
export const MOST = 0.8;
/** So far, an input that is not plain is watched for values that gainsay the first. Later ones are rejected rows. */
const WATCHFUL_ROWS = 20_000;

class Signs {
  readonly isKnown: boolean;
  readonly takesNumbers: boolean;
  readonly takesDates: boolean;
  values = 0;
  numbers = 0;
  dates = 0;
  /** How many numbers can have only that decimal mark. */
  readonly marks = { '.': 0, ',': 0 };
  /** The first that could have either, by the sign that it has. */
  readonly either: Partial<Record<DecimalMark, Sighting>> = {};
  /** The first that can have only that one. */
  readonly first: Partial<Record<DecimalMark, Sighting>> = {};
  readonly against: Partial<Record<DateOrder, Sighting>> = {};
  eitherDate: Sighting | undefined;
  lastDay = '';

  constructor(type: ValueType | undefined, isTime: boolean, isJson: boolean) {
    this.isKnown = type !== undefined || isTime;
    this.takesNumbers = type ? isNumeric(type) : !isJson;
    this.takesDates = type === undefined || type === 'timestamp' || type === 'date';
  }

  /** A search for the value that settles one column may be long, and the others must not slow it. */
  get hasHadItsSay(): boolean {
    return (
      this.values > WATCHFUL_ROWS && this.dates === 0 && (this.numbers === 0 || this.marks['.'] + this.marks[','] > 0)
    );
  }
}

export class Evidence {
  /** Between the cells. JSON has none. */
  #separator: string | undefined;
  #doubtsPoints = false;
  #mayBeContinental = false;
  #isContinental = false;
  readonly #name: string;
  readonly #expected: Expected;
  #declared: Dialect;
  readonly #columns = new Map<string, Signs | undefined>();

  constructor(name: string, expected: Expected) {
    this.#name = name;
    this.#expected = expected;
    this.#declared = expected.dialect ?? {};
  }

  /** Whether the rest of the input is not worth a pass. */
  isEnough(rows: number): boolean {
    const { found, doubts } = this.verdict;
    const hasDates = this.#dated.length > 0;
    if (doubts.length > 0 || (hasDates && found.dates === undefined)) return false;
    const mayHaveCommas = this.#doubtsPoints && (found.decimal ?? this.#declared.decimal) === undefined;
    return rows >= WATCHFUL_ROWS || !(hasDates || (mayHaveCommas && this.#numeric.length > 0));
  }

  /** Whether a number further on could be the first to show the decimal mark. */
  get lacksMark(): boolean {
    return (this.#declared.decimal ?? this.verdict.found.decimal) === undefined && this.#numeric.length > 0;
  }

  follow(header: Cutting): void {
    this.#separator = header.separator;
    ({ dialect: this.#declared, doubtsPoints: this.#doubtsPoints } = holdingFor(this.#declared, header));
    this.#mayBeContinental = mayBeContinental(this.#declared, header);
  }

  get verdict(): Verdict {
    const doubts: Doubt[] = [];
    return { found: { decimal: this.#decimal(doubts), dates: this.#dates(doubts) }, doubts };
  }

  see(column: string, written: string, line: number): void {
    const signs = this.#columns.has(column) ? this.#columns.get(column) : this.#meet(column);
    if (!signs || written === '' || signs.hasHadItsSay) return;
    const text = written.trim();
    if (!/\d/.test(text)) {
      if (!isNullWord(text)) signs.values++;
      return;
    }
    if (signs.values++ === 0) this.#isContinental ||= this.#mayBeContinental && signs.takesDates && isDottedDate(text);
    if (signs.takesNumbers && !this.#declared.decimal && this.#seeNumber(signs, { column, text, line })) return;
    if (signs.takesDates && !this.#declared.dates) this.#seeDate(signs, { column, text, line });
  }

  #meet(column: string): Signs | undefined {
    const { types, infers, time } = this.#expected;
    const type = types.get(column);
    const signs = type || infers ? new Signs(type, column === time, this.#separator === undefined) : undefined;
    this.#columns.set(column, signs?.takesNumbers || signs?.takesDates ? signs : undefined);
    return this.#columns.get(column);
  }

  #seeNumber(signs: Signs, sighting: Sighting): boolean {
    const { text } = sighting;
    if (/^-?\d+$/.test(text)) return ++signs.numbers > 0;
    const [byPoint, byComma] = [plainNumber(text, '.'), plainNumber(text, ',')];
    if ((byPoint ?? byComma) === undefined || (!signs.isKnown && ADDRESS.test(text))) return false;
    if (byPoint === undefined || byComma === undefined) {
      const mark = byPoint === undefined ? ',' : '.';
      signs.marks[mark]++;
      signs.first[mark] ??= sighting;
    } else if (byPoint !== byComma) signs.either[text.includes(',') ? ',' : '.'] ??= sighting;
    return ++signs.numbers > 0;
  }

  #seeDate(signs: Signs, sighting: Sighting): void {
    const { text } = sighting;
    if (signs.lastDay !== '' && text.startsWith(signs.lastDay) && text[signs.lastDay.length] === ' ') {
      signs.dates++;
      return;
    }
    const orders = ordersOf(text);
    if (!orders || parseTimestamp(text) !== undefined || !(signs.isKnown || FULL_YEAR.test(text))) return;
    const day = /^\d+\D+\d+\D+\d+/.exec(text)?.[0] ?? text;
    if (day !== signs.lastDay) {
      const readings = readingsOf(day, orders);
      if (readings.length === 0) return;
      for (const order of DATE_ORDERS) {
        if (!readings.some((reading) => reading.order === order)) signs.against[order] ??= sighting;
      }
      if (readings.some(({ plain }) => plain !== readings[0].plain)) signs.eitherDate ??= sighting;
      signs.lastDay = day;
    }
    signs.dates++;
  }

  #having(count: (signs: Signs) => number): Signs[] {
    const all = [...this.#columns.values()].filter((signs) => signs !== undefined);
    return all.filter((signs) => count(signs) > 0 && (signs.isKnown || count(signs) >= MOST * signs.values));
  }

  get #numeric(): Signs[] {
    return this.#having(({ numbers }) => numbers);
  }

  get #dated(): Signs[] {
    return this.#having(({ dates }) => dates);
  }

  #decimal(doubts: Doubt[]): DecimalMark | undefined {
    const columns = this.#numeric;
    const hasSemicolons = this.#separator === ';';
    const markOf = ({ marks, either, isKnown }: Signs): DecimalMark | undefined => {
      if (marks['.'] + marks[','] > 0) return marks[','] > marks['.'] ? ',' : '.';
      // A list such as "1,2" in another column must not turn the 1.234 of a plain file into a whole number.
      return either['.'] && this.#separator === ',' && (isKnown || !columns.some(hasKnownCommas)) ? '.' : undefined;
    };
    const hasKnownCommas = ({ isKnown, marks }: Signs): boolean => isKnown && marks[','] > marks['.'];
    const marksOf = (some: readonly Signs[]): DecimalMark[] => some.flatMap((signs) => markOf(signs) ?? []);
    const known = marksOf(columns.filter(({ isKnown }) => isKnown));
    const marks = known.length > 0 ? known : marksOf(columns);
    const mark = marks.includes(',') && marks.includes('.') ? (hasSemicolons ? ',' : '.') : marks.at(0);
    const isProven = columns.some(({ marks }) => marks['.'] + marks[','] > 0);
    for (const signs of columns) {
      const { either, first, isKnown } = signs;
      const stray = first[mark === ',' ? '.' : ','];
      const doubted = either[','] ?? (this.#doubtsPoints ? either['.'] : undefined);
      const isAgainst = mark !== undefined && markOf(signs) !== undefined && markOf(signs) !== mark;
      if (!isProven && doubted) doubts.push(this.#doubt(doubted, 'decimal', isKnown));
      else if (!isProven && this.#isContinental && either['.']) {
        doubts.push(this.#doubt(either['.'], 'decimal', isKnown, { outcome: ', and is read as the first' }));
      } else if (isAgainst && (either[','] ?? either['.']) && isKnown) {
        doubts.push(
          this.#doubt(either[','] ?? (either['.'] as Sighting), 'decimal', true, { conflict: 'Its columns differ.' }),
        );
      } else if (isAgainst && stray && !isKnown) {
        const [its, theirs] = mark === ',' ? ['point', 'comma'] : ['comma', 'point'];
        const problem = `has a decimal ${its}, but other numbers have a ${theirs}`;
        doubts.push(this.#doubt(stray, 'decimal', false, { said: problem }));
      }
    }
    return isProven ? mark : undefined;
  }

  #dates(doubts: Doubt[]): DateOrder | undefined {
    const dated = this.#dated;
    if (dated.length === 0) return undefined;
    const against = (order: DateOrder): Sighting | undefined =>
      dated.find((each) => each.against[order])?.against[order];
    const left = DATE_ORDERS.filter((order) => !against(order));
    if (left.length === 1) return left[0];
    const doubted = dated.filter(({ eitherDate }) => eitherDate);
    if (left.includes('dmy') && doubted.length > 0 && doubted.every((each) => isDotted(each.eitherDate?.text ?? ''))) {
      return 'dmy';
    }
    const [dayFirst, monthFirst] = [against('mdy'), against('dmy')].map(
      (each) => `${each?.text} on line ${each?.line}`,
    );
    const conflict = left.length === 0 ? `The input has both ${dayFirst} and ${monthFirst}.` : undefined;
    for (const { eitherDate, isKnown } of doubted) {
      if (eitherDate) doubts.push(this.#doubt(eitherDate, 'dates', isKnown, { conflict }));
    }
    return undefined;
  }

  #doubt(
    { column, text, line }: Sighting,
    key: keyof Found,
    isKnown: boolean,
    { conflict, said, outcome = ', so the column is read as strings' }: Wording = {},
  ): Doubt {
    const { problem, settings } = doubtAbout(text, key);
    return {
      key,
      isHarmless: !isKnown,
      isConflict: (conflict ?? said) !== undefined,
      message: `${JSON.stringify(text)} in column ${column} ${said ?? problem}${isKnown ? '' : outcome}`,
      location: { file: this.#name, line, column: 1 },
      hint: `${conflict ?? (said ? '' : 'No other value tells which.')} Set ${settings}.`.trim(),
    };
  }
}

/** Throws the first doubt that cannot be left open. */
export function insistOn(doubts: readonly Doubt[]): void {
  const doubt = doubts.find(({ isHarmless }) => !isHarmless);
  if (doubt) throw new OntideError('invalid', doubt.message, doubt.location, doubt.hint);
}
