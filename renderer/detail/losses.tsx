// What the current cuts and drops cost each label. The host counts this once the settings have
// stopped changing.
import { createContext, use, useMemo, type ReactNode } from 'react';
import type { Plan } from '../../app/plan/types.js';
import { useSettled } from '../controls/use-settled.js';
import { planOf, useStore } from '../state/store.js';
import { useCall } from '../state/use-call.js';
import { LossTable } from './loss-table.js';

/** Counting takes a pass over all the rows, so a short pause in a drag must not start it. */
const QUIET_MS = 400;

export const LossesContext = createContext<{ losses?: Plan['losses']; pending: boolean }>({
  pending: false,
});

export function LossesProvider({ children }: { children: ReactNode }): ReactNode {
  const draft = useStore((state) => {
    const { cut = 0, dropped = 0 } = planOf(state)?.ledger.rows ?? {};
    const labelled = state.data.phase === 'ready' && state.data.overview.label !== undefined;
    return labelled && !state.upload && cut + dropped > 0 ? state.draft : undefined;
  });
  const settled = useSettled(draft, QUIET_MS);
  const called = useCall('losses', draft && draft === settled ? { draft } : undefined);
  const [losses, pending] = [draft && called.output, draft !== undefined && called.pending];
  return (
    <LossesContext value={useMemo(() => ({ losses, pending }), [losses, pending])}>
      {children}
    </LossesContext>
  );
}

export function LossesView({ tabs }: { tabs: ReactNode }): ReactNode {
  const { losses, pending } = use(LossesContext);
  return (
    <>
      <div className="toolbar">{tabs}</div>
      <div className="scroll losses" aria-busy={pending}>
        {losses ? (
          <LossTable {...losses} />
        ) : (
          <p className="blank muted">{pending ? 'Counting…' : 'No row is cut or dropped.'}</p>
        )}
      </div>
    </>
  );
}
