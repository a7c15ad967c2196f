// The answers of registered queries. A body lies in pieces, so that a page of rows is a bounded number of bytes.

import type { StoredAnswer } from '../store.js';
import { escapeText } from './cells.js';
import type { Session } from './session.js';

export const CREATE_ANSWERS =
  'CREATE TABLE IF NOT EXISTS answers (query VARCHAR, time DOUBLE, version DOUBLE, arrival BIGINT, is_last BOOLEAN, piece BLOB)';

/** DuckDB keeps a longer one apart, and does not compress it. */
const PIECE_BYTES = 4000;
const PAGE_PIECES = 1024;

export interface Piece extends StoredAnswer {
  readonly query: string;
  readonly isLast: boolean;
}

export function piecesOf(query: string, { time, version, body }: StoredAnswer): Piece[] {
  const length = Math.max(1, Math.ceil(body.length / PIECE_BYTES));
  return Array.from({ length }, (_, place) => {
    const piece = body.subarray(place * PIECE_BYTES, (place + 1) * PIECE_BYTES);
    return { query, time, version, body: piece, isLast: place === length - 1 };
  });
}

export function appendPieces(session: Session, pieces: readonly Piece[], firstArrival: number): void {
  const columns = [
    { type: 'string', values: pieces.map(({ query }) => escapeText(query)) },
    { type: 'double', values: pieces.map(({ time }) => time) },
    { type: 'double', values: pieces.map(({ version }) => version) },
    { type: 'integer', values: pieces.map((_, place) => firstArrival + place) },
    { type: 'boolean', values: pieces.map(({ isLast }) => isLast) },
    { type: 'bytes', values: pieces.map(({ body }) => body) },
  ] as const;
  session.append('answers', columns, pieces.length);
}

/** Gives how many pieces went. */
export function deleteAnswers(session: Session, query: string, before: number): Promise<number> {
  const bound = before === Infinity ? '<=' : '<';
  return session.run(`DELETE FROM answers WHERE query = $1 AND time ${bound} $2::DOUBLE`, escapeText(query), before);
}

/** The next few whole answers later than `after`, of those that arrived before `end`. */
export async function readAnswers(
  session: Session,
  query: string,
  after: number,
  end: number,
): Promise<StoredAnswer[]> {
  const wanted = 'FROM answers WHERE query = $1 AND time > $2::DOUBLE AND arrival < $3';
  const values = [escapeText(query), after, end];
  // They lie in time order, so the first that a scan meets are the earliest.
  const { vectors } = await session.all(
    `SELECT max(time) FROM (SELECT time ${wanted} LIMIT ${PAGE_PIECES})`,
    ['double'],
    ...values,
  );
  const until = vectors[0][0] as number | null;
  if (until === null) return [];
  const text = `SELECT time, version, is_last, piece ${wanted} AND time <= $4::DOUBLE ORDER BY arrival`;
  const answers: StoredAnswer[] = [];
  let pieces: Uint8Array[] = [];
  for (const [[time, version, isLast], piece] of await session.withBytes(
    text,
    ['double', 'double', 'boolean'],
    ...values,
    until,
  )) {
    pieces.push(piece);
    if (!isLast) continue;
    const body = pieces.length === 1 ? piece : new Uint8Array(Buffer.concat(pieces));
    answers.push({ time: time as number, version: version as number, body });
    pieces = [];
  }
  return answers;
}
