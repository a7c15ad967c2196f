// How to reach an MQTT broker, for those that subscribe and those that publish.

import type { IClientOptions } from 'mqtt';
import { CONNECT_PATIENCE } from '../reconnect.js';
import { hostsOf } from './broker.js';
import type { Broker } from './broker.js';

const USUAL_PORTS = { mqtt: 1883, mqtts: 8883, ws: 80, wss: 443 };
/** Seconds. A broker that has vanished is noticed after one and a half times this. */
const KEEP_ALIVE = 15;
/** How brokers of MQTT 3.1.1 and of 5 refuse a version. */
export const WRONG_VERSION: readonly unknown[] = [1, 0x84];

/** For `mqtt.connect`. The client does not reconnect. Each `attempt` goes to the next of the URL's hosts. */
export function mqttOptions({ address, tls }: Broker, attempt = 0): IClientOptions {
  const isWeb = address.scheme.startsWith('ws');
  const protocol = isWeb ? (tls ? 'wss' : 'ws') : tls ? 'mqtts' : 'mqtt';
  const hosts = hostsOf(address, USUAL_PORTS[protocol]);
  const { host, port } = hosts[attempt % hosts.length];
  return {
    ...tls,
    protocol,
    host,
    hostname: host,
    port,
    path: isWeb ? (address.parameters.get('path') ?? '/mqtt') : undefined,
    username: address.user,
    password: address.password,
    keepalive: KEEP_ALIVE,
    connectTimeout: CONNECT_PATIENCE,
    reconnectPeriod: 0,
  };
}
