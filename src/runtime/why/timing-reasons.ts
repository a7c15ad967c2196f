// The reasons for a missing answer that lie in time, and not in the query's patterns.

import type { Probe } from '../../compiler/why/probe.js';
import type { Reason } from '../../compiler/why/report.js';
import type { Wording } from '../../compiler/why/wording.js';
import { RETAIN_HINT } from '../live/supply/history.js';
import type { Moments } from './moments.js';
import type { Recording } from './recording.js';

function standing(name: string, watermark: number, words: Wording): string {
  return watermark === -Infinity
    ? `${name}, which has had no row or watermark`
    : `${name}, whose watermark is ${words.time(watermark)}`;
}

/** With no instant, the query has had no row yet. */
export function stillOpen(instant: number | undefined, recording: Recording, moments: Moments, words: Wording): Reason {
  const { instants } = moments;
  if (recording.hasEnded) {
    const streams = recording.sources.filter(({ latest }) => instant === undefined || latest < instant);
    const ends = streams.map(
      ({ name, latest }) => `stream ${name} ${latest === -Infinity ? 'has no row' : `ends at ${words.time(latest)}`}`,
    );
    const what =
      instant === undefined
        ? 'the replay has no instant'
        : `the window is still open at ${words.time(instant)} when the replay ends`;
    const hint = 'A window closes when a later row or watermark comes. `ontide run --until` goes on past the last row.';
    return {
      code: 'window-open',
      message: `${what}: ${ends.join(', and ')}`,
      hint,
      streams: streams.map(({ name }) => name),
    };
  }
  const behind = instant === undefined ? moments.supplied.map(({ stream }) => stream) : instants.streamsBehind(instant);
  const direct = recording.streams.filter(({ source }) => behind.includes(source.name));
  // Behind a query's output is the slowest stream at the source.
  const slowest = recording.sources.toSorted((a, b) => a.watermark - b.watermark).slice(0, 1);
  const upstream = direct.some(({ source }) => source.derived)
    ? slowest.filter(({ name }) => !behind.includes(name))
    : [];
  const holders = [
    ...direct.map(
      ({ source, watermark }) => `${source.derived ? 'query' : 'stream'} ${standing(source.name, watermark, words)}`,
    ),
    ...upstream.map(({ name, watermark }) => `further up by stream ${standing(name, watermark, words)}`),
  ];
  const horizons = moments.supplied
    .filter(({ stream }) => behind.includes(stream))
    .map(({ timing }) => timing.horizon(instant ?? -Infinity));
  const needed = Math.max(...horizons);
  return {
    code: 'window-open',
    message: `the window${instant === undefined ? '' : ` at ${words.time(instant)}`} is still open, held back by ${holders.join(', and ')}`,
    hint: `Send a later row or a watermark${Number.isFinite(needed) ? ` of at least ${words.time(needed)}` : ''}, or set idle on the stream.`,
    streams: [...direct.map(({ source }) => source.name), ...upstream.map(({ name }) => name)],
  };
}

export async function notAnInstant(time: number, moments: Moments, words: Wording): Promise<Reason> {
  const near = [await moments.atOrBefore(time), await moments.after(time)].flatMap((each) => each ?? []);
  const instants = near.map((each) => words.time(each));
  const hint = `The nearest ${near.length === 1 ? 'is' : 'are'} ${instants.join(' and ')}.`;
  const message = `${words.time(time)} is not an instant of this query`;
  return { code: 'not-an-instant', message, hint: near.length > 0 ? hint : 'It has had none yet.', instants };
}

/** `from` is the earliest instant whose windows the answer depends on. A window with a fixed start makes do. */
export function notRetained(
  { words }: Probe,
  from: number,
  { streams }: Recording,
  { supplied }: Moments,
): Reason | undefined {
  const short = streams.find(({ source, wholeFrom }) =>
    supplied.some(({ stream, window, timing }) => {
      const needed = window.from.kind === 'ago' ? timing.start(from) : timing.end(from);
      return stream === source.name && needed < wholeFrom;
    }),
  );
  if (!short) return undefined;
  const message = `the rows of that window are no longer retained: those of ${short.source.name} reach back only to ${words.time(short.wholeFrom)}`;
  return { code: 'not-retained', message, hint: RETAIN_HINT };
}

export function shortWindows({ words, instant }: Probe, { streams }: Recording, { supplied }: Moments): string[] {
  return streams
    .filter(({ source, wholeFrom }) =>
      supplied.some(({ stream, timing }) => stream === source.name && timing.start(instant) < wholeFrom),
    )
    .map(
      ({ source, wholeFrom }) =>
        `The rows of ${source.name} before ${words.time(wholeFrom)} are no longer retained, and are left out here.`,
    );
}
