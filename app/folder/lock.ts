// Keeps two jobs from swapping one output folder at once. The lock is a folder, since only one
// process can make that. The packages for this install signal handlers and patch `fs` in their host.
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { codeOf } from '../base/errors.js';

/** A swap is two renames, so a lock of this age was left by a job that was killed. */
const STALE_MS = 5000;
const RETRY_MS = 100;
const MOST_TRIES = 100;

function tryToTake(lock: string): boolean {
  const held = statSync(lock, { throwIfNoEntry: false });
  if (held && Date.now() - held.mtimeMs > STALE_MS) rmSync(lock, { recursive: true, force: true });
  try {
    mkdirSync(lock);
    return true;
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    return false;
  }
}

/** Runs `action` while this process holds the lock at the path `lock`. */
export async function withLock(lock: string, action: () => void): Promise<void> {
  for (let tries = 1; !tryToTake(lock); tries++) {
    if (tries === MOST_TRIES)
      throw Object.assign(new Error(`${lock} is held`), { code: 'ELOCKED', path: lock });
    await setTimeout(RETRY_MS);
  }
  try {
    action();
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}
