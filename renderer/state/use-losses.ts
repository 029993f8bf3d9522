import type { Plan } from '../../app/plan/types.js';
import { useSettled } from '../controls/use-settled.js';
import { planOf, useStore } from './store.js';
import { useCall } from './use-call.js';

/** What the current cuts and drops cost each label. The host counts that, once the settings are at rest. */
export function useLosses(): { losses: Plan['losses']; pending: boolean } {
  const draft = useStore((state) => {
    const { cut = 0, dropped = 0 } = planOf(state)?.ledger.rows ?? {};
    const labelled = state.data.phase === 'ready' && state.data.overview.label !== undefined;
    return labelled && !state.upload && cut + dropped > 0 ? state.draft : undefined;
  });
  const settled = useSettled(draft);
  const { output, pending } = useCall('losses', draft && draft === settled ? { draft } : undefined);
  return { losses: draft && output, pending: draft !== undefined && pending };
}
