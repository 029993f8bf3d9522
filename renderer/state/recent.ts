// Lists files among the recent ones once they have been read, as they are after adding and removing.
import { heldOutOf } from '../../app/config/draft-files.js';
import { pathsOf, type Draft } from '../../app/config/draft.js';
import { fingerprint } from '../../app/config/forms.js';
import { host } from '../host/connection.js';
import { baseName } from '../host/paths.js';
import { useStore } from './store.js';

/** The files that were listed last. Their entry is replaced when the user changes that set. */
let listed: { key: string; paths?: string[] } | undefined;
/** A pipeline is listed under its own path, for as long as its files are those that are read. */
let pipeline: { key: string; paths: string[] } | undefined;

function keyOf(draft: Draft): string {
  return fingerprint([draft.sources, heldOutOf(draft)]);
}

/** The files of `draft` are to get an entry of their own. */
export function startRecentEntry(draft: Draft, pipelinePaths?: string[]): void {
  listed = undefined;
  pipeline = pipelinePaths && { key: keyOf(draft), paths: pipelinePaths };
}

function remember(draft: Draft): void {
  const key = keyOf(draft);
  if (key === listed?.key) return;
  const paths = [...new Set(pathsOf(draft))];
  const names = new Set(paths.map(baseName));
  const replaces = listed?.paths?.some((path) => names.has(baseName(path)))
    ? listed.paths
    : undefined;
  const ofPipeline = key === pipeline?.key ? pipeline.paths : undefined;
  listed = { key, paths: ofPipeline ? undefined : paths };
  const entry = ofPipeline
    ? { paths: ofPipeline, heldOut: new Map() }
    : { paths, heldOut: heldOutOf(draft), replaces };
  host.call('remember', entry).catch(() => undefined);
}

export function keepRecent(): void {
  useStore.subscribe(({ data }, before) => {
    if (data !== before.data && data.phase === 'ready') remember(data.draft);
  });
}
