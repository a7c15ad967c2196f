// What holds for every source of a served stream, with no broker's program needed.

import { once } from 'node:events';
import { appendFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { writeProject } from '../support/project.js';
import { HOST } from '../support/servers.js';
import { range, Served, TIMED, until } from './support.js';

it.each(['mqtt', 'nats', 'kafka'])('starts and stops while %s does not answer', { timeout: 60_000 }, async (scheme) => {
  const silent = createServer((socket) => socket.on('error', () => undefined).resume()).listen(0, HOST);
  await once(silent, 'listening');
  onTestFinished(() => void silent.close());
  const called = once(silent, 'connection');
  const served = new Served(`from: "${scheme}://${HOST}:${(silent.address() as AddressInfo).port}/a", ${TIMED}`);
  await served.start();
  await called;
  expect(await served.status()).toMatchObject({ ready: false });
  expect(await served.stop('SIGTERM')).toBe(0);
});

it('reads each row of a file once, through a kill and a rotation', { timeout: 60_000 }, async () => {
  const rows = (first: number, end: number): string => `${range(first, end).join(',1\n')},1\n`;
  const path = join(writeProject({ 'a.csv': `t,v\n${rows(0, 1000)}10` }), 'a.csv');
  const served = new Served(`from: ${path}, ${TIMED}`);
  await served.start();
  await until(() => served.status()).toMatchObject({ accepted: 1000 });
  await served.stop('SIGKILL');
  appendFileSync(path, `00,1\n${rows(1001, 2000)}`);
  renameSync(path, `${path}.1`);
  writeFileSync(path, `t,v\n${rows(2000, 3000)}`);
  await served.start();
  await until(() => served.status()).toMatchObject({ ready: true, read: 3000, accepted: 3000 });
});
