import { jetstreamManager, RetentionPolicy } from '@nats-io/jetstream';
import type { JetStreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { HOST, lacks, startServer } from '../support/servers.js';
import type { TestServer } from '../support/servers.js';
import { Followed, makeCertificate, PATIENCE, range, SECRET, Served, TIMED, tlsSettings, until } from './support.js';

function startNats(more: readonly string[]): Promise<TestServer> {
  return startServer({
    program: 'nats-server',
    prepare: ({ folder }) => makeCertificate(folder),
    args: ({ port, folder }) => ['--addr', HOST, '--port', String(port), '--jetstream', '--store_dir', folder, ...more],
  });
}

describe.skipIf(lacks('nats-server', 'openssl'))('NATS JetStream', { timeout: 120_000 }, () => {
  let server: TestServer;
  const from = (subject: string): string => `from: "nats://${HOST}:${server.port}/${subject}", ${TIMED}`;
  beforeAll(async () => void (server = await startNats([])));
  afterAll(() => server.remove());

  async function manage<T>(work: (manager: JetStreamManager) => Promise<T>): Promise<T> {
    const connection = await connect({ servers: `${HOST}:${server.port}` });
    return work(await jetstreamManager(connection)).finally(() => connection.close());
  }
  const add = (name: string, more = {}): Promise<unknown> =>
    manage(({ streams }) => streams.add({ name, subjects: [`${name}.>`], ...more }));
  const publish = (subject: string, first: number, end: number): Promise<unknown> =>
    manage((manager) => {
      const client = manager.jetstream();
      return Promise.all(range(first, end).map((t) => client.publish(subject, `${t},1`, PATIENCE)));
    });

  it('says that no stream captures its subject, and reads it once one does', async () => {
    const followed = new Followed(from('plant.{site}.*'));
    await until(() => followed.news[0]).toMatch(/no JetStream stream captures plant\.\*\.\*/);
    await add('plant');
    await publish('plant.a.temp', 1, 2);
    await publish('plant.b', 2, 3);
    await publish('plant.c.temp', 3, 4);
    await until(() => followed.rows).toEqual(['a,1,1', 'c,3,1']);
    const listed = new Followed(`${from('')}, topic: [plant.b, "plant.c.>"], metadata: { topic: subject }`);
    expect((await listed.caughtUp()).rows).toEqual(['plant.b,2,1', 'plant.c.temp,3,1']);
  });

  it.each(Object.values(RetentionPolicy))('goes on from its offset, in a stream kept by %s', async (retention) => {
    await add(retention, { retention });
    const settings = from(`${retention}.a`);
    const first = await new Followed(settings, { identity: 'one' }).caughtUp();
    first.acknowledges = false;
    await publish(`${retention}.a`, 0, 3);
    await until(() => first.rows.length).toBe(3);
    const { offset } = first;
    await publish(`${retention}.a`, 3, 5);
    await until(() => first.rows.length).toBe(5);
    await first.stop();
    const consumers = (): Promise<unknown> => manage((manager) => manager.consumers.list(retention).next());
    expect(await consumers()).toMatchObject([{ num_ack_pending: 5 }]);

    const second = await new Followed(settings, { identity: 'one', offset }).caughtUp();
    expect([second.rows, second.news]).toEqual([['3,1', '4,1'], ['caught-up']]);
    await until(consumers).toMatchObject([{ num_ack_pending: 0 }]);
  });

  it('warns of messages that expired, and of a stream that was made anew', async () => {
    await add('short', { max_msgs: 2 });
    await publish('short.a', 1, 2);
    const first = await new Followed(`${from('short.>')}, start: latest`).caughtUp();
    await first.stop();
    await publish('short.a', 2, 6);
    const second = await new Followed(`${from('short.>')}, start: latest`, { offset: first.offset }).caughtUp();
    await second.stop();
    expect([first.rows, second.rows]).toEqual([[], ['4,1', '5,1']]);
    expect(second.news[0]).toMatch(/^messages 2 to 3 expired/);

    await manage(({ streams }) => streams.delete('short'));
    await add('short');
    await publish('short.a', 10, 17);
    const third = await new Followed(from('short.>'), { offset: second.offset }).caughtUp();
    expect([third.rows.length, third.news[0]]).toEqual([7, expect.stringContaining('made anew')]);
  });

  it('counts each message once, through kills of the service and a restart of the server', async () => {
    await add('crash');
    const served = new Served(from('crash.a'));
    await served.start();
    for (const round of [0, 1]) {
      const publishing = publish('crash.a', round * 3000, (round + 1) * 3000);
      await until(async () => (await served.status()).accepted).toBeGreaterThan(round * 3000);
      await served.stop('SIGKILL');
      await publishing;
      await served.start();
    }
    await server.stop();
    await until(() => served.status()).toMatchObject({
      ready: false,
      error: expect.stringContaining('nats://') as string,
    });
    await server.start();
    await publish('crash.a', 6000, 6001);
    await until(() => served.status()).toMatchObject({ watermark: '1970-01-01T01:40:00Z', ready: true });
    expect(await served.status()).toMatchObject({ read: 6001, accepted: 6001 });
    expect(await served.stop('SIGTERM')).toBe(0);
  });

  it('logs in over TLS', async () => {
    const tls = ['--tlsverify', '--tlscert', 'cert.pem', '--tlskey', 'key.pem', '--tlscacert', 'cert.pem'];
    const secure = await startNats([...tls, '--user', 'ann', '--pass', SECRET]);
    onTestFinished(() => secure.remove());
    const url = `from: "nats://${HOST}:${secure.port}/a", ${TIMED}, user: ann`;
    const right = new Followed(`${url}, password: ${SECRET}, ${tlsSettings(secure)}`);
    const wrong = new Followed(`${url}, password: other, ${tlsSettings(secure)}`);
    const doubting = new Followed(`${url}, password: ${SECRET}, tls: true`);
    await until(() => right.news[0]).toMatch(/no JetStream stream captures a/);
    await until(() => wrong.news[0]).toMatch(/Authorization/i);
    await until(() => doubting.news[0]).toMatch(/self.signed certificate/);
  });
});
