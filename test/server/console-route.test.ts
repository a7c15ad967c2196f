// Who gets the console, and what its page may load.

import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import express from 'express';
import { expect, it, onTestFinished } from 'vitest';
import { consoleRoute } from '../../src/server/console-route.js';
import { tileOrigin } from '../../src/server/tiles.js';
import { writeProject } from '../support/project.js';
import { serverOf } from './client.js';

const AS_BROWSER = { headers: { Accept: 'text/html,application/xhtml+xml,*/*;q=0.8' } };

it('gives a browser the page, and any other client the links', async () => {
  const url = await serverOf(writeProject({ 'ontide.yaml': '{}' }));
  expect(await (await fetch(url)).json()).toHaveProperty('links');
  const page = await fetch(url, AS_BROWSER);
  expect(page.headers.get('Vary')).toBe('Origin, Accept');
  expect(page.headers.get('Content-Security-Policy')).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(page.headers.get('Content-Security-Policy')).not.toMatch(/unsafe|http/);
  const files = [...(await page.text()).matchAll(/(?:src|href)="(.*?)"/g)].map(([, path]) => path);
  expect(files).toHaveLength(3);
  for (const path of files) expect((await fetch(`${url}/${path}`)).status).toBe(200);
  const licences = await (await fetch(`${url}/console/LICENSES.txt`)).text();
  for (const name of ['preact', 'uplot', 'leaflet', '@codemirror/view']) expect(licences).toContain(`${name} `);
  for (const path of ['nothing.js', '.sources', '..%2Findex.js']) {
    expect((await fetch(`${url}/console/${path}`)).status).toBe(404);
  }
});

it('admits images from the tile server that it is given', async () => {
  const server = express()
    .use(consoleRoute('https://{s}.tiles.example/{z}/{x}/{y}.png?a=1&b=2'))
    .listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const page = await fetch(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, AS_BROWSER);
  expect(page.headers.get('Content-Security-Policy')).toContain("img-src 'self' data: https://*.tiles.example;");
  expect(await page.text()).toContain('content="https://{s}.tiles.example/{z}/{x}/{y}.png?a=1&amp;b=2"');
});

it.each([
  'tiles.example/{z}/{x}/{y}',
  'https://tiles.example/{z}/{x}',
  'https://tiles.example/{z}/{x}/{y}?key={key}',
  'https://tiles.example/{z}/{x}/{y}">',
  'https://tiles.example; script-src */{z}/{x}/{y}',
])('takes %s for no template of tiles', (template) => {
  expect(tileOrigin(template)).toBeUndefined();
});
