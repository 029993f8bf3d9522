import { existsSync, statfsSync } from 'node:fs';
import path from 'node:path';

/** On the disk where `folder` is or would be. Some network disks report no size, and have no limit here. */
export function freeBytes(folder: string): number {
  const absolute = path.resolve(folder);
  if (!existsSync(absolute) && absolute !== path.dirname(absolute))
    return freeBytes(path.dirname(absolute));
  const { blocks, bavail, bsize } = statfsSync(absolute);
  return blocks > 0 ? bavail * bsize : Infinity;
}
