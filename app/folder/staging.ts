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
  writeFileSync,
} from 'node:fs';
import { open, rm, rmdir } from 'node:fs/promises';
import { hostname } from 'node:os';
import path from 'node:path';
import { codeOf, DataError, messageOf } from '../base/errors.js';
import { mayBeHeld, retryWhileHeld } from '../system/held-files.js';
import { checkDestination, ownFiles, realTarget, type Destination } from './destination.js';
import { withLock } from './lock.js';

const HOST = hostname().replace(/\W/g, '_');
/** A file of a staging folder's name with this ending says that the folder holds a finished job. */
const KEEP_SUFFIX = '.keep';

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
    if (!mayBeHeld(error) && codeOf(error) !== 'ENOTEMPTY') throw error;
    moveIntoView(old, `${target}.replaced`);
  }
}

/** Renames a hidden folder to `stem` and some random digits. Returns undefined if that is refused. */
function moveIntoView(hidden: string, stem: string): string | undefined {
  const visible = `${stem}-${randomBytes(4).toString('hex')}`;
  try {
    renameSync(hidden, visible);
    return visible;
  } catch {
    return undefined;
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
    if (!name.startsWith(prefix) || isRunning(Number.parseInt(name.slice(prefix.length), 10)))
      continue;
    const left = path.join(path.dirname(target), name);
    const staging = path.join(path.dirname(target), path.basename(name, KEEP_SUFFIX));
    const isKept = existsSync(staging) && existsSync(staging + KEEP_SUFFIX);
    if (!isKept) rmSync(left, { recursive: true, force: true });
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
  const parent = path.dirname(folder);
  const first = parent === folder || existsSync(parent) ? folder : makeFolder(parent);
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

function swapIn(
  staging: string,
  target: string,
  destination: Destination,
  signal?: AbortSignal,
): Promise<void> {
  let isInPlace = false;
  const swap = (): void => {
    undoSwap(target);
    if (isInPlace) return;
    // Another job, or the user, may have written there in the meantime.
    checkDestination(destination);
    try {
      if (existsSync(target)) renameSync(target, beside(target, 'old'));
      renameSync(staging, target);
      isInPlace = true;
    } finally {
      undoSwap(target);
    }
  };
  // The waits are outside the lock, which other jobs would soon take for a dead job's.
  return retryWhileHeld(() => locked(target, swap), signal);
}

/** Puts a finished job that could not take its place where no later job clears it, and says where. */
function keepFinished(staging: string, target: string, cause: unknown): DataError {
  const place = moveIntoView(staging, `${target}.finished`) ?? staging;
  if (place === staging) writeFileSync(staging + KEEP_SUFFIX, '');
  const obstacle =
    cause instanceof DataError
      ? cause.message
      : `It could not be moved to ${target} (${codeOf(cause) ?? messageOf(cause)}). Close any program that has either folder open.`;
  return new DataError(
    `The job is finished, and its output is in ${place}. Use it there, or move it. ${obstacle}`,
    { cause },
  );
}

/** Has `fill` write the folder's files somewhere else, and puts the result in its place. */
export async function publishFolder<Result>(
  destination: Destination,
  fill: (staging: string) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const target = realTarget(destination.folder);
  const staging = beside(target, `new-${HOST}-${process.pid}-${randomBytes(4).toString('hex')}`);
  const firstMade = makeFolder(staging);
  let isFinished = false;
  try {
    copyPermissions(target, staging);
    const result = await fill(staging);
    await syncFolder(staging);
    isFinished = true;
    await swapIn(staging, target, destination, signal);
    await syncFolder(path.dirname(target));
    return result;
  } catch (error) {
    // Of several jobs that race to make one new output, only the first is wanted.
    const lostRace = !destination.overwrite && ownFiles(target) !== undefined;
    if (isFinished && existsSync(staging) && !lostRace && !signal?.aborted)
      throw keepFinished(staging, target, error);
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
