// Tokens, TLS and CSV for spreadsheets through the command, and the examples of docs/access.md.

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { get } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { messagePrinter } from '../../src/cli/message-formats.js';
import { accessIn } from '../../src/runtime/project/access.js';
import { readIdentity } from '../../src/server/tls.js';
import { spreadsheetLine } from '../../src/values/spreadsheet.js';
import { liveProject, second, SUM } from '../runtime/live-project.js';
import { serverOf } from '../server/client.js';
import { guarded, TOKENS } from '../server/guarded.js';
import { ROOT, runOntide, startOntide } from '../support/command.js';
import { writeProject } from '../support/project.js';
import { lacks } from '../support/servers.js';

const PAGE = readFileSync(join(ROOT, 'docs/access.md'), 'utf8');
const FORMULA = 'SELECT * { VALUES (?text ?n) { ("=1+1" -5) } }';

it('serve refuses another address before it opens anything', async () => {
  // Were it not refused, the missing mapping would still keep it from listening.
  const folder = writeProject({ 'ontide.yaml': 'mappings: missing.ttl' });
  const flags = ['--host', '0.0.0.0', '--port', '0', '--log-format', 'text'];
  const { status, stderr } = await runOntide(['serve', folder, ...flags]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/needs tokens\n.*ONTIDE_ADMIN_TOKEN.*--no-auth/)]);
});

it("the manual's section can be read", () => {
  for (const [, name] of PAGE.matchAll(/\$\{(\w+_TOKEN)\}/g)) vi.stubEnv(name, name);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { grants } = accessIn(writeProject({ 'ontide.yaml': /```yaml\n([^`]*)/.exec(PAGE)?.[1] ?? '' }));
  expect(grants.map(({ role }) => role)).toEqual(['read', 'push', 'push', 'admin']);
});

describe.skipIf(lacks('openssl'))('TLS', () => {
  let folder: string;
  const at = (name: string): string => join(folder, name);

  beforeAll(() => {
    folder = writeProject({ 'empty.pem': '' });
    const curve = '-pkeyopt ec_paramgen_curve:prime256v1';
    for (const line of [
      `req -x509 -newkey ec ${curve} -nodes -keyout key.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -out cert.pem`,
      `genpkey -algorithm ec ${curve} -out other.pem`,
      'pkey -in key.pem -aes128 -passout pass:word -out locked.pem',
    ]) {
      execFileSync('openssl', line.split(' '), { cwd: folder, stdio: 'pipe' });
    }
  });

  it.each([
    ['missing.pem', 'key.pem', /cannot read .*missing.pem/],
    ['key.pem', 'cert.pem', /key.pem has no certificate/],
    ['cert.pem', 'empty.pem', /empty.pem has no private key/],
    ['cert.pem', 'locked.pem', /has a passphrase/],
    ['cert.pem', 'other.pem', /is not that of the certificate/],
  ])('refuses %s with %s', (cert, key, message) => {
    expect(() => readIdentity(at(cert), at(key), expect.unreachable)).toThrow(message);
  });

  it('warns of a certificate that is out of date', () => {
    const now = vi.spyOn(Date, 'now').mockReturnValue(0);
    const warned = vi.fn();
    readIdentity(at('cert.pem'), at('key.pem'), warned);
    now.mockRestore();
    expect(warned).toHaveBeenCalledOnce();
  });

  it('carries the commands, each with the token of its role', async () => {
    const tls = ['--tls-cert', at('cert.pem'), '--tls-key', at('key.pem')];
    const project = guarded('tokens: { read: ${READER} }', liveProject(SUM));
    const env = { READER: TOKENS.read, ONTIDE_PUSH_TOKEN: TOKENS.push };
    const server = startOntide(['serve', project, '--port', '0', ...tls], { env });
    onTestFinished(async () => void (await server.stop()));
    const [url] = await server.printed(/https:\S+/);
    const trusting = { NODE_EXTRA_CA_CERTS: at('cert.pem') };
    const start = (token: string, args: string[], input?: string): ReturnType<typeof startOntide> =>
      startOntide([...args, '--url', url], { env: { ...trusting, ONTIDE_TOKEN: token }, input });

    const [pushed, asked, stranger, wary] = await Promise.all([
      start(TOKENS.push, ['push', 'a', '--watermark', '+10s'], 'id,v,t\n1,-5,1\n').ended,
      start('', ['query', FORMULA, '--format', 'spreadsheet', '--token', TOKENS.read]).ended,
      start('', ['backup', at('backup')]).ended,
      runOntide(['query', FORMULA, '--url', url]),
    ]);
    expect(pushed).toMatchObject({ status: 0, stderr: expect.stringContaining('1 row accepted') });
    expect(asked.stdout).toBe("\uFEFFtext,n\r\n'=1+1,-5\r\n");
    expect(stranger).toMatchObject({ status: 1, stderr: expect.stringMatching(/needs a token\n.*ONTIDE_TOKEN/) });
    expect(wary.stderr).toContain('NODE_EXTRA_CA_CERTS');

    const subscriber = start(TOKENS.read, ['subscribe', 'q', '--after', 'start', '--format', 'spreadsheet']);
    await subscriber.printed(/-5\r\n/);
    expect((await subscriber.stop()).stdout).toBe(`\uFEFF_time,sum\r\n${second(10)},-5\r\n`);

    // It never begins its handshake, and must not hold up the stop.
    const silent = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => undefined);
    await once(silent, 'connect');
    const offering = { ca: readFileSync(at('cert.pem')), headers: { Connection: 'Upgrade', Upgrade: 'h2c' } };
    const [health] = (await once(get(`${url}/healthz`, offering), 'response')) as [IncomingMessage];
    expect(health.resume().statusCode).toBe(200);
    expect(JSON.stringify(await server.stop())).not.toContain('secret');
  });
});

describe('CSV for spreadsheets', () => {
  it('is as the manual shows', () => {
    const rows = [...PAGE.slice(PAGE.indexOf('| Value | Cell |')).matchAll(/^\| `(.*)` \| `(.*)` \|$/gm)];
    expect(rows.length).toBeGreaterThan(0);
    for (const [, value, cell] of rows) expect(spreadsheetLine([value])).toBe(`${cell}\r\n`);
  });

  it("comes only when it is asked for, so SPARQL's stays exact", async () => {
    const folder = writeProject({ 'ontide.yaml': 'queries: q.rq', 'q.rq': FORMULA });
    const reply = await fetch(`${await serverOf(folder)}/sparql?query=${encodeURIComponent(FORMULA)}`, {
      headers: { Accept: 'text/csv' },
    });
    expect(await reply.text()).toBe('text,n\r\n=1+1,-5\r\n');
    expect((await runOntide(['run', folder, '--format', 'spreadsheet'])).stdout).toBe("\uFEFFtext,n\r\n'=1+1,-5\r\n");
  });

  it('has inert names of columns and signs of changes too', () => {
    const printer = messagePrinter('spreadsheet', { vars: ['@x'], isTimed: false, takesChanges: true });
    const line = printer.print({ type: 'changes', query: 'q', version: 1, added: [{}], removed: [] });
    expect(printer.header + line).toBe("\uFEFF_change,'@x\r\n'+,\r\n");
  });
});
