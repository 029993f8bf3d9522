// electron-builder's hook: writes the installed app's notices, from the packages in its archive.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { extractFile, listPackage, statFile, uncache } from '@electron/asar';
import { NOTICES_FILE, noticesText } from './notices.js';

const PREFACE = `${'='.repeat(80)}
The installed app also holds the packages below. libtensorflow is under @tensorflow/tfjs-node-gpu.
Electron's and Chromium's terms are in LICENSE.electron.txt and LICENSES.chromium.html.
The packages under the LGPL are unmodified. They lie in app.asar.unpacked/node_modules, where you
may replace them with builds of your own.`;
const IN_PACKAGE = /^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\/(.+)$/;

/** @param {import('electron-builder').AfterPackContext} context */
export function afterPack({ appOutDir, packager }) {
  const resources = packager.getResourcesDir(appOutDir);
  const archive = path.join(resources, 'app.asar');
  uncache(archive);
  /** @type {Map<string, string[]>} */
  const folders = new Map();
  for (const entry of listPackage(archive, { isPack: false })) {
    const [, folder, file] = IN_PACKAGE.exec(entry.slice(1).replaceAll('\\', '/')) ?? [];
    if (folder && file && 'size' in statFile(archive, entry.slice(1), false))
      folders.set(folder, [...(folders.get(folder) ?? []), file]);
  }
  const packages = [...folders].map(([folder, files]) => ({
    files,
    /** @param {string} file */
    read: (file) => extractFile(archive, path.join(folder, file)).toString(),
  }));
  const bundled = readFileSync(path.join(packager.projectDir, 'dist', NOTICES_FILE), 'utf8');
  writeFileSync(
    path.join(resources, NOTICES_FILE),
    `${bundled}\n${noticesText(PREFACE, packages)}`,
  );
}
