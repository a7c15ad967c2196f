// Seeded streams and tables in files that are written in many ways, with every kind of row that is set aside.

import type { Files } from '../../support/project.js';

class Dice {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  }

  below(limit: number): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 8) % limit;
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }
}

const words = (text: string) => text.split('|');

/** Of each type, cells that are of it and cells that are not. */
const CELLS: Record<string, [good: string[], bad: string[]]> = {
  integer: [words('0|7|-12|+5|007|-0|9007199254740993|-9223372036854775808|-999'), words('1.5|x|1e3|٣|--1')],
  double: [words('21.5|-0.0|1e-3|.5|5.|+1E2|NaN|0.1|1e22|-999|4.9e-324'), words('1d|0x10|Infinity|1,5,|.')],
  decimal: [
    words('0.10|-0.00|100|100.|.50|+007.250|-3|123456789012345678901234567890.000000000000000000001'),
    words('1e3|.|x'),
  ],
  boolean: [words('true|FALSE|t|F|1|0|True'), words('yes|2')],
  date: [words('2024-02-29|1969-12-31|0001-01-01'), words('2023-02-29|2024-13-01|2024-01-01T00:00')],
  timestamp: [
    words(
      '2026-03-01|2026-03-01T10:00|2026-03-01 10:00+02|2026-03-01t10:00:05,1234567 -0330|2026-10-25T02:30:00|2026-03-29T02:30:00|2026-03-01T24:00:00Z|1969-12-31T23:59:59.9999995z|2026-03-01T10:00:00-00:30',
    ),
    words('2026-02-30T10:00|2026-03-01T10|2026-03-01T24:00:01|2026-03-01T10:00+19|2026-03-01T10:00:60|noon'),
  ],
  string: [words('a|b| padded |x,y|x;y|say "hi"|Århus €|#|NA|tab\there|back\\slash|null|it\'s|"'), []],
};
const GERMAN: typeof CELLS = {
  integer: [words("1.234|−5| 12 |1'000'000|7"), words('1,5|12.34|1.234 567')],
  double: [words('21,5|1.234,5|,5|1,5e3|INF|-3'), words('21.5|1,|x')],
  decimal: [words('0,10|1 234,50|-7'), words('0.1|1,5e3')],
  date: [words('29.2.2024|01/12/1969'), words('29.2.2023|1.13.2024')],
  timestamp: [words('1.3.2026|25.10.2026 2:30|01.03.2026, 10:00:05,25'), words('1.3.2026 25:00|30.2.2026 1:00')],
};

const START = Date.UTC(2026, 9, 24, 23, 59, 50);
const iso = (millis: number) => new Date(START + millis).toISOString();

/** The column's type, its settings, and the cell for a number of milliseconds. */
const TIMES: [type: string, time: object, write: (millis: number, dice: Dice) => string][] = [
  ['integer', { unit: 's' }, (millis) => String(Math.floor(millis / 1000))],
  ['integer', { unit: 'ms' }, (millis) => String(millis - 9000)],
  ['integer', { unit: 'ns' }, (millis, dice) => `${START + millis}${dice.pick(['000000', '000999', '500000'])}`],
  ['double', { unit: 's' }, (millis, dice) => `${(millis - 9000) / 1000}${dice.oneIn(4) ? 'e0' : ''}`],
  ['decimal', { unit: 'ms' }, (millis, dice) => `${START + millis}.${dice.pick(['0', '0005', '9'.repeat(22)])}`],
  ['timestamp', {}, (millis) => iso(millis)],
  ['timestamp', {}, (millis, dice) => iso(millis).slice(0, dice.pick([19, 23])) + dice.pick(['', 'Z', '+00:00'])],
];

function jsonLine(dice: Dice, cells: Map<string, string>, types: Map<string, string>): string {
  const pairs = [...cells].flatMap(([name, cell]) => {
    const isPlain = /^(-?(0|[1-9]\d*)(\.\d+)?|true|false)$/.test(cell) && !dice.oneIn(4);
    const value = cell === '' ? 'null' : isPlain && types.get(name) !== 'string' ? cell : JSON.stringify(cell);
    if (cell === '' && dice.oneIn(2)) return [];
    if (name === 'deep.list[1]' && !dice.oneIn(5)) return `"deep": {"other": [{}], "list": [0, ${value}]}`;
    return `${JSON.stringify(name)}:${value}`;
  });
  return `{${[...pairs, '"more": {"id": [1]}'].join(', ')}}`;
}

export function messySource(seed: number): { name: string; kind: string; settings: object; files: Files } {
  const dice = new Dice(seed);
  const name = `s${seed}`;
  const [isTable, isJson, hasBadCells, isTorn] = [5, 4, 2, 3].map((count) => dice.oneIn(count));
  const isGerman = !isJson && dice.oneIn(5);
  const cellsOf = (type: string) => (isGerman && GERMAN[type]) || CELLS[type];
  const [timeType, time, writeTime] = isGerman ? TIMES[0] : dice.pick(TIMES);
  const types = new Map<string, string>(isTable ? [] : [['t', timeType]]).set('id', dice.pick(['string', 'integer']));
  for (const column of ['value', isJson ? 'deep.list[1]' : 'odd `name'])
    types.set(column, dice.pick(Object.keys(CELLS)));

  const separator = isJson ? ',' : dice.pick([',', ',', ';', '\t', '|']);
  const header = isJson || !dice.oneIn(5);
  const isPadded = !isJson && !isTable && header && separator === ',' && dice.oneIn(5);
  const skip = !isJson && dice.oneIn(6) ? 2 : 0;
  const isWindows = !isJson && !isGerman && dice.oneIn(8);
  const mayBreakLines = !isTorn && !isPadded && skip === 0 && !isWindows;
  const jitter = dice.pick([0, 3, 12]);
  let step = 0;

  function row(order: string[]): string {
    const cells = new Map<string, string>();
    for (const column of order) {
      const [good, bad] = cellsOf(types.get(column)!);
      const usual =
        column === 't'
          ? writeTime((step++ >> 1) * 750 + 1500 * dice.below(jitter + 1), dice)
          : column === 'id'
            ? dice.pick(['1', '2', '+2'])
            : dice.pick([...good, '', ...(mayBreakLines && types.get(column) === 'string' ? ['a\nb', 'a\r\nb'] : [])]);
      const odd = [...bad, '', ...(column === 't' ? ['9'.repeat(17), '9'.repeat(30)] : [])];
      cells.set(column, hasBadCells && dice.oneIn(12) ? dice.pick(odd) : usual);
    }
    if (isJson) return jsonLine(dice, cells, types);
    const needsQuotes = (cell: string) => cell.includes(separator) || /^"|[\r\n]/.test(cell) || dice.oneIn(6);
    const written = [...cells.values()].map((cell) => (needsQuotes(cell) ? `"${cell.replaceAll('"', '""')}"` : cell));
    return written.join(isPadded ? dice.pick([', ', ' ,  ']) : separator);
  }

  function file(): string | Buffer {
    const order = [...types.keys()];
    if (header && dice.oneIn(2)) order.reverse();
    const lines = skip > 0 ? ['Export of the plant', `units${separator}none`] : [];
    if (header && !isJson) lines.push(order.join(isPadded ? ', ' : separator));
    for (let count = dice.oneIn(12) ? 0 : 25; count > 0; count--) {
      const line = row(order);
      const torn = isJson
        ? [line.slice(0, -2), 'junk', '7', line.replace(':', '')]
        : [line + separator, `${line + separator}x`, 'x', `"x"y${separator}${line}`, separator.repeat(6)];
      lines.push(isTorn && dice.oneIn(6) ? dice.pick(torn) : line, ...(dice.oneIn(15) ? [''] : []));
    }
    const end = dice.pick(['\n', '\r\n']);
    const text = lines.join(end) + dice.pick([end, '']);
    if (isWindows) return Buffer.from(text.replaceAll('€', '\x80').replaceAll('٣', 'ü'), 'latin1');
    return dice.oneIn(6) ? `\uFEFF${text}` : text;
  }

  const extension = isJson ? 'ndjson' : separator === '\t' ? 'tsv' : 'csv';
  const hasHistory = !isTable && dice.oneIn(5);
  const files = hasHistory ? { [`${name}-past.${extension}`]: file() } : {};
  step -= hasHistory ? Math.min(step, 8) : 0;
  for (let part = 0, parts = dice.pick([1, 1, 2]); part < parts; part++) {
    files[`${name}/part ${part}%20.${extension}`] = file();
    step -= Math.min(step, 6);
  }
  const settings = {
    from: `${name}/*.${extension}`,
    columns: Object.fromEntries(types),
    key: dice.oneIn(3) ? undefined : ['id'],
    zone: dice.pick([undefined, 'Europe/Berlin', '-03:30']),
    ...(!isTable && { time: { column: 't', ...time }, lateness: dice.pick([undefined, 'PT0S', 'PT3S']) }),
    ...(hasHistory && { history: `${name}-past.${extension}` }),
    ...(!isJson && { header, nulls: dice.pick([undefined, undefined, ['', 'NA', '-999'], []]) }),
    ...(extension === 'csv' && { separator }),
    ...(skip > 0 && { skip }),
    ...(isWindows && { encoding: 'windows-1252' }),
    ...(isGerman && { decimal: ',', dates: 'dmy' }),
  };
  return { name, kind: isTable ? 'tables' : 'streams', settings, files };
}

export function messyProject(seeds: readonly number[], tick?: string): Files {
  const sources = seeds.map(messySource);
  const section = (kind: string) =>
    Object.fromEntries(sources.filter((each) => each.kind === kind).map(({ name, settings }) => [name, settings]));
  const project = { tick, streams: section('streams'), tables: section('tables') };
  return Object.assign({ 'ontide.yaml': JSON.stringify(project, null, 1) }, ...sources.map(({ files }) => files));
}
