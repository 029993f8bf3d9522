import { Plus, Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { strategyFor } from '../../app/plan/strategies/list.js';
import { change } from '../state/history.js';
import type { Layout } from '../state/layout.js';
import { bestNewEdge, withBucketBy, withEdges, withOptimal } from '../state/length-edits.js';
import { useStore } from '../state/store.js';

export function EdgeButtons({ layout }: { layout: Layout }): ReactNode {
  const draft = useStore((state) => (state.upload ? undefined : state.draft));
  if (!draft || !strategyFor(draft).hasBuckets)
    return (
      <p className="push muted hint">Drag the line to set the length. Click a bar for its rows.</p>
    );
  if (!layout.isMain) {
    return (
      <div className="push cluster">
        <span className="muted hint">Padded to the longest in each bucket.</span>
        <button type="button" onClick={() => change((now) => withBucketBy(now, layout.track.name))}>
          Bucket by this axis
        </button>
      </div>
    );
  }
  const edge = bestNewEdge(layout, draft.multipleOf);
  const count = draft.widths?.length;
  return (
    <div className="push cluster">
      <button
        type="button"
        title="Where it saves the most padding. Or double-click the chart."
        aria-disabled={edge === undefined}
        onClick={() => edge && change((now) => withEdges(now, layout, [...layout.edges, edge]))}
      >
        <Plus size={14} /> Add edge
      </button>
      <button
        type="button"
        title="Put the edges where they waste least"
        aria-disabled={count === undefined}
        onClick={() => count && change((now) => withOptimal(now, layout, count))}
      >
        <Sparkles size={14} /> Optimal
      </button>
    </div>
  );
}
