// Every change of a setting passes through here, and so can be undone.
import type { Draft } from '../../app/config/draft.js';
import { fingerprint } from '../../app/config/forms.js';
import { follow } from './follow.js';
import { getState, isLocked, setState, type State } from './store.js';

const MOST_STEPS = 200;

function go(step: Pick<State, 'draft' | 'past' | 'future'>, again = false): void {
  setState({ ...step, conversion: { phase: 'idle' } });
  follow(again);
}

/** For opening and closing, where the files are read again even if they are the same. */
export function replaceDraft(draft: Draft | undefined): void {
  const { draft: before, past } = getState();
  go({ draft, past: [...past, before].slice(-MOST_STEPS), future: [] }, true);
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

/** The gesture of the latest `change`, and the settings that it left. */
let latest: { move: ReturnType<typeof beginGesture>; draft?: Draft } | undefined;

/**
 * Makes one undo step. With `continues`, as for the repeats of a held key, the edit joins the step
 * of the change just before it.
 */
export function change(
  edit: Partial<Draft> | ((draft: Draft) => Draft),
  { continues = false } = {},
): void {
  const { draft } = getState();
  const move = continues && latest && latest.draft === draft ? latest.move : beginGesture();
  move(() => (typeof edit === 'function' ? edit(draft!) : { ...draft!, ...edit }));
  latest = { move, draft: getState().draft };
}

export function readAgain(): void {
  const { draft, past, future } = getState();
  go({ draft, past, future }, true);
}

export function undo(): void {
  const { draft, past, future } = getState();
  if (past.length > 0 && !isLocked(getState()))
    go({ draft: past.at(-1), past: past.slice(0, -1), future: [...future, draft] });
}

export function redo(): void {
  const { draft, past, future } = getState();
  if (future.length > 0 && !isLocked(getState()))
    go({ draft: future.at(-1), past: [...past, draft], future: future.slice(0, -1) });
}
