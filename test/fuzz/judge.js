// What counts as a failure: anything thrown but an OntideError, and an error or warning that points at no place.

import { existsSync, readFileSync } from 'node:fs';
import { formatDiagnostic, OntideError } from '../../dist/values/errors.js';

/** The words of a crash, which stays one inside an error of ours. */
const CRASH =
  /Cannot read propert|Cannot (?:set|destructure|convert)|is not (?:a function(?!:)|iterable)|call stack|Invalid (?:string|array|typed array) length|\[object Object\]|\[native code\]|unhandled case/;

class Failure extends Error {}

export function demand(isMet, what, detail = '') {
  if (!isMet) throw Object.assign(new Failure(`${what}\n${detail}`), { signature: what });
}

const inBrief = (message) =>
  message
    .slice(0, 150)
    .replace(/"[^"]*"|'[^']*'|<[^>]*>|\S*[^a-z\s,:]\S*/g, '')
    .split(/\s+/, 6)
    .join(' ');

export function lineCount(text) {
  return text.split(/\r\n?|\n/).length;
}

/** Judges what one input gives. */
export class Judge {
  /** Texts by the name that messages call them. Any other name is that of a file. */
  texts = new Map();
  /** Stands for the way that the input took, so that an input which takes a new one can be kept. */
  way = '';
  isRefused = false;
  #input;

  constructor(input) {
    this.#input = input;
  }

  /** A warning may be about the project as a whole. */
  remark(diagnostic) {
    const { message, location } = diagnostic;
    const shown = formatDiagnostic(diagnostic);
    const crash = CRASH.exec(shown)?.[0];
    demand(!crash || this.#input.includes(crash), `a crash in a message: ${crash}`, diagnostic.stack ?? shown);
    this.way += inBrief(message);
    if (!location) return;
    const { file, line, column } = location;
    const text = this.texts.get(file) ?? (existsSync(file) ? readFileSync(file, 'latin1') : undefined);
    // The library of TeSSLa and the query `violations` are texts of our own.
    if (text === undefined && location.excerpt !== undefined) return;
    // Only some formats take a lone CR for the end of a line.
    const lengths = [/\r\n?|\n/, '\n'].map((end) => text?.split(end)[line - 1]?.length ?? -1);
    const isInside = Number.isInteger(column) && column >= 1 && column <= Math.max(...lengths) + 1;
    demand(isInside, `a place outside the text: ${inBrief(message)}`, shown);
  }

  /** `mayLackPlace` is for what is not about one place in a text, such as a query that runs out of time. */
  refusal(error, mayLackPlace = false) {
    if (!(error instanceof OntideError)) throw error;
    demand(error.location || mayLackPlace, `an error with no place: ${inBrief(error.message)}`, error.stack);
    this.remark(error);
    this.isRefused = true;
  }

  /** Undefined if it is refused. */
  async attempt(work, mayLackPlace) {
    try {
      return await work();
    } catch (error) {
      return void this.refusal(error, mayLackPlace);
    }
  }

  /** Each row, good or bad, has a line of the input. */
  chunk({ rows, lines, rejected, fault }, mostLines = lineCount(this.#input)) {
    const isLine = (line) => Number.isInteger(line) && line >= 1 && line <= mostLines;
    demand(lines.length === rows.size && lines.every(isLine), 'a row with no line', `${lines}`);
    demand(
      rows.vectors.every((vector) => !Array.from({ length: rows.size }, (_, at) => vector[at]).includes(undefined)),
      'a cell with no value',
    );
    demand(rows.times.slice(0, rows.size).every(Number.isSafeInteger), 'a row with no time');
    for (const { line, message } of rejected) demand(isLine(line), 'a rejected row with no line', `${line} ${message}`);
    for (const { message } of rejected.slice(0, 2)) this.remark({ message });
    if (fault) this.refusal(fault);
  }
}

/** Failures with one signature count as one. */
export function failureOf(error) {
  const detail = error instanceof Failure ? error.message : String(error?.stack ?? error);
  const frames = [...detail.matchAll(/\/dist\/([\w/-]+\.js:\d+)/g)].map(([, frame]) => frame);
  // Where a stack gives out is chance.
  if (/call stack/.test(error?.message)) return { signature: `stack overflow in ${commonest(frames)}`, detail };
  return { signature: error?.signature ?? `${error?.name} at ${frames[0] ?? inBrief(String(error?.message))}`, detail };
}

function commonest(frames) {
  const files = frames.map((frame) => frame.split(':')[0]).sort();
  const count = (file) => files.filter((other) => other === file).length;
  return files.reduce((best, file) => (count(file) > count(best) ? file : best), files[0]);
}
