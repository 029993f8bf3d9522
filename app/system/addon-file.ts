// Finds the addon, and compiles it where the install script was not allowed to.
import { accessSync, constants, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { DataError } from '../base/errors.js';
import { shellWord } from '../base/wording.js';
import { cachePath, installedPath, isInstalledApp } from './installation.js';

// Loads the modules that are needed only if the addon is missing. Importing them would slow every
// start.
const require = createRequire(import.meta.url);

function isWritable(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * Where the addon goes if the package is read-only. The path includes the platform and a hash of
 * the sources, since several versions and machines may share the user's cache.
 */
function cachedFile(): string {
  const hash = (require('node:crypto') as typeof import('node:crypto')).createHash('sha256');
  const sources = readdirSync(installedPath('native/src')).map((name) => `native/src/${name}`);
  for (const name of ['package.json', 'native/binding.gyp', ...sources.toSorted()])
    hash.update(readFileSync(installedPath(name)));
  const key = `${process.platform}-${process.arch}-${hash.digest('hex').slice(0, 12)}`;
  return cachePath(`addon-${key}`, 'hemline.node');
}

function compile(file: string): void {
  const script = installedPath('native/install.js');
  if (!isWritable(path.dirname(file))) {
    throw new DataError(
      `Hemline's addon is not built, and neither its package nor ${path.dirname(file)} can be written. ` +
        `As the package's owner, run: node ${shellWord(script)}`,
    );
  }
  console.error("note: Compiling Hemline's addon. This happens once, and takes about a minute.");
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  const { status, stderr } = spawnSync(process.execPath, [script, file], {
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
    maxBuffer: Infinity,
  });
  if (status === 0) return;
  const lines = (stderr ?? '').trim().split(/\r?\n/);
  const remedy = lines.findLast((line) => line.startsWith("Hemline's addon"));
  const cause = lines.find((line) => /error|not found|no such file|could not find/i.test(line));
  throw new DataError(
    (remedy ?? "The build of Hemline's addon was cut short. Run the command again.") +
      `${cause ? ` The build said "${cause.trim()}".` : ''} To see all of it: ${['node', script, file].map(shellWord).join(' ')}`,
  );
}

export function addonFile(): string {
  const own = installedPath('native/build/Release/hemline.node');
  if (isInstalledApp || existsSync(own)) return own;
  const cached = cachedFile();
  if (existsSync(cached)) return cached;
  const file = isWritable(path.dirname(own)) ? own : cached;
  compile(file);
  return file;
}
