// Reads the `results` messages of `ontide run` and of the WebSocket into the validator.

import { VARIABLES } from './validator.js';

const BINDINGS = ',"bindings":[';
const LONGEST_HEADER = 300;
const DATATYPE = String.raw`http://www\.w3\.org/2001/XMLSchema#integer`;
const INTEGER = String.raw`\{"type":"literal","value":"(-?\d+)","datatype":"${DATATYPE}"\}`;

/** A run gives gigabytes of bindings, and these read the usual layout several times as fast as `JSON.parse`. */
const USUAL_BINDING = Object.fromEntries(
  Object.entries(VARIABLES).map(([query, names]) => {
    const terms = names.map((name) => `"${name}":${INTEGER}`);
    return [query, new RegExp(String.raw`\{${terms.join(',')}\}(?:,|\]\}$)`, 'y')];
  }),
);

/** A message without its bindings, which are not read. */
export function headerOf(bytes) {
  const start = bytes.toString('latin1', 0, LONGEST_HEADER);
  const end = start.indexOf(BINDINGS);
  return JSON.parse(end < 0 ? bytes.toString() : `${start.slice(0, end)}}`);
}

export const secondsOf = (time) => Date.parse(time) / 1000;

function answersIn(text, query) {
  const binding = USUAL_BINDING[query];
  const answers = [];
  binding.lastIndex = text.indexOf(BINDINGS) + BINDINGS.length;
  for (let match; (match = binding.exec(text));) {
    const answer = [];
    for (let i = 1; i < match.length; i++) answer.push(Number(match[i]));
    answers.push(answer);
    if (binding.lastIndex === text.length) return answers;
  }
  const valueOf = (term) => (term?.type === 'literal' && term.value !== '' ? Number(term.value) : NaN);
  return JSON.parse(text).bindings.map((terms) => VARIABLES[query].map((name) => valueOf(terms[name])));
}

/** Checks a message's answers, if it is for one of `queries`. Gives the times of their rows. */
export function checkMessage(validator, bytes, queries) {
  const { type, query, time } = headerOf(bytes);
  if (type !== 'results' || !queries.includes(query)) return [];
  validator.advance(secondsOf(time));
  return answersIn(bytes.toString('latin1'), query).map((answer) => validator.check(query, answer));
}

/** Checks a stream with a message on each line. */
export async function checkLines(validator, stream, queries) {
  const pieces = [];
  const endLine = () => {
    const line = Buffer.concat(pieces.splice(0));
    if (line.length > 0) checkMessage(validator, line, queries);
  };
  for await (const chunk of stream) {
    let from = 0;
    for (let end; (end = chunk.indexOf(10, from)) >= 0; from = end + 1) {
      pieces.push(chunk.subarray(from, end));
      endLine();
    }
    pieces.push(chunk.subarray(from));
  }
  endLine();
}
