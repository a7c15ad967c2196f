// What other programs send: PostgreSQL's replication, a Flink job's files, and a client's messages and requests.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { Server } from 'node:http';
import { Duplex } from 'node:stream';
import { stretchOf } from '../../../dist/flink/answers/part-file.js';
import { readCell } from '../../../dist/flink/cells.js';
import { parseJson } from '../../../dist/languages/json.js';
import { readTime } from '../../../dist/runtime/clock.js';
import { unpack } from '../../../dist/runtime/durable/archive.js';
import { Service } from '../../../dist/runtime/live/service.js';
import { loadProject } from '../../../dist/runtime/project/project.js';
import { idOf, readClientMessage } from '../../../dist/server/socket/client-message.js';
import { listen } from '../../../dist/server/server.js';
import { decodeMessage } from '../../../dist/sources/databases/postgres/pgoutput.js';
import { decodePushed } from '../../../dist/sources/decode.js';
import { COLUMN_TYPES } from '../../../dist/values/value.js';
import { demand } from '../judge.js';

export async function pgoutput({ text }, judge) {
  await judge.attempt(() => decodeMessage(Buffer.from(text, 'latin1')), true);
}

export async function flinkPart({ file, text }, judge) {
  writeFileSync(file, text, 'latin1');
  await judge.attempt(async () => {
    const kind = /^\d+,\d/.test(text) ? 'marks' : 'rows';
    let stretch = stretchOf(kind, { name: file, unit: 'line' }, 64 + (text.length >> 3));
    while (stretch) {
      const { records, rest } = await stretch();
      for (const cell of records.slice(0, 9).flatMap(({ cells = [] }) => cells)) {
        for (const type of [...COLUMN_TYPES, 'term']) readCell(type, cell);
      }
      stretch = rest;
    }
  });
}

/** Each line, filled up with zeros, is a block of a backup. */
export async function archive({ text }, judge) {
  rmSync('unpacked', { recursive: true, force: true });
  mkdirSync('unpacked');
  const blocks = text.split('\n', 6).map((line) => Buffer.from(line.padEnd(512, '\0'), 'latin1'));
  await judge.attempt(() => unpack(blocks, 'unpacked'), true);
}

let streams;

export async function message({ text }, judge) {
  streams ??= (await loadProject('small/served.yaml')).streams;
  judge.texts.set('message', text);
  const value = await judge.attempt(() => parseJson({ name: 'message', text }));
  if (value === undefined) return;
  // A message that is JSON is refused by the name of a key.
  await judge.attempt(async () => {
    idOf(value);
    const { stream, rows = [], after, watermark } = readClientMessage(value);
    const shape = streams.find(({ source }) => source.name === stream) ?? streams[0];
    judge.chunk(await decodePushed(shape, rows, () => 0), rows.length);
    for (const time of [after, watermark]) if (typeof time === 'string') readTime(time, 'the time', shape.tick);
  }, true);
}

let served;

/** The real server, which is handed its connections and so needs no port. */
async function serve() {
  const faults = [];
  const onFault = (error) => faults.push(error);
  const service = await Service.open(await loadProject('small/served.yaml'), { onFault });
  await service.start();
  const servers = [];
  Server.prototype.address = () => ({ port: 80 });
  Server.prototype.listen = function () {
    servers.push(this);
    setImmediate(() => this.emit('listening'));
    return this;
  };
  await listen(service, { port: 0, host: '127.0.0.1', onFault });
  return { service, server: servers[0], faults };
}

/** The start of the reply. */
function send(server, request) {
  return new Promise((resolve) => {
    const socket = new Duplex({
      read() {},
      write(bytes, _, done) {
        done();
        if (!bytes.includes('HTTP/1.1 100')) setImmediate(() => (resolve(bytes.toString()), socket.destroy()));
      },
    });
    Object.assign(socket, { remoteAddress: '127.0.0.1', localAddress: '127.0.0.1', localPort: 80 });
    socket.on('error', () => undefined).on('close', () => resolve(''));
    server.emit('connection', socket);
    socket.push(request, 'latin1');
  });
}

/** A method and a path, headers, an empty line and a body. What frames them is left whole, since Node reads that. */
export async function http({ text }, judge) {
  const { service, server, faults } = (served ??= await serve());
  const [head, ...rest] = text.split('\n\n');
  const [line, ...headers] = head.split('\n').filter(Boolean);
  const body = rest.join('\n\n');
  const host = /^host:/im.test(head) ? [] : ['Host: localhost'];
  const fields = [`${line} HTTP/1.1`, ...host, `Content-Length: ${body.length}`, ...headers];
  const reply = await send(server, `${fields.join('\r\n')}\r\n\r\n${body}`);
  const status = Number(reply.slice(9, 12));
  judge.way = `${line?.slice(0, 12)} ${status}`;
  judge.isRefused = status >= 400;
  // Each input meets the same service.
  if (!judge.isRefused && !/^(GET|POST \/(check|why|sparql))/.test(line)) {
    served = undefined;
    await service.settled();
    await service.close();
  }
  if (faults.length > 0) throw faults.splice(0)[0];
  demand(status !== 500, 'status 500', reply);
}
