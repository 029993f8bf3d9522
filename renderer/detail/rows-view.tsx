import type { ReactNode } from 'react';
import { setState, useStore } from '../state/store.js';
import { useRowsDraft } from '../state/use-call.js';
import { useRowsAt } from '../steps/chosen-step.js';
import { RowList } from './row-list.js';

/** The rows of the result, or those of them that a bar or a warning lists. */
export function RowsView({ tabs }: { tabs: ReactNode }): ReactNode {
  const overview = useStore((state) => (state.upload ?? state.data).overview);
  const listing = useStore((state) => (state.upload ? undefined : state.listing));
  const filter = listing?.filter ?? { kind: 'all' };
  const rowsDraft = useRowsDraft();
  const byPlan = ['cut', 'dropped', 'divided'].includes(filter.kind);
  const draft = useStore((state) => rowsDraft && (byPlan ? state.draft : rowsDraft));
  const sample = useRowsAt();
  // The host has no plan of a sample, so it lists that only whole or by its lengths.
  const canSample = sample?.at.isSample && ['all', 'lists', 'longest'].includes(filter.kind);
  return (
    overview && (
      <RowList
        overview={overview}
        query={canSample ? { ...sample, filter } : draft && { draft, filter }}
        listing={
          listing && { title: listing.title, onClose: () => setState({ listing: undefined }) }
        }
      >
        {tabs}
      </RowList>
    )
  );
}
