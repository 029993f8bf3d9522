import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

/**
 * Runs node-gyp in `folder`, with its output on standard error. It uses the running Node's own
 * headers where they are installed, so that a build needs no download.
 * @param {string} folder
 * @param {string[]} args
 * @returns {boolean} whether it succeeded
 */
export function runGyp(folder, args) {
  const gyp = createRequire(import.meta.url).resolve('node-gyp/bin/node-gyp.js');
  const prefix = path.resolve(process.execPath, '../..');
  const headers = existsSync(path.join(prefix, 'include/node/node_api.h'))
    ? [`--nodedir=${prefix}`]
    : [];
  const flags = ['--jobs=max', '--loglevel=warn', ...headers];
  const { status } = spawnSync(process.execPath, [gyp, ...flags, ...args], {
    cwd: folder,
    stdio: ['ignore', 2, 2],
  });
  return status === 0;
}
