import { useEffect, useRef, type DOMAttributes } from 'react';
import { strategyFor } from '../../app/plan/strategies/list.js';
import { change } from '../state/history.js';
import type { Layout } from '../state/layout.js';
import { withNewEdge } from '../state/length-edits.js';
import { getState, setState, useStore, type State } from '../state/store.js';
import { placeIn } from './plot.js';
import type { LengthScale } from './scale.js';

const SECOND_CLICK_MS = 300;

/**
 * The handlers with which a double-click on the plot adds a bucket edge, and does nothing else. Its
 * first click would list a bar's rows, so that waits to see whether a second follows. A system may
 * allow a slower double-click, and the listing is then taken back.
 */
export function useEdgeClicks(
  layout: Layout,
  scale: LengthScale,
  vertical = false,
): Pick<DOMAttributes<HTMLElement>, 'onClickCapture' | 'onDoubleClick'> {
  const hasBuckets = useStore(
    ({ draft, upload }) => !upload && !!draft && strategyFor(draft).hasBuckets,
  );
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const shownBefore = useRef<Pick<State, 'tab' | 'listing'>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  if (!hasBuckets || !layout.isMain) return {};
  return {
    onClickCapture(event) {
      // A click by key or by script counts 0.
      if (event.detail === 0) return;
      event.stopPropagation();
      if (event.detail > 1) return;
      const { tab, listing } = getState();
      const target = event.target as HTMLElement;
      shownBefore.current = { tab, listing };
      clearTimeout(timer.current);
      timer.current = setTimeout(() => target.click(), SECOND_CLICK_MS);
    },
    onDoubleClick(event) {
      const place = placeIn(event.currentTarget.getBoundingClientRect(), event, vertical);
      const edge = Math.round(scale.lengthAt(place) - 0.5);
      if (edge >= layout.line) return;
      clearTimeout(timer.current);
      setState(shownBefore.current ?? {});
      change((draft) => withNewEdge(draft, layout, edge));
    },
  };
}
