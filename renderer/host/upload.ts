// Sends dropped files to `hemline serve`. The browser streams each from the disk.
import { CallError } from '../../app/session/channel.js';
import { serverAddress } from './connection.js';

export interface NamedFile {
  /** The file's relative path, including any dropped folders that contain it. */
  name: string;
  file: File;
}

async function walk(entry: FileSystemEntry): Promise<NamedFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: NamedFile[] = [];
  // `readEntries` returns at most 100 entries a call.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (entries.length === 0) return files;
    // Hidden entries such as .git are not uploaded, since reading the folder would skip them.
    const shown = entries.filter(({ name }) => !name.startsWith('.'));
    files.push(...(await Promise.all(shown.map(walk))).flat());
  }
}

/** A file or a folder on the browser's machine. */
export interface Original {
  name: string;
  files(): Promise<NamedFile[]>;
  /** Each call of `files` looks at the disk again. Otherwise it gives them as they were chosen. */
  isLive: boolean;
}

export function chosenOriginals(chosen: Iterable<File>): Original[] {
  const all = [...chosen].map((file) => ({ name: file.webkitRelativePath || file.name, file }));
  const byTop = new Map<string, NamedFile[]>();
  for (const named of all) {
    const top = named.name.split('/')[0]!;
    if (!byTop.has(top)) byTop.set(top, []);
    byTop.get(top)!.push(named);
  }
  return [...byTop].map(([name, files]) => ({ name, files: async () => files, isLive: false }));
}

/** Must be called during the drop event, after which the transfer is empty. */
export function droppedOriginals({ items, files }: DataTransfer): Original[] {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return chosenOriginals(files);
  return entries.map((entry) => ({ name: entry.name, files: () => walk(entry), isLive: true }));
}

interface Sending {
  file: File;
  signal: AbortSignal;
  onSent: (bytes: number) => void;
}

/** XMLHttpRequest, since fetch tells nothing of an upload's progress. */
function request(method: string, query: Record<string, string>, body?: Sending): Promise<string> {
  return new Promise((resolve, reject) => {
    body?.signal.throwIfAborted();
    const xhr = new XMLHttpRequest();
    const abort = (): void => xhr.abort();
    body?.signal.addEventListener('abort', abort);
    xhr.upload.addEventListener('progress', ({ loaded }) => body?.onSent(loaded));
    xhr.addEventListener('loadend', () => {
      body?.signal.removeEventListener('abort', abort);
      if (xhr.status === 200) return resolve(xhr.responseText);
      const message =
        xhr.responseText ||
        `${query.name ?? 'The drop'} could not be sent. Check that it can be read, and that ` +
          '`hemline serve` still runs and has space for it. Then drop it again.';
      return reject(new CallError({ kind: 'mistake', message, fixes: [] }));
    });
    xhr.open(method, serverAddress('/drop', query));
    xhr.send(body?.file);
  });
}

/**
 * Returns the server's paths of what was dropped. `onProgress` also gets the server's path of the
 * file that is being sent.
 */
export async function upload(
  files: readonly NamedFile[],
  signal: AbortSignal,
  onProgress: (sentBytes: number, path: string) => void,
): Promise<string[]> {
  const drop = await request('POST', {
    bytes: String(files.reduce((sum, { file }) => sum + file.size, 0)),
    files: String(files.length),
  });
  try {
    let before = 0;
    for (const { name, file } of files) {
      const onSent = (bytes: number): void => onProgress(before + bytes, `${drop}/${name}`);
      await request('PUT', { drop, name }, { file, signal, onSent });
      before += file.size;
    }
    await request('POST', { drop });
  } catch (error) {
    await request('DELETE', { drop }).catch(() => undefined);
    throw error;
  }
  return [...new Set(files.map(({ name }) => `${drop}/${name.split('/')[0]}`))];
}
