// `install.js [FILE]` compiles the addon for an installed package: as npm's install script, or on
// first use. It works on a copy, because make cannot take a path with a space, and because two
// processes may be at it at once.
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { headerFolders, NOT_BUILT, runGyp } from './gyp.js';

const ADDON = 'build/Release/hemline.node';
/** @param {string} name */
const own = (name) => path.join(import.meta.dirname, name);

/** @param {string} target */
function install(target) {
  const work = mkdtempSync(path.join(tmpdir(), 'hemline-addon-'));
  try {
    for (const name of ['src', 'binding.gyp'])
      cpSync(own(name), path.join(work, name), { recursive: true });
    const variables = Object.entries(headerFolders()).map(([name, folder]) => {
      cpSync(folder, path.join(work, name), { recursive: true });
      return `--${name}=${path.join(work, name)}`;
    });
    if (!runGyp(work, ['configure', 'build', ...variables])) return false;
    const part = `${target}.${path.basename(work)}`;
    mkdirSync(path.dirname(target), { recursive: true });
    cpSync(path.join(work, ADDON), part);
    renameSync(part, target);
    return true;
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

// A checkout builds in place when a script needs it, and npm's clone of a git URL never does.
const isCheckout = existsSync(own('../main/bootstrap.js'));
const target = process.argv[2] ?? (isCheckout ? undefined : own(ADDON));
if (target && !install(target)) {
  console.error(NOT_BUILT);
  process.exitCode = 1;
}
