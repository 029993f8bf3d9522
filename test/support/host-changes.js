// Runs library calls in a process of their own, and prints what they changed in that process.
// Standard input is a JSON list of [call, ...arguments].
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const MODULES = ['fs', 'fs/promises', 'util', 'os', 'path', 'child_process', 'v8', 'module'];

function snapshot() {
  const state = new Map();
  const owners = {
    ...Object.fromEntries(MODULES.map((name) => [name, require(name)])),
    process,
    env: process.env,
    console,
    Error,
    'Object.prototype': Object.prototype,
    'Array.prototype': Array.prototype,
    'Promise.prototype': Promise.prototype,
  };
  for (const [name, owner] of Object.entries(owners))
    for (const key of Object.getOwnPropertyNames(owner)) {
      const property = Object.getOwnPropertyDescriptor(owner, key);
      state.set(`${name}.${key}`, Reflect.get(property, 'get') ?? property.value);
    }
  for (const event of process.eventNames())
    state.set(`listeners of ${String(event)}`, process.listenerCount(event));
  state.set('working folder', process.cwd());
  // It is a hash of V8's version and of its flags.
  state.set('V8 flags', require('v8').cachedDataVersionTag());
  state.set('exit code', process.exitCode);
  state.set('util as required', require('util'));
  return state;
}

// Node itself changes these objects when some of its parts are first used.
for (const name of [...MODULES, 'process', 'worker_threads']) await import(`node:${name}`);
const calls = JSON.parse(readFileSync(0, 'utf8'));
const before = snapshot();
const library = await import('../../dist/app/index.js');
const results = [];
for (const [call, ...args] of calls) results.push(await library[call](...args));
const after = snapshot();
const keys = [...new Set([...before.keys(), ...after.keys()])];
const changed = keys.filter((key) => !Object.is(before.get(key), after.get(key)));
console.log(JSON.stringify({ changed, results }));
