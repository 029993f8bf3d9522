// Every change of a setting passes through here, and so can be undone.
import type { Draft } from '../../app/config/draft.js';
import { fingerprint } from '../../app/config/forms.js';
import { lostSettings } from '../../app/config/lost-settings.js';
import { keysWhere } from '../../app/config/settings/table.js';
import { follow, rowsKey } from './follow.js';
import { keyPress } from './held-key.js';
import { attempt, getState, isLocked, setState, type State } from './store.js';
import { withFreshCopies } from './uploading.js';

const MOST_STEPS = 200;
const LAYOUT_KEYS = keysWhere(({ stage }) => stage === 'layout').filter(
  (key) => key !== 'strategy',
);
const SET_ASIDE =
  'The settings for the columns are set aside. They come back when this is no longer read as a length,count file.';

function go(step: Pick<State, 'draft' | 'past' | 'future'>, again = false): void {
  setState({ ...step, conversion: { phase: 'idle' } });
  follow(again);
}

/** Goes to other settings and their history, as a page does with the work that it left. */
export function resume(
  { draft, past, future }: Pick<State, 'draft' | 'past' | 'future'>,
  again = false,
): void {
  setState({ note: undefined });
  go({ draft, past, future }, again);
}

/** For opening and closing, where the files are read again even if they are the same. */
export function replaceDraft(draft: Draft | undefined): void {
  const { draft: before, past } = getState();
  resume({ draft, past: [...past, before].slice(-MOST_STEPS), future: [] }, true);
}

/**
 * Starts a change that is made in many moves, such as a drag. Each edit replaces the one before,
 * and together they are one undo step.
 */
export function beginGesture(): (edit: (draft: Draft) => Draft) => void {
  const { draft: base, past, future } = getState();
  let last = base;
  return (edit) => {
    if (!base || isLocked(getState()) || getState().draft !== last) return;
    const draft = edit(base);
    if (fingerprint(draft) === fingerprint(last)) return;
    last = draft;
    if (fingerprint(draft) === fingerprint(base)) go({ draft, past, future });
    else go({ draft, past: [...past, base].slice(-MOST_STEPS), future: [] });
  };
}

/** A change to the rows may reset the layout that was chosen for them, but not without a word. */
function noteLosses(before?: Draft, after?: Draft): void {
  if (!before || !after || rowsKey(before) === rowsKey(after)) return;
  const lost = lostSettings(before, after, LAYOUT_KEYS);
  if (lost.length > 0 && before.histogram === after.histogram)
    setState({ note: { text: 'The rows have changed.', lost } });
  else if (before.histogram !== after.histogram)
    setState({ note: after.histogram && lost.length > 0 ? { text: SET_ASIDE } : undefined });
}

/** The gesture of the latest `change`, the settings that it left, and the key press that made it. */
let latest: { move: ReturnType<typeof beginGesture>; draft?: Draft; press?: symbol } | undefined;

/** Makes one undo step. The repeats of a held key join the step of its first press. */
export function change(edit: Partial<Draft> | ((draft: Draft) => Draft)): void {
  const { draft } = getState();
  const press = keyPress();
  const continues = press !== undefined && latest?.press === press && latest.draft === draft;
  const move = continues ? latest!.move : beginGesture();
  move(() => (typeof edit === 'function' ? edit(draft!) : { ...draft!, ...edit }));
  latest = { move, draft: getState().draft, press };
  noteLosses(draft, latest.draft);
}

/** Reads the files as they are now, which for a dropped file takes a new copy. */
export function readAgain(): void {
  void attempt(async () => {
    const { draft: before, past, future } = getState();
    if (!before || isLocked(getState())) return;
    const { draft, note } = await withFreshCopies(before);
    if (getState().draft !== before || isLocked(getState())) return;
    go({ draft, past, future }, true);
    if (note) setState({ note });
  });
}

export function undo(): void {
  const { draft, past, future } = getState();
  if (past.length > 0 && !isLocked(getState()))
    resume({ draft: past.at(-1), past: past.slice(0, -1), future: [...future, draft] });
}

export function redo(): void {
  const { draft, past, future } = getState();
  if (future.length > 0 && !isLocked(getState()))
    resume({ draft: future.at(-1), past: [...past, draft], future: future.slice(0, -1) });
}
