// What the current cuts and drops cost each label. The host counts this once the settings have
// stopped changing.
import { createContext, use, useMemo, type ReactNode } from 'react';
import type { Problem } from '../../app/base/errors.js';
import type { Plan } from '../../app/plan/types.js';
import { Message } from '../controls/problem-card.js';
import { useSettled } from '../controls/use-settled.js';
import { planOf, useStore, type State } from '../state/store.js';
import { useCall } from '../state/use-call.js';
import { LossTable } from './loss-table.js';

/** Counting takes a pass over all the rows, so a short pause in a drag must not start it. */
const QUIET_MS = 400;

interface Losses {
  losses?: Plan['losses'];
  problem?: Problem;
  pending: boolean;
}

export const LossesContext = createContext<Losses>({ pending: false });

export function LossesProvider({ children }: { children: ReactNode }): ReactNode {
  const draft = useStore((state) => {
    const { cut = 0, dropped = 0 } = planOf(state)?.ledger.rows ?? {};
    const labelled = state.data.phase === 'ready' && state.data.overview.label !== undefined;
    return labelled && !state.upload && cut + dropped > 0 ? state.draft : undefined;
  });
  const settled = useSettled(draft, QUIET_MS);
  const called = useCall('losses', draft && draft === settled ? { draft } : undefined);
  const [losses, pending] = [draft && called.output, draft !== undefined && called.pending];
  const { problem } = called;
  return (
    <LossesContext
      value={useMemo(() => ({ losses, problem, pending }), [losses, problem, pending])}
    >
      {children}
    </LossesContext>
  );
}

/** Why there is no table. Only a current plan can say that nothing is lost. */
function absenceOf(state: State): string {
  if (state.upload || state.data.phase !== 'ready')
    return 'Losses are counted once all rows are read.';
  if (state.pending) return 'Counting…';
  if (!planOf(state))
    return 'Losses are counted once there is a plan. The error beside Convert says what is in its way.';
  return 'No row is cut or dropped.';
}

export function LossesView({ tabs }: { tabs: ReactNode }): ReactNode {
  const { losses, problem, pending } = use(LossesContext);
  const absence = useStore(absenceOf);
  return (
    <>
      <div className="toolbar">{tabs}</div>
      <div className="scroll losses" aria-busy={pending}>
        {losses ? (
          <LossTable {...losses} />
        ) : (
          <p className="blank muted">
            <Message text={problem?.message ?? (pending ? 'Counting…' : absence)} />
          </p>
        )}
      </div>
    </>
  );
}
