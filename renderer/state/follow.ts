// Keeps the rows and the plans in step with the settings.
import { pathsOf, readingKey, type Draft } from '../../app/config/draft.js';
import { fingerprint } from '../../app/config/forms.js';
import { assess } from '../../app/plan/assess.js';
import { asStructure } from '../../app/profile/distinct-shapes.js';
import { problemOfCall } from '../../app/session/channel.js';
import { host } from '../host/connection.js';
import { pacer, type Paced } from './pace.js';
import { getState, setState } from './store.js';

let reading: { key: string; files: string; stop: AbortController } | undefined;
let isAsking = false;

/** Asks about the latest settings only, however many changes came while the host was busy. */
async function askHost(): Promise<void> {
  const { draft, data } = getState();
  if (isAsking || !draft || data.phase !== 'ready') return;
  isAsking = true;
  const isCurrent = (): boolean => getState().data === data;
  try {
    const assessment = await host.call('assess', { draft });
    const pending = getState().draft !== draft;
    // If the settings changed meanwhile and the page can plan by itself, its figures are newer.
    if (isCurrent() && !(pending && data.overview.structure)) setState({ assessment, pending });
  } catch (error) {
    const { overview } = data;
    if (isCurrent())
      setState({ data: { phase: 'failed', problem: problemOfCall(error), overview } });
  }
  isAsking = false;
  if (getState().pending) await askHost();
}

function reassess(): void {
  const { draft, data } = getState();
  if (!draft || data.phase !== 'ready') return;
  const { structure, valueBytes } = data.overview;
  const assessment = structure && assess(asStructure(structure), draft, valueBytes);
  const pending =
    !assessment || assessment.outcomes[draft.strategy].plan?.packing?.provisional === true;
  setState({ pending, ...(assessment && { assessment }) });
  if (pending) void askHost();
}

async function read(draft: Draft, sameFiles: boolean, signal: AbortSignal): Promise<void> {
  const { data: before, upload } = getState();
  const wasWhole = before.phase !== 'reading' || !before.partial;
  const kept = sameFiles && wasWhole ? before.overview : undefined;
  let overview = kept ?? upload?.overview;
  const pace = pacer();
  const show = (progress?: Paced): void =>
    setState({ data: { phase: 'reading', progress, overview, partial: !kept } });
  setState({ pending: true, listing: undefined });
  if (!sameFiles) setState({ assessment: undefined, focus: undefined });
  show();
  try {
    const whole = await host.call(
      'read',
      { draft },
      {
        signal,
        onUpdate(update) {
          if (signal.aborted) return;
          overview = kept ?? update.overview ?? overview;
          show(pace(update.progress));
        },
      },
    );
    if (signal.aborted) return;
    setState({ data: { phase: 'ready', overview: whole, draft } });
    reassess();
  } catch (error) {
    if (!signal.aborted)
      setState({ data: { phase: 'failed', problem: problemOfCall(error), overview: kept } });
  }
}

/**
 * Call this after each change of the settings. It reads the files again if a reading setting
 * changed, or if `again` is set.
 */
export function follow(again = false): void {
  const { draft } = getState();
  const key = draft && fingerprint([readingKey(draft), draft.columns]);
  if (key === reading?.key && !again) {
    reassess();
    return;
  }
  reading?.stop.abort();
  if (!draft) {
    reading = undefined;
    setState({ data: { phase: 'none' }, assessment: undefined, listing: undefined });
    host.call('release', null).catch(() => undefined);
    return;
  }
  const files = fingerprint([pathsOf(draft), draft.histogram]);
  const sameFiles = files === reading?.files;
  reading = { key: key!, files, stop: new AbortController() };
  void read(draft, sameFiles, reading.stop.signal);
}
