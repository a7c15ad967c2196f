import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { createWebSocketStream, WebSocketServer } from 'ws';
import { HOST, lacks } from '../support/servers.js';
import type { TestServer } from '../support/servers.js';
import { Followed, publish, range, SECRET, Served, startMosquitto, TIMED, tlsSettings, until } from './support.js';

const readings = (topic: string, from: number, to: number): [string, string][] =>
  range(from, to).map((t) => [topic, `{"t":${t},"v":1}`]);

describe.skipIf(lacks('mosquitto', 'mosquitto_passwd', 'openssl'))('MQTT', { timeout: 120_000 }, () => {
  let broker: TestServer;
  const from = (topic: string): string => `from: "mqtt://${HOST}:${broker.port}/${topic}"`;
  beforeAll(async () => void (broker = await startMosquitto(['persistence true'])));
  afterAll(() => broker.remove());

  it('makes columns of a topic, and sets a bad message aside', async () => {
    const settings = `${from('plant/{site}/+/#')}, columns: { v: double }, metadata: { topic: whole }`;
    const followed = await new Followed(settings).caughtUp();
    await publish(broker, [
      ['plant/a/1/temp', '21.5'],
      ['plant/b/2', 'warm'],
      ['other/c/3', '1'],
      ['plant/d/4/x/y', '{"v":3}'],
    ]);
    await until(() => followed.rows).toEqual(['a,plant/a/1/temp,21.5', 'd,plant/d/4/x/y,3']);
    expect(followed.rejected).toEqual(['plant/b/2: "warm" in column v is not a double']);
  });

  it('has many messages in flight, and gets again those that it did not acknowledge', async () => {
    const settings = `${from('again')}, ${TIMED}`;
    const first = await new Followed(settings, { identity: 'again' }).caughtUp();
    first.acknowledges = false;
    await publish(broker, readings('again', 0, 300));
    await until(() => first.rows.length).toBe(300);
    const { offset } = first;
    await publish(broker, readings('again', 300, 302));
    await until(() => first.rows.length).toBe(302);
    await first.stop();

    // The first 300 were committed, and so are known when they come again.
    const second = new Followed(settings, { identity: 'again', offset });
    await publish(broker, readings('again', 302, 303));
    await until(() => second.rows).toEqual(['300,1', '301,1', '302,1']);
    await second.stop();
    const third = new Followed(settings, { identity: 'again' });
    await publish(broker, readings('again', 303, 304));
    await until(() => third.rows).toEqual(['303,1']);
  });

  it('takes retained messages only in a first run from the earliest', async () => {
    await publish(broker, readings('kept', 1, 2), { retain: true });
    const settings = `${from('kept')}, ${TIMED}, start: earliest`;
    const first = new Followed(settings, { identity: 'kept' });
    await until(() => first.rows).toEqual(['1,1']);
    await first.stop();
    const later = [
      new Followed(settings, { identity: 'kept', offset: first.offset }),
      new Followed(`${from('kept')}, ${TIMED}`),
    ];
    for (const followed of later) await followed.caughtUp();
    await publish(broker, readings('kept', 2, 3));
    await until(() => later.map(({ rows }) => rows)).toEqual([['2,1'], ['2,1']]);
  });

  it('falls back to MQTT 3.1.1 where 5 is refused', async () => {
    const older = createServer((socket) => {
      socket.on('error', () => undefined);
      socket.once('data', (hello: Buffer) => {
        if (hello[hello.indexOf('MQTT') + 4] === 5) return void socket.end(Buffer.from([0x20, 2, 0, 1]));
        const onward = connect(broker.port, HOST).on('error', () => undefined);
        onward.write(hello);
        socket.pipe(onward).pipe(socket);
      });
    }).listen(0, HOST);
    await once(older, 'listening');
    onTestFinished(() => void older.close());
    const { port } = older.address() as AddressInfo;
    const followed = await new Followed(`from: "mqtt://${HOST}:${port}/old", ${TIMED}`).caughtUp();
    await publish(broker, readings('old', 0, 50));
    await until(() => followed.rows.length).toBe(50);
    expect(followed.news).toEqual(['caught-up']);
  });

  it('counts each message once, through kills of the service and a restart of the broker', async () => {
    const served = new Served(`${from('crash')}, ${TIMED}`);
    await served.start();
    await until(() => served.status()).toMatchObject({ ready: true });
    for (const round of [0, 1]) {
      const publishing = publish(broker, readings('crash', round * 3000, (round + 1) * 3000));
      await until(async () => (await served.status()).accepted).toBeGreaterThan(round * 3000);
      await served.stop('SIGKILL');
      await publishing;
      await served.start();
    }
    await broker.restart();
    await publish(broker, readings('crash', 6000, 6001));
    await until(() => served.status()).toMatchObject({ watermark: '1970-01-01T01:40:00Z', ready: true });
    expect(await served.status()).toMatchObject({ read: 6001, accepted: 6001 });
    expect(await served.stop('SIGTERM')).toBe(0);
  });

  it('speaks over a WebSocket', async () => {
    const web = new WebSocketServer({ host: HOST, port: 0, path: '/mqtt' }).on('connection', (socket) => {
      const stream = createWebSocketStream(socket);
      pipeline(stream, connect(broker.port, HOST), stream, () => undefined);
    });
    await once(web, 'listening');
    onTestFinished(() => web.close());
    const { port } = web.address() as AddressInfo;
    const followed = await new Followed(`from: "ws://${HOST}:${port}/web", ${TIMED}`).caughtUp();
    await publish(broker, readings('web', 1, 3));
    await until(() => followed.rows).toEqual(['1,1', '2,1']);
  });

  it('knows the messages that a restarted broker sends again', async () => {
    const followed = await new Followed(`${from('midway')}, ${TIMED}`).caughtUp();
    followed.acknowledges = false;
    await publish(broker, readings('midway', 0, 100));
    await until(() => followed.rows.length).toBe(100);
    await broker.restart();
    await publish(broker, readings('midway', 100, 101));
    await until(() => followed.rows.at(-1)).toBe('100,1');
    expect(followed.rows).toEqual(range(0, 101).map((t) => `${t},1`));
  });

  it('logs in over TLS, trusts no stranger, and never shows the password', async () => {
    const secure = await startMosquitto([], true);
    onTestFinished(() => secure.remove());
    const url = (password: string): string => `from: "mqtts://ann:${password}@${HOST}:${secure.port}/a", ${TIMED}`;
    const followed = await new Followed(`${url(SECRET)}, ${tlsSettings(secure)}`).caughtUp();
    const [cert, key] = ['cert.pem', 'key.pem'].map((name) => readFileSync(join(secure.folder, name)));
    await publish(secure, readings('a', 1, 2), {
      protocol: 'mqtts',
      ca: cert,
      cert,
      key,
      username: 'ann',
      password: SECRET,
    });
    await until(() => followed.rows).toEqual(['1,1']);

    const doubting = new Followed(url(SECRET));
    await until(() => doubting.news[0]).toMatch(/^outage: .*self.signed certificate/);

    const served = new Served(`${url('${SECRET}x')}, ${tlsSettings(secure)}`);
    await served.start();
    await until(async () => (await served.status()).error).toMatch(/^mqtts:\/\/[\d.:]+\/a: .*authorized/i);
    expect(await served.stop('SIGTERM')).toBe(0);
    expect(served.log).toMatch(/out of reach/);
    expect(served.log).not.toContain(SECRET);
  });
});
