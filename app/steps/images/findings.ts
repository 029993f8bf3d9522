// What the step `image` counts for the ledger, and says at its end.
import { grouped } from '../../base/wording.js';
import type { StepContext } from '../context.js';

/** For each finding that gets a notice: what is counted, and what became of those. */
const NOTICES = {
  'with-alpha': ['images with an alpha channel', 'They were laid on white.'],
  'with-16-bits': ['images of 16 bits', 'Each value keeps its high 8 bits.'],
  animated: ['animations', 'Only their first frames are kept.'],
  'with-flaws': [
    'images that the decoder complained of, and still read to their end',
    'Look at them, since their pixels may be damaged.',
  ],
  'boxes-outside': ['boxes that reach outside their image', 'They are kept as they are.'],
  'boxes-of-no-area': [
    'boxes of no area',
    'They are kept as they are. A box is x1, y1, x2, y2, and not a corner with a size.',
  ],
  'with-boxes-taken-as-upright': [
    'images that have boxes, and that their EXIF tag turns',
    'Their boxes are taken to be drawn on the upright picture.',
  ],
} as const;

export type Finding = keyof typeof NOTICES | 'turned' | 'resized';

export class Findings {
  readonly counts: Record<string, number> = {};
  readonly #firstPlaces = new Map<Finding, string>();

  add(finding: Finding, place: () => string): void {
    this.counts[finding] = (this.counts[finding] ?? 0) + 1;
    if (!this.#firstPlaces.has(finding)) this.#firstPlaces.set(finding, place());
  }

  announce({ job, label }: StepContext, column: string): void {
    for (const [finding, [what, outcome]] of Object.entries(NOTICES)) {
      const place = this.#firstPlaces.get(finding as Finding);
      if (place !== undefined)
        job.notice({
          text: `${label} found ${what}: ${grouped(this.counts[finding]!)}, the first in ${place}. ${outcome}`,
          column,
        });
    }
  }
}
