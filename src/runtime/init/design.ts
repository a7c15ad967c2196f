// Settles all that a new project says, from a sample of its source and a trial of the guesses.

import { TIME_COLUMN } from '../../plan/catalog.js';
import { OntideError } from '../../values/errors.js';
import { counted, listSome } from '../../values/phrases.js';
import { DEFAULT_TICK, formatDuration, formatTimestamp } from '../../values/time.js';
import { isNumeric } from '../../values/value.js';
import type { ColumnType } from '../../values/value.js';
import { guessRoles, holdsAmounts, keyIn } from './guess-roles.js';
import type { Roles } from './guess-roles.js';
import { guessTime, timedRows } from './guess-time.js';
import type { TimeGuess } from './guess-time.js';
import { roundDuration, SECOND, stepForLive, stepForReplay } from './guess-window.js';
import type { Step } from './guess-window.js';
import type { Origin } from './origin.js';
import { shareApart, takeSample } from './sample.js';
import type { Sample, Sampled } from './sample.js';
import { merged, yamlText } from './settings.js';
import type { Guess } from './settings.js';
import { tryReading } from './trial.js';
import type { Trial } from './trial.js';

export interface Choices {
  readonly time?: string;
  readonly sensor?: string;
}

export interface Design {
  readonly origin: Origin;
  /** The keys of its stream or table. */
  readonly settings: readonly Guess[];
  readonly roles: Roles;
  /** What the mapping and the queries have settled. */
  readonly meanings: Readonly<Record<'sensor' | 'measured' | 'window', Guess>>;
  /** The columns that name a row, with the event time if there is one. */
  readonly identity: readonly string[];
  /** Absent for rows with no time, which are a table. */
  readonly step?: Step;
  readonly zone: string;
  readonly trial: Trial;
}

/** So many rows may stay in a server's memory. */
export const MOST_RETAINED = 1_000_000;

const namesOf = (columns: readonly Sampled[]): string[] => columns.map(({ name }) => name);

function columnsSetting(origin: Origin, sample: Sample, { time }: TimeGuess, roles: Roles): Guess {
  const typeOf = (column: Sampled): ColumnType => {
    if (column === time?.column) return time.type === 'double' ? 'decimal' : time.type;
    if (origin.isTyped) return column.type;
    // As a string, an id would keep the spaces that align it.
    const isPadded = origin.paddedPlaces?.includes(
      sample.stream.source.columns.findIndex(({ name }) => name === column.name),
    );
    if (roles.codes.includes(column)) return sample.stream.isTrace || isPadded ? column.type : 'string';
    // A whole number in the sample does not make the next one whole.
    const isSmall = column.present.every((value) => Math.abs(Number(value)) < 1e12);
    return isNumeric(column.type) && (isSmall || roles.measurements.includes(column)) ? 'double' : column.type;
  };
  const stated = new Map(sample.stream.source.columns.map(({ name, type }) => [name, type]));
  const declared = sample.columns
    .map((column) => [column.name, typeOf(column)] as const)
    .filter(([name, type]) => !origin.isTyped || type !== stated.get(name));
  if (declared.length === 0) {
    const types = sample.columns.map(({ name, type }) => `${name} (${type})`).join(', ');
    return { key: 'columns', note: `The source states its columns and their types: ${types}.` };
  }
  const note = 'A type is string, integer, decimal, double, boolean, timestamp, date or geometry.';
  return { key: 'columns', value: new Map(declared), note };
}

/** A database's. It was opened as a stream, whose key gains the time. */
function ownKey({ stream }: Sample): string[] | undefined {
  return stream.source.key?.filter((name) => name !== TIME_COLUMN.name);
}

function keySetting(origin: Origin, sample: Sample, key: readonly string[] | undefined, trial: Trial): Guess {
  const own = ownKey(sample);
  if (own) return { key: 'key', note: `The table's own key holds: ${own.join(', ')}.` };
  if (sample.stream.isTrace) return { key: 'key', note: 'A trace has one row for each time, and needs no key.' };
  if (!key || trial.repeats > 0) {
    const doubt = `Nothing tells ${counted(trial.repeats, 'row')} from an earlier one. All are kept, but equal readings among them count once. If some columns tell them apart, add key: [NAME, ...], and put those into the mapping's obs: and event: names.`;
    return {
      key: 'key',
      note: 'There is no key, so that no row is dropped as a duplicate.',
      doubt: trial.repeats > 0 ? doubt : undefined,
    };
  }
  if (origin.kind !== 'file') {
    const doubt = `${yamlText(key)} tells the rows of the sample apart, but may not hold for others. If it does, add key: ${yamlText(key)} to drop repeats.`;
    return { key: 'key', note: 'There is no key, so that no row is dropped as a duplicate.', doubt };
  }
  const note = `It tells all ${counted(trial.rows, 'row')} apart. A later row that repeats it is set aside; remove this key to keep such rows.`;
  return { key: 'key', value: key, note };
}

function liveSettings(origin: Origin, hasTime: boolean, { pace, disorder }: Trial): Guess[] {
  const seen =
    disorder > 0 ? `Rows came up to ${formatDuration(disorder, DEFAULT_TICK)} out of order` : 'Rows came in order';
  const lateness = {
    key: 'lateness',
    value: origin.kind === 'database' ? 'PT5S' : roundDuration(Math.min(60 * SECOND, Math.max(SECOND, 2 * disorder))),
    note: `How long answers wait for rows that come out of order. A row that is later still is set aside. ${origin.kind === 'database' ? 'It must cover your longest transaction' : seen}.`,
  };
  const idle = {
    key: 'idle',
    value: roundDuration(Math.max(10 * SECOND, 3 * (pace ?? 0))),
    note: 'After so long a silence, time moves on by the clock, so that the last window closes.',
    doubt:
      pace === undefined && hasTime
        ? 'No sensor reported twice, so their pace is unknown. Make it longer than their usual pause.'
        : undefined,
  };
  return hasTime ? [lateness, idle] : [{ ...idle, value: 'PT1S' }];
}

function retainSetting({ rows, earliest, latest }: Trial, step: Step): Guess[] {
  const note =
    'How far back the server keeps rows, so that a chart can start from the first. With --data-dir, remove it to keep all.';
  return rows > MOST_RETAINED
    ? []
    : [{ key: 'retain', value: roundDuration(2 * (latest - earliest + step.length)), note }];
}

function sensorGuess({ sensor, rivals }: Roles): Guess {
  if (sensor.length === 0)
    return { key: 'sensor', note: 'No column seems to name a sensor. If one does, start again with --sensor NAME.' };
  const doubt = `It could also be ${listSome(namesOf(rivals))}. To choose, start again with --sensor NAME.`;
  return {
    key: 'sensor',
    value: namesOf(sensor),
    note: 'What made a row.',
    doubt: rivals.length > 0 ? doubt : undefined,
  };
}

function measuredGuess({ measurements, long, facts, unused, position }: Roles): Guess {
  const numbers = namesOf(facts.filter(({ type }) => isNumeric(type)));
  const amounts = namesOf(facts.filter(holdsAmounts));
  const notes = [
    measurements.length > 0
      ? 'Each value is an observation.'
      : 'No column seems to be a measurement, so the query counts rows.',
    long && `${long.name.name} says what ${long.value.name} is of.`,
    position && `The position is in ${namesOf(Object.values(position)).join(' and ')}.`,
    numbers.length > 0 && `Taken for ids, codes, angles or times: ${numbers.join(', ')}.`,
    amounts.length > 0 &&
      `Kept as text, because of a currency or unit in each value: ${amounts.join(', ')}. To measure those, export bare numbers.`,
    unused.length > 0 && `Not mapped, being empty or too many: ${listSome(namesOf(unused))}.`,
  ];
  return {
    key: 'measured',
    value: measurements.length > 0 ? namesOf(measurements) : undefined,
    note: notes.filter(Boolean).join(' '),
  };
}

function windowGuess(step: Step | undefined, { pace, earliest, latest }: Trial, isLive: boolean): Guess {
  if (!step)
    return {
      key: 'window',
      note: 'No column holds times, so the rows are a table, and the query answers once. If one does, start again with --time NAME.',
    };
  const rounded = pace === undefined ? undefined : pace > SECOND ? Math.round(pace / SECOND) * SECOND : pace;
  const often = rounded === undefined ? '' : ` Readings come about every ${formatDuration(rounded, DEFAULT_TICK)}.`;
  const span = isLive ? '' : ` The rows run from ${formatTimestamp(earliest)} to ${formatTimestamp(latest)}.`;
  return { key: 'window', value: step.text, note: `The RANGE and STEP of the queries.${often}${span}` };
}

async function stepFor(
  origin: Origin,
  trial: Trial,
  series: number,
  earliest: () => Promise<number | undefined>,
): Promise<Step> {
  if (origin.kind === 'file') return stepForReplay(trial.windows, trial.pace, series);
  if (origin.kind === 'broker') return stepForLive(trial.pace);
  const unseen = trial.earliest - ((await earliest()) ?? trial.earliest);
  return stepForLive(trial.pace, (step) => trial.windows.of(step) + unseen / step.length);
}

export async function design(origin: Origin, choices: Choices): Promise<Design> {
  const sample = timedRows(origin, await takeSample(origin), choices.time);
  const when = await guessTime(origin, sample, choices.time);
  const roles = guessRoles(origin, sample, when, choices.sensor);
  const read = merged(sample.settings, when.settings, [columnsSetting(origin, sample, when, roles)]);
  const isStream = when.time !== undefined || origin.kind === 'broker';
  const series = [...roles.sensor, ...(roles.long ? [roles.long.name] : [])];
  const found = keyIn(sample, when, roles);
  // With nothing better, a row of a table is known by all its values.
  const whole = sample.columns.filter(({ present, type }) => present.length === sample.size && type !== 'geometry');
  const parts = ownKey(sample) ?? namesOf((isStream && !when.time ? undefined : found) ?? (isStream ? series : whole));
  const identity = parts.filter((name) => name !== when.time?.column.name);
  if (!isStream && identity.length === 0) {
    throw new OntideError('invalid', `${origin.title} has no times, and no column that every row has a value in`);
  }

  const stream = await origin.open(read);
  const trial = await tryReading(
    origin.read(stream),
    stream.source,
    { series: namesOf(series), key: identity },
    origin.arrivals,
  );
  if (trial.rows === 0) {
    const hint = trial.firstRejected && `In line ${trial.firstRejected.line}, ${trial.firstRejected.message}.`;
    throw new OntideError('invalid', `${origin.title} has no rows that can be read`, undefined, hint);
  }
  const count = shareApart(series, sample.size) * sample.size * Math.max(1, roles.measurements.length);
  const step = isStream ? await stepFor(origin, trial, count, async () => origin.earliest?.(stream)) : undefined;
  const key =
    found && (when.time || !isStream) ? [...identity, ...(when.time ? [when.time.column.name] : [])] : undefined;
  const from = origin.settings.find((setting) => setting.key === 'from')?.value;
  const history = {
    key: 'history',
    value: from,
    note: 'The rows that the table has already, so that a chart can start from the past.',
  };
  const settings = merged(
    origin.settings.filter((setting) => setting.key !== 'columns'),
    read,
    [keySetting(origin, sample, key, trial)],
    !step
      ? []
      : origin.kind === 'file'
        ? retainSetting(trial, step)
        : liveSettings(origin, when.time !== undefined, trial),
    step && origin.kind === 'database' ? [history] : [],
  );
  const zone = settings.find((setting) => setting.key === 'zone')?.value;
  return {
    origin,
    settings,
    roles,
    meanings: {
      sensor: sensorGuess(roles),
      measured: measuredGuess(roles),
      window: windowGuess(step, trial, origin.kind === 'broker'),
    },
    // Only the key's own time column, and not _time, tells the compiler that patterns are about one row.
    identity: isStream ? [...identity, when.time?.column.name ?? TIME_COLUMN.name] : identity,
    step,
    zone: typeof zone === 'string' ? zone : 'UTC',
    trial,
  };
}
