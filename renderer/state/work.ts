// Keeps the page's work, so that it outlasts a reload and a restart. The tab holds its own, since
// several may be open, and the host holds the latest for a page that has none. While the host cannot
// be reached the browser holds that, since a restarted server's address opens in a new tab.
import { parse, stringify } from 'devalue';
import { BLANK_DRAFT, type Draft } from '../../app/config/draft.js';
import { writtenSettings } from '../../app/config/schema.js';
import { configSchema, SETTING_KEYS } from '../../app/config/settings/table.js';
import type { Start, Work } from '../../app/session/api.js';
import { host } from '../host/connection.js';
import { useStore, type State } from './store.js';

const KEY = 'work';
const MOST_STEPS = 20;
/** Work is saved once it has been still for this long, and so not during a drag. */
const QUIET_MS = 300;

/** Settings from another release may lack some keys, or have values that are no longer understood. */
function understood(draft?: Draft): [Draft | undefined] | [] {
  if (!draft) return [undefined];
  const filled = { ...BLANK_DRAFT, ...draft };
  try {
    configSchema.parse(writtenSettings(filled, SETTING_KEYS));
    return [filled];
  } catch {
    return [];
  }
}

/** The work that `read` gives, if it gives any that can be used. */
function checked(read: () => Work | undefined): Work | undefined {
  try {
    const work = read()!;
    const [past, future] = [work.past.flatMap(understood), work.future.flatMap(understood)];
    return { ...work, draft: understood(work.draft)[0], past, future };
  } catch {
    return undefined;
  }
}

function workIn(storage: Storage): Work | undefined {
  return checked(() => parse(storage.getItem(KEY)!) as Work);
}

function keepIn(storage: Storage, work?: Work): void {
  // If the work is over the browser's quota, the host's copy is taken, and not a stale one.
  storage.removeItem(KEY);
  try {
    if (work) storage.setItem(KEY, stringify(work));
  } catch {
    return;
  }
}

/** The work to go on with. It `isOwn` if this tab did it, since the host was started. */
export function savedWork({ run, folder, work }: Start): { work?: Work; isOwn: boolean } {
  const own = workIn(sessionStorage);
  if (own?.run === run) return { work: own, isOwn: true };
  const [latest] = [own, workIn(localStorage), checked(() => work)]
    .filter((kept) => kept?.folder === folder)
    .toSorted((a, b) => b!.savedAt - a!.savedAt);
  return { work: latest, isOwn: false };
}

function save(state: State): void {
  const { start, draft, past, future, pipeline, conversion, written, isOffline } = state;
  const work: Work = {
    run: start!.run,
    folder: start!.folder,
    savedAt: Date.now(),
    draft,
    past: past.slice(-MOST_STEPS),
    future: future.slice(-MOST_STEPS),
    pipeline,
    conversion: conversion.phase === 'running' ? conversion.id : undefined,
    written,
    showsResult: conversion.phase === 'done',
  };
  keepIn(sessionStorage, work);
  keepIn(localStorage, isOffline ? work : undefined);
  host.call('keep', { work }).catch(() => undefined);
}

/** Saves the work from now on. */
export function keepWork(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const saveNow = (): void => {
    clearTimeout(timer);
    timer = undefined;
    save(useStore.getState());
  };
  useStore.subscribe(({ draft, conversion, written, isOffline }, before) => {
    if (conversion.phase !== before.conversion.phase || written !== before.written) saveNow();
    else if (draft !== before.draft || (isOffline && !before.isOffline)) {
      clearTimeout(timer);
      timer = setTimeout(saveNow, QUIET_MS);
    }
  });
  addEventListener('pagehide', () => timer !== undefined && saveNow());
}
