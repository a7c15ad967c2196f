// `ontide/client` as its users get it: through the package's exports, from dist/.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { buildSync } from 'esbuild';
import ts from 'typescript';
import { expect, it } from 'vitest';
import { WebSocket } from 'ws';
import { liveProject, readings, second, SUM } from '../runtime/live-project.js';
import { serverOf } from '../server/client.js';
import { ROOT, startProgram } from '../support/command.js';
import { reader, served } from './proxy.js';

function bundle(platform) {
  const stdin = { contents: "export * from 'ontide/client';", resolveDir: ROOT };
  const options = { bundle: true, write: false, metafile: true, globalName: 'client', absWorkingDir: ROOT };
  const { metafile, outputFiles } = buildSync({ ...options, stdin, platform });
  const foreign = Object.keys(metafile.inputs).filter((file) => !/^(<stdin>|dist\/client\/)/.test(file));
  return { foreign, code: outputFiles[0].text };
}

it('has nothing of the server, and in Node only ws besides', () => {
  expect(bundle('browser').foreign).toEqual([]);
  expect(bundle('node').foreign.filter((file) => !file.includes('node_modules/ws/'))).toEqual([]);
});

it("works, as a bundle, with only a page's globals and from a relative address", async () => {
  const { proxy } = await served(liveProject(SUM), { prefix: '/ontide' });
  const page = {
    fetch,
    WebSocket,
    URL,
    AbortController,
    TextDecoder,
    crypto,
    setTimeout,
    clearTimeout,
    queueMicrotask,
  };
  const { connect } = runInNewContext(`${bundle('browser').code}; client`, {
    ...page,
    location: { href: `${proxy.url}/index.html` },
  });
  const client = connect('.');
  const next = reader(await client.subscribe({ query: 'q' }));
  proxy.cut();
  await client.push('a', readings('5@1'), { watermark: second(10) });
  expect(await next()).toMatchObject([{ bindings: [{ sum: { value: '5' } }] }]);
  await expect(client.query('ASK')).rejects.toMatchObject({ code: 'syntax', line: 1 });
  client.close();
});

it.each([
  ['neither the DOM nor Node', ['es2020'], ''],
  ['the DOM', ['es2020', 'dom'], 'signal: new AbortController().signal'],
])('has types that compile with %s', async (_, libs, more) => {
  // The global set-up leaves the declarations out.
  expect(await startProgram(process.execPath, [join(ROOT, 'scripts/set-up.js')]).ended).toMatchObject({ status: 0 });
  const file = join(ROOT, 'user.ts');
  const text = `import { connect } from 'ontide/client';
    for await (const { bindings } of await connect('').subscribe({ query: 'q', ${more} })) bindings[0].x.value.trim();
    for await (const each of await connect('').subscribe({ text: '', mode: 'changes' })) {
      if (each.type === 'changes') each.added.pop();
      // @ts-expect-error
      each.bindings;
    }`;
  const lib = libs.map((name) => `lib.${name}.d.ts`);
  const options = { strict: true, module: ts.ModuleKind.NodeNext, lib, types: [], skipDefaultLibCheck: true };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (name) => (name === file ? text : readFile(name));
  const faults = ts.getPreEmitDiagnostics(ts.createProgram([file], options, host));
  expect(faults.map(({ messageText }) => messageText)).toEqual([]);
});

const programs = [...readFileSync(join(ROOT, 'docs/client.md'), 'utf8').matchAll(/^```js\n([^]*?)^```/gm)];

it.each(programs.map(([, program], at) => [at + 1, program]))(
  'program %i of its page prints what is shown, and ends by itself',
  async (_, program) => {
    const input = program.replace('http://127.0.0.1:7878', await serverOf(join(ROOT, 'examples/plant/live.yaml')));
    const stdout = program.slice(program.indexOf('\n// ') + 1).replaceAll(/^\/\/ /gm, '');
    const { ended } = startProgram(process.execPath, ['--input-type=module'], { cwd: ROOT, input });
    expect(await ended).toEqual({ status: 0, stdout, stderr: '' });
  },
);
