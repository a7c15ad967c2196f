// Reads an RTLola specification: parse, infer types, infer and check pacing, lower.

import type { Stream as CoreStream, Specification } from '../../plan/monitor/specification.js';
import { BOOL } from '../../plan/monitor/types.js';
import type { Diagnostic, SourceText } from '../../values/errors.js';
import { orderStreams } from '../core/order.js';
import { accessesOf } from './check/checked.js';
import type { Stream } from './check/checked.js';
import { check } from './check/declarations.js';
import { lower } from './lower/streams.js';
import { has } from '../core/build.js';
import { inferPacing } from './pacing/infer.js';
import { checkSynchrony } from './pacing/synchrony.js';
import { parse } from './read/declarations.js';
import { Report } from './report.js';

export function readRtlola(source: SourceText): { specification: Specification; warnings: readonly Diagnostic[] } {
  const report = new Report(source);
  const streams = check(parse(source.text, report), report);
  // Streams that read each other in a circle often have no pacing either, which is not what their author needs to hear.
  orderStreams(bareReads(streams, report));
  const pacingOf = inferPacing(streams, report);
  checkSynchrony(streams, pacingOf, report);
  const specification = lower(streams, pacingOf, report);
  orderStreams(specification);
  return { specification, warnings: report.warnings };
}

/** Equations that only say which streams each reads by their bare names. */
function bareReads(streams: readonly Stream[], report: Report): Specification {
  const equations = streams.map(({ name, clauses }): CoreStream => {
    const accesses = clauses.filter(({ kind }) => kind !== 'close').flatMap(accessesOf);
    const tests = accesses
      .filter(({ how }) => how.kind === 'now')
      .map(({ stream }) => has({ stream: stream.index }, 0));
    const cases = tests.map((test) => ({ when: test, value: test }));
    return { kind: 'equation', name: name.text, type: BOOL, location: report.locate(name), cases };
  });
  return { language: 'rtlola', stepping: 'row', streams: equations, outputs: [] };
}
