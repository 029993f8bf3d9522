// Installs and builds whatever a checkout lacks, so that each npm script works on a fresh clone.
// It runs before the dependencies exist, and keeps standard output free for the command after it.
import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';

process.chdir(path.dirname(import.meta.dirname));

/**
 * When a file, or the newest in a folder, last changed; 0 if it does not exist.
 * @param {string} name
 * @returns {number}
 */
function changedAt(name) {
  const stats = statSync(name, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  return Math.max(0, ...readdirSync(name).map((entry) => changedAt(path.join(name, entry))));
}

/**
 * @param {string} product
 * @param {string[]} sources
 * @param {string} command
 * @param {string} [stale] a folder to remove first
 */
function make(product, sources, command, stale) {
  if (sources.every((source) => changedAt(source) <= changedAt(product))) return;
  if (stale) rmSync(stale, { recursive: true, force: true });
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] });
  if (status === 0) return;
  if (stale) rmSync(stale, { recursive: true, force: true });
  process.exit(status ?? 1);
}

make('node_modules/.package-lock.json', ['package-lock.json'], 'npm ci --include=dev');
make(
  'native/build/Release/hemline.node',
  ['native/src', 'native/binding.gyp'],
  'node native/build.js',
);
make(
  'dist/bin/hemline.js',
  ['app', 'main', 'renderer', 'docs/sources.md', 'tsconfig.json'],
  'npm run --silent prepare',
  'dist',
);
