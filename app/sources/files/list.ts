// Turns what the user named into the list of files to read.
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { DataError } from '../../base/errors.js';
import type { Job } from '../../system/job.js';
import { listFolder, sortNaturally, type Listed } from './folder-files.js';

/** The files of a source: a file, a folder or, where no such path exists, a glob. */
export async function listSource(source: string, job: Job): Promise<Listed[]> {
  if (!existsSync(source)) {
    const { glob, isDynamicPattern } = await import('tinyglobby');
    const pattern = source.replaceAll(path.sep, '/');
    const options = {
      absolute: path.isAbsolute(source),
      expandDirectories: false,
      onlyFiles: false,
    };
    const matches = isDynamicPattern(pattern) ? await glob(pattern, options) : [];
    if (matches.length === 0) {
      throw new DataError(
        `${source}: there is no such file or folder, and no file matches it. Check the path.`,
      );
    }
    const files = new Map<string, Listed>();
    for (const match of sortNaturally(matches.map((name) => ({ path: name }))))
      for (const file of await listSource(match.path, job)) files.set(file.path, file);
    return [...files.values()];
  }
  const stats = statSync(source);
  if (stats.isFile()) return [{ path: source }];
  if (!stats.isDirectory()) {
    throw new DataError(
      `${source} is a pipe or a device, which cannot be read twice. Save it to a file.`,
    );
  }
  return listFolder(source, job);
}
