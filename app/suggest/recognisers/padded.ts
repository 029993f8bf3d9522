// Lists that were padded before they were saved.
import { paddedShare } from '../../audit/audit.js';
import { describePadding } from '../../audit/notice.js';
import { percent } from '../../base/wording.js';
import type { Offer } from '../offer.js';
import type { Sample } from '../sample.js';
import { rowsAsTheyAre } from './ready.js';

export function padded(sample: Sample): Offer[] {
  const share = paddedShare(sample.padded);
  // Nothing but padding is more likely a column of one value beside a flag that is never set.
  if (share === 0 || share === 1) return [];
  const rows = rowsAsTheyAre(sample);
  return [
    {
      ...rows,
      title: 'Strip the padding, and batch the rows by length',
      reason: `The data is padded already: ${describePadding(sample.padded)}. ${percent(share)} of those cells are padding.`,
      settings: { ...rows.settings, unpad: true, strategy: 'bucket' },
      isFinal: true,
    },
  ];
}
