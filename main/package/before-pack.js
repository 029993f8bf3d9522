// electron-builder's hook: leaves out the dependencies that dist/bin never loads, because it has them
// bundled or they only serve to compile the addon.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

/** @typedef {{dependencies?: object, optionalDependencies?: object, peerDependencies?: object}} Entry */

/** @param {Entry} entry */
const needsOf = (entry) =>
  Object.keys({ ...entry.dependencies, ...entry.optionalDependencies, ...entry.peerDependencies });

/** @param {import('electron-builder').AfterPackContext} context */
export function beforePack({ packager: { projectDir, config } }) {
  /** @param {string[]} parts */
  const read = (...parts) => readFileSync(path.join(projectDir, ...parts), 'utf8');
  const code = readdirSync(path.join(projectDir, 'dist/bin'))
    .map((name) => read('dist/bin', name))
    .join('');
  /** @type {{packages: Record<string, Entry>}} */
  const { packages } = JSON.parse(read('package-lock.json'));
  const { '': root = {}, ...installed } = packages;
  const entries = Object.entries(installed).map(([folder, entry]) => ({
    name: folder.replace(/.*node_modules\//, ''),
    needs: needsOf(entry),
  }));

  // Some are loaded through createRequire, which no bundler follows, so any string of the name counts.
  const kept = new Set(
    needsOf(root).filter((name) => new RegExp(`["'\`]${name}["'\`/]`).test(code)),
  );
  for (const name of kept) {
    for (const entry of entries)
      if (entry.name === name) for (const need of entry.needs) kept.add(need);
  }
  const unused = new Set(entries.map(({ name }) => name).filter((name) => !kept.has(name)));
  // The patterns of electron-builder.yml have become this one set.
  const [{ filter }] = /** @type {[{filter: string[]}]} */ (config.files);
  filter.push(`!**/node_modules/{${[...unused].join()}}/*`);
}
