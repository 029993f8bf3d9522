import { Plus, Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { strategyFor } from '../../app/plan/strategies/list.js';
import { change } from '../state/history.js';
import type { Layout } from '../state/layout.js';
import {
  askedBuckets,
  bestNewEdge,
  withAnotherBucket,
  withBucketBy,
  withNewEdge,
  withOptimal,
} from '../state/length-edits.js';
import { useStore } from '../state/store.js';
import type { Track } from '../state/tracks.js';
import { useLayout } from '../state/use-layout.js';

export function EdgeButtons(props: { layout: Layout; tracks: readonly Track[] }): ReactNode {
  const { track, grid } = props.layout;
  // On two axes the buttons are the same for both, and act on the first.
  const layout = useLayout(props.tracks.find(({ name }) => name === grid?.axes[0]) ?? track);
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
  const edge = grid ? undefined : bestNewEdge(layout, draft.multipleOf);
  const count = draft.widths && askedBuckets(draft);
  // The plan has fewer buckets than were asked for once another would save nothing.
  const canAdd = grid ? grid.buckets.length >= (askedBuckets(draft) ?? 0) : edge !== undefined;
  const add = (): void =>
    change((now) => (grid ? withAnotherBucket(now, grid) : withNewEdge(now, layout, edge!)));
  return (
    <div className="push cluster">
      <button
        type="button"
        title="Where it saves the most padding. Or double-click the chart."
        aria-disabled={!canAdd}
        onClick={() => canAdd && add()}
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
