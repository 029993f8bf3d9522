import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const { resolve } = createRequire(import.meta.url);

/** @type {Partial<Record<NodeJS.Platform, string>>} */
const TOOLS = {
  darwin: 'Clang, make and Python 3, which `xcode-select --install` gives',
  win32: "Visual Studio 2022's build tools with their C++ workload, and Python 3",
};

export const NOT_BUILT = `Hemline's addon did not build. It needs a C++20 compiler: ${
  TOOLS[process.platform] ??
  'g++ 11 or later, with make and Python 3, which `apt install g++ make python3` gives on Debian and Ubuntu'
}.`;

/** The folders of the addon's headers, by their variables in binding.gyp. */
export function headerFolders() {
  return {
    simdjson_dir: path.dirname(resolve('@nozbe/simdjson/src/simdjson.h')),
    addon_api_dir: path.dirname(resolve('node-addon-api/napi.h')),
  };
}

/**
 * Runs node-gyp in `folder`, with its output on standard error. It uses the running Node's own
 * headers where they are installed, so that a build needs no download.
 * @param {string} folder
 * @param {string[]} args
 * @returns {boolean} whether it succeeded
 */
export function runGyp(folder, args) {
  const gyp = resolve('node-gyp/bin/node-gyp.js');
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
