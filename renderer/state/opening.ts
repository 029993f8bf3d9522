// The ways in which data comes into the window.
import { UsageError } from '../../app/base/errors.js';
import { counted } from '../../app/base/wording.js';
import { isWithin } from '../../app/columns/names.js';
import type { Draft } from '../../app/config/draft.js';
import type { Input, Overview } from '../../app/session/api.js';
import { problemOfCall } from '../../app/session/channel.js';
import { bridge, host } from '../host/connection.js';
import { droppedFiles, upload, type NamedFile } from '../host/upload.js';
import { replaceDraft } from './history.js';
import { pacer } from './pace.js';
import { getState, isLocked, setState } from './store.js';

/** Once this much of an upload has been sent, its first rows are shown. */
const PEEK_BYTES = 2 ** 23;

/** The overview of the last data that was read successfully. */
let lastOverview: Overview | undefined;
let openings = 0;

/** Runs an action of the user's, and shows what goes wrong in it. */
export async function attempt(action: () => Promise<unknown>): Promise<void> {
  setState({ alert: undefined });
  try {
    await action();
  } catch (error) {
    setState({ alert: problemOfCall(error) });
  }
}

/**
 * Whether two overviews have the same columns with the same ranks. Columns that the first did not
 * read are compared by name only.
 */
function haveSameColumns(
  { sourceRanks, leftOut }: Overview,
  { sourceRanks: others }: Overview,
): boolean {
  return (
    others.size === new Set([...sourceRanks.keys(), ...leftOut]).size &&
    [...sourceRanks].every(([name, rank]) => others.get(name) === rank) &&
    leftOut.every((name) => others.has(name))
  );
}

/**
 * Carries the settings over to newly opened files. All are kept if the files have the same columns
 * or cannot be read. Otherwise only those that lose no data and name no column are kept.
 */
async function carryOver(before: Draft, fresh: Draft): Promise<Draft> {
  lastOverview = getState().data.overview ?? lastOverview;
  const peeked = await host.call('peek', { sources: fresh.sources }).catch(() => undefined);
  const has = (parent: string): boolean =>
    [...peeked!.sourceRanks.keys()].some((name) => isWithin(name, parent));
  // If a pipeline's sources were missing there is no overview, so its `columns` are compared
  // instead.
  const alike =
    !peeked ||
    (lastOverview ? haveSameColumns(lastOverview, peeked) : (before.columns?.every(has) ?? true));
  if (alike && !before.histogram) {
    const shares = [...before.split].filter(([, part]) => typeof part === 'number');
    const { sources, output } = fresh;
    return {
      ...before,
      sources,
      output,
      split: new Map(shares),
      name: undefined,
      overwrite: false,
    };
  }
  const { strategy, padSide, buckets, multipleOf, seed, shardSize, compression } = before;
  const { engine, device, threads } = before;
  // prettier-ignore
  return {
    ...fresh, strategy, padSide, buckets, multipleOf, seed, shardSize, compression, engine, device,
    threads,
  };
}

async function load(input: Input<'open'>): Promise<void> {
  const opening = ++openings;
  const opened = await host.call('open', input);
  const before = getState().draft;
  if (!before || opened.fromPipeline) lastOverview = undefined;
  const draft =
    before && !opened.fromPipeline ? await carryOver(before, opened.draft) : opened.draft;
  if (opening === openings && getState().conversion.phase !== 'running') replaceDraft(draft);
}

function refuseWhileBusy(): void {
  if (isLocked(getState()))
    throw new UsageError('A job is running. Let it end or cancel it, then open the files again.');
}

export function open(input: Input<'open'>): Promise<void> {
  return attempt(async () => {
    refuseWhileBusy();
    await load(input);
  });
}

async function send(files: readonly NamedFile[]): Promise<void> {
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
    const paths = await upload(files, stop.signal, (sent, path) => {
      done = sent;
      show();
      if (done >= peekAt && done < total) void peek(path);
    });
    await load({ paths });
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  } finally {
    stop.abort();
    setState({ upload: undefined });
  }
}

export function openFiles(files: Promise<NamedFile[]> | NamedFile[]): Promise<void> {
  return attempt(async () => {
    const all = await files;
    refuseWhileBusy();
    await send(all);
  });
}

export function openDrop(transfer: DataTransfer): Promise<void> {
  if (!bridge) return openFiles(droppedFiles(transfer));
  const paths = [...transfer.files].map((file) => bridge!.pathOf(file));
  if (!paths.includes('')) return open({ paths });
  const message = 'What was dropped is not a file on this computer. Save it, and drop the file.';
  return attempt(() => Promise.reject(new UsageError(message)));
}

/** Lets the user choose paths on the host's machine. The result is empty if they cancel. */
export async function choosePaths(what: 'sources' | 'files' | 'folder'): Promise<string[]> {
  if (bridge) return host.call('pick', { what: what === 'folder' ? what : 'files' });
  const paths = await new Promise<string[]>((resolve) =>
    setState({ dialog: { kind: 'browse', what, resolve } }),
  );
  setState({ dialog: undefined });
  return paths;
}

export function chooseAndOpen(what: 'sources' | 'folder'): Promise<void> {
  return attempt(async () => {
    const paths = await choosePaths(what);
    if (paths.length > 0) await open({ paths });
  });
}

export function closeData(): Promise<void> {
  return attempt(async () => {
    if (!getState().draft || isLocked(getState())) return;
    replaceDraft(undefined);
    setState({ start: await host.call('start', null) });
  });
}

export function begin(): Promise<void> {
  return attempt(async () => {
    const start = await host.call('start', null);
    setState({ start });
    if (start.paths.length > 0) await load({ paths: start.paths });
  });
}
