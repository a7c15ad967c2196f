// Reads an input ahead of its decoder, for as long as it takes to tell how its numbers and dates are spelled.

import { isJsonObject, parseJson } from '../../languages/json.js';
import { OntideError } from '../../values/errors.js';
import { CsvReader } from '../csv/reader.js';
import { textSink } from '../csv/text-rows.js';
import { UnitLines } from '../csv/units.js';
import type { Wanted } from '../csv/opening.js';
import { isCsv } from '../definition.js';
import type { Format, InputFile, RowShape } from '../definition.js';
import { scanInput } from '../files/scan.js';
import type { Scan } from '../files/scan.js';
import { Keys } from '../json/keys.js';
import { createJsonSplitter } from '../json/splitter.js';
import { Evidence, insistOn } from './evidence.js';
import type { Doubt, Expected, Verdict } from './evidence.js';

export type Outlook = Expected & Pick<Wanted, 'header' | 'columns' | 'lacks' | 'isPushed'>;

/** Whether it has seen enough is asked after so many rows, and again after as many more. */
const ROWS_AT_A_TIME = 500;
/** Bytes are split in pieces, since the rows after enough are of no use. */
const PIECE = 8192;
const DEEPEST = 16;

export function outlookOf({ source, header, dialect }: RowShape): Outlook {
  const types = new Map(source.columns.map(({ name, type }) => [name, type]));
  return { types, infers: false, dialect, header, columns: [...types.keys()] };
}

export class LookAhead implements Scan {
  readonly evidence: Evidence;
  readonly #splitter: { push(bytes: Buffer): void; end(): void } | undefined;
  readonly #keys: Keys;
  #rows = 0;
  #isDone = false;

  /** Objects have no format. */
  constructor(name: string, format: Format | undefined, outlook: Outlook) {
    const evidence = (this.evidence = new Evidence(name, outlook));
    this.#keys = new Keys([...outlook.types.keys(), ...outlook.columns]);
    if (format === 'json' || format === 'ndjson') {
      const row = (value: unknown, line: number): void => this.seeObject(value, line);
      this.#splitter = createJsonSplitter(format, name, { parse: parseJson, row, brokenRow: () => undefined });
    } else if (format && isCsv(format)) {
      this.#splitter = new CsvReader({ ...outlook, name, format }, (header) => {
        const { names, separator } = header;
        const units = new UnitLines();
        evidence.follow(header);
        return textSink(separator, ({ cells, line }) => {
          if (this.#isDone || cells.length !== names.length || units.includes(cells)) return;
          cells.forEach((cell, place) => evidence.see(names[place], cell, line));
          this.#countRow();
        });
      });
    }
  }

  seeObject(value: unknown, line: number): void {
    if (this.#isDone || !isJsonObject(value)) return;
    const row = this.#keys.matched(value);
    for (const key of Object.keys(row)) this.#seeValue(key, row[key], line, 0);
    this.#countRow();
  }

  push(bytes: Buffer): void {
    this.#untilFault(() => {
      for (let at = 0; at < bytes.length && !this.#isDone; at += PIECE) {
        this.#splitter?.push(bytes.subarray(at, at + PIECE));
      }
    });
  }

  end(): void {
    if (!this.#isDone) this.#untilFault(() => this.#splitter?.end());
  }

  satisfied(): boolean {
    return this.#isDone || this.#splitter === undefined;
  }

  hasRow(): boolean {
    return this.#rows > 0;
  }

  isInDoubt(): boolean {
    return this.evidence.verdict.doubts.length > 0;
  }

  #seeValue(name: string, value: unknown, line: number, depth: number): void {
    if (typeof value === 'string') this.evidence.see(name, value, line);
    else if (depth === DEEPEST) return;
    else if (Array.isArray(value)) {
      value.slice(0, DEEPEST).forEach((each, i) => this.#seeValue(`${name}[${i}]`, each, line, depth + 1));
    } else if (isJsonObject(value)) {
      for (const key of Object.keys(value)) this.#seeValue(`${name}.${key}`, value[key], line, depth + 1);
    }
  }

  #countRow(): void {
    if (++this.#rows % ROWS_AT_A_TIME === 0) this.#isDone = this.evidence.isEnough(this.#rows);
  }

  /** The decoder comes upon the fault too, and has the rows before it to give. */
  #untilFault(read: () => void): void {
    try {
      read();
    } catch (error) {
      if (!(error instanceof OntideError)) throw error;
      this.#isDone = true;
    }
  }
}

/** Waits for the first row of a pipe for at most `patience` milliseconds, if that is given. */
export async function lookAhead(file: InputFile, outlook: Outlook, patience?: number): Promise<Verdict> {
  const { dates, decimal, encoding } = outlook.dialect ?? {};
  const look = new LookAhead(file.name, file.format, { ...outlook, lacks: file.lacks });
  const isDeclared = dates && decimal && !outlook.isPushed;
  if (!isDeclared && !look.satisfied()) await scanInput(file, look, encoding, patience);
  return look.evidence.verdict;
}

/** The files of a source are mostly written alike, so what one leaves open is as the others have it, if they agree. */
export function settleTogether<File extends InputFile>(
  files: readonly File[],
  verdicts: readonly Verdict[],
): { files: File[]; doubts: Doubt[] } {
  const common = <Value>(values: readonly (Value | undefined)[]): Value | undefined => {
    const distinct = [...new Set(values)].filter((value) => value !== undefined);
    return distinct.length === 1 ? distinct[0] : undefined;
  };
  const all = verdicts.map(({ found }) => found);
  const shared = { decimal: common(all.map(({ decimal }) => decimal)), dates: common(all.map(({ dates }) => dates)) };
  const doubts = verdicts.flatMap(({ doubts }) => doubts.filter(({ key, isConflict }) => isConflict || !shared[key]));
  const settled = files.map((file, i) => {
    const { found, doubts: own } = verdicts[i];
    const lent = <Key extends Doubt['key']>(key: Key): (typeof shared)[Key] | undefined =>
      own.some((doubt) => doubt.key === key && !doubt.isConflict) ? shared[key] : undefined;
    return { ...file, found: { decimal: found.decimal ?? lent('decimal'), dates: found.dates ?? lent('dates') } };
  });
  return { files: settled, doubts };
}

/** For files whose columns are settled. Throws if a value could mean two things. */
export async function withSpellings(shape: RowShape, files: readonly InputFile[]): Promise<readonly InputFile[]> {
  if (shape.rdf) return files;
  const verdicts: Verdict[] = [];
  for (const file of files) verdicts.push(await lookAhead(file, outlookOf(shape)));
  const settled = settleTogether(files, verdicts);
  insistOn(settled.doubts);
  return settled.files;
}
