// Makes the binding's addon find its library. On Linux and macOS it looks in ../../deps/lib from
// where it lies, so a copy of it in another folder takes another library. Windows looks on the PATH.
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { cachePath, unpackedPath } from '../system/installation.js';

export const BINDING_ADDON = 'lib/napi-v8/tfjs_binding.node';

/** The copy is kept, since the library finds CUDA's through the same link, and only when needed. */
function copyBeside(addon: Buffer, libraries: string): string {
  const key = createHash('sha256').update(addon).update(libraries).digest('hex').slice(0, 12);
  const folder = cachePath(`binding-${key}`);
  const copy = path.join(folder, BINDING_ADDON);
  if (existsSync(copy)) return copy;
  mkdirSync(cachePath(), { recursive: true });
  const part = mkdtempSync(`${folder}.`);
  try {
    for (const name of ['deps', path.dirname(BINDING_ADDON)])
      mkdirSync(path.join(part, name), { recursive: true });
    writeFileSync(path.join(part, BINDING_ADDON), addon);
    symlinkSync(libraries, path.join(part, 'deps/lib'), 'junction');
    renameSync(part, folder);
  } catch (error) {
    rmSync(part, { recursive: true, force: true });
    // Another process may have been first.
    if (!existsSync(copy)) throw error;
  }
  return copy;
}

/** Call it before the package in `binding` is loaded. Without `libraries` that takes its own. */
export function redirectAddon(binding: string, libraries?: string): void {
  // The package's installer puts the DLL beside the addon only on a Node of Node-API 8.
  if (process.platform === 'win32') {
    const folder = libraries ?? unpackedPath(path.join(binding, 'deps/lib'));
    process.env.PATH = `${folder};${process.env.PATH}`;
  }
  if (!libraries) return;
  const require = createRequire(import.meta.url);
  const own = require.resolve(path.join(binding, BINDING_ADDON));
  const copy = require.resolve(copyBeside(readFileSync(own), libraries));
  require(copy);
  require.cache[own] = require.cache[copy];
}
