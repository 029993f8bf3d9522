import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import envPaths from 'env-paths';

function findPackage(folder: string): string {
  return existsSync(path.join(folder, 'package.json')) ? folder : findPackage(path.dirname(folder));
}

const root = findPackage(import.meta.dirname);

/**
 * Whether this is the app that an installer put here, which has neither npm nor the C++ sources.
 */
export const isInstalledApp = path.basename(root) === 'app.asar';

/** A path inside Hemline's own package. */
export function installedPath(...parts: string[]): string {
  return path.join(root, ...parts);
}

/** Where another program finds a file that electron-builder.yml unpacks from the app's archive. */
export function unpackedPath(file: string): string {
  return isInstalledApp && file.startsWith(root + path.sep)
    ? `${root}.unpacked${file.slice(root.length)}`
    : file;
}

/** The folder for what cannot be regenerated: settings and the list of recent files. */
export function homeFolder(): string {
  return path.resolve(process.env.HEMLINE_HOME || envPaths('hemline', { suffix: '' }).data);
}

/** A path in the user's cache, for files that can be regenerated. */
export function cachePath(...parts: string[]): string {
  return path.join(envPaths('hemline', { suffix: '' }).cache, ...parts);
}

export const packageInfo = JSON.parse(readFileSync(installedPath('package.json'), 'utf8')) as {
  version: string;
  optionalDependencies: Record<string, string>;
};
