// What a page shows first: a conversion that is running, the work that was left, or the paths that
// the command line named.
import { heldOutOf } from '../../app/config/draft-files.js';
import { pathsOf, toDraft, toSettings, type Draft } from '../../app/config/draft.js';
import { fingerprint } from '../../app/config/forms.js';
import type { Output, Start, Work } from '../../app/session/api.js';
import { host } from '../host/connection.js';
import { followConnection, rejoin } from './converting.js';
import { change, resume } from './history.js';
import { pipelineOf, show, waitFor } from './opening.js';
import { keepRecent } from './recent.js';
import { openResult } from './results.js';
import { attempt, setState } from './store.js';
import { keepWork, savedWork } from './work.js';

/** The same files, with no other setting. */
function bare(draft: Draft): Draft {
  return toDraft({ sources: draft.sources, output: draft.output, split: heldOutOf(draft) });
}

async function goOnWith(work: Work, { run }: Start): Promise<void> {
  const { draft, conversion, written } = work;
  resume(work);
  if (!draft) return;
  if (work.run !== run && fingerprint(toSettings(draft)) !== fingerprint(toSettings(bare(draft)))) {
    const actions = [{ label: 'Reset the settings', run: () => change(bare) }];
    setState({ note: { text: 'The settings are as you left them last time.', actions, draft } });
  }
  if (conversion !== undefined) void rejoin(conversion);
  // The chart is still there to show if the folder is not.
  else if (work.showsResult && written) await openResult(written.folder).catch(() => undefined);
}

/** Whether the work was done on what is now opened. A pipeline must not have changed since. */
function isWorkOn(opened: Output<'open'>, { draft, pipeline }: Work): boolean {
  const files = draft ? pathsOf(draft) : [];
  const hasFiles = pathsOf(opened.draft).every((path) => files.includes(path));
  return hasFiles && (!opened.fromPipeline || pipeline === pipelineOf(opened));
}

/** The work that was left, with its settings one undo away. */
function behind(draft: Draft | undefined, work?: Work): Pick<Work, 'draft' | 'past' | 'future'> {
  return { draft, past: work?.draft ? [...work.past, work.draft] : [], future: [] };
}

async function openNamed(given: Start, work?: Work): Promise<void> {
  // The work is not given up if the paths cannot be opened.
  setState({ past: behind(undefined, work).past });
  const opened = await host.call('open', { paths: given.paths });
  if (work && isWorkOn(opened, work) && !opened.result) await goOnWith(work, given);
  else {
    await show(opened, given.paths);
    if (work?.draft) setState({ past: behind(undefined, work).past });
  }
}

async function start(): Promise<void> {
  const given = await host.call('start', null);
  const { work, isOwn } = savedWork(given);
  setState({ start: given, written: work?.written, pipeline: work?.pipeline });
  keepWork();
  const running = given.conversions.at(-1);
  const isOfThisRun = isOwn || (work?.run === given.run && work.draft !== undefined);
  if (running && !(isOwn && work?.draft) && work?.conversion !== running.id) {
    // Consent to replace a folder holds for one conversion.
    resume(behind({ ...running.draft, overwrite: false }, work));
    void rejoin(running.id);
  } else if (given.paths.length > 0 && !isOfThisRun) await openNamed(given, work);
  else if (work) await goOnWith(work, given);
}

export function begin(): void {
  followConnection();
  keepRecent();
  waitFor(attempt(start));
}
