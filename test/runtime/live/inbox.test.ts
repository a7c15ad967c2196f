import { describe, expect, it } from 'vitest';
import { CROWDED_ROWS, MOST_ROWS, STUCK_AFTER } from '../../../src/runtime/live/evaluation/inbox.js';
import { FULL_BACKLOG } from '../../../src/runtime/live/subscribers/audience.js';
import { liveProject, SUM } from '../live-project.js';
import { serviceOf } from './support.js';

/** A service whose query gets no further, since its one subscriber does not read. */
async function stalled() {
  const live = await serviceOf(liveProject(SUM));
  const reader = await live.subscribe();
  reader.unread = FULL_BACKLOG + 1;
  const { shared } = live.service.queries.get('q');
  const pile = (size: number): void => {
    const zeros = new Float64Array(size);
    shared.feed('a', [{ size, vectors: [zeros, zeros, zeros], times: zeros }], 0);
  };
  return { ...live, reader, pile };
}

describe('a query that falls behind', () => {
  it('holds up producers until it counts as stuck', async () => {
    const { send, pile, skip } = await stalled();
    pile(CROWDED_ROWS);
    let isAnswered = false;
    const pushed = send('1@1').then(() => (isAnswered = true));
    await new Promise((resolve) => setTimeout(resolve, 30));
    expect(isAnswered).toBe(false);
    skip(STUCK_AFTER / 1000 + 1);
    await pushed;
  });

  it('is stopped once it is stuck and too far behind', async () => {
    const { send, pile, skip, reader } = await stalled();
    pile(MOST_ROWS);
    expect(reader.ending).toBeUndefined();
    skip(STUCK_AFTER / 1000 + 1);
    await send('1@1');
    expect(reader.ending).toMatchObject({
      code: 'limit',
      diagnostic: { message: expect.stringMatching(/5000000 rows/) },
    });
  });
});
