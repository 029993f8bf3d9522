import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';

function findPackage(folder: string): string {
  return existsSync(path.join(folder, 'package.json')) ? folder : findPackage(path.dirname(folder));
}

const root = findPackage(import.meta.dirname);

/** A path inside Hemline's own package. */
export function installedPath(...parts: string[]): string {
  return path.join(root, ...parts);
}

export const packageInfo = JSON.parse(readFileSync(installedPath('package.json'), 'utf8')) as {
  version: string;
  optionalDependencies: Record<string, string>;
};
