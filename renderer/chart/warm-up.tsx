import { createRoot } from 'react-dom/client';
import { BLANK_DRAFT } from '../../app/config/draft.js';
import { layoutOf } from '../state/layout.js';
import type { Track } from '../state/tracks.js';
import { Bars, LayoutContext } from './bars.js';
import { binsOf, lengthScale, spansOf } from './scale.js';

/**
 * Draws one chart outside the page, while the user is still choosing a file. recharts takes several
 * times as long over its first chart, which would otherwise be the one that the user waits for.
 */
export function warmUp(): void {
  const histogram: Track['histogram'] = Array.from({ length: 50 }, (_, length) => [length, 1]);
  const track = {
    column: '',
    axis: 0,
    ordinal: 0,
    name: '',
    label: '',
    histogram,
    jagged: false,
    fixed: false,
    isImageSide: false,
  };
  const scale = lengthScale([0, 50], false, 500);
  const root = createRoot(document.createElement('div'));
  root.render(
    <LayoutContext value={layoutOf(track, [track], BLANK_DRAFT, [], { pending: true })}>
      <Bars
        size={{ width: 500, height: 200 }}
        track={track}
        bins={binsOf(histogram, spansOf(scale, 50))}
        scale={scale}
        logRows={false}
      />
    </LayoutContext>,
  );
  setTimeout(() => root.unmount(), 1000);
}
