// Waits out another program's hold on a file. On Windows, virus scanners and indexers open each new
// file, and until they close it neither the file nor its folder can be renamed.
import { rename } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { codeOf } from '../base/errors.js';

/** Other systems meet such holds only on Windows' disks, and otherwise mean these errors for good. */
const PATIENCE_MS = process.platform === 'win32' ? 60_000 : 3000;
const RETRY_MS = 100;

export function mayBeHeld(error: unknown): boolean {
  return ['EPERM', 'EACCES', 'EBUSY'].includes(codeOf(error) ?? '');
}

/** Repeats `attempt` while it fails as it would on a held file, for a limited time. */
export async function retryWhileHeld(
  attempt: () => Promise<void>,
  signal?: AbortSignal,
): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!mayBeHeld(error) || Date.now() > deadline) throw error;
    }
    await setTimeout(RETRY_MS);
    signal?.throwIfAborted();
  }
}

export function renameWhenFree(from: string, to: string): Promise<void> {
  return retryWhileHeld(() => rename(from, to));
}
