// The parts of dates and times, as their own wall clock shows them. A timestamp's clock is UTC.

import type { CalendarDate } from '../calendar.js';
import { SECONDS_PER_DAY, dateOfDays, readDate } from '../calendar.js';
import { addDecimals } from '../decimal.js';
import { durationTerm } from '../duration.js';
import { floorDivide, floorRemainder } from '../integer.js';
import type { Moment, MomentKind } from '../moment.js';
import { momentOf } from '../moment.js';
import type { Term } from '../term.js';
import { textOf } from '../term.js';
import { MICROS_PER_DAY, MICROS_PER_SECOND } from '../time.js';
import type { Overload } from './overload.js';
import type { FunctionTable } from './table.js';
import { partial, total } from './table.js';

function momentUnless(kind: MomentKind, term: Term): Moment | undefined {
  const moment = momentOf(term);
  return moment?.kind === kind ? undefined : moment;
}

function datePart(part: keyof CalendarDate): Overload[] {
  return [
    total(['timestamp'], 'integer', (micros) => dateOfDays(Number(floorDivide(micros, MICROS_PER_DAY)))[part]),
    total(['date'], 'integer', (date) => dateOfDays(readDate(date))[part]),
    partial(['term'], 'integer', (term) => {
      const moment = momentUnless('time', term);
      return moment ? dateOfDays(Math.floor(moment.local / SECONDS_PER_DAY))[part] : null;
    }),
  ];
}

/** The whole units since the start of a cycle, both given in seconds. */
function clockPart(unit: number, cycle: number): Overload[] {
  return [
    total(['timestamp'], 'integer', (micros) =>
      Math.floor(floorRemainder(micros, cycle * MICROS_PER_SECOND) / (unit * MICROS_PER_SECOND)),
    ),
    partial(['term'], 'integer', (term) => {
      const moment = momentUnless('date', term);
      return moment ? Math.floor(floorRemainder(moment.local, cycle) / unit) : null;
    }),
  ];
}

export const DATES: FunctionTable = {
  year: datePart('year'),
  month: datePart('month'),
  day: datePart('day'),
  hours: clockPart(3600, SECONDS_PER_DAY),
  minutes: clockPart(60, 3600),
  seconds: [
    total(['timestamp'], 'decimal', (micros) => floorRemainder(micros, 60 * MICROS_PER_SECOND) / MICROS_PER_SECOND),
    partial(['term'], 'decimal', (term) => {
      const moment = momentUnless('date', term);
      return moment ? addDecimals(floorRemainder(moment.local, 60), moment.fraction) : null;
    }),
  ],
  timezone: [
    partial(['term'], 'term', (term) => {
      const offset = momentOf(term)?.offset;
      return offset === undefined ? null : durationTerm({ kind: 'dayTimeDuration', months: 0, seconds: offset });
    }),
  ],
  tz: [
    partial(['term'], 'string', (term) =>
      momentOf(term) ? (/(?:Z|[+-]\d\d:\d\d)$/.exec(textOf(term))?.[0] ?? '') : null,
    ),
  ],
};
