// Lists a stream's rejected rows, sends them again and dismisses them. A row leaves the list in the commit that takes
// it in, so that it is neither lost nor taken twice.

import type { Chunk } from '../../../sources/chunk.js';
import { decodeOriginal, decodePushed } from '../../../sources/decode.js';
import type { Original } from '../../../sources/original.js';
import { OntideError } from '../../../values/errors.js';
import { Gate } from '../../../waiting/gate.js';
import type { Mend, Resent } from '../../contract.js';
import type { Admission } from '../../intake/intake.js';
import type { KeptRow } from '../../intake/rejected-rows.js';
import type { Inflow } from './inflow.js';
import type { LiveStream } from './live-stream.js';

interface Attempt {
  readonly row: KeptRow;
  readonly original: Original;
  readonly chunk: Chunk;
}

const NO_TEXT = 'its text was not kept, so it needs a new one';

async function chunkOf({ shape, intake }: LiveStream, original: Original): Promise<Chunk> {
  let message = 'the text has no row';
  try {
    const chunk = await decodeOriginal(shape, original, intake.stamp);
    if (chunk.rows.size + chunk.rejected.length > 0) return chunk;
  } catch (error) {
    if (!(error instanceof OntideError)) throw error;
    message = error.message;
  }
  return { ...(await decodePushed(shape, [], intake.stamp)), rejected: [{ line: 1, message }] };
}

function outcomeOf({ rejected, late, duplicates }: Admission): Omit<Resent, 'id'> {
  if (rejected.length > 0) return { outcome: 'rejected', message: rejected[0].message };
  return { outcome: late.length > 0 ? 'late' : duplicates.length > 0 ? 'duplicate' : 'accepted' };
}

/** A row that is rejected again keeps its id and its origin. If its text has become several rows, only the first bad one does. */
function remainsOf({ row, original }: Attempt, { taken, late, duplicates, rejected }: Admission): KeptRow | undefined {
  if (rejected.length === 0) return undefined;
  const [first] = rejected;
  const isWhole = taken + late.length + duplicates.length + rejected.length === 1;
  return { ...row, position: first.position, message: first.message, original: isWhole ? original : first.original };
}

export class Mending {
  readonly #inflow: Inflow;
  readonly #streamNamed: (name: string) => LiveStream;
  readonly #gates = new Map<LiveStream, Gate>();

  constructor(inflow: Inflow, streamNamed: (name: string) => LiveStream) {
    this.#inflow = inflow;
    this.#streamNamed = streamNamed;
  }

  list(name: string): KeptRow[] {
    return this.#streamNamed(name).setAside.rejected.all;
  }

  /** By default all of them, as they are. */
  resend(name: string, mends?: readonly Mend[]): Promise<Resent[]> {
    return this.#inOrder(name, async (stream) => {
      const { rejected } = stream.setAside;
      const wanted: readonly Mend[] = mends ?? rejected.all;
      const results = new Map<number, Omit<Resent, 'id'>>();
      const attempts: Attempt[] = [];
      for (const { id, text } of wanted) {
        if (results.has(id)) throw new OntideError('invalid', `the id ${id} is given twice`);
        const row = rejected.get(id);
        const original = text === undefined ? row?.original : { ...row?.original, text };
        results.set(id, row ? { outcome: 'rejected', message: NO_TEXT } : { outcome: 'unknown' });
        if (row && original) attempts.push({ row, original, chunk: await chunkOf(stream, original) });
      }
      const admissions = await this.#inflow.amend(
        stream,
        attempts.map(({ chunk }) => chunk),
        (admitted) => ({
          amended: new Map(attempts.map((each, at) => [each.row.id, remainsOf(each, admitted[at])])),
          added: admitted.flatMap((admission) => admission.rejected.slice(1)),
        }),
      );
      for (const [at, { row }] of attempts.entries()) results.set(row.id, outcomeOf(admissions[at]));
      return Array.from(results, ([id, result]) => ({ id, ...result }));
    });
  }

  /** By default all of them. Gives how many there were. */
  dismiss(name: string, ids?: readonly number[]): Promise<number> {
    return this.#inOrder(name, async (stream) => {
      const { rejected } = stream.setAside;
      const rows = ids?.flatMap((id) => rejected.get(id) ?? []) ?? rejected.all;
      const amended = new Map(rows.map(({ id }) => [id, undefined]));
      await this.#inflow.amend(stream, [], () => ({ amended, added: [] }));
      return amended.size;
    });
  }

  /** Each must see what the one before has left of the list. */
  #inOrder<Result>(name: string, work: (stream: LiveStream) => Promise<Result>): Promise<Result> {
    const stream = this.#streamNamed(name);
    const gate = this.#gates.get(stream) ?? new Gate(1);
    this.#gates.set(stream, gate);
    return gate.pass(() => work(stream));
  }
}
