import { statfsSync } from 'node:fs';
import { nearestExisting } from './local-path.js';

/**
 * The free space on the disk where `folder` is or would be. It is Infinity for a disk that reports
 * no size, as some network disks do.
 */
export function freeBytes(folder: string): number {
  const { blocks, bavail, bsize } = statfsSync(nearestExisting(folder) ?? folder);
  return blocks > 0 ? bavail * bsize : Infinity;
}
