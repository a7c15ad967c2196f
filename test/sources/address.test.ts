import { describe, expect, it } from 'vitest';
import { parseAddress, redact } from '../../src/sources/address.js';

describe('an address', () => {
  it.each([
    ['postgres://h/db', { user: undefined, password: undefined, hosts: [{ host: 'h' }], path: 'db' }],
    ['JDBC:MySQL://u@h:1/my%20db', { scheme: 'mysql', user: 'u', hosts: [{ host: 'h', port: 1 }], path: 'my db' }],
    ['postgres://u:12@[::1]:5/db', { user: 'u', password: '12', hosts: [{ host: '::1', port: 5 }] }],
    ['postgres://u:a@b/c?d#e@h/db?table=t', { password: 'a@b/c?d#e', name: 'postgres://h/db' }],
    ['postgres://u:12/3@h/db', { password: '12/3', name: 'postgres://h/db' }],
    ['postgres://h:5/db?user=u@x&password=p', { user: 'u@x', password: 'p', name: 'postgres://h:5/db' }],
    ['postgres://u:p@h/db?application_name=a@b', { password: 'p', name: 'postgres://h/db' }],
    ['postgres:///db?host=/run', { hosts: [], path: 'db' }],
    ['mqtt://h:1883/plant/+/a@b/#', { user: undefined, path: 'plant/+/a@b/#' }],
    [
      'kafka://a:1,b:2/t',
      {
        hosts: [
          { host: 'a', port: 1 },
          { host: 'b', port: 2 },
        ],
      },
    ],
  ])('reads %s', (text, parts) => {
    expect(parseAddress(text)).toMatchObject(parts);
  });

  it.each(['rows.csv', 'postgres://h:port/db', 'postgres://h:99999/db'])('is not in %s', (text) => {
    expect(parseAddress(text)).toBeUndefined();
  });

  it('has its secrets taken out of a message, as are those of any URL', () => {
    const address = parseAddress('nats://u:a%20b@h/s?token=xyz');
    expect(redact('a b, a%20b, xyz, at ws://v:other@h/', address)).toBe('***, ***, ***, at ws://***@h/');
  });
});
