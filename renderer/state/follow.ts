// Keeps the rows and the plans in step with the settings.
import { create } from 'zustand';
import { pathsOf, readingKey, type Draft } from '../../app/config/draft.js';
import { fingerprint } from '../../app/config/forms.js';
import { assess } from '../../app/plan/assess.js';
import { asStructure } from '../../app/profile/distinct-shapes.js';
import type { Overview } from '../../app/session/api.js';
import { problemOfCall } from '../../app/session/channel.js';
import { host } from '../host/connection.js';
import { pacer, type Paced } from './pace.js';
import { getState, setState } from './store.js';

interface Reading {
  /** The settings that the latest reading began with. A drag leaves them as they are. */
  draft?: Draft;
  /** Equal for two readings of the same files. */
  files?: string;
  /** The name of the step that is running. */
  running?: string;
  /** The last reading of these files that came to its end. */
  complete?: { draft: Draft; overview: Overview };
}

export const useReading = create<Reading>(() => ({}));

let reading: { key: string; stop: AbortController } | undefined;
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

/** Equal for two drafts that give the same rows. */
export function rowsKey(draft: Draft | undefined): string | undefined {
  return draft && fingerprint([readingKey(draft), draft.columns]);
}

async function read(draft: Draft, sameFiles: boolean, signal: AbortSignal): Promise<void> {
  const kept = useReading.getState().complete?.overview;
  let overview = kept ?? getState().upload?.overview;
  const pace = pacer();
  const show = (progress?: Paced): void =>
    setState({
      data: { phase: 'reading', progress, overview, partial: !kept || overview !== kept },
    });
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
          // The old chart says more than the rows so far do, but less than a sample of the new result.
          if (!kept || update.overview?.sampleRows) overview = update.overview ?? overview;
          useReading.setState({ running: update.running });
          show(pace(update.progress));
        },
      },
    );
    if (signal.aborted) return;
    useReading.setState({ complete: { draft, overview: whole } });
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
  const key = rowsKey(draft);
  if (key === reading?.key && !again) {
    reassess();
    return;
  }
  reading?.stop.abort();
  if (!draft) {
    reading = undefined;
    useReading.setState({}, true);
    setState({ data: { phase: 'none' }, assessment: undefined, listing: undefined });
    host.call('release', null).catch(() => undefined);
    return;
  }
  const files = fingerprint([pathsOf(draft), draft.histogram]);
  const before = useReading.getState();
  const sameFiles = files === before.files;
  reading = { key: key!, stop: new AbortController() };
  useReading.setState({ draft, files, complete: sameFiles ? before.complete : undefined }, true);
  void read(draft, sameFiles, reading.stop.signal);
}

/** Ends the reading and frees its rows. The settings stay, and "Try again" reads anew. */
export function abandonReading(): void {
  reading?.stop.abort();
  host.call('release', null).catch(() => undefined);
  const problem = {
    kind: 'cancelled' as const,
    message: 'You stopped it before its end.',
    fixes: [],
  };
  setState({
    data: { phase: 'failed', problem, overview: useReading.getState().complete?.overview },
  });
}
