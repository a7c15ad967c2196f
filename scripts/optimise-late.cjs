// Preloaded into the processes of the tests and of CI. They run much code briefly, so most of what V8's optimising
// compiler does for them is thrown away unused. This has it wait for code that is about 20 times hotter.

// The flag is Node 20's. A process that weighs its heap is left alone, since code compiled late would count as growth.
if (process.versions.node.startsWith('20.') && !globalThis.gc) {
  process.getBuiltinModule('node:v8').setFlagsFromString('--interrupt-budget=1500000');
}
