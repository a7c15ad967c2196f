// A sequence pattern with no window reads all of the project's streams, and a silent one holds its matches back.

import { patternsOf } from '../../plan/patterns.js';
import type { Query } from '../../plan/plan.js';
import { listSome } from '../../values/phrases.js';
import type { Finding } from './finding.js';
import type { Matcher } from './matches.js';
import { nameOf } from './unmatched.js';

export function needlessStreams(query: Query, matcher: Matcher): Finding[] {
  const patterns = patternsOf(query);
  const timed = patterns.flatMap(({ triples }) => triples).find(({ time }) => time);
  const streams = [...new Set(query.windows.map(({ stream }) => stream))];
  if (!timed || streams.length < 2) return [];
  const needed = streams.filter((stream) =>
    patterns.some(({ triples, scope }) => {
      const windows = scope.windows.filter((window) => window.stream === stream);
      const mayMatch = (triple: (typeof triples)[number]): boolean =>
        matcher.mapped(triple, { windows, data: false }).length > 0 || matcher.isDerived(triple, scope);
      return windows.length > 0 && (scope.state !== undefined || triples.some(mayMatch));
    }),
  );
  const read = new Set(patterns.flatMap(({ scope }) => scope.windows.map(({ stream }) => stream)));
  const needless = streams.filter((stream) => read.has(stream) && !needed.includes(stream));
  if (needed.length === 0 || needless.length === 0) return [];
  const name = nameOf(timed);
  return [
    {
      code: 'wrong-place',
      message: `the query waits for ${listSome(needless)}, where nothing can match its patterns`,
      location: name && query.locate(name),
      hint: `Read only what it needs: ${needed.map((stream) => `FROM STREAM <${stream}>`).join(' ')}.`,
    },
  ];
}
