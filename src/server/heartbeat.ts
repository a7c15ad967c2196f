// Pings a WebSocket, and drops it when its peer is gone. A ping waits behind all that was sent before it, so a peer
// with much to read gets that much longer. If its host is gone meanwhile, TCP finds that out.

import type { Socket } from 'node:net';
import type { WebSocket } from 'ws';

/** Milliseconds between pings, and between the comments of server-sent events. Proxies give up after 60 seconds. */
export const HEARTBEAT = 15_000;
/** Beats are counted and not time, so that a server which was busy or suspended blames nobody. */
const SILENT_BEATS = 4;
/** A live peer reads at least so many bytes in a beat, which is a kilobyte a second. */
const SLOWEST_READING = 15_000;

export function keepWatch(socket: WebSocket, wire: Socket): void {
  /** The peer has read so many bytes, and its oldest unanswered ping comes after `asked`. */
  let read = 0;
  let asked: number | undefined;
  let heard = wire.bytesRead;
  let silentBeats = 0;
  socket.on('pong', (data) => {
    // Anything else is a pong that nobody asked for.
    if (!/^\d+$/.test(data.toString())) return;
    read = Number(data.toString());
    asked = undefined;
  });
  const timer = setInterval(() => {
    // While it is not read, its answer cannot come.
    silentBeats = wire.bytesRead > heard || socket.isPaused ? 0 : silentBeats + 1;
    heard = wire.bytesRead;
    asked ??= wire.bytesWritten;
    if (silentBeats > SILENT_BEATS + Math.floor(Math.max(0, asked - read) / SLOWEST_READING)) socket.terminate();
    else if (socket.readyState === socket.OPEN) socket.ping(String(wire.bytesWritten));
  }, HEARTBEAT).unref();
  socket.once('close', () => clearInterval(timer));
}
