import { codeOf, DataError } from '../base/errors.js';

const ACCESS = 'Check its permissions, or name another path.';
const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder. Check the path.',
  ENOTDIR: 'a part of this path is a file, not a folder. Check the path.',
  EEXIST: 'a part of this path is a file, not a folder. Check the path.',
  EISDIR: 'this is a folder, where a file is needed.',
  ENAMETOOLONG: 'the name is too long. Choose a shorter one.',
  ELOOP: 'its links go round in a circle. Check the path.',
  EACCES: `access is denied. ${ACCESS}`,
  EPERM: `access is denied. ${ACCESS}`,
  EROFS: 'the disk is read-only. Name another folder.',
  ENOSPC: 'the disk is full. Free some space, or name a folder on another.',
  EDQUOT: 'your disk quota is used up. Free some space, or name a folder on another disk.',
  EFBIG: 'a file grew past what this disk allows. Lower --shard-size.',
  EMFILE: 'too many files are open. Raise ulimit -n, or use fewer buckets and splits.',
  EBUSY: 'it is in use, or a mount point. Close what uses it, or name a folder inside it.',
  ELOCKED: 'another job holds its lock. Run again once that has ended.',
  EIO: 'the disk failed to read or write. Check it, and run again.',
};

/** Runs `call`, and turns an operating system error into a DataError that says what to do. */
export async function explained<Result>(
  call: () => Promise<Result>,
  output?: string,
): Promise<Result> {
  try {
    return await call();
  } catch (error) {
    const cause = CAUSES[codeOf(error) ?? ''];
    if (!cause) throw error;
    const { path } = error as NodeJS.ErrnoException;
    // The user does not know the staging folder, so the message names the output folder instead.
    const place = path === undefined || path.includes('.hemline-') ? output : path;
    throw new DataError(`${place ?? 'A file could not be used'}: ${cause}`, { cause: error });
  }
}
