// electron-builder's hook: leaves out the dependencies that dist/bin never loads, because it has them
// bundled or they only serve to compile the addon.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

/** @typedef {{dependencies?: object, optionalDependencies?: object, peerDependencies?: object}} Entry */

/** Other packages list these to compile an addon, for their own commands, or for their types. */
const BUILD_TOOLS = ['cmake-js', 'node-addon-api', 'yargs', '@types/node-fetch'];

/** @param {Entry} [entry] */
const needsOf = ({ dependencies, optionalDependencies, peerDependencies } = {}) =>
  Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies }).filter(
    (name) => !BUILD_TOOLS.includes(name),
  );

/** @param {string} folder */
const nameOf = (folder) => folder.replace(/.*node_modules\//, '');

/**
 * @param {Record<string, Entry>} packages of package-lock.json, by their folders
 * @param {string[]} roots
 * @returns {Set<string>} the names of those, and of all that they need
 */
function withNeeds(packages, roots) {
  const folders = new Set(roots.map((name) => `node_modules/${name}`));
  for (const folder of folders) {
    const parts = folder.split('/');
    for (const name of needsOf(packages[folder])) {
      const places = parts.map((_, at) => [...parts.slice(0, at + 1), 'node_modules', name]);
      const nested = places.map((place) => place.join('/')).findLast((place) => place in packages);
      folders.add(nested ?? `node_modules/${name}`);
    }
  }
  return new Set([...folders].map(nameOf));
}

/** @param {import('electron-builder').AfterPackContext} context */
export function beforePack({ packager: { projectDir, config } }) {
  /** @param {string[]} parts */
  const read = (...parts) => readFileSync(path.join(projectDir, ...parts), 'utf8');
  const code = readdirSync(path.join(projectDir, 'dist/bin'))
    .map((name) => read('dist/bin', name))
    .join('');
  /** @type {{packages: Record<string, Entry>}} */
  const { packages } = JSON.parse(read('package-lock.json'));
  // Some are loaded through createRequire, which no bundler follows, so the code itself is searched.
  const loaded = needsOf(packages['']).filter((name) =>
    new RegExp(`(from|import|[(=])\\s*["'\`]${name}["'\`/]`).test(code),
  );
  const kept = withNeeds(packages, loaded);
  const unused = Object.entries(packages)
    .filter(([folder, entry]) => folder && !('dev' in entry) && !kept.has(nameOf(folder)))
    .map(([folder]) => nameOf(folder));
  // The patterns of electron-builder.yml have become this one set.
  const [{ filter }] = /** @type {[{filter: string[]}]} */ (config.files);
  filter.push(...unused.map((name) => `!**/node_modules/${name}/**`));
}
