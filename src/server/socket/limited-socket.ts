// A WebSocket that says why it closes at a message that is too large. The message is never held, so it has no id.

import { WebSocket } from 'ws';
import { endingFor } from '../../runtime/live/subscribers/subscriber.js';
import { tooLarge, type Limited } from '../../values/limits.js';
import { errorMessage } from '../messages.js';

const TOO_BIG = 1009;

export function limitedSocket(within: Limited): typeof WebSocket {
  return class extends WebSocket {
    override close(code?: number, reason?: string | Buffer): void {
      if (code !== TOO_BIG || reason !== undefined || this.readyState !== this.OPEN) return super.close(code, reason);
      const refusal = tooLarge(within, 'message', 'the message');
      this.send(errorMessage(endingFor(refusal)));
      super.close(code, refusal.message);
    }
  };
}
