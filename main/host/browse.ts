import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { BLANK_DRAFT } from '../../app/config/draft.js';
import type { Listing } from '../../app/session/api.js';
import { Job } from '../../app/system/job.js';

const MOST_ENTRIES = 2000;

/** Lists `folder`, which is absolute. Folders come first, and hidden files are omitted. */
export async function browse(folder: string): Promise<Listing> {
  const order = new Intl.Collator('en', { numeric: true });
  const all = (await readdir(folder, { withFileTypes: true }))
    .filter(({ name }) => !name.startsWith('.'))
    .toSorted(
      (a, b) => Number(b.isDirectory()) - Number(a.isDirectory()) || order.compare(a.name, b.name),
    );
  const entries = await Promise.all(
    all.slice(0, MOST_ENTRIES).map(async ({ name }) => {
      const file = path.join(folder, name);
      // A broken link is listed, and opening it says what is wrong.
      const stats = await stat(file).catch(() => undefined);
      const isFolder = stats?.isDirectory() ?? false;
      return { name, path: file, isFolder, sizeBytes: isFolder ? undefined : stats?.size };
    }),
  );
  const parent = path.dirname(folder);
  return {
    folder,
    parent: parent === folder ? undefined : parent,
    entries,
    more: all.length - entries.length,
  };
}

/** Fails as a job would for a path that is no file or folder, and no glob that matches one. */
export async function checkPaths(paths: readonly string[]): Promise<void> {
  for (const file of paths.filter((own) => !existsSync(own))) {
    const { listSource } = await import('../../app/sources/files/list.js');
    await listSource(file, BLANK_DRAFT, new Job());
  }
}
