// Writes the same rows as different programs and people save them.

export const COLUMNS = { ts: 'timestamp', sensor_id: 'string', room: 'string', value: 'double', count: 'integer' };
export const DECLARED = { columns: COLUMNS, time: 'ts' };

export const ROWS = [
  [Date.parse('2024-03-01T10:00:00Z') * 1000, 'a', 'Küche; 5 €', 1.234, 1234],
  [Date.parse('2024-03-02T00:05:00Z') * 1000, 'b', 'Hall, "east"', null, 7],
  [Date.parse('2024-03-13T15:30:00Z') * 1000, 'c', 'Lab\nupstairs', -12345.5, 1234567],
];

export const ENCODINGS = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a byte order mark': (text) => Buffer.from(`\uFEFF${text}`),
  'UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  'UTF-16 with no mark': (text) => Buffer.from(text, 'utf16le'),
  'Windows-1252': (text) => Buffer.from(text.replaceAll('€', '\x80'), 'latin1'),
};

const two = (number) => String(number).padStart(2, '0');
const MONTHS = 'January February March April May June July August September October November December'.split(' ');

export const DATES = {
  '2024-03-13T15:30:00Z': ({ y, m, d, clock }) => `${y}-${two(m)}-${two(d)}T${clock}Z`,
  '2024-03-13 15:30:00': ({ y, m, d, clock }) => `${y}-${two(m)}-${two(d)} ${clock}`,
  '2024/03/13 15:30:00': ({ y, m, d, clock }) => `${y}/${two(m)}/${two(d)} ${clock}`,
  '13.03.2024 15:30:00': ({ y, m, d, clock }) => `${two(d)}.${two(m)}.${y} ${clock}`,
  '13/03/2024 15:30:00': ({ y, m, d, clock }) => `${two(d)}/${two(m)}/${y} ${clock}`,
  '13-03-2024 15:30:00': ({ y, m, d, clock }) => `${two(d)}-${two(m)}-${y} ${clock}`,
  '3/13/2024 3:30:00 PM': ({ y, m, d, half }) => `${m}/${d}/${y} ${half}`,
  '3/13/24 15:30:00': ({ y, m, d, clock }) => `${m}/${d}/${two(y % 100)} ${clock}`,
  '13-Mar-2024 15:30:00': ({ y, m, d, clock }) => `${d}-${MONTHS[m - 1].slice(0, 3)}-${y} ${clock}`,
  'March 13, 2024 3:30:00 PM': ({ y, m, d, half }) => `${MONTHS[m - 1]} ${d}, ${y} ${half}`,
};

/** The decimal mark, and what groups thousands. */
export const NUMBERS = {
  '12345.5': ['.', ''],
  '12345,5': [',', ''],
  '12,345.5': ['.', ','],
  '12.345,5': [',', '.'],
  '12 345,5': [',', '\u00A0'],
  "12'345.5": ['.', "'"],
};

export const NAMES = {
  'as they are': (name) => name,
  'in capitals': (name) => name.toUpperCase(),
  'as words': (name) => name.replace(/(^|_)(.)/g, (_, gap, letter) => (gap && ' ') + letter.toUpperCase()),
  'with a space after each': (name) => `${name} `,
};

export const MARKERS = ['NA', 'N/A', 'n/a', '#N/A', 'NULL', 'null', 'None', 'nan', '-'];

export const TITLES = {
  'a title': () => ['Readings of March', ''],
  'a title with empty cells': (separator) => [`Readings${separator.repeat(4)}`, separator.repeat(4)],
  'details of the export': (separator) => [`Exported${separator}2024-04-01`, `Site${separator}"North, 2"`, ''],
  comments: () => ['# logger 7, firmware 1.2', '# units: SI'],
  'a sep= line': (separator) => [`sep=${separator}`],
};

function timeText(micros, style) {
  const time = new Date(micros / 1000);
  const clock = time.toISOString().slice(11, 19);
  const half = `${time.getUTCHours() % 12 || 12}${clock.slice(2)} ${time.getUTCHours() < 12 ? 'AM' : 'PM'}`;
  return DATES[style]({ y: time.getUTCFullYear(), m: time.getUTCMonth() + 1, d: time.getUTCDate(), clock, half });
}

function numberText(number, style) {
  const [[point, group], [whole, fraction]] = [NUMBERS[style], String(number).split('.')];
  return whole.replace(/\B(?=(\d{3})+$)/g, group) + (fraction ? point + fraction : '');
}

/** In JSON, a number is a string only if it is spelled in some `numbers`. */
export function objectsOf(rows, { dates = Object.keys(DATES)[0], numbers, marker = null, names, isReversed }) {
  const keys = Object.keys(COLUMNS).map(NAMES[names ?? 'as they are']);
  const spelled = (number) => (number === null ? marker : numbers ? numberText(number, numbers) : number);
  return rows.map(([time, id, room, ...rest]) => {
    const entries = [timeText(time, dates), id, room, ...rest.map(spelled)].map((cell, place) => [keys[place], cell]);
    return Object.fromEntries(isReversed ? entries.reverse() : entries);
  });
}

function csvLines(objects, { separator = ',', title, blank, quotesAll, isPadded }) {
  const cell = (value) => {
    const text = String(value ?? '');
    return quotesAll || text.includes(separator) || /["\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const line = (cells) => cells.map(cell).join(isPadded ? `${separator} ` : separator);
  const gap = blank ? ['', separator.repeat(4), '  '] : [];
  const rows = objects.flatMap((object) => [line(Object.values(object)), ...gap]);
  return [...(title ? TITLES[title](separator) : []), line(Object.keys(objects[0])), ...rows];
}

export function saved(format, how, rows = ROWS) {
  const { encoding = 'UTF-8', end = '\n', blank, isOpenEnded } = how;
  const objects = objectsOf(rows, how);
  const json = format === 'json' ? JSON.stringify(objects, null, 1).split('\n') : objects.map((o) => JSON.stringify(o));
  const lines = format === 'csv' ? csvLines(objects, how) : json.flatMap((line) => (blank ? [line, '', ' '] : line));
  return ENCODINGS[encoding](lines.join(end) + (isOpenEnded ? '' : end));
}
