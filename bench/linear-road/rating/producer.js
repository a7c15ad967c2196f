// Pushes events to the server, each body once the one before is acknowledged.

import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { poll } from '../../reasoning/server.js';
import { secondsOf } from '../validator/messages.js';
import { QUERIES } from '../validator/validator.js';

export class Producer {
  #url;
  #agent = new Agent({ keepAlive: true });

  constructor(url) {
    this.#url = url;
  }

  /** The watermark is in seconds. Every row must be accepted. */
  async push(body, watermark) {
    const url = `${this.#url}/streams/events?watermark=${new Date(1000 * watermark).toISOString()}`;
    const options = { method: 'POST', agent: this.#agent, headers: { 'Content-Type': 'text/csv' } };
    const response = await new Promise((resolve, reject) =>
      request(url, options, resolve).on('error', reject).end(body),
    );
    const reply = await text(response);
    const receipt = response.statusCode === 200 && JSON.parse(reply);
    if (!receipt || receipt.late + receipt.duplicates + receipt.rejected.length > 0) {
      throw new Error(`a push gave ${response.statusCode}: ${reply.slice(0, 1000)}`);
    }
  }

  /** Waits until the four queries have given their answers for a second. */
  async answered(second) {
    for (; ; await sleep(10)) {
      const queries = JSON.parse(await poll(`${this.#url}/queries`));
      const failed = queries.find(({ error }) => error);
      if (failed) throw new Error(`the query ${failed.name} stopped: ${failed.error}`);
      const isBehind = ({ name, progress }) => QUERIES.includes(name) && !(secondsOf(progress) >= second);
      if (!queries.some(isBehind)) return;
    }
  }

  close() {
    this.#agent.destroy();
  }
}
