// Turns what the user named into the list of files to read.
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { DataError } from '../../base/errors.js';
import type { Job } from '../../system/job.js';
import { inputPath, isAddress } from '../../system/local-path.js';
import { detectAnnotations } from '../images/annotation-files.js';
import { listFolder } from './folder-files.js';
import { sortNaturally, type Listed } from './listed.js';
import { refuseRepeats } from './overlaps.js';
import type { ListingSettings } from './text-folders.js';

/** The files of a source: a file, a folder or, where no such path exists, a glob. */
export async function listSource(
  given: string,
  settings: ListingSettings,
  job: Job,
): Promise<Listed[]> {
  const source = inputPath(given);
  if (!existsSync(source)) {
    if (isAddress(source))
      throw new DataError(
        `${source} is an address, and Hemline reads only this machine's disks. Copy the data here, or mount its bucket.`,
      );
    const { glob, isDynamicPattern } = await import('tinyglobby');
    const pattern = source.replaceAll(path.sep, '/');
    const options = {
      absolute: path.isAbsolute(source),
      expandDirectories: false,
      onlyFiles: false,
    };
    const all = isDynamicPattern(pattern) ? await glob(pattern, options) : [];
    const isUnfinished = (name: string): boolean =>
      /(^|\/)_temporary(\/|$)/.test(name) && !pattern.includes('_temporary');
    if (all.some(isUnfinished))
      job.notice(
        `Left out ${all.find(isUnfinished)}, and all else from a write that did not finish.`,
      );
    const matches = all.filter((name) => !isUnfinished(name));
    if (matches.length === 0) {
      throw new DataError(
        `${source}: there is no such file or folder, and no file matches it. Check the path.`,
      );
    }
    const files = new Map<string, Listed>();
    for (const match of sortNaturally(matches.map((name) => ({ path: name }))))
      for (const file of await listSource(match.path, settings, job)) files.set(file.path, file);
    refuseRepeats([...files.keys()]);
    return [...files.values()];
  }
  const stats = statSync(source);
  if (stats.isFile()) return [{ path: source, format: await detectAnnotations(source, settings) }];
  if (!stats.isDirectory()) {
    throw new DataError(
      `${source} is a pipe or a device, which cannot be read twice. Save it to a file.`,
    );
  }
  return listFolder(source, settings, job);
}
