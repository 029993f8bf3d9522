// The ways in which data comes into the window.
import { UsageError } from '../../app/base/errors.js';
import { pathsOf, type Draft } from '../../app/config/draft.js';
import { fingerprint } from '../../app/config/forms.js';
import type { Input, Output } from '../../app/session/api.js';
import { bridge, host } from '../host/connection.js';
import { droppedOriginals, type Original } from '../host/upload.js';
import {
  describeArrival,
  draftAfter,
  placingOfDrop,
  type Arrival,
  type Placing,
} from './arriving.js';
import { replaceDraft } from './history.js';
import { startRecentEntry } from './recent.js';
import { openResult } from './results.js';
import { attempt, getState, isLocked, setState, type Choice } from './store.js';
import { withCopies } from './uploading.js';

export { attempt };

/** The settings of the last data that could be read. */
let lastRead: Draft | undefined;
let openings = 0;
let beginning: Promise<void> | undefined;

/** Nothing is opened until the page has its earlier work back, which would otherwise replace it. */
export function waitFor(begun: Promise<void>): void {
  beginning = begun;
}

/** Equal for two openings of a pipeline that has not changed. */
export function pipelineOf({ draft }: Output<'open'>): string {
  return fingerprint({ ...draft, output: undefined });
}

/** Shows what was opened, with its own settings. */
export async function show(opened: Output<'open'>, paths?: string[]): Promise<void> {
  const { draft, fromPipeline, result } = opened;
  lastRead = undefined;
  startRecentEntry(draft, fromPipeline ? paths : undefined);
  replaceDraft(draft);
  setState({ pipeline: fromPipeline ? pipelineOf(opened) : undefined });
  if (result !== undefined) await openResult(result);
}

function place(arrival: Arrival, placing: Placing): void {
  const draft = draftAfter(arrival, placing);
  if (placing === 'alone') startRecentEntry(draft);
  replaceDraft(draft);
  const told = describeArrival(arrival, placing);
  if (!told) return;
  const { others, ...note } = told;
  const actions = others.map(([other, label]) => ({ label, run: () => place(arrival, other) }));
  setState({ note: { ...note, actions, draft } });
}

async function load(input: Input<'open'>, isDrop: boolean): Promise<void> {
  const opening = ++openings;
  const isWanted = (): boolean => opening === openings && getState().conversion.phase !== 'running';
  const opened = await host.call('open', input);
  const { draft: before, data } = getState();
  if (!before || opened.fromPipeline) {
    if (isWanted()) await show(opened, 'paths' in input ? input.paths : undefined);
    return;
  }
  if (data.phase === 'ready') lastRead = data.draft;
  const carried = await host.call('carry', { before, fresh: opened.draft, lastRead });
  const arrival = { before, paths: pathsOf(opened.draft), carried };
  if (isWanted()) place(arrival, isDrop ? placingOfDrop(arrival) : 'alone');
}

function whenFree(action: () => Promise<void>): Promise<void> {
  return attempt(async () => {
    await beginning;
    if (isLocked(getState()))
      throw new UsageError('A job is running. Let it end or cancel it, then open the files again.');
    await action();
  });
}

export function open(input: Input<'open'>): Promise<void> {
  return whenFree(() => load(input, false));
}

/** Uploads a browser's files, and opens them as it would if they were dropped. */
function openOriginals(originals: Original[]): Promise<void> {
  return whenFree(() => withCopies(originals, (paths) => load({ paths }, true)));
}

export function openDrop(transfer: DataTransfer): Promise<void> {
  if (!bridge) return openOriginals(droppedOriginals(transfer));
  const paths = [...transfer.files].map((file) => bridge!.pathOf(file));
  if (!paths.includes('')) return whenFree(() => load({ paths }, true));
  const message = 'What was dropped is not a file on this computer. Save it, and drop the file.';
  return attempt(() => Promise.reject(new UsageError(message)));
}

function browse(what: 'sources' | 'files' | 'folder'): Promise<Choice> {
  if (bridge) return host.call('pick', { what: what === 'folder' ? what : 'files' });
  return new Promise<Choice>((resolve) =>
    setState({ dialog: { kind: 'browse', what, resolve } }),
  ).finally(() => setState({ dialog: undefined }));
}

/**
 * Lets the user choose paths on the host's machine, or upload files to it. The result is empty if
 * they cancel.
 */
export async function choosePaths(what: 'files' | 'folder'): Promise<string[]> {
  const choice = await browse(what);
  if (Array.isArray(choice)) return choice;
  let copies: string[] = [];
  await withCopies(choice.upload, (paths) => (copies = paths));
  return copies;
}

export function chooseAndOpen(what: 'sources' | 'folder'): Promise<void> {
  return attempt(async () => {
    const choice = await browse(what);
    if (!Array.isArray(choice)) await openOriginals(choice.upload);
    else if (choice.length > 0) await open({ paths: choice });
  });
}

export function closeData(): Promise<void> {
  return attempt(async () => {
    if (!getState().draft || isLocked(getState())) return;
    replaceDraft(undefined);
    setState({ start: await host.call('start', null) });
  });
}
