// The step whose form is open, and whose rows the middle pane shows.
import { useMemo } from 'react';
import { create } from 'zustand';
import { stepLines, type StepLine } from '../../app/config/step-lines.js';
import type { Input, RowsAt } from '../../app/session/api.js';
import { useReading } from '../state/follow.js';
import { setState, useStore } from '../state/store.js';

interface Chosen {
  /** Its place among the lines, or -1 for the rows before any step. */
  line?: number;
  /** The ledger's word for the removed rows that are listed. */
  cause?: string;
}

export const useChosen = create<Chosen>(() => ({}));

export function choose(line?: number, cause?: string): void {
  useChosen.setState({ line, cause });
  setState({ listing: undefined });
}

useReading.subscribe((now, before) => {
  if (now.files !== before.files) useChosen.setState({ line: undefined });
  if (now.draft !== before.draft) useChosen.setState({ cause: undefined });
});

// Only a bar lists rows of a step. Any other list is of the result, which must then be in view.
useStore.subscribe(({ listing }, before) => {
  if (listing && listing !== before.listing && !['lists', 'longest'].includes(listing.filter.kind))
    useChosen.setState({ line: undefined, cause: undefined });
});

export function useStepLines(): StepLine[] {
  const steps = useStore(({ draft }) => draft?.steps);
  const stepsOff = useStore(({ draft }) => draft?.stepsOff);
  return useMemo(() => (steps ? stepLines({ steps, stepsOff }) : []), [steps, stepsOff]);
}

/** How many steps have run once the rows are past this line. */
export function stepsThrough(line?: StepLine): number {
  return line ? line.after + Number(line.isOn) : 0;
}

/**
 * What to ask for the rows after so many steps, or for the result. Undefined while neither they nor a
 * sample can be had.
 */
export function useRowsAt(after?: number): Input<'overviewAt'> | undefined {
  const draft = useReading((state) => state.draft);
  const isSample = useStore(({ data }) => data.phase === 'reading' && !!data.overview?.sampleRows);
  const isOver = useStore(
    ({ data }) =>
      data.phase === 'ready' || (data.phase === 'failed' && data.problem.kind === 'mistake'),
  );
  const at: RowsAt = { after, isSample };
  return draft && (after ?? 0) <= draft.steps.length && (isOver || isSample)
    ? { draft, at }
    : undefined;
}

/** The index in `steps` of the step that the reading's error is about. */
export function useFailedStep(): number | undefined {
  return useStore(({ data }) => (data.phase === 'failed' ? data.problem.step : undefined));
}
