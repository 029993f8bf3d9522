// An output folder appears whole or not at all: it is built beside its place, then renamed.
import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { open, rm, rmdir } from 'node:fs/promises';
import { hostname } from 'node:os';
import path from 'node:path';
import { codeOf } from '../base/errors.js';
import { checkDestination, realTarget, type Destination } from './destination.js';
import { withLock } from './lock.js';

const HOST = hostname().replace(/\W/g, '_');

function beside(target: string, suffix: string): string {
  return path.join(path.dirname(target), `.${path.basename(target)}.hemline-${suffix}`);
}

function locked(target: string, action: () => void): Promise<void> {
  return withLock(beside(target, 'lock'), action);
}

/** A swap moves the old folder aside, the new one in, and then deletes the old one. */
function undoSwap(target: string): void {
  const old = beside(target, 'old');
  if (!existsSync(old)) return;
  if (existsSync(target)) removeReplaced(old, target);
  else renameSync(old, target);
}

function removeReplaced(old: string, target: string): void {
  try {
    rmSync(old, { recursive: true });
  } catch (error) {
    // The new folder is whole, so an old one that resists must not stop any command. It is put where
    // its owner will see it.
    if (!['EACCES', 'EPERM', 'ENOTEMPTY'].includes(codeOf(error) ?? '')) throw error;
    renameSync(old, `${target}.replaced-${randomBytes(4).toString('hex')}`);
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== 'ESRCH';
  }
}

/** Undoes a swap that was interrupted. Every command that opens a folder starts here. */
export async function recoverFolder(folder: string): Promise<void> {
  const target = realTarget(folder);
  if (existsSync(beside(target, 'old'))) await locked(target, () => undoSwap(target));
}

/** Removes what jobs that were killed on this machine left beside a folder. */
export function clearDeadJobs(folder: string): void {
  const target = realTarget(folder);
  if (!existsSync(path.dirname(target))) return;
  const prefix = path.basename(beside(target, `new-${HOST}-`));
  for (const name of readdirSync(path.dirname(target))) {
    if (name.startsWith(prefix) && !isRunning(Number.parseInt(name.slice(prefix.length), 10))) {
      rmSync(path.join(path.dirname(target), name), { recursive: true, force: true });
    }
  }
}

async function syncFolder(folder: string): Promise<void> {
  // Windows cannot open a folder, and has no need to.
  if (process.platform === 'win32') return;
  const handle = await open(folder);
  await handle.sync().finally(() => handle.close());
}

/** Returns the outermost that it made. Node's recursive mkdir would report a read-only disk as a missing path. */
function makeFolder(folder: string): string {
  const first = existsSync(path.dirname(folder)) ? folder : makeFolder(path.dirname(folder));
  try {
    mkdirSync(folder);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
  return first;
}

/** Done before any file is written, so that private data stays private and files get the group. */
function copyPermissions(from: string, to: string): void {
  const stats = statSync(from, { throwIfNoEntry: false });
  if (!stats) return;
  const mayGiveGroup = process.getuid?.() === 0 || process.getgroups?.().includes(stats.gid);
  if (mayGiveGroup && statSync(to).gid !== stats.gid) chownSync(to, -1, stats.gid);
  // The owner may now be another, who must be able to write.
  if ((statSync(to).mode & 0o7777) !== (stats.mode & 0o7777))
    chmodSync(to, (stats.mode & 0o7777) | 0o700);
}

/** Has `fill` write the folder's files somewhere else, and puts the result in its place. */
export async function publishFolder<Result>(
  destination: Destination,
  fill: (staging: string) => Promise<Result>,
): Promise<Result> {
  const target = realTarget(destination.folder);
  const staging = beside(target, `new-${HOST}-${process.pid}-${randomBytes(4).toString('hex')}`);
  const firstMade = makeFolder(staging);
  try {
    copyPermissions(target, staging);
    const result = await fill(staging);
    await syncFolder(staging);
    await locked(target, () => {
      undoSwap(target);
      // Another job, or the user, may have written there in the meantime.
      checkDestination(destination);
      try {
        if (existsSync(target)) renameSync(target, beside(target, 'old'));
        renameSync(staging, target);
      } finally {
        undoSwap(target);
      }
    });
    await syncFolder(path.dirname(target));
    return result;
  } catch (error) {
    await rm(staging, { recursive: true, force: true });
    for (
      let made = path.dirname(staging);
      made.length >= firstMade.length;
      made = path.dirname(made)
    ) {
      await rmdir(made).catch(() => undefined);
    }
    throw error;
  }
}
