import { DataError } from '../base/errors.js';
import { percent, size } from '../base/wording.js';
import { USE_BUCKETS } from '../config/advice.js';
import type { Config } from '../config/schema.js';
import { estimateBytes } from '../plan/size.js';
import type { Plan } from '../plan/types.js';
import { freeBytes } from '../system/free-space.js';

/**
 * Refuses a job that is sure to fill the disk. The estimate is low, since it takes each
 * variable-size value to be one byte.
 */
export function checkDiskSpace(folder: string, plan: Plan, { compression }: Config): void {
  const [needed, free] = [estimateBytes(plan, new Map()), freeBytes(folder)];
  if (compression !== 'none' || needed <= free) return;
  const wasteful = plan.efficiency < 0.5 && plan.store !== 'compact';
  throw new DataError(
    `${folder} would take ${size(needed)} or more, and its disk has ${size(free)} free. ` +
      (wasteful
        ? `${percent(1 - plan.efficiency)} of it is padding: choose --strategy bucket, --store compact or a lower --length.`
        : 'Free some space, or name a folder on another disk.'),
    {
      fixes: wasteful
        ? [USE_BUCKETS, { label: 'Store it compactly', change: { store: 'compact' } }]
        : [],
    },
  );
}
