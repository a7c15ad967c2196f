// Writes instants as `formatTime` spells them. A window with no step may have an instant for each row, so the
// calendar is consulted only once a minute.

import { formatTime, type Tick } from '../../values/time.js';
import { pieceOf, type TextBuffer } from './text-buffer.js';

const [ZERO, POINT, ZULU] = Buffer.from('0.Z');

export function instantWriter(tick: Tick): (out: TextBuffer, time: number) => void {
  const perSecond = 1e9 / tick;
  if (!Number.isInteger(perSecond)) return (out, time) => out.text(formatTime(time, tick));
  const perMinute = 60 * perSecond;
  let minute = Infinity;
  let upToSeconds = pieceOf('');
  return (out, time) => {
    if (time < minute || time - minute >= perMinute) {
      minute = time - (((time % perMinute) + perMinute) % perMinute);
      upToSeconds = pieceOf(formatTime(time, tick).replace(/[\d.]+Z$/, ''));
    }
    const seconds = Math.floor((time - minute) / perSecond);
    out.piece(upToSeconds);
    out.byte(ZERO + Math.floor(seconds / 10));
    out.byte(ZERO + (seconds % 10));
    let nanos = (time - minute - seconds * perSecond) * tick;
    if (nanos > 0) out.byte(POINT);
    for (let unit = 1e8; nanos > 0; unit /= 10) {
      const digit = Math.floor(nanos / unit);
      out.byte(ZERO + digit);
      nanos -= digit * unit;
    }
    out.byte(ZULU);
  };
}
