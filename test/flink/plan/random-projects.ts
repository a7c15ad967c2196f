// The laws' random projects, with most of their windows made stepped. The query of each is `q`.

import fc from 'fast-check';
import { filesOf } from '../../laws/files.js';
import { scenarios } from '../../laws/generate/scenarios.js';
import { starqlCases, starqlFiles } from '../../laws/starql/cases.js';
import { viewCases } from '../../laws/views/generate.js';
import { filesOf as viewFiles } from '../../laws/views/world.js';
import type { Query } from '../../reference/scenario.js';

function stepped(query: Query): Query {
  const windows = query.windows.map(({ name, stream, extent, step, closed, origin, calendar }, i) => ({
    name,
    stream,
    extent: extent.kind === 'sliding' ? extent : ({ kind: 'sliding', range: 6 - i } as const),
    step: step ?? 2 + i,
    closed,
    origin,
    calendar,
  }));
  return { ...query, windows };
}

function steppedScript(script: string): string {
  return script
    .replace(/\[RANGE (\d)\]/g, '[RANGE $1 SLIDE 2]')
    .replace(/\[(FROM NOW[^\]]*)\]/g, '[$1 SLIDE 1 SECOND]')
    .replace(/\[(?:PARTITION|ROWS|UNBOUNDED)[^\]]*\]/g, '[RANGE 3 SLIDE 2 CLOSED RIGHT]');
}

export const RANDOM_PROJECTS = {
  SPARQL: scenarios.map((each) =>
    filesOf({ ...each, query: stepped(each.query), upstream: each.upstream && stepped(each.upstream) }),
  ),
  CQL: viewCases.map((each) => viewFiles({ ...each, script: steppedScript(each.script) })),
  STARQL: starqlCases('any').map((each) => starqlFiles(each)),
};

export function randomProject(language: keyof typeof RANDOM_PROJECTS, seed: number): Record<string, string> {
  return fc.sample(RANDOM_PROJECTS[language], { seed, numRuns: 1 })[0];
}
