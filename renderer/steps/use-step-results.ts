// The counts that the list shows beside its steps, also while an edit runs or has failed.
import { fingerprint } from '../../app/config/forms.js';
import type { StepResult } from '../../app/session/api.js';
import { useReading } from '../state/follow.js';
import { useStore } from '../state/store.js';
import { useCall } from '../state/use-call.js';
import { useFailedStep, useRowsAt } from './chosen-step.js';

/** What counts are of: all the rows of this list of steps, those of an earlier list, or a sample. */
export type ResultOf = 'these' | 'earlier' | 'sample';

export function useStepResults(): { results: StepResult[]; resultOf: ResultOf } {
  const isReady = useStore(({ data }) => data.phase === 'ready');
  const overview = useStore(({ data }) => data.overview);
  const { draft, complete } = useReading();
  const failed = useFailedStep() ?? 0;
  const input = useRowsAt(failed);
  const beforeFailure = useCall('overviewAt', failed > 0 ? input : undefined);
  if (!beforeFailure.pending && beforeFailure.output)
    return { results: beforeFailure.output.steps ?? [], resultOf: 'these' };
  if (isReady || overview?.sampleRows)
    return { results: overview?.steps ?? [], resultOf: isReady ? 'these' : 'sample' };
  // The steps before the first that differs did the same as they did then.
  const [steps, earlier] = [draft?.steps ?? [], complete?.draft.steps ?? []];
  const changed = [...steps, undefined].findIndex(
    (item, at) => fingerprint(item) !== fingerprint(earlier[at]),
  );
  return {
    results: complete?.overview.steps?.slice(0, Math.max(0, changed)) ?? [],
    resultOf: 'earlier',
  };
}
