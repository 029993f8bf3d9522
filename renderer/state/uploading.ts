// Copies a browser's files to the server, and copies them again once the originals have changed.
import { UsageError } from '../../app/base/errors.js';
import { counted, listed } from '../../app/base/wording.js';
import { isWithin } from '../../app/columns/names.js';
import { mapFiles } from '../../app/config/draft-files.js';
import { pathsOf, type Draft } from '../../app/config/draft.js';
import { fingerprint } from '../../app/config/forms.js';
import type { Overview } from '../../app/session/api.js';
import { host } from '../host/connection.js';
import { baseName } from '../host/paths.js';
import { upload, type NamedFile, type Original } from '../host/upload.js';
import { pacer } from './pace.js';
import { setState, type Note } from './store.js';

/** Once this much of an upload has been sent, its first rows are shown. */
const PEEK_BYTES = 2 ** 23;

/** By the path of each copy: how to read its original again, and the version that was copied. */
const originals = new Map<string, { original: Original; version: string }>();

function versionOf(files: readonly NamedFile[]): string {
  return fingerprint(files.map(({ name, file }) => [name, file.size, file.lastModified]));
}

/**
 * Uploads the files, and calls `onCopied` with their paths while their first rows are still shown. It
 * is not called if the user stops the upload.
 */
export async function withCopies(
  sources: readonly Original[],
  onCopied: (paths: string[]) => unknown,
): Promise<void> {
  const parts = await Promise.all(sources.map((original) => original.files()));
  const files = parts.flat();
  if (files.length === 0) throw new UsageError('That folder holds no files. Drop another.');
  const stop = new AbortController();
  const name = files.length === 1 ? files[0]!.name : counted(files.length, 'file');
  const total = files.reduce((sum, { file }) => sum + file.size, 0);
  let [overview, peekAt]: [Overview | undefined, number] = [undefined, PEEK_BYTES];
  let done = 0;
  const pace = pacer();
  const show = (): void => {
    const progress = pace({ phase: 'read', done, total, unit: 'bytes' });
    if (!stop.signal.aborted)
      setState({ upload: { name, progress, overview, cancel: () => stop.abort() } });
  };
  const peek = async (path: string): Promise<void> => {
    const next = done * 2;
    peekAt = Infinity;
    overview = await host.call('peek', { sources: [path] }).catch(() => undefined);
    if (overview) show();
    else peekAt = next;
  };
  show();
  try {
    const sent = await upload(files, stop.signal, (bytes, path) => {
      done = bytes;
      show();
      if (done >= peekAt && done < total) void peek(path);
    });
    const paths = await host.call('locate', { paths: sent });
    for (const [at, original] of sources.entries()) {
      const copy = paths.find((path) => baseName(path) === original.name);
      if (copy && original.isLive)
        originals.set(copy, { original, version: versionOf(parts[at]!) });
    }
    await onCopied(paths);
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  } finally {
    stop.abort();
    setState({ upload: undefined });
  }
}

/**
 * The draft with a new copy of each upload whose original has changed. A browser lets a page look
 * again only at what was dropped on it, so the note names the copies that may still be stale.
 */
export async function withFreshCopies(draft: Draft): Promise<{ draft: Draft; note?: Note }> {
  const uploads = await host.call('uploaded', { paths: pathsOf(draft) });
  const isIn = (path: string, copy: string): boolean =>
    isWithin(path.replaceAll('\\', '/'), copy.replaceAll('\\', '/'));
  const [seen, changed]: [string[], [copy: string, original: Original][]] = [[], []];
  for (const [copy, { original, version }] of originals) {
    if (!uploads.some((path) => isIn(path, copy))) continue;
    const files = await original.files().catch(() => undefined);
    if (files) seen.push(copy);
    if (files && versionOf(files) !== version) changed.push([copy, original]);
  }
  let fresh = draft;
  for (const [copy, original] of changed) {
    await withCopies([original], ([path]) => {
      fresh = mapFiles(fresh, (own) => (isIn(own, copy) ? path + own.slice(copy.length) : own));
    });
  }
  const unseen = uploads.filter((path) => !seen.some((copy) => isIn(path, copy))).map(baseName);
  const text = `Hemline read its uploaded copy of ${listed(unseen, 3)}, and cannot see your own file from here. If you have changed that, drop it again. Your settings stay.`;
  return { draft: fresh, note: unseen.length > 0 ? { text } : undefined };
}
