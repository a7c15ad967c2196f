// Reads the numbers, dates and missing values of one input, in the spelling that is declared, or else found. A value
// that could mean two things is read only once the input has shown which.

import { parseValue } from '../values/lexical.js';
import { parseTimestamp } from '../values/time.js';
import type { Zone } from '../values/time.js';
import { isNumeric } from '../values/value.js';
import type { ColumnType, Value, ValueType } from '../values/value.js';
import { holdingFor, mayBeContinental, plainNumber, plainTime, respell } from './dialect.js';
import type { Cutting, DateOrder, DecimalMark, Dialect } from './dialect.js';
import { Notes } from './notes.js';

/** What an input has shown. It is stored as JSON. */
export interface Found {
  readonly decimal?: DecimalMark;
  readonly dates?: DateOrder;
}

const NULL_WORD = /^(n\/?a|n\.a\.|k\.a\.|<na>|null|none|nil|nan|nat|missing|-{1,3}|[–—?]|#n\/a|#nv|\\N)?$/i;
const ORDERED_DATE = /^(\d\d?)([./-]) ?\d\d?[./-] ?(\d\d|\d{4})(?!\d)/;
/** Other runs of digits are more likely a count of seconds. */
const COMPACT_DATE = /^(19|20)\d{6}(\d{4}|\d{6})?(?!\d)/;
/** As spreadsheets in German and French write them. */
const BOOLEANS = new Map(Object.entries({ WAHR: 'true', FALSCH: 'false', VRAI: 'true', FAUX: 'false' }));
const DAY = 'YYYY-MM-DD'.length;

export function isNullWord(text: string): boolean {
  return NULL_WORD.test(text.trim());
}

/** The orders in which a date of three numbers could be meant. Undefined for one whose form tells. */
export function ordersOf(text: string): DateOrder[] | undefined {
  const [, first, sign, last] = ORDERED_DATE.exec(text) ?? [''];
  if (!first) return undefined;
  return first.length === 2 && last.length === 2 && sign !== '.' ? ['dmy', 'mdy', 'ymd'] : ['dmy', 'mdy'];
}

/** In ISO 8601. Undefined unless there is such a time. */
export function timeIn(text: string, order?: DateOrder): string | undefined {
  if (!order && /^\d{5}/.test(text) && !COMPACT_DATE.test(text)) return undefined;
  const plain = plainTime(text, order ?? (/^\d{4}/.test(text) ? 'ymd' : 'dmy'));
  return plain !== undefined && parseTimestamp(plain) !== undefined ? plain : undefined;
}

/** What a date of three numbers means in each order that it fits. */
export function readingsOf(text: string, orders: readonly DateOrder[]): { order: DateOrder; plain: string }[] {
  return orders.flatMap((order) => {
    const plain = timeIn(text, order);
    return plain === undefined ? [] : { order, plain };
  });
}

/** Nobody writes the month first with dots, so it takes proof to read them so. */
export function isDotted(text: string): boolean {
  return /^\d+\./.test(text);
}

export function isDottedDate(text: string): boolean {
  return isDotted(text) && ORDERED_DATE.test(text) && timeIn(text, 'dmy') !== undefined;
}

/** The two meanings of a value and the settings that choose, in words that follow the value. */
export function doubtAbout(text: string, key: keyof Found): { problem: string; settings: string } {
  if (key === 'decimal') {
    const problem = `could be ${plainNumber(text, '.')} or ${plainNumber(text, ',')}`;
    return { problem, settings: 'decimal: "." or decimal: ","' };
  }
  const readings = readingsOf(text, ordersOf(text) ?? []);
  const days = [...new Set(readings.map(({ plain }) => plain.slice(0, DAY)))];
  return {
    problem: days.length > 1 ? `could be ${days.join(' or ')}` : 'needs the order of its day and month',
    settings: readings.map(({ order }) => `dates: ${order}`).join(' or '),
  };
}

export class Spelling {
  readonly notes: Notes;
  /** What the value that `parse` gave last is in XSD's spelling. */
  plain = '';
  /** Whether a value has come that more of the input could have told something about. */
  wantsEvidence = false;
  /** Not from messages: their senders may differ, and a restart would forget. A date that needs an order is then refused. */
  learns = true;
  declared: Dialect;
  #decimal: DecimalMark | undefined;
  #dates: DateOrder | undefined;
  #doubtsPoints = false;
  #mayBeContinental = false;

  constructor(declared: Dialect = {}, found: Found = {}, notes = new Notes()) {
    this.declared = declared;
    this.notes = notes;
    this.adopt(found);
  }

  get found(): Found {
    return { decimal: this.#decimal, dates: this.#dates };
  }

  /** Under which one of the input's rows means by itself what it does among the others. */
  get dialect(): Dialect {
    const { decimal = this.#decimal, dates = this.#dates } = this.declared;
    return { ...this.declared, decimal, dates };
  }

  /** The mark with which digits can be read straight from their bytes. */
  get point(): DecimalMark | undefined {
    return this.declared.decimal ?? this.#decimal ?? (this.#doubtsPoints ? undefined : '.');
  }

  adopt({ decimal, dates }: Found = {}): void {
    this.#decimal = decimal ?? this.#decimal;
    this.#dates = dates ?? this.#dates;
    if (this.#decimal === ',' && !this.declared.decimal) this.#noteDecimal();
  }

  follow(cutting: Cutting): void {
    ({ dialect: this.declared, doubtsPoints: this.#doubtsPoints } = holdingFor(this.declared, cutting));
    this.#mayBeContinental = mayBeContinental(this.declared, cutting);
  }

  /** Null for a missing value, and undefined for a text that is not of the type. */
  parse(type: ColumnType, text: string, zone?: Zone): Value | undefined {
    if (isNumeric(type) && this.declared.decimal) return this.#parseAs(type, respell(type, text, this.declared), text);
    const value =
      isNumeric(type) && this.point !== '.' && text.includes('.') ? undefined : parseValue(type, text, zone);
    this.plain = text;
    if (value !== undefined || type === 'geometry') return value;
    const trimmed = text.trim();
    if (!isNumeric(type))
      return this.#parseAs(type, type === 'boolean' ? this.boolean(trimmed) : this.time(trimmed), text, zone);
    return this.#parseAs(type, this.number(trimmed), text);
  }

  /** Whether a cell that is no value of its column's type stands for a missing one. */
  isMissing(text: string): boolean {
    const { nulls } = this.declared;
    if (!(nulls?.includes(text) ?? isNullWord(text))) return false;
    const [what, isBlank] = [`${JSON.stringify(text)} as a missing value`, text.trim() === ''];
    this.notes.add({ kind: isBlank ? 'spaces' : 'nulls', what, isObvious: isBlank || nulls !== undefined });
    return true;
  }

  /** In English, or else as it is. */
  boolean(text: string): string {
    const plain = BOOLEANS.get(text);
    if (plain) this.notes.add({ kind: 'booleans', what: `${text} as ${plain}`, isObvious: true });
    return plain ?? text;
  }

  /** In XSD's spelling, or else as it is. Undefined if it is in doubt, or ruled out. */
  number(text: string): string | undefined {
    if (this.declared.decimal) return respell('double', text, this.declared);
    if (!/\d/.test(text)) return text;
    const [byPoint, byComma] = [plainNumber(text, '.'), plainNumber(text, ',')];
    if (byPoint === byComma) return this.#respelled(text, byPoint ?? text);
    if (this.#decimal === undefined) {
      if (byPoint === text && !this.#doubtsPoints) return text;
      if (!this.learns) return byPoint && byComma ? undefined : this.#respelled(text, byPoint ?? byComma);
      this.wantsEvidence = true;
      if (byComma !== undefined && (byPoint !== undefined || !this.#doubtsPoints)) return undefined;
      if (this.#doubtsPoints) this.adopt({ decimal: byPoint === undefined ? ',' : '.' });
    }
    return this.#respelled(text, this.#decimal === ',' ? byComma : byPoint);
  }

  /** In ISO 8601, or else as it is. Undefined if it is in doubt, or ruled out. */
  time(text: string): string | undefined {
    const { dates } = this.declared;
    this.wantsEvidence ||= this.#mayBeContinental && isDottedDate(text);
    if (dates) return plainTime(text, dates) ?? text;
    if (parseTimestamp(text) !== undefined) return text;
    const orders = ordersOf(text);
    const plain = orders ? this.#orderedTime(text, orders) : timeIn(text);
    if (plain !== undefined && !this.notes.has('dates')) {
      const order = (orders && this.#dates) ?? (/^\d{4}/.test(text) ? 'ymd' : 'dmy');
      this.notes.add({ kind: 'dates', what: `${text} as ${plain}`, setting: `dates: ${order}` });
    }
    return plain ?? (orders ? undefined : text);
  }

  /** Why a text that would be of the type in another spelling is not. The words follow the value. */
  problemWith(type: ValueType, written: string): string | undefined {
    const text = written.trim();
    if (isNumeric(type) && !this.declared.decimal) {
      const [byPoint, byComma] = [plainNumber(text, '.'), plainNumber(text, ',')];
      if (byPoint === byComma || this.number(text) !== undefined) return undefined;
      if (byPoint !== undefined && byComma !== undefined) return ask(text, 'decimal');
      if (this.#decimal === undefined) return 'has a decimal comma. If that is meant, set decimal: ","';
      return `is not ${type === 'integer' ? 'an' : 'a'} ${type} with the decimal mark "${this.#decimal}" of the other rows`;
    }
    const orders = (type === 'timestamp' || type === 'date') && !this.declared.dates ? ordersOf(text) : undefined;
    if (!orders || readingsOf(text, orders).length === 0 || this.time(text) !== undefined) return undefined;
    return this.#dates ? `is no date in the order ${this.#dates} of the other rows` : ask(text, 'dates');
  }

  #parseAs(type: ColumnType, plain: string | undefined, text: string, zone?: Zone): Value | undefined {
    const value = plain === undefined ? undefined : parseValue(type, plain, zone);
    if (value === undefined) return this.isMissing(text) ? null : this.#wholeNumber(type, plain, text);
    if (text !== text.trim() && !(isNumeric(type) && this.declared.decimal)) {
      this.notes.add({ kind: 'spaces', what: `no spaces around ${JSON.stringify(text)}`, isObvious: true });
    }
    this.plain = plain ?? text;
    return value;
  }

  /** Data frames write 12.0 in a column of integers that has gaps. 1.000 may be a thousand. */
  #wholeNumber(type: ColumnType, plain: string | undefined, text: string): Value | undefined {
    const whole = type === 'integer' ? /^(-?\d+)\.(?!000$)0+$/.exec(plain ?? '')?.[1] : undefined;
    if (whole === undefined) return undefined;
    this.notes.add({ kind: 'integers', what: `${text} as an integer`, isObvious: true });
    return parseValue(type, (this.plain = whole));
  }

  #orderedTime(text: string, orders: readonly DateOrder[]): string | undefined {
    if (this.#dates) return timeIn(text, this.#dates);
    if (!this.learns) return isDotted(text) ? timeIn(text, 'dmy') : undefined;
    this.wantsEvidence = true;
    const readings = readingsOf(text, orders);
    if (readings.length === 1) this.#dates = readings[0].order;
    const isSure = isDotted(text) || readings.every(({ plain }) => plain === readings[0].plain);
    return isSure ? readings.at(0)?.plain : undefined;
  }

  #respelled(text: string, plain: string | undefined): string | undefined {
    if (plain !== undefined && plain !== text && !this.notes.has('decimal')) {
      const mark = plain === plainNumber(text, '.') ? '.' : ',';
      this.notes.add({ kind: 'decimal', what: `${text} as ${plain}`, setting: `decimal: "${mark}"` });
    }
    return plain;
  }

  #noteDecimal(): void {
    this.notes.add({ kind: 'decimal', what: 'decimal commas', setting: 'decimal: ","' });
  }
}

function ask(text: string, key: keyof Found): string {
  const { problem, settings } = doubtAbout(text, key);
  return `${problem}. Set ${settings}`;
}
