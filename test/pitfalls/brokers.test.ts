import { describe, expect, it, onTestFinished } from 'vitest';
import { publish, Served, startMosquitto, until } from '../brokers/support.js';
import { HOST, lacks } from '../support/servers.js';

describe.skipIf(lacks('mosquitto'))('a restart of the MQTT broker', { timeout: 120_000 }, () => {
  it.each(['keeps', 'forgets'])('that %s the session shows, and leaves the stream listening', async (memory) => {
    const broker = await startMosquitto([`persistence ${memory === 'keeps'}`]);
    onTestFinished(() => broker.remove());
    const served = new Served(`from: "mqtt://${HOST}:${broker.port}/plant/+/temp", columns: { v: double }`);
    await served.start();
    await until(() => served.status()).toMatchObject({ ready: true });
    await publish(broker, [['plant/a/temp', '1']], { retain: true });
    await until(() => served.status()).toMatchObject({ accepted: 1 });

    await broker.stop();
    await until(() => served.status()).toMatchObject({
      ready: false,
      error: expect.stringContaining('mqtt://') as string,
    });
    await broker.start();
    await until(() => served.status()).toMatchObject({ ready: true });
    // The bad message comes last, so all before it have been counted when it has.
    await publish(broker, [
      ['plant/a/temp', '2'],
      ['plant/a/temp', 'end'],
    ]);
    await until(() => served.status()).toMatchObject({ rejected: 1 });
    expect(await served.status()).toMatchObject({ read: 3, accepted: 2 });
    await served.stop('SIGTERM');
    expect(served.log.includes('has forgotten our session')).toBe(memory === 'forgets');
  });
});
