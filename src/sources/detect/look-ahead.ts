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
import { LateCommas } from './late-commas.js';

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

/** The decoder comes upon the fault too, and has the rows before it to give. */
function leaveToDecoder(error: unknown): void {
  if (!(error instanceof OntideError)) throw error;
}

export class LookAhead implements Scan {
  readonly evidence: Evidence;
  readonly #splitter: { push(bytes: Buffer): void; end(): void } | undefined;
  readonly #keys: Keys;
  readonly #reach: number;
  #separator: string | undefined;
  /** Of the pieces that are wholly split. */
  #bytes = 0;
  #rows = 0;
  #isDone = false;

  /** Objects have no format. Within the first `reach` bytes, it does not stop before it has seen a decimal mark. */
  constructor(name: string, format: Format | undefined, outlook: Outlook, reach = 0) {
    this.#reach = reach;
    const evidence = (this.evidence = new Evidence(name, outlook));
    this.#keys = new Keys([...outlook.types.keys(), ...outlook.columns]);
    if (format === 'json' || format === 'ndjson') {
      const row = (value: unknown, line: number): void => this.seeObject(value, line);
      this.#splitter = createJsonSplitter(format, name, { parse: parseJson, row, brokenRow: () => undefined });
    } else if (format && isCsv(format)) {
      this.#splitter = new CsvReader({ ...outlook, name, format }, (header) => {
        const { names, separator } = header;
        const units = new UnitLines();
        this.#separator = separator;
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
        const piece = bytes.subarray(at, at + PIECE);
        this.#splitter?.push(piece);
        this.#bytes += piece.length;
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

  /** A search for what it has stopped too soon to see. Undefined if that could change nothing. */
  searchBeyond(): LateCommas | undefined {
    return this.#isDone && this.evidence.lacksMark ? new LateCommas(this.#separator) : undefined;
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
    if (++this.#rows % ROWS_AT_A_TIME !== 0 || (this.#bytes < this.#reach && this.evidence.lacksMark)) return;
    this.#isDone = this.evidence.isEnough(this.#rows);
  }

  #untilFault(read: () => void): void {
    try {
      read();
    } catch (error) {
      leaveToDecoder(error);
      this.#isDone = true;
    }
  }
}

/** Waits for the first row of a pipe for at most `patience` milliseconds, if that is given. */
export async function lookAhead(file: InputFile, outlook: Outlook, patience?: number): Promise<Verdict> {
  const { dates, decimal, encoding } = outlook.dialect ?? {};
  const lookTo = (reach?: number): LookAhead =>
    new LookAhead(file.name, file.format, { ...outlook, lacks: file.lacks }, reach);
  let look = lookTo();
  const isDeclared = dates && decimal && !outlook.isPushed;
  if (!isDeclared && !look.satisfied()) await scanInput(file, look, encoding, patience);
  const commas = file.bytes.kind === 'file' ? look.searchBeyond() : undefined;
  if (commas) await scanInput(file, commas, encoding).catch(leaveToDecoder);
  if (commas?.reach) await scanInput(file, (look = lookTo(commas.reach)), encoding);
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
