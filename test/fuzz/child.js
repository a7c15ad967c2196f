// The process in which inputs are tried. Its working folder is the only one that it may write, and it opens no connection.

import { Socket } from 'node:net';
import { failureOf, Judge } from './judge.js';

// Every client of a database, broker or web server ends here.
Socket.prototype.connect = function () {
  this.connecting = true;
  setImmediate(() => this.destroy(Object.assign(new Error('connect ECONNREFUSED'), { code: 'ECONNREFUSED' })));
  return this;
};
Error.stackTraceLimit = 30;

const { TARGETS } = await import('./targets/index.js');

let strayed;
process.on('uncaughtException', (error) => strayed(error));
process.on('disconnect', () => process.exit());

process.on('message', async (input) => {
  const judge = new Judge(input.text);
  const start = process.cpuUsage();
  let failure;
  try {
    await new Promise((resolve, reject) => {
      strayed = reject;
      (async () => TARGETS[input.target](input, judge))().then(resolve, reject);
    });
  } catch (error) {
    // The input named a file outside the folder.
    if (error?.code === 'ERR_ACCESS_DENIED') judge.isRefused = true;
    else failure = failureOf(error);
  }
  const { user, system } = process.cpuUsage(start);
  process.send({ failure, way: judge.way, isRefused: judge.isRefused, seconds: (user + system) / 1e6 });
});
process.send('ready');
