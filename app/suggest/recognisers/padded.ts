// Lists that were padded before they were saved.
import { paddedShare } from '../../audit/audit.js';
import { describePadding } from '../../audit/notice.js';
import { percent } from '../../base/wording.js';
import type { Offer } from '../offer.js';
import type { Sample } from '../sample.js';

export function padded(sample: Sample): Offer[] {
  if (sample.padded.length === 0) return [];
  return [
    {
      title: 'Strip the padding, and lay the rows out anew',
      reason: `The data is padded already: ${describePadding(sample.padded)}. ${percent(paddedShare(sample.padded))} of those cells are padding.`,
      steps: [],
      settings: { unpad: true },
      shares: { examples: sample.totalRows },
    },
  ];
}
