// The notices of what is built into dist and the addon, from the bundlers' own lists of modules.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { NOTICES_FILE, noticesText } from './notices.js';

/** No bundler lists these: the style sheet's font, and what the addon is compiled with. */
const UNLISTED = ['@fontsource-variable/inter', '@nozbe/simdjson', 'node-addon-api'];
const PREFACE = `Hemline's own code is under the Apache License 2.0, in LICENSE.
Its programs, its page and its addon also hold the work of others, under the terms below.`;

/** @param {object[]} bundles the results of Rolldown and Vite */
export function writeBundleNotices(bundles) {
  const modules = /** @type {import('rolldown').RolldownOutput[]} */ (bundles)
    .flatMap(({ output }) => output)
    .flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
  const folders = new Set([
    ...UNLISTED.map((name) => path.resolve('node_modules', name)),
    ...modules.flatMap(
      (id) => /^[^\0]*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? [],
    ),
  ]);
  const packages = [...folders].map((folder) => ({
    files: readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ name }) => name),
    /** @param {string} file */
    read: (file) => readFileSync(path.join(folder, file), 'utf8'),
  }));
  writeFileSync(path.join('dist', NOTICES_FILE), noticesText(PREFACE, packages));
}
