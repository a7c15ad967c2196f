// Patterns of topics, in which `{name}` is a wildcard that names a column, and `{name...}` one for all the rest.

import { OntideError } from '../../values/errors.js';

export interface TopicSyntax {
  readonly separator: string;
  /** The wildcards for one segment, and for all that follow. */
  readonly one: string;
  readonly rest: string;
  /** Says how to subscribe, and is no part of a topic. */
  readonly prefix?: RegExp;
}

export const SHARING = /^\$(share\/[^/]+|queue)\//;
export const MQTT_TOPICS: TopicSyntax = { separator: '/', one: '+', rest: '#', prefix: SHARING };
export const NATS_SUBJECTS: TopicSyntax = { separator: '.', one: '*', rest: '>' };

const COLUMN = /^\{([^{}]+?)(\.\.\.)?\}$/;

/** A separator inside braces is part of a column's name. */
function segmentsOf(text: string, separator: string): string[] {
  const segments = [''];
  for (const [piece] of text.matchAll(/\{[^{}]*\}|[^]/g)) {
    if (piece === separator) segments.push('');
    else segments[segments.length - 1] += piece;
  }
  return segments;
}

export class TopicPattern {
  /** As the broker takes it. */
  readonly filter: string;
  /** The columns that it names, in order. */
  readonly columns: readonly string[];
  readonly #syntax: TopicSyntax;
  readonly #segments: readonly string[];
  /** The segment of each column. */
  readonly #places: readonly number[];

  constructor(text: string, syntax: TopicSyntax) {
    const { separator, one, rest } = syntax;
    const prefix = syntax.prefix?.exec(text)?.[0] ?? '';
    const written = segmentsOf(text.slice(prefix.length), separator);
    const named = written.map((segment): (string | undefined)[] | null => COLUMN.exec(segment));
    this.#syntax = syntax;
    this.#segments = written.map((segment, i) => (named[i] ? (named[i][2] ? rest : one) : segment));
    this.#places = named.flatMap((match, i) => (match ? i : []));
    this.columns = named.flatMap((match) => match?.[1] ?? []);
    this.filter = prefix + this.#segments.join(separator);

    const refuse = (problem: string, hint?: string): never => {
      throw new OntideError('invalid', `${text} ${problem}`, undefined, hint);
    };
    const example = ['plant', '{site}', one, rest].join(separator);
    for (const [i, segment] of this.#segments.entries()) {
      if (segment === rest && i < written.length - 1) refuse(`goes on after ${written[i]}, which must come last`);
      if (segment.length > 1 && [one, rest, '{', '}'].some((sign) => segment.includes(sign))) {
        refuse(`has a wildcard within the segment ${segment}`, `A wildcard is a whole segment, as in ${example}.`);
      }
    }
    if (new Set(this.columns).size < this.columns.length) refuse('names a column twice');
  }

  /** The values of its columns. Undefined if the topic does not match. */
  match(topic: string): string[] | undefined {
    const { separator, rest } = this.#syntax;
    const parts = topic.split(separator);
    if (!this.#meets(parts, false)) return undefined;
    return this.#places.map((i) => (this.#segments[i] === rest ? parts.slice(i).join(separator) : parts[i]));
  }

  /** Whether some topic matches both. */
  overlaps(other: TopicPattern): boolean {
    return this.#meets(other.#segments, true);
  }

  #meets(theirs: readonly string[], areWild: boolean): boolean {
    const { one, rest } = this.#syntax;
    const ours = this.#segments;
    // MQTT's `a/#` takes in `a`, and NATS's `a.>` does not.
    const restMayBeEmpty = this.#syntax === MQTT_TOPICS;
    for (let i = 0; i < ours.length || i < theirs.length; i++) {
      const bothGoOn = i < ours.length && i < theirs.length;
      if (ours[i] === rest || (areWild && theirs[i] === rest)) return bothGoOn || restMayBeEmpty;
      if (!bothGoOn || (ours[i] !== theirs[i] && ours[i] !== one && !(areWild && theirs[i] === one))) return false;
    }
    return true;
  }
}
