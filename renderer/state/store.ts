// All the window's state. The files beside this one hold the actions that change it.
import { create } from 'zustand';
import type { Problem } from '../../app/base/errors.js';
import type { RowFilter } from '../../app/config/advice.js';
import type { Draft } from '../../app/config/draft.js';
import type { Assessment } from '../../app/plan/assess.js';
import type { Plan } from '../../app/plan/types.js';
import type { Converted, Overview, Start, WholeOverview, Written } from '../../app/session/api.js';
import { problemOfCall } from '../../app/session/channel.js';
import type { Original } from '../host/upload.js';
import type { Paced } from './pace.js';

/** An earlier overview of the same files stays while they are read again, or when that fails. */
export type Data =
  | { phase: 'none'; overview?: undefined }
  | { phase: 'reading'; progress?: Paced; overview?: Overview; partial: boolean }
  | { phase: 'ready'; overview: WholeOverview; draft: Draft }
  | { phase: 'failed'; problem: Problem; overview?: Overview };

export interface Upload {
  name: string;
  progress: Paced;
  /** An overview of the first rows, read from the part that has been uploaded. */
  overview?: Overview;
  cancel(): void;
}

export type Conversion =
  | { phase: 'idle' }
  | { phase: 'running'; id: string; progress?: Paced; cancelling: boolean }
  | { phase: 'done'; result: Converted; seconds?: number }
  | { phase: 'failed'; problem: Problem };

/** Paths on the host's machine, or files of the browser's that are still to be uploaded. */
export type Choice = string[] | { upload: Original[] };

export type Dialog =
  | { kind: 'export' | 'health' }
  | { kind: 'browse'; what: 'sources' | 'files' | 'folder'; resolve: (choice: Choice) => void };

/** What the window has done beside what was asked. It stays until it is hidden, or an undo. */
export interface Note {
  text: string;
  /** The settings that went. */
  lost?: string[];
  /** Other ways to go on, which are offered for as long as the settings are `draft`. */
  actions?: { label: string; run: () => void }[];
  draft?: Draft;
}

export interface State {
  start?: Start;
  draft?: Draft;
  past: (Draft | undefined)[];
  future: (Draft | undefined)[];
  data: Data;
  upload?: Upload;
  assessment?: Assessment;
  /** The assessment is of earlier settings, and the host is working on the current ones. */
  pending: boolean;
  conversion: Conversion;
  written?: Written;
  /** The fingerprint of the pipeline that was opened last. */
  pipeline?: string;
  isOffline: boolean;
  note?: Note;
  focus?: { column: string; axis: number };
  tab: 'rows' | 'batch' | 'losses';
  listing?: { title: string; filter: RowFilter };
  dialog?: Dialog;
  /** What went wrong outside the data and the job, as with a pipeline that cannot be opened. */
  alert?: Problem;
}

export const useStore = create<State>(() => ({
  past: [],
  future: [],
  data: { phase: 'none' },
  pending: false,
  conversion: { phase: 'idle' },
  isOffline: false,
  tab: 'rows',
}));

export const { getState, setState } = useStore;

/** For the parts of the window that are shown only while there are settings. */
export function useDraft(): Draft {
  return useStore((state) => state.draft!);
}

export function planOf({ draft, assessment }: State): Plan | undefined {
  return draft && assessment?.outcomes[draft.strategy].plan;
}

/** How the plan exceeds its budget, or the empty string. */
export function breachOf({ draft, assessment, pending }: State): string {
  const outcome = draft && !pending ? assessment?.outcomes[draft.strategy] : undefined;
  return outcome?.plan ? outcome.breaches.join(' ') : '';
}

export function isLocked({ conversion, upload }: State): boolean {
  return conversion.phase === 'running' || upload !== undefined;
}

/** Runs an action of the user's, and shows what goes wrong in it. */
export async function attempt(action: () => Promise<unknown>): Promise<void> {
  setState({ alert: undefined });
  try {
    await action();
  } catch (error) {
    setState({ alert: problemOfCall(error) });
  }
}

export function listRows(title: string, filter: RowFilter): void {
  if (getState().draft?.histogram) return;
  setState({ listing: { title, filter }, tab: 'rows' });
}

export function closeDialog(): void {
  const { dialog } = getState();
  if (dialog?.kind === 'browse') dialog.resolve([]);
  setState({ dialog: undefined });
}
