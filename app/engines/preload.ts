// A recent libtensorflow brings a newer C++ runtime than many a Linux has. A process holds only one,
// and Node takes the system's as it starts, so only a new process can be given the other.
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { chosenLibrary } from './library.js';

const RUNTIME = 'libstdc++.so.6';
const SYSTEM = ['lib/x86_64-linux-gnu', 'lib/aarch64-linux-gnu', 'lib64', 'lib'];

/** The last number of libstdc++.so.6.0.N, or 0 where there is none. */
function versionIn(folder: string): number {
  const file = path.join(folder, RUNTIME);
  return existsSync(file) ? Number(/\.6\.0\.(\d+)$/.exec(realpathSync(file))?.[1] ?? 0) : 0;
}

/** The environment for a process that is to load the library, or undefined if this one's will do. */
export function libraryEnvironment(
  prefix = chosenLibrary()?.prefix,
): NodeJS.ProcessEnv | undefined {
  if (process.platform !== 'linux' || !prefix) return undefined;
  const folder = path.resolve(prefix, 'lib');
  const runtime = path.join(folder, RUNTIME);
  const { LD_PRELOAD: preloaded = '' } = process.env;
  // The loader splits its list at these.
  if (/[\s:]/.test(runtime) || preloaded.includes(runtime)) return undefined;
  const system = Math.max(...SYSTEM.map((name) => versionIn(path.join('/usr', name))));
  if (versionIn(folder) <= system) return undefined;
  return { ...process.env, LD_PRELOAD: `${runtime} ${preloaded}`.trim() };
}
