import { existsSync, statfsSync } from 'node:fs';
import path from 'node:path';

/**
 * The free space on the disk where `folder` is or would be. It is Infinity for a disk that reports
 * no size, as some network disks do.
 */
export function freeBytes(folder: string): number {
  const absolute = path.resolve(folder);
  if (!existsSync(absolute) && absolute !== path.dirname(absolute))
    return freeBytes(path.dirname(absolute));
  const { blocks, bavail, bsize } = statfsSync(absolute);
  return blocks > 0 ? bavail * bsize : Infinity;
}
